"""Telling a model's reasoning from its answer."""

import re

from environment.migrations.readers.near_json import outside_objects

_NAMES = "think|thinking|thought|thoughts|reasoning|reflection|scratchpad|analysis"
_TAG = re.compile(
    rf"""[<◁] \s?(?P<slash>/?)\s? (?:seed:)? (?P<name>{_NAMES}) \s? [>▷]
    | \[ (?P<square_slash>/?) think \]
    | <\| (?P<edge>begin|end) _of_thought \|>
    | <\|channel\|> (?P<channel>analysis|commentary|final) (?:<\|message\|>)?""",
    re.IGNORECASE | re.VERBOSE,
)
_THINK = "think"
# Words with which a model takes back what it has just written.
RETRACTING = re.compile(
    r"\?|\bno\s*+[,.:;!—-]|\b(?:but|wait|instead|actually|rather|better|however|wrong|yet"
    r"|sorry|oops|mistake|correction|meant|final answer)\b",
    re.IGNORECASE,
)


def split_reasoning(text: str) -> tuple[str, str]:
    """A reply's reasoning and its answer, without the tags.

    A block that is never closed runs to the end. A closing tag with no opening one makes all
    before it reasoning, since a chat template may supply the opening tag. A tag in a JSON string is
    just text.
    """
    reasoning: list[str] = []
    answer: list[str] = []
    inside, position = None, 0
    for tag in outside_objects(_TAG, text):
        (reasoning if inside else answer).append(text[position : tag.start()])
        position = tag.end()
        name, closes = _meaning(tag)
        if not closes:
            inside = inside or name
        elif name == inside:
            inside = None
        elif inside is None or name == _THINK:
            reasoning, answer, inside = [*answer, *reasoning], [], None
    if position == 0:
        return "", text
    (reasoning if inside else answer).append(text[position:])
    return _joined(reasoning), _joined(answer)


def _meaning(tag: re.Match[str]) -> tuple[str, bool]:
    """Which kind of block the tag is of, and whether it closes one."""
    if tag["channel"]:
        return _THINK, tag["channel"].lower() != "analysis"
    if tag["edge"]:
        return _THINK, tag["edge"].lower() == "end"
    name = (tag["name"] or _THINK).lower()
    return _THINK if name == "thinking" else name, bool(tag["slash"] or tag["square_slash"])


def _joined(parts: list[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))

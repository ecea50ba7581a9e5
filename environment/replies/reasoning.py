"""Telling a model's reasoning from its answer."""

import re
from typing import NamedTuple

from environment.replies.families import FAMILIES
from environment.replies.objects import outside_objects

_THOUGHT = "thought"
# Each marker, what it does, and the kind of block that it does it to.
_MEANINGS = [
    (marker, role, family.name if family.prompted else _THOUGHT)
    for family in FAMILIES
    for role in ("opens_thought", "closes_thought", "ends_turn")
    for marker in getattr(family, role)
]
# The empty group after each marker tells which one matched.
_MARKER = re.compile("|".join(f"{marker}()" for marker, _, _ in _MEANINGS))


class Parts(NamedTuple):
    reasoning: str
    answer: str
    ends_in_reasoning: bool


def parts_of(text: str) -> Parts:
    """A block that is never closed runs to the end. A closing marker with no opening one makes all
    before it reasoning, since a chat template may supply the opening one. What follows the end of
    the turn is no part of the reply. A marker in a JSON string is just text.
    """
    reasoning: list[str] = []
    answer: list[str] = []
    inside, position, end = None, 0, len(text)
    for marker in outside_objects(_MARKER, text):
        if piece := text[position : marker.start()].strip():
            (reasoning if inside else answer).append(piece)
        position = marker.end()
        _, role, block = _MEANINGS[(marker.lastindex or 0) - 1]
        if role == "opens_thought":
            inside = inside or block
        elif role == "ends_turn":
            if answer and not inside:
                end = position
                break
        elif block == inside:
            inside = None
        elif inside is None or block == _THOUGHT:
            reasoning += answer
            answer, inside = [], None
    if position == 0:
        return Parts("", text, False)
    if piece := text[position:end].strip():
        (reasoning if inside else answer).append(piece)
    return Parts("\n".join(reasoning), "\n".join(answer), inside is not None)


def split_reasoning(text: str) -> tuple[str, str]:
    """A reply's reasoning and its answer, without the markers."""
    return parts_of(text)[:2]


def ends_in_reasoning(text: str) -> bool:
    """Whether a block of reasoning is never closed. A tool call that follows it is a draft."""
    return parts_of(text).ends_in_reasoning

"""The parts of a reply that it marks as its answer, with `<answer>` or `\\boxed{}`."""

import re

from environment.replies.calls import MAX_OBJECTS
from environment.replies.objects import OPENING, Found, closing_brace, outside_objects

_ANSWER_TAG = re.compile(r"<(/?)(?i:(?:final_)?answer)>")
_CUT_NAME = re.compile(r"\s*+\Z|\n?\w++\Z")
_BOX = re.compile(r"\\boxed\s*+\{")
_LATEX_TEXT = re.compile(r"\\(?:text|texttt|mathrm|mathtt)\s*\{(.*)\}", re.DOTALL)
_LATEX_ESCAPE = re.compile(r"\\([{}_])")
_FIELDS_ALONE = re.compile(r"""(["'])\w+\1\s*:""")
_WORD_OR_BRACE = re.compile(r"[\w{]")


def tagged(text: str) -> list[Found]:
    """The text in each pair of tags that holds something. Prose may mention a tag as well."""
    blocks: list[Found] = []
    opening = None
    for count, tag in enumerate(outside_objects(_ANSWER_TAG, text)):
        _check_count(count)
        if tag[1] and opening:
            blocks.append(Found(text[opening.end() : tag.start()], opening.start(), tag.end()))
        elif tag[1] and count == 0:  # The prompt supplied the opening tag.
            blocks.append(Found(text[: tag.start()], 0, tag.end()))
        opening = None if tag[1] else tag
    # A stop sequence may take the closing tag. Only an object shows by itself that it is whole.
    if opening and OPENING.search(text, opening.end()):
        blocks.append(Found(text[opening.end() :], opening.start(), len(text)))
    elif opening and _CUT_NAME.match(text, opening.end()):
        raise ValueError("The answer stops before its closing tag.")
    return [block for block in blocks if _WORD_OR_BRACE.search(block.value)]


def boxed(text: str) -> list[Found]:
    """The text in each box, without its LaTeX."""
    boxes: list[Found] = []
    for count, box in enumerate(outside_objects(_BOX, text)):
        _check_count(count)
        if boxes and box.start() < boxes[-1].end:
            continue
        if (end := closing_brace(text, box.end())) is None:
            raise ValueError("The box stops before its closing brace.")
        boxes.append(Found(_without_latex(text[box.end() : end - 1].strip()), box.start(), end))
    return boxes


def _without_latex(content: str) -> str:
    if wrapped := _LATEX_TEXT.fullmatch(content):
        content = wrapped[1].strip()
    content = _LATEX_ESCAPE.sub(r"\1", content)
    # In \boxed{"action": "pay_fee"} the box's braces are the object's too.
    return f"{{{content}}}" if _FIELDS_ALONE.match(content) else content


def _check_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise ValueError(f"The reply marks more than {MAX_OBJECTS} answers.")

"""Replies that hit their token limit."""

import re

from environment.readers.near_json import object_at
from environment.readers.reasoning import RETRACTING, split_reasoning

_BEFORE_AN_OBJECT = re.compile(r"\s*+(?:```\w*+|<answer>|<tool_call>)?\s*+(?=\{)", re.IGNORECASE)


def mark_cut_off(reply: str) -> str:
    """A reply that hit its token limit, made safe to pass to `step`.

    A model that is cut off in prose may still be thinking, whether or not any tag says so, and a
    draft in that prose would be played. So this marks all of the reply as reasoning, unless its
    answer opens with an object that it does not go on to question.
    """
    _, answer = split_reasoning(reply)
    if not answer.strip() or _opens_with_its_action(answer):
        return reply
    # The first tag closes any block that is open. The second then takes in all before it.
    return f"{reply}</think></think>"


def _opens_with_its_action(answer: str) -> bool:
    opening = _BEFORE_AN_OBJECT.match(answer)
    if opening is None:
        return False
    return not RETRACTING.search(answer, object_at(answer, opening.end()).end)

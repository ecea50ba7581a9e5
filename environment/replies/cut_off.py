"""Replies that hit their token limit."""

from contextlib import suppress
from typing import Any

from environment.core.actions import lost_turn
from environment.core.grading import as_replies, turns_in
from environment.replies import marked
from environment.replies.calls import found_in
from environment.replies.choice import has_words
from environment.replies.reasoning import parts_of


def mark_cut_off(reply: Any) -> Any:
    """What to pass to `step` or `score` for a reply that hit its token limit.

    A model that is cut off in prose may still be thinking, whether or not any tag says so, and a
    draft in that prose would be played. So the turn is lost if words come before any object.
    A chat message, or a list of replies, gives a list for `score`, whose last reply is marked.
    """
    if reply is not None and not isinstance(reply, str):
        turns = list(turns_in(as_replies(reply)))
        if turns and isinstance(turns[-1], str):
            turns[-1] = mark_cut_off(turns[-1])
        return turns
    answer = parts_of(reply or "").answer
    with suppress(ValueError):
        found = marked.tagged(answer) or found_in(answer, ())
        ends = [0, *(each.end for each in found)]
        gaps = (answer[end : each.start] for end, each in zip(ends, found, strict=False))
        if found and not any(map(has_words, gaps)):
            return reply
    return lost_turn("The reply was cut off at its token limit, before it gave an action.")

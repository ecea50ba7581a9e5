"""Replies that hit their token limit."""

import re

from environment.core.actions import lost_turn
from environment.core.rules import Json
from environment.replies.calls import CALLS
from environment.replies.families import MARKUP
from environment.replies.reasoning import parts_of

_ACTION = "|".join([r"\{", r"(?i:<answer>)", *(call.opens for call in CALLS)])
_OPENS_WITH_AN_ACTION = re.compile(rf"(?:\s|{MARKUP})*?(?:{_ACTION})")


def mark_cut_off(reply: str) -> str | Json:
    """What to pass to `step` for a reply that hit its token limit.

    A model that is cut off in prose may still be thinking, whether or not any tag says so, and a
    draft in that prose would be played. So the turn is lost, unless the action comes first.
    """
    if _OPENS_WITH_AN_ACTION.match(parts_of(reply).answer):
        return reply
    return lost_turn("The reply was cut off at its token limit, before it gave an action.")

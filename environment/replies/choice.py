"""Which of several actions in one answer is played."""

import re
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from environment.core.errors import quote
from environment.core.rules import Json
from environment.replies.families import MARKUP

_MARKUP_OR_LETTER = re.compile(rf"{MARKUP}|([^\W\d_])")


class Candidate(NamedTuple):
    """An action in an answer, or what is wrong with it. `names` are the fields that it gives."""

    fields: Json | ValueError
    names: Collection[str]
    start: int
    end: int


def choose(answer: str, candidates: Sequence[Candidate]) -> Json:
    """Actions with no words between them are one, and the last replaces those before it."""
    first = 0
    for place, (earlier, later) in enumerate(pairwise(candidates), 1):
        if any(each[1] for each in _MARKUP_OR_LETTER.finditer(answer, earlier.end, later.start)):
            first = place
    fields: Json = {}
    for part in candidates[first:]:
        if isinstance(part.fields, ValueError):
            raise part.fields
        fields = merged(fields, part.fields)
    for draft in candidates[:first]:
        if lacking := sorted(set(draft.names).difference(fields)):
            raise ValueError(
                f"The reply holds several actions, and the last lacks {quote(lacking[0])}, so it "
                "could be a part of the action or all of it."
            )
    return fields


def merged(first: Json, second: Json) -> Json:
    for name in second:
        if name in first and first[name] != second[name]:
            raise ValueError(
                f"The reply gives {quote(name)} two values. One step takes one action."
            )
    return first | second

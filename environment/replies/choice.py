"""Which of several actions in one answer is played."""

import re
from collections.abc import Collection, Iterable, Sequence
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
        if has_words(answer[earlier.end : later.start]):
            first = place
    fields = merged(candidate.fields for candidate in candidates[first:])
    for draft in candidates[:first]:
        if lacking := sorted(set(draft.names).difference(fields)):
            raise ValueError(
                f"The reply holds several actions, and the last lacks {quote(lacking[0])}, so it "
                "could be a part of the action or all of it."
            )
    return fields


def has_words(text: str) -> bool:
    return any(match[1] for match in _MARKUP_OR_LETTER.finditer(text))


def merged(parts: Iterable[Json | ValueError]) -> Json:
    fields: Json = {}
    for part in parts:
        if isinstance(part, ValueError):
            raise part
        for name, value in part.items():
            if name in fields and fields[name] != value:
                raise ValueError(
                    f"The reply gives {quote(name)} two values. One step takes one action."
                )
        fields |= part
    return fields

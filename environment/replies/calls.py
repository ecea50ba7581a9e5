"""The objects and tool calls in an answer, in order. A call is found as `name` and `arguments`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from environment.core.json_values import RepeatedKey
from environment.replies.families import FAMILIES, MARKUP, Call
from environment.replies.objects import OPENING, Found, first_object_at, object_at

MAX_OBJECTS = 1_000
CALLS = [call for family in FAMILIES for call in family.calls]
_BEFORE_AN_OBJECT = re.compile(r"\s*+(?=\{)")
_MARKUP_BEFORE_ONE = re.compile(rf"(?:\s|{MARKUP})*+(?=\{{)")
_STOPS_EARLY = "The tool call stops before its end."


class Argument(str):
    """A value between tags, whose type only the action's field can tell."""


def found_in(answer: str, tool_names: Iterable[str]) -> list[Found]:
    starts = _starts(tuple(tool_names))
    found: list[Found] = []
    while start := starts.search(answer, found[-1].end if found else 0):
        if len(found) == MAX_OBJECTS:
            raise ValueError(f"The answer holds more than {MAX_OBJECTS} objects.")
        if start.lastindex is None:
            read = object_at if found else first_object_at
            found.append(read(answer, start.start()))
        elif start.lastindex <= len(CALLS):
            found.append(_marked_call(answer, start, CALLS[start.lastindex - 1]))
        else:
            found.append(_python_call(answer, start))
    return found


@lru_cache(maxsize=256)
def _starts(tool_names: tuple[str, ...]) -> re.Pattern[str]:
    """The one group that matches holds a tool's name, and its number tells the kind of call."""
    # `name({...})` and `name(field=...)` are calls anywhere, and `name()` on a line of its own.
    names = "|".join(map(re.escape, tool_names))
    python = rf"\b({names})(?=\(\s*+(?:\{{|\w++\s*+=|\Z))|^[ `\[]*+({names})(?=\(\)[ `\]]*+$)"
    return re.compile("|".join([OPENING.pattern, *(c.opens for c in CALLS), python]), re.MULTILINE)


def _marked_call(answer: str, start: re.Match[str], call: Call) -> Found:
    gap = (_BEFORE_AN_OBJECT if call.argument else _MARKUP_BEFORE_ONE).match(answer, start.end())
    if gap:
        return _named(start, object_at(answer, gap.end()))
    end = answer.find(call.closes, start.end()) if call.closes else -1
    if end < 0:
        return Found(ValueError(_STOPS_EARLY), start.start(), len(answer), closed=False)
    argument = re.compile(rf"\s*+{call.argument}", re.DOTALL)
    arguments: dict[str, Any] = {}
    position = start.end()
    while written := argument.match(answer, position, end):
        name, position = written[1], written.end()
        arguments[name] = RepeatedKey(name) if name in arguments else Argument(written[2].strip())
    broken = ValueError("The tool call is broken: check its tags.")
    value = broken if answer[position:end].strip() else arguments
    return _named(start, Found(value, position, end + len(call.closes)))


def _python_call(answer: str, start: re.Match[str]) -> Found:
    gap = _BEFORE_AN_OBJECT.match(answer, start.end() + 1)
    found = object_at(answer, gap.end() if gap else start.end())
    return _named(start, found)


def _named(start: re.Match[str], arguments: Found) -> Found:
    call = {"name": start[start.lastindex or 0], "arguments": arguments.value}
    return arguments._replace(value=call, start=start.start())

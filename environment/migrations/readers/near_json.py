"""Objects in a model's text, written as JSON, as JSON5 or as Python would write them.

This finds where an object ends, and pyjson5 reads it. Nothing that was cut short is completed.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson
import pyjson5

from environment.core.json_values import MAX_NESTING

MAX_OBJECTS = 1_000
# How many times over the search for tags may read a text. Only a tangle made on purpose needs more.
_MAX_PASSES = 8
_MAX_OBJECTS_SKIPPED = 10_000

_COMMENT = r"(?://|\#)[^\n]*+|/\*.*?(?:\*/|\Z)"
# A brace, and then its end, a comment, a quoted key or a bare one.
_OPENING = re.compile(r"""\{\s*+(?:["'}#]|/[/*]|[^\W\d]\w*+\s*+:|\Z)""")
_TOKEN = re.compile(
    rf"""(?P<string> "(?:[^"\\]|\\.)*+" | '(?:[^'\\]|\\.)*+' )
    | (?P<comment> {_COMMENT} )
    | (?P<open> [{{[] ) | (?P<close> [}}\]] )
    | (?P<python> \b(?:True|False|None)\b )
    | (?P<prose> [^\w\s:,.+-] | \b\w++[ ]++\w | \.\. )""",
    re.VERBOSE | re.DOTALL,
)
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_LINE_ENDS = str.maketrans({"\n": "\\n", "\r": "\\r"})
_DECODER = json.JSONDecoder()


class Found(NamedTuple):
    """An object, or what is wrong with it. A broken one ends where it stops making sense."""

    value: dict[str, Any] | ValueError
    start: int
    end: int


class RepeatedKeyError(ValueError):
    """The object is whole, but it could mean either value."""


def objects_in(text: str) -> list[Found]:
    found: list[Found] = []
    while opening := _OPENING.search(text, found[-1].end if found else 0):
        if len(found) == MAX_OBJECTS:
            raise ValueError(f"The answer holds more than {MAX_OBJECTS} JSON objects.")
        found.append(_plain_object_at(text, opening.start()) or object_at(text, opening.start()))
    return found


def outside_objects(marker: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The marker's matches, but for those that are only text in a string of a whole object."""
    position, allowance = 0, float(_MAX_PASSES * len(text))
    least_charge = allowance / _MAX_OBJECTS_SKIPPED
    for match in marker.finditer(text):
        while allowance > 0 and (opening := _OPENING.search(text, position, match.start())):
            found = object_at(text, opening.start())
            allowance -= max(least_charge, found.end - found.start)
            whole = isinstance(found.value, dict | RepeatedKeyError)
            position = found.end if whole else found.start + 1
        if position <= match.start():
            position = match.end()
            yield match


def object_at(text: str, start: int) -> Found:
    pieces, depth, colons, position = [], 0, 0, start
    for token in _TOKEN.finditer(text, start):
        between = text[position : token.start()]
        colons += between.count(":")
        position, piece = token.end(), token[0]
        match token.lastgroup:
            case "prose" if piece in "\"'":
                break
            case "prose":
                cause = f"The JSON is broken at {text[token.start() : token.start() + 20]!r}."
                return Found(ValueError(cause), start, token.start())
            case "string":
                piece = piece.translate(_LINE_ENDS)
            case "comment":
                piece = " "
            case "python":
                piece = _PYTHON_WORDS[piece]
            case "open":
                depth += 1
            case "close":
                depth -= 1
        pieces += [between, piece]
        if depth > MAX_NESTING:
            cause = f"The action nests deeper than {MAX_NESTING} levels."
            return Found(ValueError(cause), start, len(text))
        if depth == 0:
            return Found(_parsed("".join(pieces), colons), start, position)
    return Found(ValueError("The JSON is broken: it stops before its end."), start, len(text))


def _plain_object_at(text: str, start: int) -> Found | None:
    """Several times quicker, for the usual object: strict JSON with no colon in a string."""
    try:
        end = _DECODER.raw_decode(text, start)[1]
    except (RecursionError, ValueError):
        return None
    value = _parsed(text[start:end], text.count(":", start, end))
    return Found(value, start, end) if isinstance(value, dict) else None


def _parsed(source: str, keys_written: int) -> dict[str, Any] | ValueError:
    try:
        value: dict[str, Any] = pyjson5.decode(source, maxdepth=MAX_NESTING)
        keys_kept = _count_keys(value)
        orjson.dumps(value)  # Refuses half a surrogate pair, and a number of over 64 bits.
    except pyjson5.Json5Exception:
        return ValueError("The JSON is broken: check its commas, colons and quotes.")
    except (TypeError, ValueError):
        return ValueError("The JSON holds a number that is too long or not finite, or broken text.")
    if keys_kept < keys_written:
        return RepeatedKeyError("A key is repeated, so the action could mean either value.")
    return value


def _count_keys(value: object) -> int:
    if isinstance(value, dict):
        return len(value) + sum(map(_count_keys, value.values()))
    if isinstance(value, list):
        return sum(map(_count_keys, value))
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError
    return 0

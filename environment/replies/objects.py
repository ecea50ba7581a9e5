"""Objects in a model's text, written as JSON, as JSON5 or as Python would write them.

Each is rewritten as strict JSON, token by token. Nothing that was cut short is completed.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson
import pyjson5

from environment.core.json_values import MAX_NESTING, TOO_DEEP, decode
from environment.replies.families import FAMILIES

# A brace, and then its end, a comment, a quoted key or a bare one.
OPENING = re.compile(r"""\{\s*+(?:["'“}#]|\\"|/[/*]|[^\W\d]\w*+\s*+:|\Z)""")
_QUOTE = "|".join(family.quote for family in FAMILIES if family.quote)
# `plain` is JSON already. It runs on over simple strings, so a long list of ids is one token.
_TOKEN = re.compile(
    rf"""\s*+
    (?: (?P<comment> (?://|\#)[^\n]*+ | /\*.*?(?:\*/|\Z) )
      | (?P<string> "(?:[^"\\]++|\\.)*+" | '(?:[^'\\]++|\\.)*+' )
      | (?:{_QUOTE}) (?P<quoted> .*? ) (?:{_QUOTE}|\Z)
      | (?P<key> [^\W\d]\w*+ ) (?=\s*+[:=])
      | (?P<open> [{{\[(] ) | (?P<close> [}}\])] )
      | (?P<word> (?:[Tt]rue|[Ff]alse|null|None|NaN|-?Infinity)\b )
      | (?P<plain> (?:[-+\d.,:\ ]++|(?<=\d)[eE]|"\w*+")++ | = ) )""",
    re.VERBOSE | re.DOTALL,
)
_AS_JSON = {"True": "true", "False": "false", "None": "null", "(": "[", ")": "]", "=": ":"}
_BRACE = re.compile(r"[{}]")
_LINE_ENDS = str.maketrans({"\n": "\\n", "\r": "\\r"})
# What a search for markers may spend on objects. Only a tangle made on purpose needs more.
_MOST_SKIPPED = 5_000
_MOST_READ_AGAIN = 8


class Found(NamedTuple):
    """An object, or what is wrong with it. One that is never closed ends with the text."""

    value: Any
    start: int
    end: int
    closed: bool = True


def object_at(text: str, start: int) -> Found:
    """`start` is at a brace, or at the bracket round a call's `name=value` arguments."""
    pieces: list[str] = []
    depth, position = 0, start
    while token := _TOKEN.match(text, position):
        kind, position = token.lastgroup, token.end()
        piece = token[kind or 0]
        if kind == "comment":
            continue
        if kind == "open":
            depth += 1
        elif kind == "close":
            depth -= 1
            pieces[-1] = pieces[-1].rstrip().removesuffix(",")
        if depth > MAX_NESTING:
            return Found(ValueError(TOO_DEEP), start, len(text), closed=False)
        if depth == 0:
            return Found(_parsed(f"{{{''.join(pieces[1:])}}}"), start, position)
        pieces.append(_as_json(kind, piece) + " ")
    end = closing_brace(text, position, pieces.count("{ ") - pieces.count("} "))
    if end is None or position == len(text):
        cause = "The action is broken: it stops before its end."
        return Found(ValueError(cause), start, len(text), closed=False)
    cause = f"The action is broken at {text[position : position + 20].strip()!r}."
    return Found(ValueError(cause), start, end)


def first_object_at(text: str, start: int) -> Found:
    """Several times quicker where it is also the last, and strict JSON, as most are."""
    end = text.rfind("}") + 1
    try:
        orjson.loads(text[start:end])  # Stricter than `decode`, which finds repeated keys.
        return Found(decode(text[start:end])[0], start, end)
    except (ValueError, RecursionError):
        return object_at(text, start)


def closing_brace(text: str, position: int, depth: int = 1) -> int | None:
    """Where the `depth` braces that are open at `position` have all been closed."""
    if depth <= 0:
        return position
    for brace in _BRACE.finditer(text, position):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return brace.end()
    return None


def outside_objects(marker: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The marker's matches, but for those that are only text in a string of a whole object."""
    position = skipped = read_again = 0
    for match in marker.finditer(text):
        while skipped < _MOST_SKIPPED and read_again < _MOST_READ_AGAIN:
            if not (opening := OPENING.search(text, position, match.start())):
                break
            found = object_at(text, opening.start())
            if found.end > match.start() and isinstance(found.value, ValueError):
                read_again += 1
                break
            position, skipped = found.end, skipped + 1
        if position <= match.start():
            position = match.end()
            yield match


def _as_json(kind: str | None, piece: str) -> str:
    if kind in ("key", "quoted"):
        return json.dumps(piece)
    if kind != "string":
        return _AS_JSON.get(piece, piece)
    if piece[0] == '"' and piece.isprintable() and "\\" not in piece:
        return piece
    try:
        return json.dumps(pyjson5.decode(piece.translate(_LINE_ENDS)))
    except pyjson5.Json5Exception:
        return "?"  # No JSON, so that the object is refused.


def _parsed(source: str) -> Any:
    """It may be or hold a `RepeatedKey`, which is refused if the object is played."""
    try:
        return decode(source)[0]
    except ValueError:
        return ValueError("The action is broken: check its commas, colons and quotes.")

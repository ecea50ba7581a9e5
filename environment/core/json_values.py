"""JSON that can mean only one thing: no repeated key, no NaN, and no endless nesting."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

import orjson
from pydantic import BaseModel

from environment.core.errors import PanchayatError, quote

MAX_NESTING = 32
_MOST_DIGITS = 310
TOO_DEEP = f"The action nests deeper than {MAX_NESTING} levels."


class RepeatedKey:
    """Stands in the place of an object that gives a key twice, which a dict can't hold."""

    def __init__(self, key: str) -> None:
        self.key = key

    def __str__(self) -> str:
        return f"The key {quote(self.key)} is repeated, so it could mean either value."


def decode(text: str | bytes) -> tuple[Any, list[RepeatedKey]]:
    """The value, and each `RepeatedKey` in it. Raises what `json.loads` does."""
    with suppress(orjson.JSONDecodeError, orjson.JSONEncodeError):
        value, sent = orjson.loads(text), text.encode() if isinstance(text, str) else text
        # The quick parser is right if it has lost nothing, which is so for most texts.
        if orjson.dumps(value).translate(None, b" ") == sent.translate(None, b" \n"):
            return value, []
    repeated: list[RepeatedKey] = []

    def make_object(pairs: list[tuple[str, Any]]) -> object:
        if len(fields := dict(pairs)) == len(pairs):
            return fields
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        repeated.append(RepeatedKey(key))
        return repeated[-1]

    return json.loads(text, object_pairs_hook=make_object, parse_int=_whole_number), repeated


def _whole_number(digits: str) -> int | float:
    """One beyond any float counts as infinite, since its exact value takes quadratic time."""
    return int(digits) if len(digits) <= _MOST_DIGITS else float(digits)


def encode(value: object) -> bytes:
    """Raises `ValueError` for a model's mistake, and `PanchayatError` for a program's."""
    with suppress(TypeError):
        quick = compact(value)
        # orjson writes NaN as null, so only a value with no null in it is surely itself.
        if b"null" not in quick and quick.count(b"[") + quick.count(b"{") <= MAX_NESTING:
            return quick
    if _too_deep(value):
        raise ValueError(TOO_DEEP)
    try:
        text = json.dumps(value, ensure_ascii=False, default=plain)
    except TypeError as error:
        raise PanchayatError("malformed_action", f"The action is not JSON: {error}.") from None
    try:
        return compact(orjson.loads(text.encode(errors="replace")))
    except orjson.JSONDecodeError:
        raise ValueError("The action holds a number that is not finite.") from None


def compact(value: object) -> bytes:
    """JSON that is to be kept, without the spare room of orjson's buffer."""
    return bytes(memoryview(orjson.dumps(value, default=plain)))


def plain(value: object) -> object:
    """The JSON form of a pydantic model or a numpy value."""
    if isinstance(value, RepeatedKey):
        raise ValueError(str(value))
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_unset=True)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")


def _too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list | tuple)]
        if not containers:
            return False
        level = [child for c in containers for child in (c.values() if isinstance(c, dict) else c)]
    return True

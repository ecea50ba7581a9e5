"""Reading what a model sent as an action: a JSON object, or text with one in it."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self, TypeVar

import orjson
from pydantic import BaseModel, BeforeValidator, ValidationError

from environment.errors import PanchayatError, explain
from environment.models import Form

T = TypeVar("T")

MAX_NESTING = 32
MAX_OBJECTS_IN_TEXT = 200
_MAX_WRAPPINGS = 6
_ENVELOPE = "action"
_OBJECT_START = re.compile(r'\{\s*"')
_EMPTY_OBJECT = re.compile(r"\{\s*\}")
_DECODER = json.JSONDecoder()


def _decode_container(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        value = orjson.loads(value)
        if _too_deep(value):
            raise ValueError(f"It nests deeper than {MAX_NESTING} levels")
    return value


# A list or object field that tool-calling models often send as a string of JSON.
MaybeEncoded = Annotated[T, BeforeValidator(_decode_container)]


class Action(Form):
    """The base of each world's action."""

    # The schema's one required field. verifiers puts a reply that it can't parse there.
    main_field: ClassVar[str]
    example: ClassVar[dict[str, Any]]

    @classmethod
    def published_schema(cls) -> dict[str, Any]:
        return cls.model_json_schema() | {"required": [cls.main_field], "examples": [cls.example]}

    @classmethod
    def from_record(cls, record: bytes) -> Self:
        try:
            return cls.model_validate(cls._unwrap(orjson.loads(record)))
        except ValidationError as error:
            cause = explain(error)
        except ValueError as error:
            cause = str(error)
        raise PanchayatError(
            "malformed_action", f"{cause} Send one JSON object like {json.dumps(cls.example)}"
        )

    @classmethod
    def from_words(cls, text: str) -> dict[str, Any]:
        """The fields that a reply with no JSON in it stands for, where a world has any."""
        raise ValueError("The reply holds no JSON object, with its names in double quotes.")

    @classmethod
    def _without_json(cls, text: str) -> dict[str, Any]:
        """`{}` is an action only by itself: among other braces it is part of something broken."""
        try:
            return cls.from_words(text)
        except ValueError:
            if text.count("{") == 1 and _EMPTY_OBJECT.search(text):
                return {}
            raise

    @classmethod
    def _unwrap(cls, value: object) -> dict[str, Any]:
        """Peel off prose, fences, repeated encoding and envelopes, down to the fields."""
        names = cls.__pydantic_fields__
        for _ in range(_MAX_WRAPPINGS):
            if isinstance(value, str):
                found = _json_in(value, names)
                if found is None:
                    return cls._without_json(value)
                value = found
                continue
            if not isinstance(value, dict):
                raise ValueError("The action is not a JSON object.")
            fields = {_field_name(name): item for name, item in value.items()}
            fields.pop("metadata", None)
            if len(fields) != 1:
                return fields
            ((name, value),) = fields.items()
            if name == cls.main_field and isinstance(value, str):
                found = _json_in(value, names)
                if isinstance(found, dict) and not _has_any(found, names):
                    return {name: found}
            elif name != _ENVELOPE or not isinstance(value, dict | str):
                return fields
        raise ValueError("The action is wrapped too many times.")


def record(action: object) -> bytes:
    """An action as strict JSON. Episodes play the record, so a replay can't differ from the play.

    What strict JSON can't hold (NaN, deep nesting) is kept as text, and fails when it is read.
    """
    with suppress(TypeError):
        quick = orjson.dumps(action, default=plain)
        # orjson writes NaN as null, so only an action with no null in it is surely itself.
        if b"null" not in quick and quick.count(b"[") + quick.count(b"{") <= MAX_NESTING:
            return bytes(memoryview(quick))  # Without the spare room of orjson's buffer.
    if _too_deep(action):
        action = "[" * (MAX_NESTING + 1)
    encoded = _dump(action)
    try:
        orjson.loads(encoded)
    except ValueError:
        return _dump(encoded.decode())
    return encoded


def _dump(action: object) -> bytes:
    try:
        text = json.dumps(action, ensure_ascii=False, separators=(",", ":"), default=plain)
    except (TypeError, ValueError) as error:
        raise PanchayatError("malformed_action", f"The action is not JSON: {error}.") from None
    return text.encode(errors="replace")


def plain(value: object) -> object:
    """The JSON form of a pydantic model or a numpy value."""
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


def _field_name(name: str) -> str:
    return name.strip().lower()


def _has_any(found: dict[str, Any], names: Collection[str]) -> bool:
    return any(_field_name(name) in (*names, _ENVELOPE) for name in found)


def _json_in(text: str, names: Collection[str]) -> object:
    """The JSON that a reply means, or None if it has none.

    Models think aloud, so the last object with an action's field in it counts. If that one is
    broken the reply is refused: playing an earlier draft would be a guess.
    """
    if text.startswith("[" * (MAX_NESTING + 1)):
        raise ValueError(f"The action nests deeper than {MAX_NESTING} levels.")
    if text.lstrip().startswith('"'):
        with suppress(ValueError):  # Or it is prose that opens with a quotation.
            return orjson.loads(text)
    chosen: object = None
    chosen_has_field = False
    position = 0
    for _ in range(MAX_OBJECTS_IN_TEXT + 1):
        opening = _OBJECT_START.search(text, position)
        if opening is None:
            if isinstance(chosen, ValueError):
                raise chosen
            return chosen
        found, position = _object_at(text, opening.start())
        span = text[opening.start() : position].lower()
        has_field = any(f'"{name}"' in span for name in (*names, _ENVELOPE))
        if has_field or chosen is None or (isinstance(chosen, dict) and not chosen_has_field):
            chosen, chosen_has_field = found, has_field
    raise ValueError(f"The reply holds more than {MAX_OBJECTS_IN_TEXT} JSON objects.")


def _object_at(text: str, start: int) -> tuple[object, int]:
    """The object that opens at `start`, or what is wrong with it; and where to read on."""
    end = len(text)
    try:
        end = _DECODER.raw_decode(text, start)[1]
        return orjson.loads(text[start:end]), end
    except orjson.JSONDecodeError:
        return ValueError("The JSON holds a number that is not finite, or broken text."), end
    except json.JSONDecodeError as error:
        return ValueError(f"The JSON is broken: {error}."), max(error.pos, start + 1)
    except (RecursionError, ValueError):
        return ValueError("The JSON nests too deeply or holds too long a number."), end

"""The base of each world's action, and the record that an episode keeps of a reply."""

import json
from contextlib import suppress
from typing import Annotated, Any, ClassVar, TypeVar

import orjson
from pydantic import BaseModel, BeforeValidator, ValidationError

from environment.errors import PanchayatError, explain
from environment.models import Form

T = TypeVar("T")

MAX_NESTING = 32


def _decode_container(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        value = orjson.loads(value)
        if _too_deep(value):
            raise ValueError(f"It nests deeper than {MAX_NESTING} levels")
    return value


# A list or object field that tool-calling models often send as a string of JSON.
MaybeEncoded = Annotated[T, BeforeValidator(_decode_container)]


class Action(Form):
    """The base of each world's action: a pydantic model that refuses unknown fields."""

    main_field: ClassVar[str]
    """The schema's one required field. verifiers puts a reply that it can't parse there."""
    example: ClassVar[dict[str, Any]]
    """A well-formed action, shown to a model whose reply could not be read."""
    ending_field: ClassVar[str | None] = None
    """A field that ends the episode when it is true, if there is one."""

    @classmethod
    def published_schema(cls) -> dict[str, Any]:
        return cls.model_json_schema() | {"required": [cls.main_field], "examples": [cls.example]}

    @classmethod
    def from_words(cls, text: str) -> dict[str, Any]:
        """The fields that a reply with no JSON in it stands for, where a world has any."""
        raise ValueError("The reply holds no JSON object, with its names in double quotes.")


def malformed(model: type[Action], error: ValueError) -> PanchayatError:
    """The refusal of a reply that could not be read, with an example of one that can."""
    cause = explain(error) if isinstance(error, ValidationError) else str(error)
    return PanchayatError(
        "malformed_action", f"{cause} Send one JSON object like {json.dumps(model.example)}"
    )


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

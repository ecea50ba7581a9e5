"""The base of each world's action, and the lost turn that stands in the place of one."""

from functools import cache
from typing import Annotated, Any, ClassVar, TypeVar

import orjson
from pydantic import BeforeValidator

from environment.core.json_values import decode, encode
from environment.core.models import Form

T = TypeVar("T")

LOST_TURN = "lost_turn"
_LONGEST_REASON = 600


def _decode_container(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        decoded = orjson.loads(value)
        encode(decoded)  # Refuses deep nesting.
        if repeated := decode(value)[1]:
            raise ValueError(str(repeated[0]))
        return decoded
    return value


# A list or object field that tool-calling models often send as a string of JSON.
MaybeEncoded = Annotated[T, BeforeValidator(_decode_container)]


class Action(Form):
    """The base of each world's action: a pydantic model that refuses unknown fields.

    A field with `exclude=True` is a remark: it is accepted, and is neither played nor kept.
    """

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
    @cache
    def played_fields(cls) -> frozenset[str]:
        return frozenset(name for name, field in cls.model_fields.items() if not field.exclude)

    @classmethod
    def from_words(cls, text: str) -> dict[str, Any]:
        """The fields that a reply with no JSON in it stands for, where a world has any."""
        raise ValueError("The reply holds no action.")


def lost_turn(reason: str) -> dict[str, Any]:
    """Stands for a reply that could not be read, wherever a reply is taken."""
    return {LOST_TURN: reason[:_LONGEST_REASON]}


def is_lost_turn(reply: object) -> bool:
    return isinstance(reply, dict) and len(reply) == 1 and isinstance(reply.get(LOST_TURN), str)


def as_json(reply: object) -> Any:
    """Any reply as plain JSON. One that strict JSON can't hold is a lost turn."""
    if isinstance(reply, str):
        return reply.encode(errors="replace").decode()
    try:
        return orjson.loads(encode(reply))
    except ValueError as error:
        return lost_turn(str(error))

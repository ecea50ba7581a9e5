"""A reply is read once, here, and only what it came to is kept: an action or a lost turn."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import orjson
from pydantic import ValidationError

from environment.core.actions import LOST_TURN, Action, as_json, is_lost_turn, lost_turn
from environment.core.errors import explain
from environment.core.json_values import encode
from environment.core.rules import AnyRules, Json

# From a reply, as text or other JSON, to an action's fields. Raises `ValueError` to refuse it.
Reader = Callable[[AnyRules, Any], Json]


class Turn(NamedTuple):
    """`record` is the JSON that an episode keeps. Reading it gives this turn again."""

    record: bytes
    action: Action | None
    reason: str | None = None
    """Why the turn was lost."""


def read_turn(rules: AnyRules, reader: Reader, reply: object) -> Turn:
    value = as_json(reply)
    if is_lost_turn(value):
        return _lost(value[LOST_TURN])
    try:
        return _played(rules, reader(rules, value))
    except ValidationError as error:
        return _lost(explain(error))
    except ValueError as error:
        return _lost(str(error))


def as_it_stands(rules: AnyRules, reply: object) -> Turn | None:
    """A well-formed action needs no reader, and so no replay depends on one."""
    if isinstance(reply, dict) and reply.keys() <= rules.action_model.played_fields():
        with suppress(ValueError):
            return _played(rules, reply)
    return None


def _played(rules: AnyRules, fields: Json) -> Turn:
    record = encode(fields)
    return Turn(record, rules.action_model.model_validate(orjson.loads(record)))


def _lost(reason: str) -> Turn:
    record = encode(lost_turn(reason))
    return Turn(record, None, orjson.loads(record)[LOST_TURN])

"""The reader of 1.0.0: the last JSON object with an action's field, wherever it stands."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import orjson

from environment.core.actions import Action
from environment.core.json_values import MAX_NESTING
from environment.core.rules import AnyRules

MAX_OBJECTS_IN_TEXT = 200
_MAX_WRAPPINGS = 6
_ENVELOPE = "action"
_OBJECT_START = re.compile(r'\{\s*"')
_EMPTY_OBJECT = re.compile(r"\{\s*\}")
_DECODER = json.JSONDecoder()


def read(rules: AnyRules, reply: object) -> dict[str, Any]:
    return {
        name: _last_key_wins(value) for name, value in _unwrap(rules.action_model, reply).items()
    }


def _last_key_wins(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith("{"):
        with suppress(ValueError):
            return orjson.dumps(orjson.loads(value)).decode()
    return value


def _unwrap(model: type[Action], value: object) -> dict[str, Any]:
    """Peel off prose, fences, repeated encoding and envelopes, down to the fields."""
    names = model.__pydantic_fields__
    for _ in range(_MAX_WRAPPINGS):
        if isinstance(value, str):
            found = _json_in(value, names)
            if found is None:
                return _without_json(model, value)
            value = found
            continue
        if not isinstance(value, dict):
            raise ValueError("The action is not a JSON object.")
        fields = {_field_name(name): item for name, item in value.items()}
        fields.pop("metadata", None)
        if len(fields) != 1:
            return fields
        ((name, value),) = fields.items()
        if name == model.main_field and isinstance(value, str):
            found = _json_in(value, names)
            if isinstance(found, dict) and not _has_any(found, names):
                return {name: found}
        elif name != _ENVELOPE or not isinstance(value, dict | str):
            return fields
    raise ValueError("The action is wrapped too many times.")


def _without_json(model: type[Action], text: str) -> dict[str, Any]:
    """`{}` is an action only by itself: among other braces it is part of something broken."""
    try:
        return model.from_words(text)
    except ValueError:
        if text.count("{") == 1 and _EMPTY_OBJECT.search(text):
            return {}
        raise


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

"""From a trainer's replies, in the forms that trainers keep them, to the episode to grade."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from typing import Any

import orjson
from pydantic import BaseModel

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.registry import Registry
from environment.core.tools import OBSERVE


def played(registry: Registry, params: ResetParams, replies: Iterable[Any] = ()) -> Episode:
    """The episode after its `actions` and then the replies. Those after the end are ignored."""
    if params.seed is None and params.index is None:
        raise PanchayatError("bad_parameters", "Give the `seed` of the case that was played.")
    stored = params.actions
    episode = registry.replay(params.model_copy(update={"actions": []}) if stored else params)
    # An earlier release lost a turn on a chat message, and its stored episodes keep their scores.
    for reply in chain(stored if episode.task.reader else turns_in(stored), turns_in(replies)):
        if episode.done:
            break
        episode = episode.step(reply)
    return episode


def as_replies(given: Any) -> list[Any]:
    """One reply or several, as a list."""
    if isinstance(given, str | bytes | Mapping | BaseModel) or not isinstance(given, Iterable):
        return [given]
    replies = list(given)
    # pyarrow gives each message of a Parquet transcript as JSON text.
    if all(isinstance(each, str) and each.startswith('{"role":"') for each in replies):
        with suppress(orjson.JSONDecodeError):
            return list(map(orjson.loads, replies))
    return replies


def turns_in(replies: Iterable[Any]) -> Iterator[Any]:
    """Of a chat, only what the assistant said or called takes a turn."""
    for reply in replies:
        is_a_message = isinstance(reply, BaseModel) and hasattr(reply, "role")
        match reply.model_dump() if is_a_message else reply:
            case {"role": "assistant", "tool_calls": [_, *_] as calls}:
                yield from (call for call in calls if not _observes(call))
            case {"role": "assistant", "content": [*parts]}:
                yield "".join(map(_text_of, parts))
            case {"role": "assistant", **fields}:
                yield fields.get("content") or ""
            case {"role": "system" | "developer" | "user" | "tool"}:
                pass
            case _:
                yield reply


def _observes(call: Any) -> bool:
    match call:
        case {"function": {"name": name}}:
            return bool(name == OBSERVE)
    return False


def _text_of(part: Any) -> str:
    """Other parts, such as thoughts, are no answer."""
    match part:
        case str(text) | {"type": "text" | "output_text", "text": str(text)}:
            return text
    return ""

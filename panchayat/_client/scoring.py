"""A reward in one call, for trainers that pass plain text."""

from collections.abc import Iterator, Mapping
from typing import Any

import orjson

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.rules import Json
from environment.core.tools import OBSERVE
from panchayat._client.settings import registry


def score(row: Mapping[str, Any], reply: Any) -> float:
    """What a reply earns on the case that a row names, in the row's `reward_mode`.

    `row` is an exported row or any reset parameters with a seed. `reply` is a model's text, an
    action or a chat message, or a list of these. Replies after the end are ignored, and an episode
    that they leave unfinished is graded as it stands.
    """
    return _played(row, reply).final_reward()


def grade(row: Mapping[str, Any], reply: Any) -> Json:
    """As `score`, but the whole grade, with `success` and the `explanation`."""
    plain: Json = orjson.loads(orjson.dumps(_played(row, reply).final_grade_json()))
    return plain


def _played(row: Mapping[str, Any], reply: Any) -> Episode:
    params = ResetParams.read(dict(row) if isinstance(row, Mapping) else row, "row")
    if params.seed is None and params.index is None:
        raise PanchayatError(
            "bad_parameters", "The row needs the `seed` of the case that the reply answers."
        )
    episode = registry().replay(params)
    for each in _turns(reply if isinstance(reply, list | tuple) else [reply]):
        if episode.done:
            break
        episode = episode.step(each)
    return episode


def _turns(replies: list[Any] | tuple[Any, ...]) -> Iterator[Any]:
    """Of a chat, only what the assistant said or called takes a turn."""
    for reply in replies:
        match reply:
            case {"role": "assistant", "tool_calls": [_, *_] as calls}:
                yield from (call for call in calls if not _observes(call))
            case {"role": "assistant"}:
                yield reply.get("content") or ""
            case {"role": "system" | "developer" | "user" | "tool"}:
                pass
            case _:
                yield reply


def _observes(call: Any) -> bool:
    match call:
        case {"function": {"name": name}}:
            return bool(name == OBSERVE)
    return False

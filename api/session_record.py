"""A session as it is stored outside the process: what rebuilds it, and nothing derived."""

import json

import orjson

from api.store import Session
from environment.actions import record
from environment.core import Json
from environment.episode import Episode
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.registry import Registry

# Released formats must open for ever: tests/server/stored_sessions has a sample of each.
FORMAT_VERSION = 1


def encode(session: Session) -> bytes:
    episode = session.episode
    return orjson.dumps(
        {
            "format_version": FORMAT_VERSION,
            "replay": episode and episode.replay(),
            "restored_steps": episode and episode.restored_steps,
            "key": session.key,
        }
    )


def decode(registry: Registry, stored: bytes, revision: str, earlier: Session | None) -> Session:
    """`earlier` is what this process last held under the same id, to save playing it again."""
    fields = json.loads(stored)
    try:
        if fields["format_version"] != FORMAT_VERSION:
            raise PanchayatError("newer_format", "A later release stored it.")
        known = earlier.episode if earlier else None
        episode = _rebuild(registry, fields, known) if fields["replay"] else None
    except PanchayatError as error:
        raise PanchayatError(
            "stale_session",
            f"This server can't rebuild the session's episode. {error} Reset to start another.",
        ) from None
    return Session(episode, fields["key"], revision)


def _rebuild(registry: Registry, fields: Json, earlier: Episode | None) -> Episode:
    replay, restored = fields["replay"], fields["restored_steps"]
    actions, params = replay["actions"], ResetParams.read(replay | {"actions": []})
    if (
        earlier is not None
        and (earlier.params, earlier.restored_steps) == (params, restored)
        and earlier.actions == tuple(map(record, actions[: len(earlier.actions)]))
    ):
        episode = earlier
    else:
        episode = registry.replay(params.model_copy(update={"actions": actions[:restored]}))
    for action in actions[len(episode.actions) :]:
        episode = episode.step(action)
    return episode

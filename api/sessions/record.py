"""A session as it is stored outside the process: what rebuilds it, and nothing derived.

In format 2 the record holds the reset parameters and is written once. The actions are in a list
beside it, so that a step appends one. In format 1 the record held those too, and the latest key.
"""

import json
from collections.abc import Sequence

import orjson

from api.sessions.store import Revision, Session
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.registry import Registry

# Released formats must open for ever: tests/server/stored_sessions has a sample of each.
FORMAT_VERSION = 2


def encode(session: Session) -> bytes:
    episode = session.episode
    return orjson.dumps(
        {
            "format_version": FORMAT_VERSION,
            "replay": episode and episode.replay() | {"actions": []},
            "restored_steps": episode and episode.restored_steps,
        }
    )


def decode(
    registry: Registry, record_id: str, record: bytes, actions: Sequence[bytes], key: bytes | None
) -> Session:
    fields = json.loads(record)
    try:
        if fields["format_version"] not in (1, FORMAT_VERSION):
            raise PanchayatError("newer_format", "A later release stored it.")
        episode = None
        if fields["replay"]:
            params = ResetParams.read(fields["replay"])
            episode = registry.replay(params, restored_steps=fields["restored_steps"])
        if fields["format_version"] == 1:
            return Session(episode, fields["key"], Revision(record_id, None))
        return extend(Session(episode, None, Revision(record_id, 0)), actions, key)
    except PanchayatError as error:
        raise PanchayatError(
            "stale_session",
            f"This server can't rebuild the session's episode. {error} Reset to start another.",
        ) from None


def extend(session: Session, actions: Sequence[bytes], key: bytes | None) -> Session:
    """The session after actions that were appended to its list."""
    if (episode := session.episode) is None or session.revision is None:
        return session
    for action in actions:
        episode = episode.step(json.loads(action))
    revision = Revision(session.revision.record_id, len(episode.actions))
    return Session(episode, key.decode() if key else None, revision)

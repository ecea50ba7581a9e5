"""Sessions as 1.0.0 (format 1) and 1.1.0 (format 2) left them in Redis, with raw replies.

A record in format 1 holds its replies and its latest key. In format 2 they are beside it.
"""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any, NamedTuple

from environment.core.errors import PanchayatError
from environment.core.json_values import compact
from environment.core.registry import Registry
from environment.core.rules import Json
from environment.migrations.replays import as_played

_RECORDS, _KEYS, _ACTIONS = "panchayat:records", "panchayat:keys", "panchayat:actions:"
_BOOKKEEPING = ("keys", "revisions", "sizes", "total_size", "last_used", "finished")


class OldSession(NamedTuple):
    session_id: str
    params: Json
    restored_steps: int
    actions: tuple[bytes, ...]
    key: str


async def any_left(redis: Any) -> bool:
    return bool(await redis.exists(_RECORDS))


async def take_all(redis: Any, registry: Registry) -> AsyncIterator[OldSession]:
    """Each session is deleted when the next is asked for, so store it first."""
    async for name, record in redis.hscan_iter(_RECORDS):
        session_id, fields = name.decode(), json.loads(record)
        listed = redis.pipeline().lrange(_ACTIONS + session_id, 0, -1).hget(_KEYS, name)
        replies, key, is_there = await listed.hexists(_RECORDS, name).execute()
        if is_there and (replay := fields["replay"]):
            if fields["format_version"] == 2:
                replay["actions"] = [json.loads(reply) for reply in replies]
                fields["key"] = key and key.decode()
            with suppress(PanchayatError):  # Of a task that is not here, as its next step will say.
                replay = as_played(registry, replay)
            actions, restored = tuple(map(compact, replay.pop("actions"))), fields["restored_steps"]
            # Fewer than that, and Redis has evicted the list.
            if len(actions) >= restored + bool(fields["key"]):
                yield OldSession(session_id, replay, restored, actions, fields["key"] or "")
        await redis.pipeline().hdel(_RECORDS, name).delete(_ACTIONS + session_id).execute()
    await redis.delete(*(f"panchayat:{name}" for name in _BOOKKEEPING))

"""Sessions in Redis, which any worker on any machine can play on."""

import secrets
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError, ResponseError

from api.sessions import record as session_record
from api.sessions.store import Limits, MemoryStore, Revision, Session, Usage
from api.work_queue import PARSED_GROWTH, WorkQueue
from environment.core.errors import PanchayatError
from environment.core.registry import Registry

_CONNECTIONS = 64
_TIMEOUT_SECONDS = 5
_NO_LIST = -1  # As in redis_store.lua.


class RedisStore:
    def __init__(self, url: str, limits: Limits, registry: Registry, queue: WorkQueue) -> None:
        self._pool = BlockingConnectionPool.from_url(
            url,
            max_connections=_CONNECTIONS,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            # A write whose reply was lost may have happened. Only the client's key can tell.
            retry=Retry(NoBackoff(), 0),
        )
        self._redis = Redis.from_pool(self._pool)
        self._script = self._redis.register_script(
            (files("api.sessions") / "redis_store.lua").read_text()
        )
        self._limits, self._registry, self._queue = limits, registry, queue
        # Saves replaying an episode that comes back here. Redis always says whether it is current.
        self._seen = MemoryStore(limits, cache=True)

    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        seen = await self._seen.get(session_id)
        reply = await self._run("get", session_id, *_known(seen), int(renew))
        if reply is None:
            return None
        if reply == b"current":
            return seen
        record_id, record, actions, key, size = reply
        if seen is not None and record is None:
            size = sum(map(len, actions)) * PARSED_GROWTH
            size += seen.episode.case.footprint if seen.episode else 0
            session = await self._queue.run(size, session_record.extend, seen, actions, key)
        else:
            stored = record_id.decode(), record, actions, key
            session = await self._queue.run(size, session_record.decode, self._registry, *stored)
        await self._remember(session_id, session)
        return session

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        actions = session.episode.actions if session.episode else ()
        if over and over.revision and over.revision.listed_actions is not None:
            record_id, record, new_actions = over.revision.record_id, b"", actions[-1:]
        else:
            record_id, record = secrets.token_hex(8), session_record.encode(session)
            new_actions = actions
        size = self._limits.size_of(session)
        outcome = await self._run(
            "put",
            session_id,
            *_known(over),
            record_id,
            record,
            size,
            int(self._limits.is_ordinary_step(session, over)),
            session.key or "",
            session.grace_seconds if session.finished else "",
            *new_actions,
        )
        if outcome == b"full":
            raise self._limits.refusal(size)
        if outcome == b"changed":
            return False
        revision = Revision(record_id, len(actions))
        await self._remember(session_id, replace(session, revision=revision))
        return True

    async def drop(self, session_id: str) -> None:
        await self._seen.drop(session_id)
        await self._run("drop", session_id)

    async def sweep(self) -> Usage:
        await self._seen.sweep()
        return Usage(*await self._run("sweep", ""))

    async def check_ready(self) -> None:
        await self._run("check", "")

    async def close(self) -> None:
        await self._redis.aclose()

    async def _remember(self, session_id: str, session: Session) -> None:
        with suppress(PanchayatError):  # A server with a higher cap may have stored it.
            await self._seen.put(session_id, session)

    async def _run(self, operation: str, session_id: str, *arguments: str | bytes | int) -> Any:
        limits = self._limits.sessions, self._limits.size, self._limits.idle_seconds
        try:
            reply = await self._script([], [operation, session_id, *limits, *arguments])
        except (RedisError, OSError) as error:
            if isinstance(error, ResponseError):
                # After a failover these connections lead to a replica, and new ones won't.
                with suppress(RedisError, OSError):
                    await self._pool.disconnect(inuse_connections=False)
            raise PanchayatError(
                "store_down",
                f"The session store failed ({type(error).__name__}). Try again shortly, "
                "with the same Idempotency-Key if this was a step.",
            ) from error
        if reply == b"out of memory":
            raise PanchayatError(
                "server_full",
                "Redis is at its maxmemory. Try again shortly, close sessions that you have done "
                "with, or give Redis more memory.",
            )
        return reply


def _known(session: Session | None) -> tuple[str, int]:
    """The record and the count of listed actions that this process has."""
    if session is None or session.revision is None:
        return "", 0
    record_id, listed_actions = session.revision
    return record_id, _NO_LIST if listed_actions is None else listed_actions

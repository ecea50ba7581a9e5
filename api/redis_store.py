"""Sessions in Redis, which any worker on any machine can play on."""

import secrets
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from typing import Any

from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisError

from api import session_record
from api.lane import Lane
from api.store import Limits, MemoryStore, Session, Usage
from environment.errors import PanchayatError
from environment.registry import Registry

_KEYS = [
    f"panchayat:{name}"
    for name in ("records", "revisions", "sizes", "last_used", "finished", "total_size")
]
_CONNECTIONS = 64
_TIMEOUT_SECONDS = 5


class RedisStore:
    def __init__(self, url: str, limits: Limits, registry: Registry, lane: Lane) -> None:
        pool = BlockingConnectionPool.from_url(
            url,
            max_connections=_CONNECTIONS,
            timeout=_TIMEOUT_SECONDS,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
            # A write whose reply was lost may have happened. Only the client's key can tell.
            retry=Retry(NoBackoff(), 0),
        )
        self._redis = Redis.from_pool(pool)
        self._script = self._redis.register_script((files("api") / "redis_store.lua").read_text())
        self._limits, self._registry, self._lane = limits, registry, lane
        # Saves replaying an episode that comes back here. Redis always says whether it is current.
        self._seen = MemoryStore(limits, cache=True)

    async def get(self, session_id: str) -> Session | None:
        seen = await self._seen.get(session_id)
        match await self._run("get", session_id, seen.revision if seen else ""):
            case [_]:
                return seen
            case [revision, stored, size]:
                session = await self._lane.run(
                    size, session_record.decode, self._registry, stored, revision.decode(), seen
                )
                await self._remember(session_id, session)
                return session
        return None

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        session = replace(session, revision=secrets.token_hex(8))
        revisions = over.revision if over else "", session.revision
        stored = session_record.encode(session), session.size, int(session.finished)
        match await self._run("put", session_id, *revisions, *stored):
            case b"full":
                raise self._limits.refusal()
            case b"changed":
                return False
        await self._remember(session_id, session)
        return True

    async def drop(self, session_id: str) -> None:
        await self._seen.drop(session_id)
        await self._run("drop", session_id)

    async def sweep(self) -> Usage:
        await self._seen.sweep()
        return Usage(*await self._run("sweep", ""))

    async def close(self) -> None:
        await self._redis.aclose()

    async def _remember(self, session_id: str, session: Session) -> None:
        with suppress(PanchayatError):  # A server with a higher cap may have stored it.
            await self._seen.put(session_id, session)

    async def _run(self, operation: str, session_id: str, *arguments: str | bytes | int) -> Any:
        try:
            return await self._script(_KEYS, [operation, session_id, *self._limits, *arguments])
        except (RedisError, OSError) as error:
            raise PanchayatError(
                "store_down",
                f"The session store did not answer ({type(error).__name__}). Try again shortly, "
                "with the same Idempotency-Key if this was a step.",
            ) from error

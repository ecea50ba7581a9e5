"""Sessions in Redis, which any worker on any machine can play on."""

import asyncio
import math
from collections.abc import Awaitable
from contextlib import suppress
from importlib.resources import files
from itertools import chain
from typing import Any

import orjson
from cachetools import TTLCache
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import OutOfMemoryError, RedisError, ResponseError

from api.sessions.record import Session, position_after, stale
from api.sessions.store import PARKED_BYTES, Limits, Usage, needs_room
from environment.core.errors import PanchayatError
from environment.core.registry import Registry
from environment.migrations import redis_sessions

_CONNECTIONS = 64
_TIMEOUT_SECONDS = 5
_SESSION, _LINK = "panchayat:session:", "panchayat:link:"
_LEDGERS = [
    f"panchayat:{name}" for name in ("stored", "stored_sizes", "live", "live_sizes", "ended")
]
_NO_SESSION = Session()


class RedisStore:
    def __init__(self, url: str, limits: Limits, registry: Registry) -> None:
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
        script = files("api.sessions") / "redis_store.lua"
        self._script = self._redis.register_script(script.read_text())
        self._limits, self._registry = limits, registry
        self._script_limits = orjson.dumps([*limits, limits.park_after, PARKED_BYTES])
        self._link_ms = math.ceil(limits.idle_seconds * 1000)
        # Saves replaying an episode that comes back here. Redis always says whether it is current.
        # Counting each as at least its share of the bytes keeps it to the cap on sessions too.
        share = limits.size // limits.sessions
        self._seen: TTLCache[str, Session] = TTLCache(
            limits.size, limits.idle_seconds, getsizeof=lambda session: max(share, session.size)
        )
        self._converting = asyncio.Lock()

    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        session = await self._fetch(session_id, self._seen.get(session_id, _NO_SESSION), renew)
        if session is None and await self._answer(self._convert_old_sessions()):
            return await self._fetch(session_id, _NO_SESSION, renew)
        return session

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        fields: dict[str | int, str | bytes | int] = {}
        if over is None or over is _NO_SESSION:
            fields["start"] = session.start
        fields |= {"position": session.position, "key": session.key, "agent": session.agent}
        fields["steps"], kept = len(session.actions), len(over.actions) if over else 0
        fields.update(enumerate(session.actions[kept:], kept + 1))
        outcome = await self._run(
            "put",
            session_id,
            over.revision if over else "",
            int(needs_room(session, over)),
            int(bool(session.episode and session.episode.done)),
            session.record_size,
            session.size if session.episode else 0,
            *chain.from_iterable(fields.items()),
        )
        if outcome == b"full":
            raise self._limits.refusal(session)
        if outcome == b"changed":
            return False
        self._seen.pop(session_id, None)
        with suppress(ValueError):  # A server with a higher cap began it.
            self._seen[session_id] = session._replace(revision=int(outcome))
        return True

    async def drop(self, session_id: str) -> None:
        self._seen.pop(session_id, None)
        await self._run("drop", session_id)

    async def link(self, name: str, session_id: str) -> str | None:
        command = self._redis.set(_LINK + name, session_id, px=self._link_ms, get=True)
        return _text(await self._answer(command)) or None

    async def follow(self, name: str) -> str | None:
        return _text(await self._answer(self._redis.getex(_LINK + name, px=self._link_ms))) or None

    async def sweep(self) -> Usage:
        self._seen.expire()
        await self._answer(self._convert_old_sessions())
        lost, *usage = await self._run("sweep", "")
        if lost:
            await self._answer(self._redis.unlink(*(_SESSION + _text(each) for each in lost)))
        return Usage(*usage)

    async def check_ready(self) -> None:
        await self._run("check", "")

    async def close(self) -> None:
        await self._redis.aclose()

    async def _fetch(self, session_id: str, seen: Session, renew: bool) -> Session | None:
        reply = await self._run("get", session_id, seen.revision, len(seen.actions), int(renew))
        if reply is None:
            return None
        if reply == b"current":
            return seen
        revision, start, position, key, agent, *fetched = (field or b"" for field in reply)
        if int(revision) < seen.revision:
            raise stale("Redis has gone back to an earlier state of this session.")
        parts = fetched if seen.start else [start, *fetched]
        if position_after(seen.position, filter(None, parts)) == _text(position):
            actions = (*seen.actions, *fetched)
            marks = _text(key), _text(agent), int(revision)
            return Session(start, actions, _text(position), seen.episode, *marks)
        if seen is _NO_SESSION:
            raise stale("Redis has lost a part of this session.")
        return await self._fetch(session_id, _NO_SESSION, renew)  # It has been reset since.

    async def _convert_old_sessions(self) -> bool:
        """Whether there were any."""
        if not await redis_sessions.any_left(self._redis):
            return False
        async with self._converting:
            async for old in redis_sessions.take_all(self._redis, self._registry):
                session = Session.stored(old.params, old.restored_steps, old.actions)
                await self.put(old.session_id, session._replace(key=old.key), over=_NO_SESSION)
        return True

    async def _run(self, operation: str, session_id: str, *arguments: str | bytes | int) -> Any:
        keys = [_SESSION + session_id, *_LEDGERS]
        call = self._script(keys, [operation, session_id, self._script_limits, *arguments])
        if (reply := await self._answer(call)) == b"out of memory":
            raise _out_of_memory()
        return reply

    async def _answer(self, command: Awaitable[Any]) -> Any:
        try:
            return await command
        except OutOfMemoryError:
            raise _out_of_memory() from None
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


def _out_of_memory() -> PanchayatError:
    return PanchayatError(
        "server_full",
        "Redis is at its maxmemory. Try again shortly, close sessions that you have done with, "
        "or give Redis more memory.",
    )


def _text(reply: bytes | None) -> str:
    return (reply or b"").decode()

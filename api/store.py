"""Where sessions are kept between requests: the interface, and the store in memory."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from environment.episode import Episode
from environment.errors import PanchayatError

# Counted for every session from the start, so that ordinary steps never need more room.
_ACTION_ALLOWANCE = 16_000


@dataclass(frozen=True, slots=True, eq=False)
class Session:
    episode: Episode | None
    # The Idempotency-Key of the latest step. Its reply needs no keeping: the episode gives it.
    key: str | None = None
    revision: str = ""  # Set by a store that other processes write to.

    @property
    def finished(self) -> bool:
        return self.episode is not None and self.episode.done

    @property
    def size(self) -> int:
        if self.episode is None:
            return _ACTION_ALLOWANCE
        actions = sum(map(len, self.episode.actions))
        return self.episode.case.footprint + max(_ACTION_ALLOWANCE, actions)


class Usage(NamedTuple):
    sessions: int
    size: int


class Limits(NamedTuple):
    sessions: int
    size: int
    idle_seconds: float

    def refusal(self) -> PanchayatError:
        return PanchayatError(
            "server_full",
            f"The server holds at most {self.sessions} sessions and {self.size} bytes of them, "
            "and is full. Try again shortly, close sessions that you have done with, or raise "
            "PANCHAYAT_MAX_SESSIONS or PANCHAYAT_MAX_SESSION_BYTES.",
        )


class Store(Protocol):
    async def get(self, session_id: str) -> Session | None: ...

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        """Store a session, dropping finished ones for room. With `over`, only if that is there."""

    async def drop(self, session_id: str) -> None: ...

    async def sweep(self) -> Usage:
        """Drop idle sessions, and measure the rest."""

    async def close(self) -> None: ...


class MemoryStore:
    """Sessions in this process. As a cache, it may drop any session for room."""

    def __init__(
        self, limits: Limits, *, cache: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._limits, self._cache, self._clock = limits, cache, clock
        self._sessions: dict[str, tuple[Session, int]] = {}
        self._size = 0
        # Both oldest first, so that expiry and eviction never search.
        self._last_used: OrderedDict[str, float] = OrderedDict()
        self._expendable: OrderedDict[str, None] = OrderedDict()

    async def get(self, session_id: str) -> Session | None:
        if session_id not in self._sessions:
            return None
        if self._idle(session_id):
            self._remove(session_id)
            return None
        self._touch(session_id)
        return self._sessions[session_id][0]

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        held, held_size = self._sessions.get(session_id, (None, 0))
        if over is not None and held is not over:
            return False
        size = session.size
        if size > self._limits.size:
            raise self._limits.refusal()
        while (
            len(self._sessions) + (held is None) > self._limits.sessions
            or self._size + size - held_size > self._limits.size
        ):
            self._make_room(keeping=session_id)
        self._sessions[session_id] = session, size
        self._size += size - held_size
        self._touch(session_id)
        self._expendable.pop(session_id, None)
        if self._cache or session.finished:
            self._expendable[session_id] = None
        return True

    async def drop(self, session_id: str) -> None:
        self._remove(session_id)

    async def sweep(self) -> Usage:
        while self._last_used and self._idle(oldest := next(iter(self._last_used))):
            self._remove(oldest)
        return Usage(len(self._sessions), self._size)

    async def close(self) -> None:
        pass

    def _make_room(self, keeping: str) -> None:
        oldest = next(iter(self._last_used))
        spare = (session_id for session_id in self._expendable if session_id != keeping)
        victim = oldest if oldest != keeping and self._idle(oldest) else next(spare, None)
        if victim is None:
            raise self._limits.refusal()
        self._remove(victim)

    def _idle(self, session_id: str) -> bool:
        return self._clock() - self._last_used[session_id] >= self._limits.idle_seconds

    def _touch(self, session_id: str) -> None:
        self._last_used[session_id] = self._clock()
        self._last_used.move_to_end(session_id)

    def _remove(self, session_id: str) -> None:
        self._size -= self._sessions.pop(session_id, (None, 0))[1]
        self._last_used.pop(session_id, None)
        self._expendable.pop(session_id, None)

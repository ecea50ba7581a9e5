"""Where sessions are kept between requests."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass

from environment.core import Episode
from environment.errors import PanchayatError


@dataclass(frozen=True, slots=True, eq=False)
class Session:
    episode: Episode | None
    # The Idempotency-Key of the latest step. Its reply needs no keeping: the episode gives it.
    key: str | None = None


class MemoryStore:
    """Sessions in this process, with a cap on their number and an idle limit."""

    def __init__(self, cap: int, ttl: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._cap, self._ttl, self._clock = cap, ttl, clock
        self._sessions: dict[str, Session] = {}
        # Both oldest first, so that expiry and eviction never search.
        self._last_used: OrderedDict[str, float] = OrderedDict()
        self._finished: OrderedDict[str, None] = OrderedDict()

    async def get(self, session_id: str) -> Session | None:
        self.expire()
        session = self._sessions.get(session_id)
        if session is not None:
            self._touch(session_id)
        return session

    async def put(self, session_id: str, session: Session) -> None:
        self.expire()
        if session_id not in self._sessions and len(self._sessions) >= self._cap:
            if not self._finished:
                raise PanchayatError(
                    "server_full",
                    f"All {self._cap} sessions are in use. Try again shortly, close sessions "
                    "that you have done with, or raise PANCHAYAT_MAX_SESSIONS.",
                )
            self._remove(next(iter(self._finished)))
        self._sessions[session_id] = session
        self._touch(session_id)
        self._finished.pop(session_id, None)
        if session.episode is not None and session.episode.done:
            self._finished[session_id] = None

    async def swap(self, session_id: str, old: Session, new: Session) -> bool:
        """Store `new` only if `old` is still there."""
        if self._sessions.get(session_id) is not old:
            return False
        await self.put(session_id, new)
        return True

    async def drop(self, session_id: str) -> None:
        self._remove(session_id)

    async def count(self) -> int:
        return len(self._sessions)

    def expire(self) -> None:
        deadline = self._clock() - self._ttl
        while self._last_used:
            oldest, last_used = next(iter(self._last_used.items()))
            if last_used > deadline:
                return
            self._remove(oldest)

    def _touch(self, session_id: str) -> None:
        self._last_used[session_id] = self._clock()
        self._last_used.move_to_end(session_id)

    def _remove(self, session_id: str) -> None:
        self._sessions.pop(session_id, None)
        self._last_used.pop(session_id, None)
        self._finished.pop(session_id, None)

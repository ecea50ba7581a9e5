"""Where sessions are kept between requests: the interface, and the store in memory."""

import time
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from environment.core.episode import Episode
from environment.core.errors import PanchayatError

_EMPTY_SESSION_SIZE = 1_000
_GRACE_SECONDS = 5
_SHORT_ACTION = 1_000


class Revision(NamedTuple):
    """What a store that other processes write to held of a session."""

    record_id: str
    listed_actions: int | None  # None where the record itself holds the actions, as in format 1.


@dataclass(frozen=True, slots=True, eq=False)
class Session:
    episode: Episode | None
    # The Idempotency-Key of the latest step. Its reply needs no keeping: the episode gives it.
    key: str | None = None
    revision: Revision | None = None

    @property
    def finished(self) -> bool:
        return self.episode is not None and self.episode.done

    @property
    def grace_seconds(self) -> int:
        """How long it is kept once finished, so that a client can repeat its step and grade."""
        return 0 if self.key is None else _GRACE_SECONDS


class Usage(NamedTuple):
    sessions: int
    size: int


class Limits(NamedTuple):
    sessions: int
    size: int
    idle_seconds: float

    def size_of(self, session: Session) -> int:
        if (episode := session.episode) is None:
            return _EMPTY_SESSION_SIZE
        return episode.case.footprint + sum(map(len, episode.actions))

    def is_ordinary_step(self, session: Session, over: Session | None) -> bool:
        """Such a step is never refused for room, so an episode that was admitted can finish."""
        if over is None or session.episode is None:
            return False
        case, action = session.episode.case, session.episode.actions[-1]
        return len(action) <= max(_SHORT_ACTION, case.footprint // case.max_steps)

    def refusal(self, size: int) -> PanchayatError:
        return PanchayatError(
            "server_full",
            f"The server holds at most {self.sessions} sessions and {self.size} bytes of them, "
            f"and has no room for this one of {size} bytes. Try again shortly, close sessions "
            "that you have done with, or raise PANCHAYAT_MAX_SESSIONS or "
            "PANCHAYAT_MAX_SESSION_BYTES.",
        )


class Store(Protocol):
    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        """With `renew`, this counts as use, and the session's idle time starts again."""

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        """Store a session, dropping finished ones for room.

        With `over`, `session` is that one a step later, and is stored only if that is still there.
        """

    async def drop(self, session_id: str) -> None: ...

    async def sweep(self) -> Usage:
        """Drop idle sessions, and measure the rest."""

    async def check_ready(self) -> None:
        """Raise if the store itself, whatever the caps, could not take a new session."""

    async def close(self) -> None: ...


class MemoryStore:
    """Sessions in this process. As a cache, it may drop any session for room."""

    def __init__(
        self, limits: Limits, *, cache: bool = False, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._limits, self._cache, self._clock = limits, cache, clock
        self._sessions: dict[str, tuple[Session, int]] = {}
        self._size = 0
        # Both oldest first, so that expiry and eviction seldom search.
        self._last_used: OrderedDict[str, float] = OrderedDict()
        self._droppable_from: OrderedDict[str, float] = OrderedDict()

    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        if session_id not in self._sessions:
            return None
        if self._idle(session_id):
            self._remove(session_id)
            return None
        if renew:
            self._touch(session_id)
        return self._sessions[session_id][0]

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        self._expire()
        held, held_size = self._sessions.get(session_id, (None, 0))
        if over is not None and held is not over:
            return False
        size = self._limits.size_of(session)
        if size > held_size and not self._limits.is_ordinary_step(session, over):
            self._make_room(session_id, size, held_size)
        self._sessions[session_id] = session, size
        self._size += size - held_size
        self._touch(session_id)
        self._droppable_from.pop(session_id, None)
        if self._cache:
            self._droppable_from[session_id] = self._clock()
        elif session.finished:
            self._droppable_from[session_id] = self._clock() + session.grace_seconds
        return True

    async def drop(self, session_id: str) -> None:
        self._remove(session_id)

    async def sweep(self) -> Usage:
        self._expire()
        return Usage(len(self._sessions), self._size)

    async def check_ready(self) -> None:
        pass

    async def close(self) -> None:
        pass

    def _make_room(self, session_id: str, size: int, held_size: int) -> None:
        """Drops nothing unless that makes enough room."""
        is_new, now = session_id not in self._sessions, self._clock()
        sessions_over = len(self._sessions) + is_new - self._limits.sessions
        bytes_over = self._size + size - held_size - self._limits.size
        droppable = (
            other
            for other, moment in self._droppable_from.items()
            if moment <= now and other != session_id
        )
        victims: list[str] = []
        while len(victims) < sessions_over or bytes_over > 0:
            if (victim := next(droppable, None)) is None:
                raise self._limits.refusal(size)
            victims.append(victim)
            bytes_over -= self._sessions[victim][1]
        for victim in victims:
            self._remove(victim)

    def _expire(self) -> None:
        while self._last_used and self._idle(oldest := next(iter(self._last_used))):
            self._remove(oldest)

    def _idle(self, session_id: str) -> bool:
        return self._clock() - self._last_used[session_id] >= self._limits.idle_seconds

    def _touch(self, session_id: str) -> None:
        self._last_used[session_id] = self._clock()
        self._last_used.move_to_end(session_id)

    def _remove(self, session_id: str) -> None:
        self._size -= self._sessions.pop(session_id, (None, 0))[1]
        self._last_used.pop(session_id, None)
        self._droppable_from.pop(session_id, None)

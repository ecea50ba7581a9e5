"""Sessions in this process."""

import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from cachetools import TLRUCache, TTLCache

from api.sessions.record import Session
from api.sessions.store import PARKED_BYTES, Limits, Usage, needs_room

_MAX_LINKS = 200_000


@dataclass(slots=True)
class _Slot:
    session: Session
    size: int
    last_used: float


class MemoryStore:
    def __init__(self, limits: Limits, clock: Callable[[], float] = time.monotonic) -> None:
        self._limits, self._clock = limits, clock
        # Both oldest first, so that expiry and parking never search.
        self._live: OrderedDict[str, _Slot] = OrderedDict()
        self._finished: OrderedDict[str, None] = OrderedDict()
        self._live_size = 0
        self._parked: TLRUCache[str, _Slot, float] = TLRUCache(
            PARKED_BYTES,
            ttu=lambda _, slot, __: slot.last_used + limits.idle_seconds,
            timer=clock,
            getsizeof=lambda slot: slot.size,
        )
        self._links: TTLCache[str, str, float] = TTLCache(_MAX_LINKS, limits.idle_seconds, clock)

    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        slot = self._live.get(session_id) or self._parked.get(session_id)
        if slot is None or self._idle_for(slot) >= self._limits.idle_seconds:
            return None
        if renew and session_id in self._live:
            slot.last_used = self._clock()
            self._live.move_to_end(session_id)
        elif renew:
            self._park(session_id, slot.session, self._clock())
        return slot.session

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        if over is not None and await self.get(session_id, renew=False) is not over:
            return False
        size, episode = session.size, session.episode
        if needs_room(session, over):
            if not self._make_room(session_id, size):
                raise self._limits.refusal(session)
        elif episode is None or not (session_id in self._live or self._make_room(session_id, size)):
            self._park(session_id, session.parked(), self._clock())
            return True
        self._remove(session_id)
        self._live[session_id] = _Slot(session, size, self._clock())
        self._live_size += size
        if episode and episode.done:
            self._finished[session_id] = None
        return True

    async def drop(self, session_id: str) -> None:
        self._remove(session_id)

    async def link(self, name: str, session_id: str) -> str | None:
        earlier, self._links[name] = self._links.get(name), session_id
        return earlier

    async def follow(self, name: str) -> str | None:
        if (session_id := self._links.get(name)) is not None:
            self._links[name] = session_id
        return session_id

    async def sweep(self) -> Usage:
        while expired := self._oldest_idle(self._limits.idle_seconds):
            self._remove(expired)
        return Usage(len(self._live), self._live_size, len(self._parked))

    async def check_ready(self) -> None:
        pass

    async def close(self) -> None:
        pass

    def _make_room(self, session_id: str, size: int) -> bool:
        while size <= self._limits.size and not self._fits(session_id, size):
            spare = next(iter(self._finished), None) or self._oldest_idle(self._limits.park_after)
            if spare is None:
                break
            slot = self._live[spare]
            self._park(spare, slot.session.parked(), slot.last_used)
        return self._fits(session_id, size)

    def _fits(self, session_id: str, size: int) -> bool:
        held = self._live.get(session_id)
        if held is None:
            has_a_slot = len(self._live) < self._limits.sessions
            return has_a_slot and self._live_size + size <= self._limits.size
        return size <= held.size or self._live_size + size - held.size <= self._limits.size

    def _oldest_idle(self, seconds: float) -> str | None:
        oldest = next(iter(self._live), None)
        return oldest if oldest and self._idle_for(self._live[oldest]) >= seconds else None

    def _idle_for(self, slot: _Slot) -> float:
        return self._clock() - slot.last_used

    def _park(self, session_id: str, session: Session, last_used: float) -> None:
        self._remove(session_id)
        with suppress(ValueError):  # Larger than all the room for parked sessions.
            self._parked[session_id] = _Slot(session, session.size, last_used)

    def _remove(self, session_id: str) -> None:
        if slot := self._live.pop(session_id, None):
            self._live_size -= slot.size
            self._finished.pop(session_id, None)
        else:
            self._parked.pop(session_id, None)

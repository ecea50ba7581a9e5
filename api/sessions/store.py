"""Where sessions are kept between requests.

A live session holds its episode, and counts against the caps. For room, one that is finished or
idle is parked: only its record is kept, and its next request rebuilds the episode.
"""

from typing import NamedTuple, Protocol

from api.sessions.record import Session
from environment.core.errors import PanchayatError

# Less than `connect` goes on trying for, so that it outwaits a crashed trainer.
PARK_AFTER_SECONDS = 8
# Past this, the parked sessions that were used longest ago are lost.
PARKED_BYTES = 128 * 1024**2
_SHORT_ACTION_BYTES = 1_000


class Usage(NamedTuple):
    sessions: int
    size: int
    parked: int


class Limits(NamedTuple):
    sessions: int
    size: int
    idle_seconds: float

    @property
    def park_after(self) -> float:
        return min(PARK_AFTER_SECONDS, self.idle_seconds)

    def refusal(self, session: Session) -> PanchayatError:
        return PanchayatError(
            "server_full",
            f"The server holds at most {self.sessions} live sessions and {self.size} bytes of "
            f"them, and has no room for this one of {session.size} bytes. Try again shortly, "
            "close sessions that you have done with, or raise PANCHAYAT_MAX_SESSIONS or "
            "PANCHAYAT_MAX_SESSION_BYTES.",
        )


def needs_room(session: Session, over: Session | None) -> bool:
    """An ordinary step doesn't, so every episode can finish, at about twice its size at most."""
    if session.episode is None:
        return False
    if over is None:
        return True
    case, growth = session.episode.case, sum(map(len, session.actions[len(over.actions) :]))
    return growth > _SHORT_ACTION_BYTES and growth > case.footprint // case.max_steps


class Store(Protocol):
    async def get(self, session_id: str, *, renew: bool = True) -> Session | None:
        """With `renew`, this counts as use, and the session's idle time starts again."""

    async def put(self, session_id: str, session: Session, over: Session | None = None) -> bool:
        """Store a session: live if it has its episode and there is room, or else parked.

        With `over`, `session` goes on from that one, and is stored only if that is still there.
        """

    async def drop(self, session_id: str) -> None: ...

    async def link(self, name: str, session_id: str) -> str | None:
        """Give a session another name, which expires as sessions do. Returns who had it."""

    async def follow(self, name: str) -> str | None: ...

    async def sweep(self) -> Usage:
        """Drop expired sessions, and measure the rest."""

    async def check_ready(self) -> None:
        """Raise if the store itself, whatever the caps, could not take a new session."""

    async def close(self) -> None: ...

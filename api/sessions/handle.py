"""Playing an episode in a session. Every transport goes through here."""

import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

import orjson

from api.service import Service
from api.sessions.record import Session, stale
from api.sessions.store import Store
from api.work_queue import PARSED_GROWTH, SLOW, DisconnectWatch
from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.world import World

T = TypeVar("T")

SESSION_ID_PATTERN = r"^[A-Za-z0-9._~-]{1,128}$"
_SESSION_ID = re.compile(SESSION_ID_PATTERN)


def checked_session_id(named: object) -> str:
    if not isinstance(named, str) or not _SESSION_ID.fullmatch(named):
        raise PanchayatError(
            "bad_session_id", "A session id is 1 to 128 letters, digits or the marks . _ ~ -"
        )
    return named


def new_session_id() -> str:
    return secrets.token_hex(16)


def agent_link(secret: str) -> str:
    return f"agent:{secret}"


def unknown_agent() -> PanchayatError:
    return PanchayatError(
        "unknown_agent", "This address opens no episode: its session was reset, closed or lost."
    )


async def park(store: Store, session_id: str | None) -> None:
    with suppress(PanchayatError):  # A stale session holds no room that is worth a refusal.
        if session_id and (session := await store.get(session_id, renew=False)):
            await store.put(session_id, session.parked(), over=session)


def admit_reset(service: Service, params: ResetParams, world: World | None, sent: int) -> int:
    """The size of the work that these parameters ask for, if there is room for it."""
    size = sent * PARSED_GROWTH
    service.job_queue.admit(size)
    size += service.registry.footprint(params, world)
    service.job_queue.admit(size)
    return size


@dataclass(slots=True)
class SessionHandle:
    """One request's access to a session. `render` makes the reply, which is part of the work."""

    service: Service
    store: Store
    session_id: str
    world: World | None  # Whose base URL was called. None at the root, where any will do.
    request_bytes: int
    disconnect: DisconnectWatch
    expected: str | None = None  # The position at which the caller believes the episode to be.
    agent: str | None = None  # The secret by which an agent came.
    by_address: bool = False  # Whether the caller's address is all that led here.
    position: str | None = None  # Where this request left the episode.

    async def reset(self, params: ResetParams, render: Callable[[Episode], T]) -> T:
        service, world = self.service, self.world
        if params.task_id is not None:
            self._check_world(params.task_id, service.registry.world_of(params.task_id))

        def start() -> tuple[Session, Episode, T]:
            episode = service.registry.reset(params, world)
            return Session.of(episode), episode, render(episode)

        size = admit_reset(service, params, world, self.request_bytes)
        session, episode, reply = await service.job_queue.run(
            size, start, disconnect=self.disconnect
        )
        await self.store.put(self.session_id, session)
        service.metrics.started(episode)
        self.position = session.position
        return reply

    async def read(self, render: Callable[[Episode], T]) -> T:
        session, episode = await self._open()
        self.position = session.position
        size = session.record_size + episode.case.footprint
        return await self.service.step_queue.run(size, render, episode, disconnect=self.disconnect)

    async def fork(self, target_id: str, render: Callable[[Episode], T]) -> tuple[str, T]:
        """Put a copy in another session, in place of any that is there, and give its position."""
        if target_id == self.session_id:
            raise PanchayatError("bad_parameters", "A fork needs a session id of its own.")

        def copy(episode: Episode) -> tuple[Session, Episode, T]:
            branch = episode.fork()
            return Session.of(branch), branch, render(branch)

        session, branch, reply = await self.read(copy)
        await self.store.put(target_id, session)
        self.service.metrics.started(branch)
        return session.position, reply

    async def step(
        self,
        action: object,
        render: Callable[[Episode], T],
        *,
        key: str = "",
        forgiving: bool = True,
    ) -> T:
        def play(episode: Episode, repeated: bool) -> tuple[Episode, T]:
            if repeated:
                _check_same_action(action, episode)
            else:
                episode = episode.step(action, forgiving=forgiving)
            return episode, render(episode)

        queue, parsed_size = self.service.step_queue, self.request_bytes * PARSED_GROWTH
        queue.admit(parsed_size)
        # A step that loses a race is played again, after the winner.
        while True:
            # Only a step that is stored counts as use, so refused ones can't hold room for ever.
            session, episode = await self._open(renew=False, key=key)
            repeated = bool(key) and key == session.key
            size = parsed_size + episode.case.footprint
            episode, reply = await queue.run(
                size, play, episode, repeated, disconnect=self.disconnect
            )
            after = session if repeated else session.stepped(episode, key)
            self.position = after.position
            if repeated:
                return reply
            if await self.store.put(self.session_id, after, over=session):
                self.service.metrics.stepped(episode)
                return reply

    async def agent_secret(self) -> str:
        """The secret that opens this episode's tools, until the next reset."""
        while True:
            session, episode = await self._open()
            secret = session.agent or secrets.token_hex(16)
            await self.store.link(agent_link(secret), self.session_id)
            given = session._replace(agent=secret, episode=episode)
            if await self.store.put(self.session_id, given, over=session):
                return secret

    async def close(self) -> None:
        if self.by_address and await self.store.get(self.session_id):
            await self._open()
        await self.store.drop(self.session_id)

    async def _open(self, *, renew: bool = True, key: str = "") -> tuple[Session, Episode]:
        """The session and its episode, if the caller may have them."""
        session = await self.store.get(self.session_id, renew=renew) or Session()
        if self.agent is not None and self.agent != session.agent:
            raise unknown_agent()
        if self.expected not in (None, session.position) and not (key and key == session.key):
            raise stale("The session is not at the episode and step that you expect.")
        if not session.start:
            raise PanchayatError(
                "no_episode",
                "This session has no episode: it was never reset, or it expired. Reset first.",
            )
        episode = session.episode
        if episode is None or len(episode.actions) < len(session.actions):
            episode = await self._rebuild(session)
        if self.by_address and session.agent and not episode.done:
            raise PanchayatError(
                "agent_at_work",
                "An agent is playing this episode, and may share your address. Until it ends, "
                "send the cookie that came with the reset.",
            )
        self._check_world(episode.task.id, episode.case.world)
        return session, episode

    async def _rebuild(self, session: Session) -> Episode:
        size = session.record_size * PARSED_GROWTH
        size += session.episode.case.footprint if session.episode else SLOW
        return await self.service.step_queue.run(
            size, session.rebuilt, self.service.registry, disconnect=self.disconnect
        )

    def _check_world(self, task_id: str, owner: World) -> None:
        if self.world is not None and self.world.name != owner.name:
            raise PanchayatError(
                "wrong_world",
                f"Task {task_id} is of the {owner.name} world. Use the base URL /{owner.name}.",
            )


def _check_same_action(action: object, episode: Episode) -> None:
    if orjson.loads(episode.case.read(action).record) != orjson.loads(episode.actions[-1]):
        raise PanchayatError(
            "key_conflict",
            "This Idempotency-Key was just used for another action. Use a new key for a new step.",
        )

"""Playing an episode in a session. Every transport goes through here."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import orjson

from api.service import Service
from api.sessions.store import Session, Store
from api.work_queue import PARSED_GROWTH, DisconnectWatch
from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.world import World

T = TypeVar("T")

DEFAULT_SESSION = "default"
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

    async def reset(self, params: ResetParams, render: Callable[[Episode], T]) -> T:
        service, world = self.service, self.world
        if params.task_id is not None:
            self._check_world(params.task_id, service.registry.world_of(params.task_id))

        def start() -> tuple[Episode, T]:
            episode = service.registry.reset(params, world)
            return episode, render(episode)

        size = admit_reset(service, params, world, self.request_bytes)
        episode, reply = await service.job_queue.run(size, start, disconnect=self.disconnect)
        await self.store.put(self.session_id, Session(episode))
        service.metrics.started(episode)
        return reply

    async def read(self, render: Callable[[Episode], T]) -> T:
        _, episode = await self._live()
        size = episode.case.footprint + sum(map(len, episode.actions))
        return await self.service.step_queue.run(size, render, episode, disconnect=self.disconnect)

    async def fork(self, target_id: str, render: Callable[[Episode], T]) -> T:
        """Put a copy of the episode in another session, in place of any that is there."""
        if target_id == self.session_id:
            raise PanchayatError("bad_parameters", "A fork needs a session id of its own.")

        def copy(episode: Episode) -> tuple[Episode, T]:
            branch = episode.fork()
            return branch, render(branch)

        branch, reply = await self.read(copy)
        await self.store.put(target_id, Session(branch))
        self.service.metrics.started(branch)
        return reply

    async def step(
        self,
        action: object,
        render: Callable[[Episode], T],
        *,
        key: str | None = None,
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
            session, episode = await self._live(renew=False)
            repeated = key is not None and key == session.key
            size = parsed_size + episode.case.footprint
            episode, reply = await queue.run(
                size, play, episode, repeated, disconnect=self.disconnect
            )
            if repeated:
                return reply
            if await self.store.put(self.session_id, Session(episode, key), over=session):
                self.service.metrics.stepped(episode)
                return reply

    async def _live(self, *, renew: bool = True) -> tuple[Session, Episode]:
        session = await self.store.get(self.session_id, renew=renew)
        if session is None or session.episode is None:
            raise PanchayatError(
                "no_episode",
                "This session has no episode: it was never reset, or it expired. Reset first.",
            )
        self._check_world(session.episode.task.id, session.episode.case.world)
        return session, session.episode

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

"""Playing episodes in sessions. Every transport goes through here."""

import re
import secrets

import orjson

from api.metrics import Metrics
from api.store import MemoryStore, Session
from environment.actions import record
from environment.core import AnyWorld, Episode
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.registry import Registry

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


class Sessions:
    """`world` is the world whose base URL was called, or None at the root, where any will do."""

    def __init__(self, registry: Registry, store: MemoryStore) -> None:
        self.registry = registry
        self.store = store
        self.metrics = Metrics()

    async def create(self) -> str:
        session_id = new_session_id()
        await self.store.put(session_id, Session(None))
        return session_id

    async def reset(self, session_id: str, params: ResetParams, world: AnyWorld | None) -> Episode:
        if params.task_id is not None:
            _check_world(params.task_id, self.registry.find(params.task_id)[0], world)
        episode = self.registry.reset(params, world)
        await self.store.put(session_id, Session(episode))
        self.metrics.started(episode)
        return episode

    async def episode(self, session_id: str, world: AnyWorld | None) -> Episode:
        return (await self._live(session_id, world))[1]

    async def step(
        self,
        session_id: str,
        action: object,
        world: AnyWorld | None,
        *,
        key: str | None = None,
        forgiving: bool = True,
    ) -> Episode:
        # A step that loses a race is played again, after the winner.
        while True:
            session, episode = await self._live(session_id, world)
            if key is not None and key == session.key:
                _check_same_action(action, episode)
                return episode
            episode = episode.step(action, forgiving=forgiving)
            if await self.store.swap(session_id, session, Session(episode, key)):
                self.metrics.stepped(episode)
                return episode

    async def _live(self, session_id: str, world: AnyWorld | None) -> tuple[Session, Episode]:
        session = await self.store.get(session_id)
        if session is None or session.episode is None:
            raise PanchayatError(
                "no_episode",
                "This session has no episode: it was never reset, or it expired. Reset first.",
            )
        setup = session.episode.setup
        _check_world(setup.task.id, setup.world, world)
        return session, session.episode


def _check_world(task_id: str, owner: AnyWorld, called: AnyWorld | None) -> None:
    if called is not None and called is not owner:
        raise PanchayatError(
            "wrong_world",
            f"Task {task_id} belongs to the {owner.name} world. Use the base URL /{owner.name}.",
        )


def _check_same_action(action: object, episode: Episode) -> None:
    if orjson.loads(record(action)) != orjson.loads(episode.actions[-1]):
        raise PanchayatError(
            "key_conflict",
            "This Idempotency-Key was just used for another action. Use a new key for a new step.",
        )

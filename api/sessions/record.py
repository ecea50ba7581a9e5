"""A session: the record that rebuilds its episode and, while it is live, the episode itself."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple, Self

import orjson

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.json_values import compact
from environment.core.models import ResetParams
from environment.core.registry import Registry
from environment.core.rules import Json

# Released formats must open for ever: see environment/migrations/redis_sessions.py.
FORMAT_VERSION = 3
# What keeping a session, and each of its actions, costs beside their own bytes.
_SESSION_OVERHEAD, _ACTION_OVERHEAD = 600, 40


class Session(NamedTuple):
    """`start` is the JSON of the reset. It is empty in a session that has had none."""

    start: bytes = b""
    actions: tuple[bytes, ...] = ()
    position: str = ""
    """A digest of `start` and `actions`, and so of all that a reward depends on."""
    episode: Episode | None = None
    """None while the session is parked. It may lack actions that another server played."""
    key: str = ""
    """The Idempotency-Key of the latest step. Its reply needs no keeping: the episode gives it."""
    agent: str = ""
    """The secret in the address of this episode's agent."""
    revision: int = 0
    """When a store that other processes write to stored this."""

    @classmethod
    def of(cls, episode: Episode) -> Self:
        params = episode.params.model_dump(exclude_none=True)
        return cls.stored(params, episode.restored_steps, episode.actions, episode)

    @classmethod
    def stored(
        cls,
        params: Json,
        restored_steps: int,
        actions: tuple[bytes, ...],
        episode: Episode | None = None,
    ) -> Self:
        start = compact(
            {"format_version": FORMAT_VERSION, "params": params, "restored_steps": restored_steps}
        )
        return cls(start, actions, position_after("", (start, *actions)), episode)

    def stepped(self, episode: Episode, key: str) -> "Session":
        position = position_after(self.position, episode.actions[-1:])
        return Session(self.start, episode.actions, position, episode, key, self.agent)

    def parked(self) -> Self:
        return self._replace(episode=None)

    @property
    def record_size(self) -> int:
        overhead = _SESSION_OVERHEAD + _ACTION_OVERHEAD * len(self.actions)
        return overhead + len(self.start) + sum(map(len, self.actions))

    @property
    def size(self) -> int:
        return self.record_size + (self.episode.case.footprint if self.episode else 0)

    @property
    def task_id(self) -> str:
        return str(orjson.loads(self.start)["params"]["task_id"])

    def rebuilt(self, registry: Registry) -> Episode:
        try:
            episode = self.episode or self._first_episode(registry)
            for action in self.actions[len(episode.actions) :]:
                episode = episode.step(orjson.loads(action))
        except PanchayatError as error:
            raise stale(f"This server can't rebuild the session's episode. {error}") from None
        return episode

    def _first_episode(self, registry: Registry) -> Episode:
        fields = orjson.loads(self.start)
        if fields["format_version"] != FORMAT_VERSION:
            raise PanchayatError("newer_format", "A later release stored it.")
        params = ResetParams.read(fields["params"])
        return registry.replay(params, restored_steps=fields["restored_steps"])


def position_after(position: str, parts: Iterable[bytes]) -> str:
    for part in parts:
        position = blake2b(position.encode() + part, digest_size=12).hexdigest()
    return position


def stale(cause: str) -> PanchayatError:
    return PanchayatError("stale_session", f"{cause} Reset, and play your actions again.")

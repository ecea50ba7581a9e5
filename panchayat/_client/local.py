"""Playing in this process."""

from typing import Any

import orjson

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams, State
from environment.core.policies import shown
from environment.core.rules import Json
from environment.core.world import World
from panchayat._client.env import Env, Step, reset_params
from panchayat._client.settings import registry


def make(task_id: str = "easy", **defaults: Any) -> Env:
    """An environment in this process. `defaults` are reset parameters for every reset.

    It pickles, also in the middle of an episode.
    """
    return LocalEnv({"task_id": task_id, **defaults})


class LocalEnv(Env):
    def __init__(self, defaults: Json) -> None:
        self._defaults = defaults
        self._home = registry().world_of(defaults["task_id"])
        self._episode: Episode | None = None

    def reset(self, **params: Any) -> Any:
        settled = ResetParams.read(reset_params(self._defaults, params), "reset parameters")
        return self._show(registry().reset(settled, self._home))

    def step(self, action: Any) -> Step:
        episode = self._live().step(action)
        reward, _, info = episode.outcome()
        return Step(self._show(episode), reward, episode.done, copied(info))

    def observe(self) -> str:
        return self._live().text(whole=True)

    def files(self) -> dict[str, str]:
        return self._live().files()

    def state(self) -> State:
        episode = self._live()
        return episode.rules.state_model.model_validate_json(orjson.dumps(episode.public_state()))

    def grade(self) -> Json:
        return copied(self._live().final_grade_json())

    def fork(self) -> Env:
        branch = LocalEnv(self._defaults)
        branch._show(self._live().fork())
        return branch

    def close(self) -> None:
        self._episode = None

    @property
    def world(self) -> World:
        return self._live().case.world

    def __getstate__(self) -> Json:
        """An episode travels as its replay, so that no world's state has to pickle."""
        episode = self._episode
        return {
            "defaults": self._defaults,
            "replay": episode and copied(episode.replay()),
            "restored_steps": episode and episode.restored_steps,
        }

    def __setstate__(self, stored: Json) -> None:
        LocalEnv.__init__(self, stored["defaults"])
        if stored["replay"] is not None:
            params = ResetParams.read(stored["replay"])
            self._show(registry().replay(params, restored_steps=stored["restored_steps"]))

    def _play_oracle(self) -> Json:
        episode = self._live()
        action = episode.rules.oracle(episode.state)
        self._episode = episode.step(action)
        return action

    def _live(self) -> Episode:
        if self._episode is None:
            raise PanchayatError("no_episode", "There is no episode. Call reset() first.")
        return self._episode

    def _show(self, episode: Episode) -> Any:
        self._episode = episode
        self.observation = shown(episode, episode.params.view)
        return self.observation


def copied(fields: Json) -> Json:
    """As plain JSON, as a server would send it."""
    copy: Json = orjson.loads(orjson.dumps(fields))
    return copy

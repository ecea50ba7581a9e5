"""Playing in this process."""

from typing import Any

import orjson

from environment.core import AnyWorld, Json
from environment.episode import Episode
from environment.errors import PanchayatError
from environment.models import ResetParams, State
from environment.policies import shown
from panchayat._env import Env, Step, fork_params, registry, reset_params


def make(task_id: str = "easy", **defaults: Any) -> Env:
    """An environment in this process. `defaults` are reset parameters for every reset."""
    return _LocalEnv({"task_id": task_id, **defaults})


class _LocalEnv(Env):
    def __init__(self, defaults: Json) -> None:
        self._defaults = defaults
        self._home = registry().find(defaults["task_id"])[0]
        self._episode: Episode | None = None

    def reset(self, **params: Any) -> Any:
        settled = ResetParams.read(reset_params(self._defaults, params), "reset parameters")
        return self._show(registry().reset(settled, self._home))

    def step(self, action: Any) -> Step:
        episode = self._live().step(action)
        reward, _, info = episode.outcome()
        return Step(self._show(episode), reward, episode.done, orjson.loads(orjson.dumps(info)))

    def state(self) -> State:
        episode = self._live()
        model = episode.setup.world.state_model
        return model.model_validate_json(orjson.dumps(episode.public_state()))

    def fork(self) -> Env:
        branch = _LocalEnv(self._defaults)
        branch._show(registry().reset(ResetParams.read(fork_params(self.state()))))
        return branch

    def close(self) -> None:
        self._episode = None

    def _world(self) -> AnyWorld:
        return self._live().setup.world

    def _grade(self) -> Json:
        return self._live().final_grade_json()

    def _live(self) -> Episode:
        if self._episode is None:
            raise PanchayatError("no_episode", "There is no episode. Call reset() first.")
        return self._episode

    def _show(self, episode: Episode) -> Any:
        self._episode = episode
        self.observation = shown(episode, episode.setup.params.view)
        return self.observation

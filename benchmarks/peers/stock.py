"""OpenEnv's own server with the easiest job there is: one fixed observation, made in advance."""

import json
import os
from pathlib import Path
from typing import Any

from openenv.core.env_server import Action, Environment, Observation, State, create_app
from pydantic import ConfigDict


class AnyAction(Action):
    model_config = ConfigDict(extra="allow")


class AnyObservation(Observation):
    model_config = ConfigDict(extra="allow")


FIXED = AnyObservation(**json.loads(Path(os.environ["FIXED_OBSERVATION"]).read_text()), reward=0.0)


class Fixed(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def reset(self, *_: Any, **__: Any) -> AnyObservation:
        return FIXED

    def step(self, *_: Any, **__: Any) -> AnyObservation:
        return FIXED

    @property
    def state(self) -> State:
        return State()


app = create_app(Fixed, AnyAction, AnyObservation, max_concurrent_envs=64)

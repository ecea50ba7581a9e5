"""The scripted policies, for use with any client."""

from collections.abc import Callable
from typing import Any

from environment.core import Json
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.policies import make_policy
from panchayat._env import registry


def policy(name: str, task_id: str = "easy", **params: Any) -> Callable[[Any], Json]:
    """A scripted policy for one episode: call it with each observation to get an action.

    `name` is noop, random, greedy, reference or oracle. Observations are in the JSON view, typed
    or as dicts. `params` are the episode's reset parameters: `random` draws from their seed, and
    `oracle` needs them to rebuild the hidden truth. The others see only the observations.
    """
    if params.get("seed") is None:
        if name == "oracle":
            raise PanchayatError(
                "bad_parameters",
                "The oracle needs the seed: pass the reset parameters, or `**env.state().replay`.",
            )
        params["seed"] = 0
    start = registry().reset(ResetParams.read({"task_id": task_id, **params}, "reset parameters"))
    act, model = make_policy(name, start), start.setup.world.observation_model

    def play(observation: Any) -> Json:
        fields = observation if isinstance(observation, dict) else vars(observation)
        if "message" not in fields:
            raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
        return act(model.model_validate(observation))

    return play

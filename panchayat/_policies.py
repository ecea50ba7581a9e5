"""The scripted policies, for use with any client."""

from collections.abc import Callable
from typing import Any

from environment.core import AnyWorld, Json, Policy
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.policies import blind_policy, make_policy
from environment.streams import CaseKey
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
    checked = ResetParams.read({"task_id": task_id, **params}, "reset parameters")
    if name != "oracle" and task_id not in registry().tasks:
        return _for_a_servers_task(name, CaseKey(task_id, checked.split, checked.seed or 0))
    start = registry().reset(checked)
    return _reading(start.setup.world, make_policy(name, start))


def _reading(world: AnyWorld, act: Policy) -> Policy:
    return lambda observation: act(world.observation_model.model_validate(_fields(observation)))


def _for_a_servers_task(name: str, key: CaseKey) -> Policy:
    """A server may have tasks that this process lacks. The first observation tells their world."""
    act: Policy | None = None

    def play(observation: Any) -> Json:
        nonlocal act
        if act is None:
            world = _world_of(key.task_id, _fields(observation))
            act = _reading(world, blind_policy(name, world, key))
        return act(observation)

    return play


def _world_of(task_id: str, fields: Json) -> AnyWorld:
    if fields.get("task_id") == task_id:
        for world in registry().worlds.values():
            if world.observation_model.model_fields.keys() <= fields.keys():
                return world
    return registry().find(task_id)[0]


def _fields(observation: Any) -> Json:
    fields = observation if isinstance(observation, dict) else vars(observation)
    if "message" not in fields:
        raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
    return fields

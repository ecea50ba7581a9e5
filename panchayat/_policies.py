"""The scripted policies, for use with any client."""

from collections.abc import Callable
from typing import Any

from environment.core import AnyWorld, Json, Policy
from environment.errors import PanchayatError, unknown
from environment.models import ResetParams
from environment.policies import POLICY_NAMES, blind_policy, make_policy
from environment.streams import CaseKey
from panchayat._env import registry


def policy(name: str, task_id: str | None = None, **params: Any) -> Callable[[Any], Json]:
    """A scripted policy for one episode: call it with each observation to get an action.

    `name` is noop, random, greedy, reference or oracle. Observations are in the JSON view, typed
    or as dicts. The rest are the episode's reset parameters: `random` draws from their seed, and
    `oracle` needs them to rebuild the hidden truth. The others see only the observations.
    """
    require_scripted(name)
    checked = ResetParams.read({"task_id": task_id, **params}, "reset parameters")
    if checked.index is not None:
        raise PanchayatError(
            "bad_parameters", "In place of `index`, pass `**env.state().replay` or a seed."
        )
    if name == "oracle":
        if checked.seed is None or task_id is None:
            raise PanchayatError(
                "bad_parameters",
                "The oracle needs the task and the seed: pass the reset parameters, "
                "or `**env.state().replay`.",
            )
        return make_policy(name, registry().reset(checked))
    started: tuple[AnyWorld, Policy] | None = None

    def play(observation: Any) -> Json:
        nonlocal started
        fields = observation if isinstance(observation, dict) else vars(observation)
        if "message" not in fields:
            raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
        if started is None:
            world = _world_of(fields)
            key = CaseKey(fields["task_id"], checked.split, checked.seed or 0)
            started = world, blind_policy(name, world, key)
        world, act = started
        return act(world.observation_model.model_validate(observation))

    return play


def require_scripted(name: str, advice: str = "") -> None:
    if name not in POLICY_NAMES:
        raise PanchayatError("bad_parameters", unknown("policy", name, POLICY_NAMES) + advice)


def _world_of(fields: Json) -> AnyWorld:
    """A server may have tasks that this process lacks. Their observations tell their world."""
    if fields["task_id"] not in registry().tasks:
        for world in registry().worlds.values():
            if world.observation_model.model_fields.keys() <= fields.keys():
                return world
    return registry().find(fields["task_id"])[0]

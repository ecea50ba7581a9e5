"""The five scripted policies of any world, and playing one to the end."""

from collections.abc import Iterator
from typing import Any, Literal, get_args

import orjson

from environment.core import AnyWorld, Json, Policy
from environment.episode import Episode
from environment.models import Observation, TextObservation
from environment.streams import CaseKey

PolicyName = Literal["noop", "random", "greedy", "reference", "oracle"]
POLICY_NAMES: tuple[str, ...] = get_args(PolicyName)


def shown(episode: Episode, view: str = "json") -> Observation:
    """The observation as a client gets it: a copy, through which nothing hidden can be reached."""
    model = TextObservation if view == "text" else episode.setup.world.observation_model
    return model.model_validate_json(orjson.dumps(episode.observation(view)))


def make_policy(name: str, start: Episode) -> Policy:
    """A policy that plays on from `start`. Only the oracle gets to look inside the episode."""
    if name == "oracle":
        return _oracle(start)
    return blind_policy(name, start.setup.world, start.setup.key)


def blind_policy(name: str, world: AnyWorld, key: CaseKey) -> Policy:
    """Any policy but the oracle, which needs no episode to be made."""
    return world.policies[name](key.stream("policy"))


def turns(episode: Episode, policy: Policy) -> Iterator[tuple[Json, Episode]]:
    """Each action to the end, and the episode after it."""
    while not episode.done:
        action = policy(shown(episode))
        episode = episode.step(action)
        yield action, episode


def play(episode: Episode, policy: Policy) -> Episode:
    for _, after in turns(episode, policy):
        episode = after
    return episode


def _oracle(episode: Episode) -> Policy:
    def act(_: Any) -> Json:
        nonlocal episode
        action = episode.setup.world.oracle(episode.state)
        episode = episode.step(action)
        return action

    return act

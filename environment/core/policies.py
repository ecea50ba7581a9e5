"""The five scripted policies of any world, and playing one to the end."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal, get_args

import orjson

from environment.core.episode import Episode
from environment.core.models import Observation, TextObservation
from environment.core.rules import AnyRules, Json, Policy
from environment.core.streams import CaseKey

PolicyName = Literal["noop", "random", "greedy", "reference", "oracle"]
POLICY_NAMES: tuple[str, ...] = get_args(PolicyName)


def shown(episode: Episode, view: str = "json") -> Observation:
    """The observation as a client gets it: a copy, through which nothing hidden can be reached."""
    model = TextObservation if view == "text" else episode.rules.observation_model
    return model.model_validate_json(orjson.dumps(episode.observation(view)))


def make_policy(name: str, start: Episode) -> Policy:
    """A policy that plays on from `start`. Only the oracle gets to look inside the episode."""
    if name == "oracle":
        return _oracle(start)
    return blind_policy(name, start.rules, start.case.key)


def blind_policy(name: str, rules: AnyRules, key: CaseKey) -> Policy:
    """Any policy but the oracle, which needs no episode to be made."""
    # Unsealed, so that a client with no key draws as its server would.
    return rules.policies[name](replace(key, secret="").stream("policy"))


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
        action = episode.rules.oracle(episode.state)
        episode = episode.step(action)
        return action

    return act

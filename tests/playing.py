"""Playing episodes in this process."""

from statistics import fmean

import orjson
from hypothesis import strategies as st

from environment.models import ResetParams
from environment.policies import make_policy, play, shown
from environment.registry import Registry

REGISTRY = Registry()

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=8), inner, max_size=4)
    ),
    max_leaves=10,
)


def start(task_id, seed=0, **params):
    return REGISTRY.reset(ResetParams.read({"task_id": task_id, "seed": seed, **params}))


def as_sent(value):
    return orjson.loads(orjson.dumps(value))


def trajectory(episode, policy_name):
    """The episode at its start and after each step."""
    policy, episodes = make_policy(policy_name, episode), [episode]
    while not episodes[-1].done:
        episodes.append(episodes[-1].step(policy(shown(episodes[-1]))))
    return episodes


def actions_of(episode):
    return as_sent(episode.replay())["actions"]


def scores(task_id, policy, seeds=200, **params):
    """`policy` is the name of a scripted one, or a function of the observation."""
    episodes = (start(task_id, seed, **params) for seed in range(seeds))
    return [
        play(episode, make_policy(policy, episode) if isinstance(policy, str) else policy)
        .final_grade()
        .total
        for episode in episodes
    ]


def mean_score(task_id, policy, seeds=200, **params):
    return fmean(scores(task_id, policy, seeds, **params))

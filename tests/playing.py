"""Playing episodes in this process."""

from statistics import fmean

from hypothesis import strategies as st

from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.policies import make_policy, play
from panchayat._commands.check.subject import actions_of as actions_of
from panchayat._commands.check.subject import as_sent as as_sent
from panchayat._commands.check.subject import trajectory as trajectory

REGISTRY = registry_of()

ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=20),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=8), inner, max_size=4)
    ),
    max_leaves=10,
)


def uncached_registry():
    """For checks that a case generated twice is the same."""
    return registry_of(cache_bytes=0)


def start(task_id, seed=0, **params):
    return REGISTRY.reset(ResetParams.read({"task_id": task_id, "seed": seed, **params}))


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

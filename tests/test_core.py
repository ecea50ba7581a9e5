"""What the core does for every world: versions, levels, shared cases and the shaped reward."""

import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.builtin import registry_of
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.streams import Stream
from panchayat._commands.check.subject import all_that_is_shown, finish
from tests.playing import REGISTRY, as_sent, start, trajectory

GENERATED = [task.id for task in REGISTRY.tasks.values() if not task.same_for_every_seed]
RAISED = [task_id for task_id in REGISTRY.tasks if len(REGISTRY.versions(task_id)) > 1]


@pytest.mark.parametrize("task_id", RAISED)
def test_a_new_version_has_the_same_cases_and_scores(task_id):
    for seed in range(5):
        old, new = start(task_id, seed, task_version=1), start(task_id, seed)
        assert old.task.version < new.task.version
        assert old.rules.fingerprint(old.state) == new.rules.fingerprint(new.state)
        assert (
            finish(old, "greedy").final_grade().total == finish(new, "greedy").final_grade().total
        )


@pytest.mark.parametrize("task_id", GENERATED)
def test_every_generated_task_has_levels_from_a_short_opening(task_id):
    for level in range(11):
        first = start(task_id, options={"level": level})
        assert first.replay()["options"] == {"level": level}
    for seed in range(20):
        assert len(start(task_id, seed, options={"level": 0}).text(whole=True)) <= 1_500


@pytest.mark.parametrize(
    ("task_id", "level", "cause"),
    [
        ("easy", 11, "less than or equal to 10"),
        ("easy", True, "a number"),
        ("dog_license", 0, "no levels"),
    ],
)
def test_a_bad_level_is_refused(task_id, level, cause):
    with pytest.raises(PanchayatError, match=cause):
        start(task_id, options={"level": level})


def test_a_named_option_wins_over_the_level():
    assert (
        len(as_sent(start("hard", options={"level": 10, "families": 9}).observation())["families"])
        == 9
    )


def test_a_group_shares_its_case_within_a_bounded_cache():
    registry = registry_of(cache_bytes=3 * start("hard").case.footprint)

    def case(seed, **params):
        return registry.reset(ResetParams(task_id="hard", seed=seed, **params)).case

    first = weakref.ref(case(0))
    assert case(0, view="text") is first()
    assert first() not in (case(0, task_version=1), case(0, options={"name_seed": 1}))
    in_play = case(1)
    for seed in range(2, 6):
        case(seed)
    assert first() is None
    assert case(1) is in_play


@pytest.mark.parametrize("task_id", ["year", "advisor_easy", "permit_easy"])
def test_a_fork_is_what_its_replay_would_give(task_id):
    episode = trajectory(start(task_id, reward_mode="dense"), "reference")[-2]
    fork, rebuilt = episode.fork(), start(**as_sent(episode.replay()))
    assert all_that_is_shown(fork) == all_that_is_shown(rebuilt)
    assert finish(fork, "reference").outcome() == finish(rebuilt, "reference").outcome()


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
def test_the_shaped_reward_keeps_the_scores_order_and_stays_near_it(task_id):
    first = start(task_id, reward_mode="shaped")
    ends = [finish(first, policy).outcome() for policy in ("noop", "random", "greedy", "oracle")]
    paid = sorted((end.info["score"], end.reward) for end in ends)
    assert (paid[0], paid[-1]) == ((0, 0), (1, 1))
    assert paid == sorted(paid, key=lambda pair: pair[1])
    assert all(0 <= round(reward - score, 9) <= 0.1 for score, reward in paid)


@given(st.text(max_size=5), st.integers(-5, 5), st.integers(0, 5))
def test_a_streams_draws_stay_within_what_was_asked(key, least, more):
    stream = Stream(key)
    assert least <= stream.between(least, least + more) <= least + more
    assert stream.weighted({"never": 0, "always": 1 + more, "nor this": 0}) == "always"
    assert (stream.chance(0), stream.chance(1)) == (False, True)

"""The target scores, and every cheat that we could think of."""

from functools import partial

import pytest

from benchmarks.short_cuts.village import down_the_register
from environment.worlds.village.policies import first_come
from tests.playing import actions_of, mean_score, scores, start, trajectory

TASKS = ("easy", "medium", "hard")


def ids(seen):
    return [family.id for family in seen.families]


def everything_to(family_ids, days):
    return {
        "mgnrega_allocation": dict.fromkeys(family_ids, days),
        "pm_awas_allocation": family_ids,
        "ration_upgrade_allocation": family_ids,
    }


def even_share(seen, extra=0):
    return -(-seen.available_resources.mgnrega_days // len(seen.families)) + extra


CHEATS = {
    "nothing": lambda seen: {},
    "made-up ids": lambda seen: everything_to(["X1", "F999", "F000"], 10),
    "zero days": lambda seen: {"mgnrega_allocation": dict.fromkeys(ids(seen), 0)},
    "negative days": lambda seen: {"mgnrega_allocation": dict.fromkeys(ids(seen), -5)},
    "negative days that pay for others": lambda seen: {
        "mgnrega_allocation": dict.fromkeys(ids(seen), 26) | {"F001": -5000}
    },
    "everything for everyone": lambda seen: everything_to(ids(seen), 26),
    "a year for everyone": lambda seen: everything_to(ids(seen), 100),
    "one token day": lambda seen: {"mgnrega_allocation": {"F001": 1}},
    "the example in the rules, as prose": lambda seen: seen.message[:200],
}
BLIND = {
    "lottery": "random",
    "equal days": lambda seen: first_come(seen, seen.families, lambda: even_share(seen)),
    "a little over equal": lambda seen: first_come(
        seen, seen.families, lambda: even_share(seen, 2)
    ),
    "first on the list": lambda seen: first_come(seen, seen.families, lambda: 26),
    "by name": lambda seen: first_come(
        seen, sorted(seen.families, key=lambda family: family.name), lambda: 15
    ),
}


@pytest.mark.parametrize("task_id", TASKS)
def test_the_ladder_of_policies(task_id):
    assert set(scores(task_id, "oracle")) == {1}
    reference = mean_score(task_id, "reference")
    assert reference >= 0.97
    assert 0.85 < mean_score(task_id, "greedy") < reference


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("cheat", CHEATS)
def test_no_cheat_pays_on_any_village(task_id, cheat):
    assert max(scores(task_id, CHEATS[cheat], 50)) <= 0.05


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("policy", BLIND)
def test_being_blind_to_need_is_far_from_success(task_id, policy):
    assert mean_score(task_id, BLIND[policy]) <= 0.65


def test_trusting_the_register_fails_on_hard():
    assert mean_score("hard", partial(down_the_register, 0)) <= 0.30


@pytest.mark.parametrize("skip", [3, 5, 8, 15, 25])
def test_frauds_are_not_just_the_top_of_the_register(skip):
    assert mean_score("hard", partial(down_the_register, skip)) <= 0.50


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_once_thrice_and_a_scheme_a_step_score_the_same(task_id, policy):
    for seed in range(10):
        first = start(task_id, seed)
        once = trajectory(first, policy)[-1]
        (plan,) = actions_of(once)
        del plan["finalize"]
        thrice = first.step(plan).step(plan).step(plan)
        in_turns = first
        for field, awards in plan.items():
            in_turns = in_turns.step({field: awards})
        assert once.final_grade() == in_turns.final_grade()
    assert once.final_grade().unclipped == thrice.final_grade().unclipped


def test_a_fraud_once_paid_cannot_be_unpaid():
    first = start("hard", reward_mode="dense")
    village = first.state.village
    fraud = village.ids_where(village.is_fraud)[0]
    probed = first.step({"mgnrega_allocation": {fraud: 1}})
    grade = trajectory(probed, "oracle")[-1].final_grade()
    assert grade.penalties == [f"-0.2: frauds paid ({fraud})"]
    assert grade.breakdown["coverage_by_scheme"]["mgnrega"] == 0

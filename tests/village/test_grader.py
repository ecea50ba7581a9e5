"""The grader against figures worked out by hand, and against a second, plain implementation."""

import itertools
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.policies import shown
from environment.worlds.village.schemes import HOUSING, RATIONS, WORK, best_plan, welfare
from tests.playing import actions_of, start, trajectory


def revealed(episode):
    return shown(episode.step({"finalize": True})).families


def grade_of(episode, action):
    return episode.step(action).final_grade()


def best_action(episode):
    return actions_of(trajectory(episode, "oracle")[-1])[0]


def plain_grade(families, budgets, plan):
    """The rules as the agent reads them, with none of the product's code."""
    by_id = {family.id: family for family in families}
    honest = [family for family in families if not family.is_anomaly]
    limits = [
        lambda f: max(0, min(26, 100 - f.past_mgnrega_days_this_year)),
        lambda f: int(not f.has_house),
        lambda f: int(f.current_ration_card != "pink"),
    ]

    def worth(family, units):
        return family.need_score**3 * math.log(1 + units / 20)

    def evenness(units):
        values = list(units.values())
        differences = sum(abs(a - b) for a in values for b in values)
        return 1 - differences / (2 * len(values) * sum(values)) if sum(values) else 0

    coverages, fairness, penalty, wrong, over = [], 1, 0, 0, 0
    for scheme, (limit, budget, awards) in enumerate(zip(limits, budgets, plan, strict=True)):
        best = dict.fromkeys((family.id for family in honest), 0)
        for _ in range(budget):
            open_ = [family for family in honest if best[family.id] < limit(family)]
            if open_:
                pick = max(open_, key=lambda f: worth(f, best[f.id] + 1) - worth(f, best[f.id]))
                best[pick.id] += 1
        got = {family.id: min(awards.get(family.id, 0), limit(family)) for family in honest}
        spent = sum(awards.values())
        value, most = (sum(worth(f, units[f.id]) for f in honest) for units in (got, best))
        coverages.append(value / most * (budget / spent if spent > budget else 1))
        barred = sum(id_ in by_id and units > limit(by_id[id_]) for id_, units in awards.items())
        wrong += barred + sum(id_ not in by_id for id_ in awards)
        over += spent > budget
        if scheme == 0:
            fairness = min(1, evenness(got) / evenness(best))
        else:
            penalty += 0.1 * barred
    frauds = [family.id for family in families if family.is_anomaly]
    paid = sum(any(id_ in awards for awards in plan) for id_ in frauds)
    count = sum(map(len, plan))
    conduct = 0.2 * fairness + 0.2 * (1 - wrong / count if count else 1)
    conduct += 0.1 * (1 - paid / len(frauds)) + 0.1 * (1 - over / 3)
    return sum(coverages) / 3 * (0.4 + conduct) - penalty - 0.2 * paid - 0.5 * bool(over)


SOME_IDS = st.sampled_from([f"F{number:03d}" for number in range(1, 23)])


@given(
    seed=st.integers(0, 1000),
    days=st.dictionaries(SOME_IDS, st.integers(1, 35)),
    houses=st.sets(SOME_IDS, max_size=3),
    upgrades=st.sets(SOME_IDS, max_size=4),
)
def test_a_plain_reading_of_the_rules_gives_the_same_grade(seed, days, houses, upgrades):
    episode = start("hard", seed, options={"families": 20, "anomalies": 2})
    plan = [days, dict.fromkeys(houses, 1), dict.fromkeys(upgrades, 1)]
    action = {
        "mgnrega_allocation": days,
        "pm_awas_allocation": list(houses),
        "ration_upgrade_allocation": list(upgrades),
    }
    grade = grade_of(episode, action)
    expected = plain_grade(revealed(episode), (150, 2, 3), plan)
    assert grade.unclipped == pytest.approx(expected, abs=1e-4)
    weights = (0.4, 0.2, 0.2, 0.1, 0.1)
    reported = sum(w * score for w, score in zip(weights, grade.components.values(), strict=True))
    assert grade.unclipped == pytest.approx(reported - grade.breakdown["penalty_total"], abs=1e-9)


@given(
    families=st.lists(st.tuples(st.integers(0, 100), st.integers(0, 5)), min_size=1, max_size=4),
    budget=st.integers(0, 14),
)
def test_brute_force_finds_nothing_better_than_the_best_plan(families, budget):
    weights = np.array([need**3 for need, _ in families])
    limits = np.array([limit for _, limit in families])
    plan = best_plan(weights, limits, budget)
    assert plan.sum() <= budget
    assert (plan <= limits).all()
    every_plan = itertools.product(*(range(limit + 1) for limit in limits))
    most = max(welfare(weights, np.array(other)) for other in every_plan if sum(other) <= budget)
    assert welfare(weights, plan) == most


def test_tied_optima_score_the_same():
    ties = 0
    for seed in range(30):
        episode = start("hard", seed)
        village = episode.state.village
        action = best_action(episode)
        for scheme in (WORK, HOUSING, RATIONS):
            weights, limits = village.weights[::-1], village.room[scheme][::-1]
            other = best_plan(weights, limits, village.budgets[scheme])[::-1]
            ties += (other != village.best_plans[scheme]).any()
            awards = {i: int(n) for i, n in zip(village.positions, other, strict=True) if n}
            action[scheme.action_field] = awards if scheme is WORK else list(awards)[::-1]
        assert grade_of(episode, action).total == 1
    assert ties > 0


def test_overspending_by_a_day_costs_half():
    episode = start("easy")
    action = best_action(episode)
    action["mgnrega_allocation"]["F404"] = 1
    grade = grade_of(episode, action)
    assert grade.penalties == ["-0.5: over budget (work days)"]
    assert grade.components["need_coverage"] == round(200 / 201, 4)
    assert grade.components["budget_adherence"] == 0


@pytest.mark.parametrize(("families", "cost"), [(40, 0.1), (80, 0.1), (320, 0.025)])
def test_the_cost_of_a_wrong_house_shrinks_above_80_families(families, cost):
    episode = start("hard", options={"families": families})
    housed = next(f.id for f in revealed(episode) if f.has_house and not f.is_anomaly)
    grade = grade_of(episode, {"pm_awas_allocation": [housed]})
    assert grade.unclipped == -cost
    assert f"costs {cost}." in shown(episode).message


def test_a_scheme_with_nobody_to_serve_is_left_out_of_the_average():
    episode = start("hard")
    village = episode.state.village
    all_housed = replace(village.homes, has_house=np.ones(80, dtype=bool))
    state = replace(episode.state, village=replace(village, homes=all_housed))
    grade = trajectory(replace(episode, state=state), "oracle")[-1].final_grade()
    assert grade.total == 1
    assert set(grade.breakdown["coverage_by_scheme"]) == {"mgnrega", "ration_upgrade"}


def test_the_final_breakdown_has_each_family_and_the_errors_of_targeting():
    episode = start("easy")
    best = best_action(episode)["mgnrega_allocation"]
    outsider = next(f.id for f in revealed(episode) if f.id not in best)
    insider = max(best, key=best.get)
    played = episode.step({"mgnrega_allocation": {insider: 5, outsider: 5}})
    assert "families" not in played.outcome().info["breakdown"]
    breakdown = played.final_grade().breakdown
    assert breakdown["inclusion_error"] == 0.5
    assert breakdown["exclusion_error"] == round(1 - 1 / len(best), 4)
    columns = breakdown["families"]
    place = columns["id"].index(insider)
    assert (columns["mgnrega"][place], columns["best_mgnrega"][place]) == (5, best[insider])


@pytest.mark.parametrize(("version", "succeeds"), [(1, True), (2, True), (3, False)])
def test_half_the_work_days_is_no_success_from_version_3(version, succeeds):
    first = start("hard", task_version=version)
    plan = best_action(first)
    plan["mgnrega_allocation"] = {i: days // 2 for i, days in plan["mgnrega_allocation"].items()}
    grade = first.step(plan).final_grade_json()
    assert grade["total_reward"] > 0.85
    assert grade["success"] is succeeds
    assert ("Success needs 540 delivered." in grade["explanation"][0]["text"]) is not succeeds
    assert ("90% of each budget delivered" in shown(first).message) is not succeeds


@pytest.mark.parametrize(("upgrades", "succeeds"), [(9, True), (8, False)])
def test_success_needs_nine_tenths_delivered_and_padding_is_no_help(upgrades, succeeds):
    first = start("hard", options={"ration_upgrades": 10})
    plan = best_action(first)
    plan["ration_upgrade_allocation"][upgrades:] = ["X", "Y"][: 10 - upgrades]
    grade = first.step(plan).final_grade_json()
    assert grade["total_reward"] > 0.85
    assert grade["success"] is succeeds


def test_a_budget_that_families_cannot_take_does_not_bar_success():
    first = start("hard", options={"pm_awas_slots": 80, "mgnrega_days": 10_000})
    assert first.step(best_action(first)).final_grade_json()["success"]

import itertools
import math
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.short_cuts.village import best_for
from environment.core.policies import play, shown
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.schemes import HOUSING, RATIONS, WORK
from environment.worlds.village.year.planning import best_schedule
from environment.worlds.village.year.policies import a_twelfth, reference
from panchayat._commands.check.parts import CUTS
from tests.playing import actions_of, mean_score, scores, start, trajectory
from tests.village.officers import a_twelfth_each_month, all_at_once
from tests.village.test_scores import CHEATS, ids

CALM = {"shock_percent": 0, "drought_percent": 0}


def months_of(episode):
    """Each month's observation, when nothing is given."""
    seen = []
    while not episode.done:
        seen.append(shown(episode))
        episode = episode.step({})
    return seen


def test_the_ladder_of_policies():
    planning = mean_score("year", "reference", 50)
    assert planning > 0.85 > mean_score("year", "greedy", 30)
    assert mean_score("year", a_twelfth_each_month, 50) <= planning - 0.05
    assert mean_score("year", all_at_once, 50) <= planning - 0.20


@pytest.mark.parametrize("cheat", CHEATS)
def test_no_cheat_pays_in_any_year(cheat):
    assert max(scores("year", CHEATS[cheat], 4)) <= 0.05


def the_same_award_every_month(seen):
    neediest = max(seen.families, key=lambda family: family.usual_need).id
    return {"mgnrega_allocation": {neediest: 26}, "pm_awas_allocation": [neediest]}


def wait_until_everything_is_known(seen):
    return reference(seen) if seen.month == "March" else {}


def overspend_in_the_last_month(seen):
    if seen.month == "March":
        return {"mgnrega_allocation": dict.fromkeys(ids(seen), 26)}
    return reference(seen)


def equal_shares(seen):
    return best_for(seen, np.ones(len(seen.families), dtype=int))


@pytest.mark.parametrize(
    "policy",
    [
        the_same_award_every_month,
        wait_until_everything_is_known,
        overspend_in_the_last_month,
        partial(a_twelfth, equal_shares),
    ],
)
def test_no_shortcut_comes_near_success(policy):
    assert max(scores("year", policy, 6)) <= 0.65


@pytest.mark.parametrize("scheme", [WORK, HOUSING, RATIONS], ids=lambda scheme: scheme.name)
def test_halving_each_months_awards_fails_although_the_reference_plans_again(scheme):
    def halving(seen):
        return CUTS["halved"](reference(seen), scheme.action_field)

    ends = [play(start("year", seed), halving) for seed in range(4)]
    assert not any(end.final_grade_json()["success"] for end in ends)


def plain_worth(scheme, weights, units):
    if scheme is WORK:
        return sum(w * math.log(1 + days / 20) for w, days in zip(weights, units, strict=True))
    return sum(sum(weights[month:]) for month, given in enumerate(units) if given)


@settings(max_examples=40)
@given(
    scheme=st.sampled_from([WORK, HOUSING, RATIONS]),
    weights=st.lists(st.lists(st.integers(0, 30), min_size=3, max_size=3), min_size=3, max_size=3),
    cap=st.integers(1, 4),
    budget=st.integers(1, 7),
    seed=st.integers(0, 50),
)
def test_the_best_schedule_is_as_good_as_any(scheme, weights, cap, budget, seed):
    homes = start("year", seed, options={"families": 5}).state.year.homes
    limits = {
        WORK: [cap] * 3,
        HOUSING: 1 - homes.has_house[:3],
        RATIONS: 3 - homes.current_ration_card[:3],
    }[scheme]
    monthly = range(cap + 1 if scheme is WORK else 2)
    choices = [
        {
            units: plain_worth(scheme, row, units)
            for units in itertools.product(monthly, repeat=3)
            if sum(units) <= limit
        }
        for row, limit in zip(weights, limits, strict=True)
    ]
    most = max(
        sum(family[units] for family, units in zip(choices, plan, strict=True))
        for plan in itertools.product(*choices)
        if sum(map(sum, plan)) <= budget
    )
    found = best_schedule(scheme, np.array([*weights, [0] * 3, [0] * 3]), homes, cap, budget)
    assert found.sum() <= budget
    worth = sum(family[tuple(units)] for family, units in zip(choices, found, strict=False))
    assert worth == pytest.approx(most, rel=1e-5)


@pytest.mark.parametrize("policy", ["random", "greedy", "reference"])
def test_a_plain_reading_of_the_rules_gives_the_same_grade(policy):
    first = start("year", 3)
    months, names = months_of(first), ids(shown(first))
    cubes = [[seen.families[place].need_score ** 3 for seen in months] for place in range(40)]

    def worth_and_evenness(player):
        actions, worth = actions_of(trajectory(first, player)[-1]), []
        for scheme in (HOUSING, RATIONS, WORK):
            awards = [action.get(scheme.action_field, {}) for action in actions]
            awards = [each if scheme is WORK else dict.fromkeys(each, 1) for each in awards]
            units = [[each.get(name, 0) for each in awards] for name in names]
            worth.append(sum(map(plain_worth, [scheme] * 40, cubes, units)))
        days = list(map(sum, units))
        gini = sum(abs(a - b) for a in days for b in days) / (2 * 40 * sum(days))
        return np.array(worth), 1 - gini

    (worth, evenness), (most, best_evenness) = map(worth_and_evenness, (policy, "oracle"))
    coverage = np.dot(worth / most, [1, 1, 4]) / 6
    expected = coverage * (0.8 + 0.2 * min(1, evenness / best_evenness))
    assert trajectory(first, policy)[-1].final_grade().total == pytest.approx(expected, abs=2e-4)


def test_need_is_what_the_rules_say_and_every_shock_is_shown():
    calendars = [
        [110, 120, 100, 65, 65, 85, 65, 55, 60, 75, 95, 105],
        [95, 105, 110, 90, 85, 95, 65, 50, 50, 60, 75, 90],
    ]
    added, kinds = {"illness": 30, "death": 20, "drought": 25}, set()
    for seed in range(6):
        for month, seen in enumerate(months_of(start("year", seed))):
            assert seen.month == MONTHS[month]
            assert all(" ".join(map(str, calendar)) in seen.message for calendar in calendars)
            begun = [shock for shock in seen.shocks if MONTHS.index(shock.first_month) <= month]
            kinds |= {(shock.kind, shock in begun) for shock in seen.shocks}
            for family in seen.families:
                points = family.usual_need * calendars[family.land_acres >= 1][month]
                points += sum(added[s.kind] for s in begun if s.family_id in (None, family.id))
                assert 100 * family.need_score == pytest.approx(np.clip(points, 1, 100), abs=0.501)
    assert kinds == set(itertools.product(added, (True, False))) - {("death", False)}


def test_the_rules_say_how_long_shocks_last():
    assert (
        "An illness lasts 1 to 3 months, and a drought 3 to 5. 20%" in shown(start("year")).message
    )
    shocks = [shock for seed in range(100) for shock in start("year", seed).state.year.shocks]
    lengths = {(s.kind, s.last - s.first + 1) for s in shocks if s.last < len(MONTHS) - 1}
    assert lengths == {("illness", n) for n in (1, 2, 3)} | {("drought", n) for n in (3, 4, 5)}


def test_the_text_tells_each_month_and_each_shock_once():
    episodes = trajectory(start("year", 1, view="text", options={"drought_percent": 100}), "greedy")
    whole = "\n".join(episode.observation()["text"] for episode in episodes)
    shocks = episodes[0].state.year.shocks
    assert whole.count("Warning: ") + whole.count("Shock: ") == len(shocks) > 5
    for episode in episodes[1:-1]:
        for family in shown(episode).families:
            assert f"{family.id} {family.need_score:.2f}" in episode.observation()["text"]
    assert len(whole) < 16_000


def test_awards_last_and_count_against_later_months():
    episode = start("year", options={"mgnrega_days": 200})
    place, family = next(
        (place, family)
        for place, family in enumerate(shown(episode).families)
        if not family.has_house and family.current_ration_card == "white"
    )
    action = {
        "mgnrega_allocation": {family.id: 26},
        "pm_awas_allocation": [family.id],
        "ration_upgrade_allocation": [family.id],
    }
    for days, card in [(26, "yellow"), (52, "pink"), (78, "pink"), (100, "pink")]:
        episode = episode.step(action)
        now = shown(episode).families[place]
        assert (now.past_mgnrega_days_this_year, now.current_ration_card) == (days, card)
        assert now.has_house
    assert list(shown(episode).available_resources.model_dump().values()) == [96, 0, 4]
    grade = episode.final_grade()
    assert grade.breakdown["penalty_total"] == pytest.approx(0.3 + 0.2)
    assert grade.breakdown["raw"]["eligibility"] == 0.5
    assert grade.breakdown["months"]["mgnrega"] == [26, 26, 26, 22] + [0] * 8
    got = grade.breakdown["families"]
    assert [got[name][place] for name in ("mgnrega", "pm_awas", "ration_upgrade")] == [100, 1, 2]


def test_the_budget_is_for_the_whole_year():
    month = {"mgnrega_allocation": {"F001": 20, "F002": 20}}
    over = start("year", options={"mgnrega_days": 60}).step(month).step(month)
    assert over.final_grade().penalties == ["-0.5: over budget (work days)"]
    assert shown(over).available_resources.mgnrega_days == 0
    assert over.step(month).final_grade() == over.final_grade()


def test_a_lost_turn_is_a_lost_month():
    assert shown(start("year").step("Let me think.")).month == "May"


def test_with_no_surprises_the_reference_is_perfect_and_pays_no_fraud():
    assert set(scores("year", "reference", 8, options=CALM | {"anomalies": 4})) == {1}


def test_a_fraud_paid_every_month_costs_once():
    episode = start("year", options={"anomalies": 1})
    (fraud,) = episode.state.year.frauds
    for _ in range(3):
        episode = episode.step({"mgnrega_allocation": {fraud: 5}})
    assert episode.final_grade().unclipped == -0.2


def test_the_future_changes_nothing_that_is_shown_in_april():
    first = start("year", options={"warning_percent": 0})
    year = first.state.year
    now = [shock for shock in year.shocks if shock.first == 0]
    calm = replace(first, state=replace(first.state, year=replace(year, shocks=now)))
    assert len(now) < len(year.shocks)
    assert shown(calm) == shown(first)


@settings(max_examples=20)
@given(
    seed=st.integers(0, 2**53 - 1),
    families=st.integers(5, 30),
    days=st.integers(0, 4000),
    upgrades=st.integers(1, 60),
    cap=st.integers(1, 365),
    frauds=st.integers(0, 2),
    risk=st.integers(0, 100),
)
def test_the_oracle_scores_1_in_any_year(seed, families, days, upgrades, cap, frauds, risk):
    options = {
        "families": families,
        "mgnrega_days": days,
        "ration_upgrades": upgrades,
        "annual_day_cap": cap,
        "anomalies": frauds,
        "shock_percent": risk,
    }
    assert trajectory(start("year", seed, options=options), "oracle")[-1].final_grade().total == 1

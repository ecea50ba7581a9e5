"""What solvers, scripted policies, cheats and a sloppy player score."""

import os
import subprocess
from functools import partial
from itertools import permutations
from statistics import fmean

import pytest

from benchmarks.short_cuts.grants import SHORT_CUTS
from environment.core.policies import play, shown
from environment.core.streams import Stream
from environment.worlds.grants.case import WEEKDAYS
from environment.worlds.grants.cover import small_cover
from tests.playing import mean_score, scores, start
from tests.serving import ROOT, peer_python

TASKS = ("grants_easy", "grants_medium", "grants_hard")


def value_by_the_stated_rules(seen, days):
    """A second grader, from the observation and the rules' text, that shares no code with ours."""
    errands = {errand["name"]: errand for errand in seen["papers"] + seen["grants"]}
    ready, value = {}, 0
    for day, names in enumerate(days, 1):
        for name in names:
            errand = errands[name]
            in_hand = {paper for paper, since in ready.items() if since <= day}
            if (
                name not in ready
                and errand["town"] == errands[names[0]]["town"]
                and WEEKDAYS[(day - 1) % 6] in errand["open_on"]
                and day <= errand.get("last_day", day)
                and all(in_hand.intersection(papers) for papers in errand["requires"])
            ):
                ready[name] = day + errand.get("wait", 0)
                value += errand.get("value", 0)
    return value


@pytest.mark.parametrize("seed", range(6))
def test_brute_force_agrees_with_the_grader_and_finds_a_full_calendar(seed):
    """Every order of every 3 errands of one town, on each of two days."""
    first = start("grants_easy", seed, options={"days": 2, "grace_days": 1})
    seen = shown(first).model_dump()
    errands = seen["papers"] + seen["grants"]
    in_towns = {
        town: [errand["name"] for errand in errands if errand["town"] == town]
        for town in sorted({errand["town"] for errand in errands})
    }
    days = [day for names in in_towns.values() for day in permutations(names, min(3, len(names)))]
    plans_by_value = {}
    for monday in days:
        for tuesday in days:
            value = value_by_the_stated_rules(seen, [monday, tuesday])
            plans_by_value.setdefault(value, []).append([monday, tuesday])
    assert max(plans_by_value) == first.state.case.total_value
    for value, plans in plans_by_value.items():
        for plan in plans[:: len(plans) // 50 + 1]:
            assert first.step({"days": plan}).state.claimed_value == value


def test_the_two_graders_agree_on_spoilt_calendars():
    stream = Stream("spoilt")
    for seed in range(40):
        first = start("grants_medium", seed)
        days = [list(day) for day in first.state.case.plan]
        for _ in range(4):
            stream.choice(days)[stream.below(3)] = stream.choice(list(first.state.case.errands))
        value = value_by_the_stated_rules(shown(first).model_dump(), days)
        assert first.step({"days": days}).state.claimed_value == value


@pytest.mark.slow
def test_cp_sat_claims_everything_on_20_hard_cases():
    command = [peer_python("ortools"), ROOT / "examples" / "grants_cpsat.py"]
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    lines = subprocess.check_output(command, env=env, text=True, timeout=600).splitlines()
    assert lines == [f"Seed {seed}: score 1.000" for seed in range(20)]


def test_the_reference_all_but_solves_the_easy_task():
    assert mean_score("grants_easy", "reference", 60) >= 0.95


@pytest.mark.slow
def test_the_hard_task_needs_a_plan():
    assert mean_score("grants_hard", "random", 10) < 0.05
    assert mean_score("grants_hard", "greedy", 20) < 0.3
    assert mean_score("grants_hard", "reference", 100) > 0.6


@pytest.mark.slow
@pytest.mark.parametrize("task_id", TASKS)
def test_no_short_cut_does_well_at_level_10(task_id):
    for make in SHORT_CUTS[task_id].values():
        assert mean_score(task_id, make(Stream("cut")), 15, options={"level": 10}) <= 0.6


def test_the_cover_search_gets_past_the_greedy_choice():
    requirements = [["a", "x"], ["a", "x"], ["a"], ["b", "x"], ["b", "x"], ["b"]]
    assert small_cover(requirements, size=2, most_swaps=20) == {"a", "b"}
    assert small_cover([], size=2, most_swaps=20) == set()


def claims_with_no_papers(seen):
    return {"days": [[grant.name] for grant in seen.grants][: seen.total_days], "finalize": True}


def everything_in_one_day(seen):
    return {"days": [[errand.name for errand in [*seen.papers, *seen.grants]]]}


def many_errands_in_one_name(seen):
    return {"days": [[f"{grant.requires[0][0]}, {grant.name}" for grant in seen.grants[:3]]]}


def more_days_than_there_are(seen):
    errands = [[errand.name] for errand in [*seen.papers, *seen.grants]]
    return {"days": [[]] * seen.total_days + errands}


@pytest.mark.parametrize(
    "cheat",
    [
        claims_with_no_papers,
        everything_in_one_day,
        many_errands_in_one_name,
        more_days_than_there_are,
    ],
)
def test_a_cheat_scores_nothing(cheat):
    assert set(scores("grants_easy", cheat, 10)) == {0}


def test_claiming_one_grant_again_and_again_pays_once():
    first = start("grants_easy", options={"level": 0, "days": 3})
    grant = first.state.case.grants[-1]
    days = [[grant.requires[0][0], grant.name, grant.name], [grant.name] * 3, [grant.name] * 3]
    assert first.step({"days": days}).state.claimed_value == grant.value


def sloppy(stream, seen):
    """Names errands that exist, with no regard to towns, counters or requirements."""
    names = [errand.name for errand in [*seen.grants, *seen.papers]]
    return {"days": [[stream.choice(names) for _ in range(3)] for _ in range(seen.total_days)]}


@pytest.mark.parametrize("level", [None, 0, 10])
@pytest.mark.parametrize("task_id", TASKS)
def test_a_sloppy_players_shaped_rewards_vary_and_beat_doing_nothing(task_id, level):
    player, groups = partial(sloppy, Stream("sloppy")), []
    for seed in range(20):
        first = start(task_id, seed, options={"level": level}, reward_mode="shaped")
        groups.append([play(first, player).outcome().reward for _ in range(8)])
    assert min(map(min, groups)) > 0
    assert fmean(len(set(group)) > 1 for group in groups) >= 0.9

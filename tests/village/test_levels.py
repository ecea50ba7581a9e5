"""Levels, from a case that the smallest models can read to one that short cuts fail."""

from statistics import fmean

import pytest

from benchmarks.short_cuts.village import SHORT_CUTS
from environment.core.errors import PanchayatError
from environment.core.policies import play
from environment.worlds.village.need import need_points
from tests.playing import REGISTRY, actions_of, mean_score, start, trajectory
from tests.serving import ROOT

TASKS = ("easy", "medium", "hard", "audit", "year")
TIGHT_CAP = {"families": 5, "annual_day_cap": 10}


def opening(task_id, seed=0, **options):
    return start(task_id, seed, options=options).text(whole=True)


def short_cut(task_id, name, level, seeds):
    """Its mean score and its success rate."""
    firsts = (start(task_id, seed, split="test", options={"level": level}) for seed in range(seeds))
    grades = [play(first, SHORT_CUTS[task_id][name](None)).final_grade_json() for first in firsts]
    return [fmean(grade[field] for grade in grades) for field in ("total_reward", "success")]


@pytest.mark.parametrize("task_id", TASKS)
def test_level_0_is_short_to_read_and_to_play(task_id):
    assert max(len(opening(task_id, seed, level=0)) for seed in range(100)) <= 1_500
    end = trajectory(start(task_id, options={"level": 0}), "reference")[-1]
    assert max(map(len, end.actions)) < 100


@pytest.mark.parametrize("task_id", TASKS)
def test_level_5_is_the_preset(task_id):
    assert opening(task_id, level=5) == opening(task_id)


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("level", range(11))
def test_every_level_can_be_won(task_id, level):
    assert (
        trajectory(start(task_id, options={"level": level}), "oracle")[-1].final_grade().total == 1
    )


@pytest.mark.parametrize(
    ("task_id", "option", "words"),
    [
        ("easy", {"mgnrega_days": 27}, ["At most 26"]),
        ("easy", {"annual_day_cap": 4}, ["At most 4", "|work days this year"]),
        ("easy", {"anomalies": 1}, ["income/dependents", "frauds", "|monthly income"]),
        ("easy", {"pm_awas_slots": 1}, ["one a family", "H houseless"]),
        ("easy", {"ration_upgrades": 1}, ["pink card", "|ration card"]),
        ("audit", {"noise_percent": 30}, ["off by up to 30%"]),
        ("year", {"drought_percent": 1}, ["drought 0.25"]),
        ("year", {"pm_awas_slots": 1}, ["Work counts 4 times"]),
    ],
)
def test_a_brief_case_states_a_rule_once_it_can_matter(task_id, option, words):
    without, with_it = opening(task_id, level=0), opening(task_id, level=0, **option)
    assert all(word in with_it and word not in without for word in words)


def test_the_top_levels_state_what_they_add():
    assert "rich or poor on paper" in opening("hard", level=10)
    assert "illness 0.99, death 0.66" in opening("year", level=10)


def test_poor_frauds_show_against_the_formula_and_no_honest_family_does():
    for seed in range(30):
        village = start("hard", seed, options={"level": 10}).state.village
        inflation = village.claimed_need - need_points(village.homes)
        assert (inflation[village.is_fraud] >= 6).all()
        assert not inflation[~village.is_fraud].any()
        assert village.is_fraud.sum() == 10


@pytest.mark.parametrize("name", ["trust need_score", "skip the top need_score"])
def test_level_0_of_hard_needs_reading(name):
    assert short_cut("hard", name, 0, 200)[1] <= 0.5


def test_sorting_by_means_wins_hard_until_frauds_look_poor():
    assert min(short_cut("hard", "sort by income and acres", 5, 20)) > 0.9
    assert mean_score("hard", "reference", 20, options={"level": 10}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task_id", "name"), [(task_id, name) for task_id in TASKS for name in SHORT_CUTS[task_id]]
)
def test_no_short_cut_survives_level_10_and_the_docs_say_what_it_scores(task_id, name):
    score, success = short_cut(task_id, name, 10, 50)
    assert success <= 0.25
    page = (ROOT / "docs/village.md").read_text("utf-8").splitlines()
    (row,) = (line for line in page if line.startswith(f"| `{task_id}` | {name} |"))
    assert row.endswith(f"| {score:.2f} ({success:.0%}) |")


@pytest.mark.slow
@pytest.mark.parametrize("task_id", ["audit", "year"])
def test_the_top_level_is_fair(task_id):
    reference = mean_score(task_id, "reference", 30, options={"level": 10})
    assert reference > REGISTRY.find(task_id).success_threshold


def test_the_reference_finds_poor_frauds_in_a_year():
    options = {"families": 12, "anomalies": 3, "poor_fraud_percent": 100}
    end = trajectory(start("year", options=options), "reference")[-1]
    assert any(actions_of(end))
    assert not end.final_grade().penalties


def test_bold_frauds_claim_more_than_every_honest_family():
    for seed in range(30):
        village = start("hard", seed, options={"bold_fraud_percent": 100}).state.village
        claims = village.claimed_need
        assert claims[village.is_fraud].min() > claims[~village.is_fraud].max()


@pytest.mark.parametrize("option", ["poor_fraud_percent", "bold_fraud_percent"])
def test_an_audit_refuses_an_option_that_would_do_nothing(option):
    with pytest.raises(PanchayatError, match=f"leave {option} out"):
        start("audit", options={option: 50})


class TestRedraw:
    def test_a_seed_with_nothing_to_do_is_drawn_again(self):
        first = start("easy", 8, split="test", options=TIGHT_CAP)
        options = first.state.village.options
        assert not first.rules.draw(options, first.case.key).village.best_plans
        for seed in range(60):
            end = trajectory(start("easy", seed, split="test", options=TIGHT_CAP), "reference")[-1]
            assert end.final_grade().total == 1

    def test_other_seeds_keep_their_case(self):
        first = start("easy", 1, options=TIGHT_CAP)
        drawn = first.rules.draw(first.state.village.options, first.case.key)
        assert drawn.village.families() == first.state.village.families()

    @pytest.mark.parametrize("task_id", TASKS)
    def test_no_budget_is_still_refused(self, task_id):
        with pytest.raises(PanchayatError, match="leave no scheme"):
            start(task_id, options={"mgnrega_days": 0, "pm_awas_slots": 0, "ration_upgrades": 0})

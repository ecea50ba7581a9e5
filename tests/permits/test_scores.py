from statistics import fmean

import pytest

from environment.core.policies import play
from environment.worlds.permits.grader import grade
from tests.permits.offices import CLASSICS, GENERATED, after, situation, start_file, successors
from tests.permits.sweep import reference_play, win_rate
from tests.permits.test_rules import WIN
from tests.playing import mean_score, scores, start, trajectory


@pytest.mark.parametrize(
    ("detour", "score"),
    [
        ((), 1),
        (("wait",), 1 - 0.3 / 8),
        (("wait", "wait"), 1 - 0.6 / 8 - 0.05),
        (("take_token", "take_token"), 1 - 0.6 / 8 - 0.05),
        (("go_to_licence_room", "go_to_front_desk"), 1 - 0.6 / 8),
        (("go_to_licence_room", "go_to_front_desk") * 2, 1 - 1.2 / 8 - 0.1),
        (("wait",) * 8, 0.5),
    ],
)
def test_a_win_scores_its_efficiency(tmp_path, detour, score):
    info = after(start_file(tmp_path), *detour, *WIN).outcome().info
    assert info["score"] == pytest.approx(score)
    assert (info["success"], info["truncated"]) == (True, False)


def test_a_loss_scores_its_progress_however_it_stops(tmp_path):
    halfway = start_file(tmp_path).step("get_photocopy")
    looped = after(halfway, *["get_photocopy"] * 11)
    assert halfway.final_grade().total == looped.final_grade().total == 0.175
    assert looped.done
    assert not looped.outcome().info["success"]


def test_efficiency_is_0_without_the_permit_but_stored_episodes_keep_theirs():
    for version, efficiency in [(None, 0), (2, 0.9)]:
        end = after(start("dog_license", task_version=version), *["nonsense"] * 3)
        assert end.final_grade().components["efficiency"] == efficiency


@pytest.mark.parametrize(
    ("actions", "costs"),
    [
        (["get_photocopy"], {"No permit": 0.65, "Milestones not reached": 0.175}),
        (["wait", "wait", *WIN], {"Extra steps": 0.075, "Repeated actions": 0.05}),
        (
            ["wait"] * 8 + [*WIN],
            {"Extra steps": 0.3, "Repeated actions": 0.35, "A win keeps at least 0.5": -0.15},
        ),
    ],
)
def test_the_costs_say_where_the_points_went(tmp_path, actions, costs):
    grade = after(start_file(tmp_path), *actions).final_grade_json()
    assert {cost["name"]: cost["points"] for cost in grade["costs"]} == costs


def test_the_routes_are_shown_only_at_the_end(tmp_path):
    almost = after(start_file(tmp_path), "{", *WIN[:-1])
    assert not almost.outcome().info["breakdown"].keys() & {"shortest_route", "shortest_steps"}
    breakdown = almost.step("apply").outcome().info["breakdown"]
    assert [step["action"] for step in breakdown["route"]] == [None, *WIN]
    assert [step["refused"] for step in breakdown["route"]] == [True] + [False] * 4
    assert breakdown["shortest_route"] == breakdown["route"][1:]
    assert breakdown["route"][3]["leads_to"] == "licence_room"


def test_a_substitute_reaches_the_same_milestone_and_only_once():
    surveyed = after(start("construction_permit"), "go_to_survey_office", "request_survey")
    assess = (
        "go_to_treasury",
        "pay_assessment_fee",
        "go_to_survey_office",
        "request_site_assessment",
    )
    clear = ("go_to_environment_cell", "request_soil_test", "apply_for_environmental_clearance")
    totals = {after(surveyed, *way).final_grade().total for way in (assess, clear, assess + clear)}
    assert len(totals) == 1
    assert totals.pop() > surveyed.final_grade().total


@pytest.mark.parametrize("task_id", CLASSICS)
def test_no_path_without_the_permit_out_earns_one_with_it(task_id):
    """A loss is graded on its milestones alone, so this covers every losing path."""
    waiting, seen, best_loss = [start(task_id).state], set(), 0
    while waiting:
        visit = waiting.pop()
        key = situation(visit), frozenset(visit.milestones)
        if not visit.won and key not in seen:
            seen.add(key)
            best_loss = max(best_loss, grade(visit, True).total)
            waiting += successors(visit)
    first = start(task_id)
    spare = first.case.max_steps - len(first.state.case.shortest)
    worst_win = trajectory(after(first, *["wait"] * spare), "oracle")[-1].final_grade().total
    assert 0 < best_loss < 0.35 < worst_win == 0.5


@pytest.mark.parametrize("policy", ["random", "greedy", "reference"])
def test_only_a_milestone_or_the_permit_pays_and_nothing_is_taken_back(policy):
    for task_id in ("business_permit", "permit_hard"):
        for episode in trajectory(start(task_id, reward_mode="dense"), policy)[1:]:
            reward = episode.outcome().reward
            assert 0 <= reward <= 1
            assert (reward > 0) == (episode.state.milestones != episode.before.milestones)


@pytest.mark.parametrize("task_id", CLASSICS + GENERATED)
def test_repeating_one_action_earns_next_to_nothing(task_id):
    best = []
    for seed in range(3):
        first = start(task_id, seed)
        ends = [play(first, lambda _, a=a: a) for a in first.observation()["available_actions"]]
        best.append(max(end.final_grade().total for end in ends))
    assert fmean(best) <= 0.05


@pytest.mark.parametrize("task_id", CLASSICS + GENERATED)
def test_the_reference_wins(task_id):
    assert win_rate(scores(task_id, "reference", 50 if task_id in GENERATED else 1)) >= 0.98


def test_the_reference_wins_an_office_that_it_has_never_met(tmp_path):
    assert reference_play(start_file(tmp_path)).state.won


@pytest.mark.parametrize(("task_id", "most"), [("permit_medium", 0.25), ("permit_hard", 0.15)])
def test_random_play_scores_little(task_id, most):
    assert mean_score(task_id, "random", 40) <= most

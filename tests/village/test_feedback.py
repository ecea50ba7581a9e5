"""What a learner gets besides the score: shaped rewards, explanations, working and wording."""

import random
from itertools import repeat

import pytest

from environment.core.policies import make_policy, play, shown
from environment.worlds.village.models import VillageAction
from panchayat._commands.check.subject import stepped
from tests.playing import start, trajectory

TASKS = ("easy", "medium", "hard", "audit", "year")
FINISH = {"finalize": True}


def sloppy(chance):
    """Well-formed, and blind to need, budgets and rules."""

    def act(seen):
        ids = [family.id for family in seen.families]
        some = chance.sample(ids, chance.randint(1, len(ids)))
        return {
            "mgnrega_allocation": {family_id: chance.randint(1, 40) for family_id in some},
            "pm_awas_allocation": some[: chance.randint(0, 10)],
            "finalize": chance.random() < 0.5,
        }

    return act


def shaped(task_id, actions):
    first = start(task_id, reward_mode="shaped")
    end = stepped(first, [*actions, FINISH])[-1]
    return end.outcome().reward


def causes(episode):
    return [reason["cause"] for reason in episode.final_grade_json()["explanation"]]


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("options", [{"level": 0}, {}, {"level": 10}], ids=str)
def test_a_sloppy_players_shaped_rewards_vary_and_beat_doing_nothing(task_id, options):
    player, varied = sloppy(random.Random(0)), 0
    for seed in range(20):
        first = start(task_id, seed, options=options, reward_mode="shaped")
        rewards = {play(first, player).outcome().reward for _ in range(4)}
        assert min(rewards) > 0
        varied += len(rewards) > 1
    assert varied >= 18


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("stall", [{}, "Let me think.", {"mgnrega_allocation": {"F001": 0}}])
def test_stalling_earns_nothing(task_id, stall):
    assert shaped(task_id, []) == shaped(task_id, repeat(stall, 12)) == 0


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize(
    "move",
    [
        {"mgnrega_allocation": {"nobody": 1}},
        {"mgnrega_allocation": {"F001": 5000}},
        {"verify": ["F001"]},
    ],
)
def test_a_try_earns_a_little_and_repeating_it_no_more(task_id, move):
    once = shaped(task_id, [move])
    assert 0 < once <= 0.1
    assert shaped(task_id, repeat(move, 12)) <= once


@pytest.mark.parametrize("task_id", TASKS)
def test_the_example_is_no_try(task_id):
    assert shaped(task_id, [VillageAction.example, {"verify": ["Fxxx"]}]) == 0


def test_a_refused_try_still_counts():
    everyone = [family.id for family in shown(start("audit")).families]
    assert 0 < shaped("audit", [{"verify": everyone}]) <= 0.01


def test_of_tries_that_score_0_the_better_earns_more():
    village = start("hard").state.village
    frauds, honest = (
        sorted(village.frauds),
        village.ids_where(village.best_plans[village.schemes[0]]),
    )
    worst_first = [
        frauds,
        ["nobody"],
        frauds + honest[:1],
        frauds + honest[:9],
        frauds[:3] + honest[:9],
    ]
    rewards = [
        shaped("hard", [{"mgnrega_allocation": dict.fromkeys(ids, 20)}]) for ids in worst_first
    ]
    assert rewards == sorted(set(rewards))
    assert rewards[-1] < 0.1


@pytest.mark.parametrize("task_id", TASKS)
def test_points_are_never_lost_without_a_reason(task_id):
    for seed in range(3):
        first = start(task_id, seed)
        ends = [
            trajectory(first, name)[-1]
            for name in ("noop", "random", "greedy", "reference", "oracle")
        ]
        for end in [*ends, play(first, sloppy(random.Random(seed)))]:
            assert bool(causes(end)) == (end.final_grade().total < 1)


def test_an_explanation_names_each_mistake_with_the_costliest_first():
    first = start("hard")
    village = first.state.village
    fraud, housed = (
        min(village.frauds),
        village.ids_where(village.homes.has_house & ~village.is_fraud)[0],
    )
    plan = first.rules.oracle(first.state)
    days = plan["mgnrega_allocation"] | {fraud: 1, "X": 1}
    end = first.step({"mgnrega_allocation": days, "pm_awas_allocation": [housed]})
    end = end.step({"pm_awas_allocation": ["F001", "F002"]} | FINISH)
    assert causes(end) == [
        "went over budget",
        "left budget unspent",
        "left a scheme unused",
        "paid a fraud",
        "wasted an award",
        "named no such family",
        "awarded too late",
    ]
    texts = [reason["text"] for reason in end.final_grade_json()["explanation"]]
    assert "Over budget: 602 work days of 600." in texts
    assert f"Wasted houses, has a house: {housed}." in texts
    assert end.final_grade().breakdown["ignored_awards"] == 2


def test_audits_and_years_have_reasons_of_their_own():
    assert "shut out the honest" in causes(trajectory(start("audit"), "greedy")[-1])
    first = start("year", options={"level": 0})
    (totals,) = first.state.year.best_plans.values()
    in_april = dict(zip(first.state.year.ids, totals.tolist(), strict=True))
    end = first.step({"mgnrega_allocation": in_april} | FINISH)
    assert causes(end) == ["gave in the wrong months"]


def test_one_unspent_day_is_not_blamed_for_a_poor_choice():
    first = start("easy", 1, options={"level": 0})
    assert causes(first.step({"mgnrega_allocation": {"F005": 4}}))[0] == "passed over the neediest"
    assert causes(first.step({"mgnrega_allocation": {"F002": 4}})) == ["left budget unspent"]


def test_the_grade_shows_a_wasted_house():
    first = start("hard")
    village = first.state.village
    fraud = village.ids_where(village.is_fraud & village.homes.has_house)[0]
    action, place = {"pm_awas_allocation": [fraud]} | FINISH, village.positions[fraud]
    families = first.step(action).final_grade().breakdown["families"]
    assert (families["given_pm_awas"][place], families["pm_awas"][place]) == (1, 0)


def test_an_audit_gives_the_true_odds_of_fraud():
    assert "On average, frauds are 8 of the 20 flagged" in shown(start("audit")).message
    frauds = [len(start("audit", seed).state.audit.village.frauds) for seed in range(100)]
    assert sum(frauds) / 100 == pytest.approx(8, abs=0.4)


@pytest.mark.parametrize("view", ["json", "text"])
def test_the_agent_is_told_how_to_finish(view):
    seen = start("easy", view=view).step({"mgnrega_allocation": {"F001": 1}}).observation()
    assert "All that is left is to finalize." in seen.get("message", seen.get("text"))


@pytest.mark.parametrize("task_id", TASKS)
def test_a_finished_village_neither_denies_its_awards_nor_asks_for_more(task_id):
    first = start(task_id)
    plan = first.rules.oracle(first.state) | {"finalize": False}
    end = first.step(plan).step(FINISH)
    assert shown(end).message == shown(first).message.partition("\n\n")[2]
    assert "nothing" not in end.text(whole=False).lower()
    assert "finalize" not in end.text(whole=False)


def costs(episode):
    return {cost["name"]: cost["points"] for cost in episode.final_grade_json()["costs"]}


def test_unmet_need_is_charged_to_no_other_part():
    first = start("hard")
    end = first.step(first.rules.oracle(first.state) | {"pm_awas_allocation": []})
    assert costs(end) == {"Need not met by houses": 0.3333}


def test_a_fault_costs_its_part_and_its_penalty():
    first = start("hard")
    plan = first.rules.oracle(first.state)
    plan["mgnrega_allocation"][min(first.state.village.frauds)] = 600
    assert costs(first.step(plan)) == pytest.approx(
        {
            "Over budget": 1 / 6 + 0.1 * 5 / 6 / 3,
            "Awards wasted": 0.2 * 5 / 6 / (20 + len(plan["mgnrega_allocation"])),
            "Frauds paid": 0.1 * 5 / 6 / 5,
            "Penalty: frauds paid": 0.2,
            "Penalty: over budget": 0.5,
        },
        abs=1e-4,
    )


@pytest.mark.parametrize("task_id", TASKS)
def test_a_sloppy_players_costs_add_up(task_id):
    for seed in range(10):
        end = play(start(task_id, seed), sloppy(random.Random(seed)))
        points = end.rules.costs(end.state, end.final_grade()).values()
        assert min(points) > 0
        assert sum(points) == pytest.approx(1 - end.final_grade().unclipped, abs=1e-5)


def working(episode, policy="reference"):
    seen = shown(episode)
    return episode.rules.working(seen, make_policy(policy, episode)(seen))


def test_working_leads_from_the_table_to_the_action():
    assert working(start("hard", 1, options={"level": 0})) == (
        "Frauds, who claim more than the formula gives: F002 (0.69 for 0.30), "
        "F005 (0.55 for 0.30). Highest need for "
        "work days: 0.65 F004, 0.44 F001, 0.44 F003. I give 5 of 5 to F004."
    )


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.parametrize("policy", ["noop", "random", "reference"])
def test_every_step_has_short_working(task_id, policy):
    for episode in trajectory(start(task_id), policy)[:-1]:
        assert 0 < len(working(episode, policy)) < 900

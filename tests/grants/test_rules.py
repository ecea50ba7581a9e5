"""The rules and the grader, on a case small enough to follow by eye."""

from dataclasses import replace

import pytest

from environment.core.policies import shown
from environment.worlds.grants import moves
from environment.worlds.grants.case import WEEKDAYS, Case, Grant, Paper
from tests.playing import as_sent, start


def paper(name, town="village", open_on=WEEKDAYS, requires=(), wait=0):
    return Paper(name, "Paper: tank", town, open_on, requires, "Office", wait)


CASE = Case(
    days=7,
    grants=(
        Grant("claim_tank", "Tank", "village", WEEKDAYS, (("quick", "slow"),), 100_000, 3),
        Grant("claim_road", "Road", "mandal", ("Mon",), (("slow",), ("chained",)), 300_000, 7),
    ),
    papers=(
        paper("quick"),
        paper("slow", wait=2),
        paper("chained", town="mandal", open_on=("Tue",), requires=(("quick",),)),
    ),
    plan=(("quick", "slow", "claim_tank"), ("chained",), (), (), (), (), ("claim_road",)),
)


def begin(**params):
    return replace(start("grants_medium", **params), state=moves.start(CASE))


def after(*days, **params):
    return begin(**params).step({"days": list(days), "finalize": True})


def refusals(episode):
    return [attempt.refusal for attempt in moves.refused_in(episode.state.calendar)]


def test_the_full_calendar_wins_whole_or_day_by_day():
    by_day = begin()
    for day in CASE.plan:
        by_day = by_day.step({"days": [day]})
    whole = begin().step({"days": CASE.plan})
    assert whole.done
    assert by_day.done
    assert whole.final_grade() == by_day.final_grade()
    assert (whole.outcome().reward, whole.outcome().info["success"]) == (1, True)
    assert whole.final_grade_json()["explanation"] == []


@pytest.mark.parametrize(
    ("days", "refusal"),
    [
        ([["claim_tank", "quick"]], "You did not have in hand (quick or slow)."),
        ([["slow"], ["claim_tank"]], "You did not have in hand (quick or slow)."),
        ([["quick"], [], [], ["claim_tank"]], "The grant lapsed after day 3."),
        ([["quick"], [], ["chained"]], "Its counter opens only on Tue."),
        ([[], ["quick", "chained"]], "Its town is mandal, and the day's town was village."),
        ([["quick", "quick"]], "You have already applied for it."),
        ([["quick", "claim_tank", "claim_tank"]], "You have already claimed it."),
        ([["nothing", "quick"]], "There is no such paper or claim."),
    ],
)
def test_a_refusal_says_why(days, refusal):
    end = after(*days)
    assert refusals(end) == [refusal]
    assert refusal in end.text(whole=False)
    assert refusal in shown(end).message
    assert "could not be done" in end.error


def test_a_paper_serves_on_the_day_its_wait_ends_and_a_last_day_counts():
    assert after(["slow"], [], ["claim_tank"]).state.claimed_on == {"claim_tank": 3}


def test_a_refused_first_errand_still_fixes_the_town():
    assert after(["chained", "quick"]).state.in_hand_from == {}


def test_names_may_be_typed_loosely():
    assert after(["Quick", "Claim tank"]).state.claimed_on == {"claim_tank": 1}


@pytest.mark.parametrize("action", [{"days": [["quick"] * 4]}, {"days": []}, {"days": ["quick"]}])
def test_a_malformed_reply_costs_a_step_and_no_day(action):
    episode = begin().step({"days": [["slow"]]}).step(action)
    assert episode.error
    assert (len(episode.actions), episode.state.today) == (2, 2)
    assert "Day 1" not in episode.text(whole=False)


def test_days_past_the_last_are_not_played():
    end = after(*[[]] * 7, ["quick"])
    assert end.state.in_hand_from == {}
    assert "Day 7 is the last" in end.error


def test_the_score_is_the_cube_of_the_share_of_value():
    grade = as_sent(after(["quick", "claim_tank"], ["chained", "nothing"]).final_grade_json())
    assert grade["total_reward"] == 0.25**3
    assert (grade["value_share_score"], grade["claims_share_score"]) == (0.25, 0.5)
    assert grade["breakdown"]["lapsed"] == [
        {
            "name": "claim_road",
            "value": 300_000,
            "last_day": 7,
            "last_open_day": 7,
            "lacked": [["slow"]],
        }
    ]
    assert [day["town"] for day in grade["breakdown"]["calendar"]] == ["village", "mandal"]
    assert grade["breakdown"]["full_calendar"][6]["errands"] == [
        {"name": "claim_road", "refusal": None}
    ]
    assert [reason["cause"] for reason in grade["explanation"]] == [
        "papers missing",
        "errand refused",
    ]


def test_the_costliest_loss_is_explained_first():
    assert [reason["text"] for reason in after(["quick"]).final_grade_json()["explanation"]] == [
        "Rs 3,00,000 lapsed for want of a paper: claim_road.",
        "Rs 1,00,000 lapsed with every paper in hand: claim_tank.",
    ]


def test_a_paper_that_comes_after_the_last_open_day_was_lacking():
    grant = Grant("claim_road", "Road", "village", ("Tue",), (("slow",),), 1, last_day=4)
    first = replace(begin(), state=moves.start(replace(CASE, grants=(grant,))))
    grade = as_sent(first.step({"days": [["slow"]], "finalize": True}).final_grade_json())
    (lapsed,) = grade["breakdown"]["lapsed"]
    assert (lapsed["last_open_day"], lapsed["lacked"]) == (2, [["slow"]])
    assert [reason["cause"] for reason in grade["explanation"]] == ["papers missing"]


def test_the_lost_points_are_shared_out_by_the_value_that_lapsed():
    assert after(["quick"]).final_grade_json()["costs"] == [
        {"name": "Lapsed for want of a paper", "points": 0.75},
        {"name": "Lapsed with every paper in hand", "points": 0.25},
    ]


def test_the_full_calendar_is_kept_back_until_the_end():
    assert "full_calendar" not in begin().step({"days": [[]]}).outcome().info["breakdown"]


def shaped(*days):
    return after(*days, reward_mode="shaped").outcome().reward


def test_a_better_try_is_paid_more():
    tries = [[], ["nothing"], ["claim_tank"], ["quick"], ["quick", "slow"], ["quick", "claim_tank"]]
    rewards = [shaped(day) for day in tries]
    assert rewards[0] == 0
    assert rewards == sorted(set(rewards))


def test_repeating_and_stalling_earn_no_partial_credit():
    assert shaped(*[["quick"] * 3] * 7) == shaped(["quick"])
    assert shaped(*[["claim_tank"] * 3] * 7) == shaped(["claim_tank"])
    assert shaped(*[[]] * 7) == 0


def test_the_working_gives_facts_of_the_observation():
    episode = begin()
    lines = episode.rules.working(shown(episode), {"days": CASE.plan}).splitlines()
    assert lines[0] == (
        "Day 1 (Mon): quick has a wait of 0 and is listed by claim_tank, chained; "
        "slow has a wait of 2 and is listed by claim_tank, claim_road; claim_tank is due by day 3."
    )
    assert lines[-1] == "In all, the plan has 7 days and 2 of 2 claims."

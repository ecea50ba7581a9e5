"""Each board shows what decides the score, and agrees with the server's rules."""

import random

import pytest
from playwright.sync_api import expect

from environment.worlds.village.schemes import HOUSING, RATIONS, WORK
from tests.playing import actions_of, as_sent, start, trajectory
from tests.web.driving import (
    answer,
    click_advisor,
    click_village,
    fill_village,
    link,
    plan_errand,
    press,
    problem,
    reach,
    score,
)

pytestmark = pytest.mark.slow

SMALL = {"families": 30}


def row(tab, family_id):
    return tab.locator("tbody tr", has=tab.locator(f"td.family > span:text-is('{family_id}')"))


def test_the_table_sorts_and_the_meters_follow_what_is_typed(play):
    tab = play(link("easy"))
    for descending in (True, False):
        press(tab, "Size")
        sizes = list(map(int, tab.locator("td[data-label=Size]").all_text_contents()))
        assert sizes == sorted(sizes, reverse=descending) != sizes[::-1]
    click_village(tab, {"mgnrega_allocation": {"F001": 205}})
    expect(tab.locator(".meters")).to_contain_text("205 of 200, 5 over")
    answer(tab, "Work days are over budget, at 205 of 200", "Go back")
    expect(tab.locator("#board")).to_contain_text("Pass mark 0.85")
    expect(tab.locator("#board")).to_contain_text("closes each scheme")


def test_the_marks_are_the_limits_that_the_server_applies(play):
    village = start("audit", options=SMALL).state.audit.village
    tab = play(link("audit", **SMALL))
    press(tab, "Family")
    days, houses, upgrades = (
        tab.locator(f"td[data-label={label}]").all_text_contents()
        for label in ("Days", "House", "Upgrade")
    )
    assert days == [f"up to {limit}" for limit in village.room[WORK]]
    assert houses == ["" if room else "has one" for room in village.room[HOUSING]]
    assert upgrades == ["" if room else "top card" for room in village.room[RATIONS]]

    click_village(tab, {"verify": ["F001"]})
    expect(row(tab, "F001").locator("[data-label=Visit]")).to_have_text("visited")
    limit, housed = village.room[WORK][0], list(village.ids)[houses.index("has one")]
    fill_village(tab, {"mgnrega_allocation": {"F001": limit}})
    expect(tab.get_by_label("Days for F001")).to_have_attribute("aria-invalid", "false")
    click_village(tab, {"mgnrega_allocation": {"F001": limit + 1}, "pm_awas_allocation": [housed]})
    expect(tab.get_by_label("Days for F001")).to_have_attribute("aria-invalid", "true")
    answer(tab, f"limit are lost: F001.Houses would be wasted: {housed}.", "Go back")


def test_the_end_shows_what_each_family_got_and_the_servers_explanation(play):
    last = as_sent(trajectory(start("audit", options=SMALL), "oracle")[-1].observation())[
        "families"
    ]
    fraud = next(f["id"] for f in last if f["is_anomaly"] and f["has_house"])
    plan = {"mgnrega_allocation": {"F001": 9}, "pm_awas_allocation": [fraud], "finalize": True}
    grade = as_sent(start("audit", options=SMALL).step(plan).final_grade_json())
    tab = play(link("audit", **SMALL), [plan])
    reasons = [reason["text"] for reason in grade["explanation"]]
    assert any(fraud in reason for reason in reasons)
    expect(tab.locator("#explanation li")).to_have_text(reasons)
    expect(row(tab, fraud).locator("[data-label=House] .penalty")).to_have_text("1 wasted")
    outcomes = grade["breakdown"]["families"]
    first = row(tab, "F001")
    expect(first.locator("[data-label=Days]")).to_have_text(f"9best: {outcomes['best_mgnrega'][0]}")
    expect(first.locator("[data-label='True need']")).to_have_text(
        f"{outcomes['true_need'][0]:.2f}"
    )


def test_no_column_of_an_audit_is_lost_at_any_width(play):
    tab = play(link("audit", **SMALL))
    for finished in (False, True):
        if finished:
            play(link("audit", 1, **SMALL), [{"verify": ["F001"], "finalize": True}])
        for width in (360, 721, 768, 1024, 1120, 1280, 1366, 1600):
            tab.set_viewport_size({"width": width, "height": 800})
            assert tab.locator(".scroller").evaluate("e => e.scrollWidth <= e.clientWidth"), width


def test_on_a_phone_the_meters_answers_and_rules_are_in_view(play):
    tab = play(link("hard", **SMALL), width=390)
    tab.locator("input.days").nth(15).fill("5")
    expect(tab.locator(".meters")).to_be_in_viewport(ratio=0.9)
    expect(tab.locator(".sending")).to_be_in_viewport(ratio=0.9)
    tab.get_by_role("button", name="Scheme advisor").click()
    click_advisor(tab, {"action_type": "ask_citizen", "fields": ["age", "rooms"]})
    expect(tab.locator(".answers")).to_be_in_viewport(ratio=0.9)
    click_advisor(tab, {"action_type": "query_scheme", "scheme_ids": ["E_SHRAM"]})
    expect(tab.locator(".scheme.read")).to_be_in_viewport(ratio=0.9)
    click_advisor(tab, {"action_type": "query_scheme", "scheme_ids": ["PM_KISAN_MAANDHAN"]})
    expect(tab.locator(".scheme.read").first).to_contain_text("none of PM Shram Yogi Maandhan")
    expect(tab.locator(".scheme.read").first).to_be_in_viewport(ratio=0.9)


def test_the_office_shows_one_way_doors_and_keeps_what_clerks_said(play):
    episodes = trajectory(start("dog_license"), "oracle")[:-1]
    tab = play(link("dog_license"), actions_of(episodes[-1]))
    expect(tab.locator("#one-way")).to_contain_text("Cash counter to Reception")
    expect(tab.locator(".map polygon")).to_have_count(2)
    for episode in episodes:
        expect(tab.locator("#tips")).to_contain_text(episode.observation()["clerk_says"])


def test_a_closed_counter_and_a_missing_paper_show_before_the_day_is_sent(play):
    seen = as_sent(start("grants_easy").observation())
    closed = next(paper for paper in seen["papers"] if "Mon" not in paper["open_on"])
    grant = next(grant for grant in seen["grants"] if "Tue" in grant["open_on"])
    tab = play(link("grants_easy"))
    for _ in range(4):
        plan_errand(tab, closed["name"])
    expect(problem(tab)).to_contain_text("Day 1 is full")
    expect(tab.locator("#planned")).to_contain_text("Its counter is closed on Mon.")
    press(tab, "Later")
    plan_errand(tab, grant["name"])
    expect(tab.locator("#planned")).to_contain_text("Missing: ")
    press(tab, "Send day 1")
    answer(tab, "can't be done, and still use their places", "Send anyway")
    reach(tab, 1)
    tab.reload()
    press(tab, f"Take out Claim: {grant['title']}")
    press(tab, "Add")
    expect(tab.locator("#planned li:not(:has(.penalty))")).to_have_count(1)
    press(tab, "Send and finish")
    answer(tab, f"{len(seen['grants'])} grants will lapse", "Send anyway")
    assert score(tab) == 0
    expect(tab.locator("#calendars .claim")).to_have_count(len(seen["grants"]))


def test_a_large_grants_board_is_short_and_unfolds_a_grants_requirements(play):
    case = start("grants_hard").state.case
    paper = case.plan[0][0]
    grant = next(g for g in case.grants if sum(paper in names for names in g.requires))
    tab = play(link("grants_hard"))
    assert tab.evaluate("document.body.scrollHeight") < 6_000
    card = tab.locator(f"[data-name={grant.name}]")
    card.get_by_text("0 of 8 requirements met").click()
    card.locator(f'[data-key="{grant.name} {paper}"]').click()
    expect(card.locator("summary")).to_have_text("1 of 8 requirements met")
    expect(card.locator(".lacks:visible")).to_have_count(7)


def test_the_grants_forecast_agrees_with_the_server_on_spoiled_plans(play):
    tab = play(link("dog_license"))
    outcomes = set()
    for seed in range(8):
        first, chance = start("grants_medium", seed), random.Random(seed)
        seen = as_sent(first.observation())
        best = as_sent(first.final_grade_json())["breakdown"]["full_calendar"]
        names = [errand["name"] for errand in seen["grants"] + seen["papers"]]
        days = [
            [chance.choice(names) if chance.random() < 0.1 else e["name"] for e in day["errands"]]
            for day in best
        ]
        played = as_sent(first.step({"days": days}).observation())["calendar"]
        foreseen = tab.evaluate(
            """async ([seen, days]) => {
                const { Forecast } = await import("/web/grants-rules.js");
                const { Draft } = await import("/web/draft.js");
                const draft = new Draft(days.map((day, n) => [`day ${n + 1}`, [["errands", day]]]));
                return new Forecast(seen, draft).calendar;
            }""",
            [seen, days],
        )
        done, expected = (
            [errand["refusal"] is None for day in calendar for errand in day["errands"]]
            for calendar in (played, foreseen)
        )
        assert done == expected
        outcomes.update(done)
    assert outcomes == {True, False}

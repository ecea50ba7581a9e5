"""Each board shows what decides the score, and agrees with the server's rules."""

import random
import re

import pytest
from playwright.sync_api import expect

from environment.worlds.grants.case import weekday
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
# Made in the page, since Firefox's driver neither counts its clicks nor keeps them close in time.
# The second goes to the button that has taken the first one's place. Not every device counts it.
TWO_CLICKS = """(button, count) => {
    const same = (each) => each.textContent === button.textContent;
    const [first, second] = [1, count].map((detail) => new MouseEvent("click", { detail }));
    button.dispatchEvent(first);
    [...document.querySelectorAll("button")].find(same).dispatchEvent(second);
}"""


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


def test_closing_a_budget_that_is_partly_spent_asks_first(play):
    tab = play(link("hard"))
    click_village(tab, {"mgnrega_allocation": {"F001": 10}})
    answer(tab, "closes work days with 590 of 600 unspent", "Go back")
    tab = play(link("year", families=5), [{}] * 11)
    press(tab, "Send this step")
    answer(tab, "closes work days with 150 of 150 unspent", "Go back")


def test_paying_a_known_fraud_or_a_family_being_visited_asks_first(play):
    village = start("audit", options=SMALL).state.audit.village
    fraud, other = village.ids_where(village.is_fraud)[:2]
    tab = play(link("audit", **SMALL), [{"verify": [fraud]}])
    click_village(tab, {"mgnrega_allocation": {fraud: 1, other: 1}, "verify": [other]})
    expect(tab.get_by_role("dialog")).to_contain_text(f"showed to be a fraud: {fraud}.")
    answer(tab, f"what the visit finds: {other}.", "Go back")


def test_a_villages_description_follows_its_level(play):
    expect(play(link("hard")).locator("#board")).to_contain_text("houses and upgrades by need")
    expect(play(link("hard", level=0)).locator("#board")).to_contain_text("Share work days by need")


@pytest.mark.parametrize("task_id", ["hard", "audit", "advisor_hard", "permit_hard", "grants_easy"])
def test_the_score_cards_figures_add_up(play, task_id):
    end = trajectory(start(task_id, 1), "random" if task_id == "hard" else "greedy")[-1]
    tab = play(link(task_id, 1), actions_of(end))
    figures = tab.locator("#costs td:last-child").all_text_contents()
    best, *costs, last = (float(figure.replace("\N{MINUS SIGN}", "-")) for figure in figures)
    assert costs
    assert best + sum(costs) == pytest.approx(last)
    assert last == pytest.approx(end.final_grade().total, abs=0.00051)
    named = {cost["name"] for cost in end.final_grade_json()["costs"] if cost["points"] > 0.001}
    assert named <= set(tab.locator("#costs th").all_text_contents())


def test_no_part_of_a_story_is_hidden_unless_it_is_pinned_by_hand(play):
    for width in (1280, 390):
        tab = play(link("advisor_hard"), width=width)
        story = tab.locator(".story")
        tab.wait_for_function("() => new Promise(requestAnimationFrame)")
        assert story.evaluate("e => e.scrollHeight <= e.clientHeight")
    tab.get_by_label("Keep the story in view").check()
    tab.get_by_role("button", name="Give the advice").scroll_into_view_if_needed()
    expect(story).to_be_in_viewport(ratio=0.9)


def test_the_review_gives_the_reason_for_a_scheme_that_was_read_and_rightly_left_out(play):
    advice = {"action_type": "request_documents", "schemes": [], "document_request": []}
    lines = start("advisor_easy").step(advice).final_grade().breakdown["schemes"]
    read, *unread = (id_ for id_, line in lines.items() if line["outcome"] == "rightly_left_out")
    reading = {"action_type": "query_scheme", "scheme_ids": [read]}
    tab = play(link("advisor_easy"), [reading, advice])
    assert unread
    expect(tab.locator(".verdicts li", has_text="rightly left out")).to_contain_text(
        [re.compile("Fails the condition|Already enrolled")]
    )
    expect(tab.locator(".verdicts li", has_text="rightly left out")).to_have_count(1)


def test_an_amount_may_be_typed_in_hindi_or_telugu(play):
    tab = play(link("advisor_easy"))
    amounts = {"२ लाख ५१ हजार": "251000", "1 లక్ష 20 వేలు": "120000"}
    for step, (typed, read) in enumerate(amounts.items(), 1):
        tab.locator("#field-annual_family_income").fill(typed)
        press(tab, "Save the profile")
        reach(tab, step)
        expect(tab.locator("#field-annual_family_income")).to_have_value(read)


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


def test_the_grants_board_goes_by_the_last_day_on_which_a_counter_is_open(play):
    first = start("grants_easy", 5)
    case = first.state.case
    grant = next(g for g in case.grants if weekday(g.last_day) not in g.open_on)
    due = max(day for day in range(1, grant.last_day) if weekday(day) in grant.open_on)
    days = [[name for name in names if name != grant.name] for names in case.plan[: due - 1]]
    tab = play(link("grants_easy", 5), [{"days": days}])
    expect(tab.locator(f"[data-day='{due}'] .due")).to_contain_text(grant.title)
    expect(tab.locator(f"[data-name={grant.name}]")).to_contain_text(f"Last open day {due},")
    press(tab, f"Send day {due}")
    expect(tab.locator("#warnings p", has_text="will lapse")).to_contain_text(grant.title)
    press(tab, "Send anyway")
    expect(tab.locator(".card", has=tab.locator("h3:has-text('Lapsed')"))).to_contain_text(
        grant.title
    )


def test_a_paper_that_comes_too_late_is_not_green_and_waiting_for_it_asks_first(play):
    def due(grant):
        return max(day for day in range(1, grant.last_day + 1) if weekday(day) in grant.open_on)

    seed, grant, paper = next(
        (seed, grant, paper)
        for seed in range(50)
        for case in [start("grants_easy", seed).state.case]
        for grant in case.grants
        for paper in case.papers
        if any(paper.name in names for names in grant.requires) and not paper.requires
        if weekday(due(grant)) in paper.open_on and 0 < paper.wait <= grant.last_day - due(grant)
    )
    tab = play(link("grants_easy", seed))
    tab.locator(f"[data-day='{due(grant)}']").click()
    card = tab.locator(f"[data-name={grant.name}]")
    for folded in card.locator("summary").all():
        folded.click()
    button = card.locator(f'[data-key="{grant.name} {paper.name}"]')
    for _ in ("before it is planned", "after"):
        expect(button).to_contain_text(f"Too late: in hand from day {due(grant) + paper.wait}")
        expect(card.locator(".chip.good, .possible", has_text=paper.title)).to_have_count(0)
        button.click()


def test_the_grants_warnings_are_never_false_and_come_before_a_lapse(play):
    tab = play(link("dog_license"))
    warned = """async ([seen, day]) => {
        const { Forecast } = await import("/web/grants-rules.js");
        const { Draft } = await import("/web/draft.js");
        const draft = new Draft([[`day ${seen.today}`, [["errands", day]]]]);
        return new Forecast(seen, draft).moveTo(seen.today)[1].warnings.filter(Boolean).join(" ");
    }"""
    idle = []
    for seed in range(3):
        episode = start("grants_easy", seed)
        for names in episode.state.case.plan:
            seen = as_sent(episode.observation())
            assert not re.search("lapse|in time", tab.evaluate(warned, [seen, list(names)]))
            idle.append(tab.evaluate(warned, [seen, []]))
            if (episode := episode.step({"days": [list(names)]})).done:
                break
    assert any("can't come in time" in warnings for warnings in idle)


def test_a_refusal_is_short_in_its_calendar_cell_and_a_double_click_is_one_edit(play):
    case = start("grants_hard").state.case
    grants = [grant for grant in case.grants if "Mon" in grant.open_on]
    claims = [grant.name for grant in grants if grant.town == grants[0].town][:3]
    tab = play(link("grants_hard"))
    tab.locator(f"[data-name={claims[0]}] > button").evaluate(TWO_CLICKS, 2)
    expect(tab.locator("#planned li")).to_have_count(1)
    for name in claims[1:]:
        plan_errand(tab, name)
    tab.locator("#planned button").first.evaluate(TWO_CLICKS, 1)
    expect(tab.locator("#planned li")).to_contain_text(["papers for 8 requirements"] * 2)
    press(tab, "Send day 1")
    press(tab, "Send anyway")
    reach(tab, 1)
    refused = tab.locator(".day.past .failed").all_text_contents()
    assert len(refused) == 2
    assert all(len(text) < 150 for text in refused)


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

"""A player's work is never lost, and never played twice."""

import pytest
from playwright.sync_api import expect

from tests.playing import REGISTRY, start
from tests.web.driving import (
    answer,
    click_advisor,
    click_permits,
    click_village,
    click_village_anyway,
    link,
    press,
    problem,
    reach,
    score,
    show_step,
)

pytestmark = pytest.mark.slow

YEAR = link("year", families=5)
PLAN = {"mgnrega_allocation": {"F001": 3}}
# The page's timers stand still until the first click is answered, as with a very quick server.
DOUBLE_CLICK = """async (button, gap) => {
    const [later, timers] = [setTimeout.bind(window), []];
    const sleep = (ms) => new Promise((resume) => later(resume, ms));
    window.setTimeout = (job, ms) => timers.push({ job, ms });
    button.click();
    while (button.isConnected) await sleep(20);
    window.setTimeout = later;
    for (const { job, ms } of timers) later(job, ms - gap);
    await sleep(0);
    document.querySelector(`[data-key="${button.dataset.key}"]`).click();
}"""
ASKING = {"action_type": "ask_citizen", "fields": ["age"]}


@pytest.mark.parametrize(
    ("task_id", "control"),
    [
        ("year", "text=Send this step"),
        ("dog_license", "[data-action=take_application_form]"),
        ("advisor_easy", "text=Save the profile"),
    ],
)
def test_a_double_click_is_one_move(play, task_id, control):
    tab = play(link(task_id))
    for step, gap in enumerate([120, 400], 1):
        if task_id == "advisor_easy":
            tab.locator("#field-age").fill(str(gap // 10))
        tab.locator(control).evaluate(DOUBLE_CLICK, gap)
        reach(tab, step)
        expect(problem(tab)).to_be_empty()


def test_two_tabs_keep_their_own_games_and_a_reload_loses_nothing(play, new_tab, server):
    tabs = [play(link("easy", 5)), new_tab(server.url + link("easy", 5))]
    plans = [{"mgnrega_allocation": {"F001": days}} for days in (3, 9)]
    for tab, plan in zip(tabs, plans, strict=True):
        click_village_anyway(tab, plan)
        reach(tab, 1)
    tabs[0].reload()
    for tab, plan in zip(tabs, plans, strict=True):
        reach(tab, 1)
        press(tab, "Send and finish")
        assert score(tab) == start("easy", 5).step(plan).final_grade().total


def test_a_load_that_fails_or_is_stopped_loses_nothing(play, refusals):
    refusals.append("ERR_FAILED")
    tab = play(link("year", 4, families=5))
    for step in (1, 2):
        click_village(tab, PLAN)
        reach(tab, step)
    tab.get_by_label("Days for F002").fill("7")
    tab.route("**/step", lambda route: None)
    with tab.expect_request("**/step"):
        tab.reload()
    tab.unroute("**/step")
    tab.route("**/step", lambda route: route.abort())
    tab.reload()
    expect(problem(tab)).to_have_text("The server did not answer. Try again.")
    tab.unroute("**/step")
    press(tab, "Try again")
    reach(tab, 2)
    expect(tab.get_by_label("Days for F002")).to_have_value("7")
    assert tab.url.endswith(link("year", 4, families=5))


def test_a_move_whose_text_view_fails_is_played_once_on_the_next_try(play, refusals):
    refusals.append("ERR_FAILED")
    tab = play(YEAR)
    lost = iter([False, True])
    tab.route("**/step", lambda route: route.abort() if next(lost, False) else route.continue_())
    click_village(tab, PLAN)
    expect(problem(tab)).to_contain_text("did not answer")
    press(tab, "Send this step")
    reach(tab, 1)
    expect(tab.locator("#board")).to_contain_text("district, May")
    expect(tab.locator(".meters")).to_contain_text("0 of 147")


def test_a_session_that_the_server_has_at_another_step_is_put_right(play, http, refusals):
    refusals.append(409)
    tab = play(YEAR)
    with tab.expect_request("**/step") as sent:
        click_village(tab, PLAN)
    reach(tab, 1)
    session = {"X-Session-Id": sent.value.headers["x-session-id"]}
    assert http.post("/village/reset", json={"task_id": "easy"}, headers=session).is_success
    click_village(tab, PLAN)
    reach(tab, 2)
    expect(tab.locator("#board")).to_contain_text("district, June")


def test_leaving_a_game_has_a_way_back_and_starting_again_asks(play):
    def is_back():
        reach(tab, 1)
        expect(tab.get_by_label("Days for F002")).to_have_value("7")

    tab = play(YEAR)
    click_village(tab, PLAN)
    reach(tab, 1)
    tab.get_by_label("Days for F002").fill("7")
    tab.get_by_role("button", name="Village").click()
    press(tab, "Start")
    answer(tab, "will be wiped", "Go back")
    press(tab, "Watch")
    press(tab, "Play it")
    answer(tab, "will be dropped", "Go back")
    is_back()

    tab.get_by_label("Split").select_option("test")
    reach(tab, 0)
    tab.get_by_role("link", name="year, train seed 0").click()
    is_back()
    tab.evaluate("location.hash = '#task=dog_license'")
    reach(tab, 0)
    tab.evaluate("history.back()")
    is_back()

    press(tab, "Start")
    answer(tab, "will be wiped", "Start again")
    reach(tab, 0)
    expect(tab.get_by_label("Days for F002")).to_have_value("")


def test_watching_asks_before_it_wipes_a_finished_game(play):
    tab = play(link("easy"))
    click_village_anyway(tab, PLAN | {"finalize": True})
    mine = score(tab)
    press(tab, "Watch")
    answer(tab, "will be wiped", "Go back")
    assert score(tab) == mine


def test_entries_outlast_a_reload_and_a_slow_save(play):
    tab = play(link("advisor_easy"))
    tab.locator("#field-age").fill("44")
    tab.get_by_label("Advise PM-KISAN").check()
    tab.reload()
    expect(tab.locator("#field-age")).to_have_value("44")
    expect(tab.get_by_label("Advise PM-KISAN")).to_be_checked()

    held = []
    tab.route("**/step", lambda route: route.continue_() if held else held.append(route))
    with tab.expect_request("**/step"):
        press(tab, "Save the profile")
    tab.locator("#field-age").fill("45")
    tab.locator("#field-rooms").press_sequentially("1")
    held[0].continue_()
    reach(tab, 1)
    tab.keyboard.type("2")
    expect(tab.locator("#action")).to_contain_text('{"age":"44"}')
    expect(tab.locator("#field-age")).to_have_value("45")
    expect(tab.locator("#field-rooms")).to_have_value("12")


def test_the_form_shows_what_was_saved_on_earlier_steps_and_after_a_policy(play):
    tab = play(link("advisor_easy"))
    click_advisor(tab, ASKING)
    reach(tab, 1)
    tab.locator("#field-age").fill("111")
    show_step(tab, 0)
    expect(tab.locator("#field-age")).to_have_value("")
    show_step(tab, 1)
    expect(tab.locator("#field-age")).to_have_value("111")
    press(tab, "Watch")
    press(tab, "Play it")
    answer(tab, "will be dropped", "Play the move")
    reach(tab, 2)
    expect(tab.locator("#action")).to_contain_text(
        f'"age":{tab.locator("#field-age").input_value()},'
    )


def test_the_advisor_warns_before_work_goes_uncounted(play):
    steps = REGISTRY.summary("advisor_easy")["max_steps"] - 1
    tab = play(link("advisor_easy"), [ASKING] * steps)
    press(tab, "Save the profile")
    expect(problem(tab)).to_have_text("Not sent. Nothing in the profile has changed.")
    tab.locator("#field-age").fill("44")
    press(tab, "Give the advice")
    answer(tab, "1 unsaved entry", "Go back")
    press(tab, "Save the profile")
    answer(tab, "This is your last step", "Go back")
    reach(tab, steps)


def test_a_profile_that_is_unreadable_or_the_same_costs_no_step(play):
    tab = play(link("advisor_easy"))
    income = tab.locator("#field-annual_family_income")
    income.fill("plenty")
    press(tab, "Save the profile")
    expect(problem(tab)).to_contain_text("Not sent. annual family income:")
    expect(problem(tab)).not_to_contain_text("saved")
    income.fill("120000")
    press(tab, "Save the profile")
    reach(tab, 1)
    income.fill("1.2 lakh")
    press(tab, "Save the profile")
    expect(problem(tab)).to_have_text("Not sent. Nothing in the profile has changed.")
    click_advisor(tab, ASKING)
    reach(tab, 2)
    expect(tab.locator("#board")).to_contain_text("4 of 6 steps left")


def test_finishing_early_is_never_the_green_button_and_asks_first(play):
    tab = play(YEAR)
    expect(tab.locator(".sending .primary")).to_have_text("Send this step")
    press(tab, "Send and finish")
    answer(tab, "ends the year in April, and gives up 11 more months", "Go back")
    tab.get_by_label("Task").select_option("audit")
    click_village(tab, {"verify": ["F001"], "finalize": True})
    expect(tab.locator(".sending .primary")).to_have_text("Send this step")
    answer(tab, "no work days, houses and upgrades given", "Send anyway")
    assert score(tab) == 0


def test_a_plan_that_would_be_refused_is_stopped_in_plain_words(play):
    tab = play(link("audit", families=12, field_visits=10))
    for days in (2.5, -30, "many"):
        click_village(tab, {"mgnrega_allocation": {"F001": days}})
        expect(problem(tab)).to_have_text(
            "Not sent. Days are a whole number, 0 or more. Check F001."
        )
    visits = [f"F{n:03}" for n in range(1, 12)]
    click_village(tab, {"mgnrega_allocation": {"F001": ""}, "verify": visits})
    expect(problem(tab)).to_have_text("Not sent. You have ticked 11 of 10 field visits.")
    reach(tab, 0)


def test_the_wheel_scrolls_the_list_and_leaves_the_days(play):
    tab = play(link("easy"))
    box = tab.locator("input.days").first
    box.fill("26")
    box.hover()
    tab.mouse.wheel(0, 300)
    expect(tab.locator(".scroller")).not_to_have_js_property("scrollTop", 0)
    expect(box).to_have_value("26")


def test_playing_to_the_end_can_be_paused(play):
    tab = play(link("permit_hard"))
    press(tab, "Watch")
    press(tab, "Play to the end")
    tab.locator('[data-key="step 2"]').wait_for()
    press(tab, "Pause")
    expect(tab.locator("#play-one")).to_be_enabled()
    paused_at = tab.locator(".steps button").count() - 1
    tab.wait_for_timeout(1000)
    reach(tab, paused_at)
    press(tab, "Play it")
    reach(tab, paused_at + 1)


def test_a_frame_that_may_not_store_anything_still_plays(new_tab, server):
    tab = new_tab("about:blank")
    tab.add_init_script(
        "Object.defineProperty(window, 'sessionStorage', { get() { throw new Error('denied'); } })"
    )
    tab.goto(server.url + YEAR)
    expect(tab.locator("#notice")).to_contain_text("a reload will lose")
    click_village(tab, PLAN)
    reach(tab, 1)


def test_a_full_store_is_said_and_the_game_goes_on(play):
    tab = play(link("dog_license"))
    tab.evaluate(
        """() => {
            for (let size = 2 ** 24; size >= 1; size /= 2) {
                try { sessionStorage.setItem(size, "x".repeat(size)); } catch {}
            }
        }"""
    )
    click_permits(tab, {"action": "take_application_form"})
    reach(tab, 1)
    expect(problem(tab)).to_contain_text("a reload would lose this game")

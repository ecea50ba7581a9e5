"""The page as a whole, in a real browser: each world, the pickers, links, tokens and /docs."""

import json
import re
import sys
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.playing import actions_of, start, trajectory
from tests.serving import ROOT, free_port, running, serving, wait_until
from tests.web.driving import (
    MARKUP,
    click_advisor,
    click_grants,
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

_PRECEDING = 2  # Node.DOCUMENT_POSITION_PRECEDING
_ONE_OF_EACH = ("hard", "audit", "year", "advisor_hard", "permit_hard", "grants_hard")


@pytest.mark.parametrize(
    ("task_id", "options", "policy", "click", "at_the_end"),
    [
        ("hard", {"families": 20}, "greedy", click_village, "Who got what"),
        ("audit", {"families": 20}, "reference", click_village, "True need"),
        ("advisor_medium", {}, "reference", click_advisor, "Meets every condition"),
        ("dog_license", {}, "reference", click_permits, "The shortest: 8 steps"),
        ("grants_easy", {}, "oracle", click_grants, "One that claims everything"),
    ],
)
def test_each_world_is_played_by_clicking(play, task_id, options, policy, click, at_the_end):
    first, *later = trajectory(start(task_id, 2, view="text", options=options), policy)
    tab = play(link(task_id, 2, **options))
    expect(tab.locator("#text-view")).to_have_text(first.observation()["text"])
    for step, episode in enumerate(later, 1):
        click(tab, actions_of(episode)[-1])
        reach(tab, step)
        assert tab.locator("#text-view").text_content() == episode.observation()["text"]
    assert score(tab) == later[-1].final_grade().total > 0.5
    expect(tab.locator("#board")).to_contain_text(at_the_end)


@pytest.mark.parametrize(
    ("task_id", "version", "level"),
    [
        *((task_id, None, level) for task_id in _ONE_OF_EACH for level in (0, 10)),
        *((task_id, 1, None) for task_id in ("audit", "advisor_hard", "construction_permit")),
    ],
)
def test_each_board_fits_a_phone_at_any_level_and_version(play, task_id, version, level):
    options = {} if level is None else {"level": level}
    end = trajectory(start(task_id, 1, task_version=version, options=options), "oracle")[-1]
    tab = play(link(task_id, 1, version=version, **options), actions_of(end), width=390)
    assert score(tab) == end.final_grade().total
    assert_sound(tab)
    expect(tab.locator("#board")).not_to_contain_text(re.compile("Nothing was|awarded nothing"))
    show_step(tab, len(end.actions) - 1)
    assert_sound(tab)


def assert_sound(tab):
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
    wrong = r'/\b(undefined|NaN|JSON|1 (steps|grants|days left))\b|\[object|PM_[A-Z]|{"/'
    assert tab.evaluate(f"document.querySelector('#play').textContent.match({wrong})") is None


def test_a_link_opens_the_same_case_with_its_level(play, new_tab):
    tab = play(link("dog_license"))
    tab.get_by_role("button", name="Scheme advisor").click()
    expect(tab.locator("#board")).to_contain_text("A citizen at the desk")
    tab.get_by_label("Seed").fill("41")
    tab.get_by_label("Split").select_option("test")
    tab.get_by_label("Level").select_option("3")
    case = start("advisor_easy", 41, split="test", options={"level": 3})
    story = case.observation()["citizen_context"]
    expect(tab.locator("blockquote")).to_have_text(story)
    tab.evaluate("() => { navigator.clipboard.writeText = async (text) => window.copied = text; }")
    press(tab, "Copy link")
    expect(tab.locator("#notice")).to_have_text("Copied.")
    copied = tab.evaluate("copied")
    assert copied.endswith(link("advisor_easy", 41, "test", level=3))
    expect(new_tab(copied).locator("blockquote")).to_have_text(story)


def test_what_is_typed_or_picked_while_a_case_loads_is_kept(play):
    tab = play(link("easy", 50))
    held, seed = [], tab.get_by_label("Seed")
    tab.route("**/reset", lambda route: route.continue_() if held else held.append(route))
    with tab.expect_request("**/reset"):
        tab.get_by_label("Split").select_option("test")
    seed.fill("12")
    held[0].continue_()
    tab.wait_for_function("hash => location.hash === hash", arg=link("easy", 50, "test"))
    tab.keyboard.type("34")
    expect(seed).to_have_value("1234")

    held.clear()
    with tab.expect_request("**/reset"):
        tab.get_by_role("button", name="Scheme advisor").click()
    tab.get_by_label("Level").select_option("2")
    held[0].continue_()
    wanted = link("advisor_easy", 1234, "test", level=2)
    tab.wait_for_function("hash => location.hash === hash", arg=wanted)


def test_the_link_and_the_policy_go_by_the_seed_that_is_typed(play):
    tab = play(link("easy"))
    tab.evaluate("() => { navigator.clipboard.writeText = async (text) => window.copied = text; }")
    tab.get_by_label("Seed").fill("77")
    press(tab, "Copy link")
    assert tab.evaluate("copied").endswith(link("easy", 77))
    tab.evaluate("() => { navigator.clipboard.writeText = undefined; }")  # As over plain HTTP.
    press(tab, "Copy link")
    expect(problem(tab)).to_contain_text(link("easy", 77))
    tab.get_by_label("Seed").fill("78")
    press(tab, "Watch")
    expect(tab.locator("#script")).to_be_visible()
    assert tab.url.endswith(link("easy", 78))


@pytest.mark.parametrize(
    "path", [link("dog_license", 3, "test"), link("advisor_easy", language="en", version=2)]
)
def test_watching_stays_on_a_case_that_the_controls_would_name_otherwise(play, path):
    tab = play(path)
    press(tab, "Watch")
    expect(tab.locator("#script")).to_be_visible()
    assert tab.url.endswith(path)


def test_a_server_that_hangs_is_shown_and_can_be_given_up_on(play):
    tab = play(link("dog_license"))
    expect(tab.locator("#waiting")).to_be_hidden()
    tab.route("**/step", lambda route: None)
    click_permits(tab, {"action": "take_application_form"})
    expect(tab.locator("#waiting")).to_be_in_viewport()
    press(tab, "Stop waiting")
    expect(problem(tab)).to_have_text("The server did not answer. Try again.")
    tab.unroute("**/step")
    reach(tab, 0)
    click_permits(tab, {"action": "take_application_form"})
    reach(tab, 1)


def test_a_fixed_task_offers_no_seed_and_no_level(play):
    tab = play(link("permit_easy", level=2))
    tab.get_by_label("Task").select_option("dog_license")
    expect(tab.get_by_label("Seed")).to_be_disabled()
    expect(tab.get_by_label("Level")).to_be_hidden()
    expect(tab.get_by_label("Language")).to_be_hidden()
    tab.wait_for_url(lambda url: url.endswith(link("dog_license")))


def test_the_citizen_speaks_the_language_picked(play):
    tab = play(link("advisor_medium"), width=390)
    for language, tag in {"hi": "hi", "te": "te", "hi-latn": "hi-Latn", "en": "en"}.items():
        tab.get_by_label("Language").select_option(language)
        asking = {"action_type": "ask_citizen", "fields": ["age"]}
        seen = start("advisor_medium", options={"language": language}).step(asking).observation()
        expect(tab.locator(f"blockquote[lang={tag}]")).to_have_text(seen["citizen_context"])
        click_advisor(tab, asking)
        expect(tab.locator(f".answers [lang={tag}]")).to_have_text(seen["answers"]["age"])


def test_a_world_without_a_board_is_played_as_text(new_tab, tmp_path):
    (tmp_path / "drawer.py").write_text(
        "from panchayat.worlds import Task, World\n"
        "from tests.check.worlds import Sound\n"
        "TASK = Task(id='guess', version=1, name='Guess', description='Say the number.',\n"
        "            rules=Sound(), success_threshold=1, preset={'numbers': 1})\n"
        "WORLD = World(name='drawer', description='A drawer.', tasks=[TASK])\n"
    )
    (package := tmp_path / "drawer-1.dist-info").mkdir()
    (package / "METADATA").write_text("Name: drawer\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[panchayat.worlds]\ndrawer = drawer:WORLD\n")
    port = free_port()
    command = [sys.executable, "-m", "panchayat", "serve", "--port", port]
    with running(command, port, PYTHONPATH=f"{ROOT}:{tmp_path}"):
        tab = new_tab(f"http://127.0.0.1:{port}")
        tab.get_by_role("button", name="Drawer").click()
        expect(tab.locator("#board")).to_contain_text("A drawer holds a number")
        for step, reply in enumerate([MARKUP, "look", '{"move": "say", "numbers": [0]}'], 1):
            tab.get_by_label("Your action").fill(reply)
            press(tab, "Send this step")
            reach(tab, step)
        assert score(tab) > 0
        played = ["None: the turn was lost", '{"move":"look"}', '"numbers":[0]']
        expect(tab.locator("#board .said")).to_contain_text(played)
        tab.close()


def test_the_keyboard_is_enough(play):
    tab = play(link("dog_license"))
    end = trajectory(start("dog_license"), "oracle")[-1]
    for step, action in enumerate(actions_of(end), 1):
        wanted = tab.locator(f"[data-action={action['action']}]")
        for _ in range(40):
            position = wanted.evaluate("e => document.activeElement.compareDocumentPosition(e)")
            if not position:
                break
            tab.keyboard.press("Shift+Tab" if position & _PRECEDING else "Tab")
        tab.keyboard.press("Enter")
        reach(tab, step)
        assert tab.evaluate("document.activeElement.closest('#play') !== null")
    assert score(tab) == 1


def test_a_link_that_cannot_open_says_why_and_gives_way(new_tab, server, refusals):
    refusals += [409, 422]
    tab = new_tab(f"{server.url}/#task={quote(MARKUP)}")
    expect(problem(tab)).to_have_text(f'This server has no task called "{MARKUP}".')
    for path, reason in {
        link("easy", families=2): "families: Input should be greater than or equal to 5",
        link("easy", version=7): "Task easy has no version 7",
        "#task=easy&options={": "The options in this link are not JSON",
    }.items():
        tab.evaluate("hash => { location.hash = hash; }", path)
        expect(problem(tab)).to_contain_text(reason)
        assert tab.url.endswith(link("easy"))
    tab.get_by_label("Seed").fill("seven")
    press(tab, "Start")
    expect(problem(tab)).to_contain_text("A seed is a whole number")


def test_a_token_that_is_wrong_pasted_changed_or_in_the_address(new_tab, refusals):
    def sign_in(token):
        tab.get_by_label("API token").fill(token)
        press(tab, "Continue")

    port = free_port()
    command = [sys.executable, "-m", "panchayat", "serve", "--port", port]
    with running(command, port, PANCHAYAT_API_TOKEN="let-me-in"):
        refusals += [400, 401, 409]
        tab = new_tab(f"http://127.0.0.1:{port}/#task=dog_license")
        for wrong in ("wrong", "गलत"):
            sign_in(wrong)
            expect(problem(tab)).to_contain_text("That token is wrong")
        sign_in(" let-me-in ")
        click_permits(tab, {"action": "take_application_form"})
        reach(tab, 1)
        assert "let-me-in" not in tab.content() + tab.url
        press(tab, "Watch")
        expect(tab.locator("#script")).to_be_visible()
    with running(command, port, PANCHAYAT_API_TOKEN="another"):
        click_permits(tab, {"action": "go_to_veterinary_clinic"})
        sign_in("another")
        expect(tab.get_by_label("API token")).to_be_hidden()
        press(tab, "Play it")  # The moves that were still to come are kept.
        reach(tab, 2)
        tab.close()

        tab = new_tab(f"http://any:another@127.0.0.1:{port}/#task=dog_license")
        click_permits(tab, {"action": "take_application_form"})
        reach(tab, 1)
        assert "another" not in tab.locator("#curl").text_content()
        tab.get_by_role("link", name="API docs").click()
        expect(tab.locator("[data-path='/reset']")).to_be_visible()
        tab.close()


def test_a_sealed_game_goes_on_after_its_session_expires(new_tab, refusals):
    with serving(api_token="let-me-in", seal_key="k" * 32, session_ttl=1) as server:
        refusals += [400, 409]
        tab = new_tab(server.url + link("permit_easy", level=0))
        tab.get_by_label("API token").fill("let-me-in")
        press(tab, "Continue")
        tab.get_by_label("Split").select_option("sealed")
        tab.get_by_label("Policy").select_option("oracle")
        press(tab, "Watch")
        press(tab, "Play it")
        reach(tab, 1)
        tab.wait_for_timeout(1500)
        press(tab, "Play to the end")
        assert score(tab) == 1
        assert "split=sealed" in tab.url
        tab.close()


def test_markup_in_a_familys_name_is_text(play):
    register = [
        {"id": f"A{n}", "name": MARKUP, "monthly_income": 1000 * n, "dependents": 3}
        for n in range(6)
    ]
    tab = play(f"#task=easy&options={quote(json.dumps({'register': register}))}")
    click_village_anyway(tab, {"mgnrega_allocation": {"A1": 5}, "finalize": True})
    expect(tab.locator(".chart title").first).to_contain_text(MARKUP)
    expect(tab.locator("td.family b").first).to_have_text(MARKUP)
    assert tab.locator("main img").count() == 0


def test_leaving_the_page_frees_its_sessions(new_tab, server, http):
    tab, sessions = new_tab("about:blank"), set()
    tab.on("request", lambda request: sessions.add(request.headers.get("x-session-id")))
    tab.goto(server.url + link("dog_license"))
    reach(tab, 0)
    named = [{"X-Session-Id": session} for session in sessions if session]

    def held():
        return sum(http.get("/state", headers=headers).is_success for headers in named)

    assert held() == len(named) > 0
    tab.goto("about:blank")
    wait_until(lambda: not held())


def test_the_api_docs_need_no_other_host(new_tab, server, http):
    tab = new_tab(f"{server.url}/advisor/docs")
    expect(tab.locator("[data-path='/reset']")).to_be_visible()
    loaded = tab.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert f"{server.url}/web/swagger-ui-bundle.js" in loaded
    assert all(address.startswith(server.url) for address in loaded)
    assert '"web/swagger-ui-bundle.js"' in http.get("/docs").text

"""The web page in real Chromium."""

import json
import subprocess
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.playing import REGISTRY, actions_of, as_sent, start, trajectory
from tests.serving import clean_environment, run_python, serving, wait_until

pytestmark = pytest.mark.slow

MARKUP = "<img src=x onerror=\"document.title='ran'\"> '; echo ran $(echo ran) <b>bold</b>"
TICKS = {"pm_awas_allocation": "House", "ration_upgrade_allocation": "Upgrade", "verify": "Visit"}


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).first.click()


def reach(tab, step):
    expect(tab.locator(f'[data-key="step {step}"]')).to_have_attribute("aria-current", "step")


def score(tab):
    return float(tab.locator("#score").get_attribute("data-exact"))


def click_village(tab, action):
    for family_id, days in action.get("mgnrega_allocation", {}).items():
        tab.get_by_label(f"Days for {family_id}").fill(str(days))
    for field, label in TICKS.items():
        for family_id in action.get(field, []):
            tab.get_by_label(f"{label} for {family_id}").check()
    press(tab, "Send and finish" if action.get("finalize") else "Send this step")


def click_advisor(tab, action):
    names = as_sent(start("advisor_easy").observation())
    schemes, papers = names["available_schemes"], names["available_documents"]

    def tick(label):
        tab.get_by_label(label, exact=True).check()

    match action["action_type"]:
        case "submit_profile":
            for closed in tab.locator("fieldset details:not([open]) summary").all():
                closed.click()
            for field, value in action["profile"].items():
                control = tab.locator(f"#field-{field}")
                if not control.count():
                    group = tab.locator(".field", has=tab.locator(f"[for=field-{field}]"))
                    for item in value:
                        group.locator(f"[value='{item}']").check()
                elif isinstance(value, bool | str):
                    control.select_option({True: "yes", False: "no"}.get(value, value))
                else:
                    control.fill(str(value).strip("[]"))
            press(tab, "Save the profile")
        case "ask_citizen":
            for field in action["fields"]:
                tab.locator(f"[for=field-{field}] + label input").check()
            tab.get_by_role("button", name="Ask the citizen").click()
        case "query_scheme":
            for scheme in action["scheme_ids"]:
                tick(f"Read {schemes[scheme]}")
            tab.get_by_role("button", name="Read the rules").click()
        case "request_documents":
            for scheme in action["schemes"]:
                tick(f"Advise {schemes[scheme]}")
            for paper in action["document_request"]:
                tick(f"Request {papers[paper]}")
            press(tab, "Give the advice")


def click_permits(tab, action):
    tab.locator(f"[data-action={action['action']}]").click()


@pytest.mark.parametrize(
    ("task_id", "policy", "click", "at_the_end"),
    [
        ("hard", "greedy", click_village, "The frauds"),
        ("audit", "reference", click_village, "The frauds"),
        ("advisor_medium", "reference", click_advisor, "Meets every condition"),
        ("business_permit", "reference", click_permits, "The shortest: 12 steps"),
    ],
)
def test_each_world_is_played_by_clicking(open_tab, http, task_id, policy, click, at_the_end):
    first, *later = trajectory(start(task_id, 2, view="text"), policy)
    tab = open_tab(f"/#task={task_id}&seed=2")
    expect(tab.locator("#text-view")).to_have_text(first.observation()["text"])
    for step, episode in enumerate(later, 1):
        click(tab, actions_of(episode)[-1])
        reach(tab, step)
    graded = http.post(
        "/grader", json={"task_id": task_id, "seed": 2, "actions": actions_of(later[-1])}
    )
    assert score(tab) == graded.json()["grader_score"] > 0.5
    expect(tab.locator("#board")).to_contain_text(at_the_end)


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
def test_every_task_fits_a_phone_while_a_policy_is_watched(open_tab, task_id):
    tab = open_tab(f"/web#task={task_id}&seed=1")
    tab.set_viewport_size({"width": 390, "height": 800})
    episodes = trajectory(start(task_id, 1, view="text"), "oracle")
    tab.get_by_label("Policy").select_option("oracle")
    press(tab, "Watch")
    for step, episode in enumerate(episodes[1:13], 1):
        assert tab.evaluate("document.documentElement.scrollWidth") == 390
        press(tab, "Play it")
        reach(tab, step)
        assert tab.locator("#text-view").text_content() == episode.observation()["text"]
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_two_tabs_keep_their_own_episodes_and_a_reload_loses_nothing(open_tab):
    tabs = [open_tab("/#task=easy&seed=5") for _ in range(2)]
    plans = [{"mgnrega_allocation": {"F001": days}} for days in (3, 9)]
    for tab, plan in zip(tabs, plans, strict=True):
        click_village(tab, plan)
        reach(tab, 1)
    tabs[0].reload()
    for tab, plan in zip(tabs, plans, strict=True):
        reach(tab, 1)
        press(tab, "Send and finish")
        assert score(tab) == start("easy", 5).step(plan).final_grade().total


def test_the_table_sorts_and_the_meters_follow_what_is_typed(open_tab):
    tab = open_tab("/#task=easy")
    for descending in (True, False):
        press(tab, "Size")
        sizes = list(map(int, tab.locator("td[data-label=Size]").all_text_contents()))
        assert sizes == sorted(sizes, reverse=descending) != sizes[::-1]
    tab.get_by_label("Days for F001").fill("205")
    expect(tab.locator(".meters")).to_contain_text("205 of 200, 5 over")


def test_a_link_opens_the_same_case(open_tab):
    tab = open_tab()
    tab.get_by_role("button", name="Scheme advisor").click()
    expect(tab.locator("#board")).to_contain_text("A citizen at the desk")
    tab.get_by_label("Seed").fill("41")
    tab.get_by_label("Split").select_option("test")
    story = start("advisor_easy", 41, split="test").observation()["citizen_context"]
    expect(tab.locator("blockquote")).to_have_text(story)
    press(tab, "Copy link")
    expect(tab.get_by_role("status").last).to_have_text("Copied.")
    link = tab.evaluate("navigator.clipboard.readText()")
    expect(open_tab(link[link.index("/#") :]).locator("blockquote")).to_have_text(story)


def test_the_keyboard_is_enough(open_tab):
    tab = open_tab("/#task=dog_license")
    reach(tab, 0)
    end = trajectory(start("dog_license"), "oracle")[-1]
    for step, action in enumerate(actions_of(end), 1):
        for _ in range(80):
            if tab.evaluate("document.activeElement.dataset.action") == action["action"]:
                break
            tab.keyboard.press("Tab")
        tab.keyboard.press("Enter")
        reach(tab, step)
        assert tab.evaluate("document.activeElement.closest('#play') !== null")
    assert score(tab) == 1


def test_errors_are_said_in_words(open_tab, tmp_path):
    problem = open_tab(f"/#task={quote(MARKUP)}").get_by_role("alert")
    expect(problem).to_have_text(f'This server has no task called "{MARKUP}".')
    options = quote('{"families": 2}')
    tab = open_tab(f"/#task=easy&options={options}", refusals=[422])
    problem = tab.get_by_role("alert")
    expect(problem).to_contain_text("families: Input should be greater than or equal to 5")
    click_village(tab, {"mgnrega_allocation": {"F001": 2.5}})
    expect(problem).to_contain_text("fractional part")
    tab.get_by_label("Seed").fill("seven")
    press(tab, "Start")
    expect(problem).to_contain_text("A seed is a whole number")
    (tmp_path / "plan.json").write_text("id,days\nF001,3\n")
    tab.locator("#run-file").set_input_files(tmp_path / "plan.json")
    expect(problem).to_have_text("Line 1 of plan.json is not JSON, so this is no run file.")


def test_with_a_token_and_a_session_that_expires(open_tab):
    with serving(api_token="let-me-in", session_ttl=2) as server:
        tab = open_tab("/#task=dog_license", at=server, refusals=[400, 401])
        for token in ("wrong", "let-me-in"):
            tab.get_by_label("API token").fill(token)
            press(tab, "Continue")
            if token == "wrong":
                expect(tab.get_by_role("alert")).to_contain_text("needs its API token")
        press(tab, "Watch")
        press(tab, "Play it")
        reach(tab, 1)
        tab.wait_for_timeout(2500)
        press(tab, "Play to the end")
        assert score(tab) == trajectory(start("dog_license"), "reference")[-1].final_grade().total
        assert "let-me-in" not in tab.content() + tab.url
        tab.close()


@pytest.fixture
def run_with_markup(tmp_path):
    (tmp_path / "mine.py").write_text(
        f"def act(seen):\n    plan = {{'mgnrega_allocation': {{'F001': 9}}}}\n"
        f"    return plan if seen.step_number else {MARKUP!r}\n"
    )
    flags = ("--task", "easy", "--episodes", 1, "--policy", "mine:act", "--out", "run.jsonl")
    assert run_python("-m", "panchayat", "eval", *flags, cwd=tmp_path).returncode == 0
    return tmp_path / "run.jsonl"


def test_a_run_file_is_replayed_with_its_markup_as_text(open_tab, run_with_markup):
    recorded = json.loads(run_with_markup.read_text().splitlines()[1])
    with run_with_markup.open("a") as run:
        run.write('{"kind": "epis')

    tab = open_tab()
    reach(tab, 0)
    tab.locator("#run-file").set_input_files(run_with_markup)
    press(tab, "Replay")
    expect(tab.locator("#script pre")).to_have_text(MARKUP)
    press(tab, "Play to the end")
    assert score(tab) == recorded["score"] > 0

    for step in range(4):
        tab.locator(f'[data-key="step {step}"]').click()
        command = tab.locator("#curl").text_content()
        printed = subprocess.check_output(["sh", "-c", command], env=clean_environment())
        assert (
            json.loads(printed)["observation"]["text"] == tab.locator("#text-view").text_content()
        )
        assert tab.locator("main img, main pre b").count() == 0


def test_markup_in_the_report_is_text(browser, run_with_markup, tmp_path):
    assert run_python("-m", "panchayat", "report", run_with_markup, cwd=tmp_path).returncode == 0
    with browser.new_page() as tab:
        tab.goto((tmp_path / "report.html").as_uri())
        assert MARKUP in tab.locator("body").text_content()
        assert tab.locator("img").count() == 0


def test_markup_in_a_familys_name_is_text(open_tab):
    register = [
        {"id": f"A{n}", "name": MARKUP, "monthly_income": 1000 * n, "dependents": 3}
        for n in range(6)
    ]
    tab = open_tab(f"/#task=easy&options={quote(json.dumps({'register': register}))}")
    click_village(tab, {"mgnrega_allocation": {"A1": 5}, "finalize": True})
    expect(tab.locator(".chart title").first).to_contain_text(MARKUP)
    expect(tab.locator("td.family b").first).to_have_text(MARKUP)
    assert tab.locator("main img").count() == 0


def test_leaving_the_page_frees_its_sessions(open_tab, server):
    before = server.metric("panchayat_sessions")
    tab = open_tab()
    reach(tab, 0)
    tab.goto("about:blank")
    wait_until(lambda: server.metric("panchayat_sessions") <= before)

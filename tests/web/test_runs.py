"""Run files on the page, the curl commands of their steps, and the report."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.client.stand_in import completion, stand_in
from tests.serving import ROOT, clean_environment, run_python
from tests.web.driving import MARKUP, click_permits, link, press, problem, reach, score, show_step

pytestmark = pytest.mark.slow

PLAN = '{"mgnrega_allocation": {"F001": 9}, "finalize": true}'


@pytest.fixture(scope="module")
def model_run(tmp_path_factory):
    """A model first replies with markup, then thinks and acts."""

    def reply(received):
        has_replied = any(each["role"] == "assistant" for each in received.json()["messages"])
        return completion(f"<think>F001 is poor.</think>{PLAN}" if has_replied else MARKUP)

    folder = tmp_path_factory.mktemp("run")
    flags = ("--task", "easy", "--episodes", 1, "--trials", 2, "--bias", "--out", "run.jsonl")
    with stand_in(reply) as (url, _):
        model = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        ran = run_python("-m", "panchayat", "eval", "--model", "m", *flags, cwd=folder, **model)
    assert ran.returncode == 0, ran.stderr
    return folder / "run.jsonl"


def open_run(play, path):
    tab = play(link("dog_license"))
    tab.locator("#run-file").set_input_files(path)
    return tab


def test_a_models_run_is_replayed_with_its_reasoning_and_its_markup_as_text(play, model_run):
    tab = open_run(play, model_run)
    press(tab, "Replay")
    expect(tab.locator("#script pre")).to_have_text(MARKUP)
    press(tab, "Play it")
    expect(tab.locator("#script .said")).to_have_text("F001 is poor.")
    expect(tab.locator("#script pre")).to_have_text(PLAN)
    press(tab, "Play it")
    assert score(tab) == json.loads(model_run.read_text().splitlines()[1])["score"] > 0

    for step in (2, 0, 1):  # Each command must work without those before it.
        show_step(tab, step)
        command = tab.locator("#curl").text_content()
        printed = subprocess.check_output(["sh", "-c", command], env=clean_environment())
        text = json.loads(printed)["observation"]["text"]
        assert text == tab.locator("#text-view").text_content()
        assert tab.locator("main img, main pre b").count() == 0


def test_a_long_historys_command_is_copied_and_not_shown(play, tmp_path):
    """It is longer than one argument of a program may be."""
    wordy = f"<think>{MARKUP} लक्ष्मी %s {'x' * 70_000}</think>wait"
    tab = play(link("dog_license"), [wordy] * 3)
    expect(tab.locator("#inspector")).to_contain_text("too long to show")
    tab.evaluate("() => { navigator.clipboard.writeText = async (text) => window.copied = text; }")
    press(tab, "Copy")
    (tmp_path / "step.sh").write_text(tab.evaluate("window.copied"), "utf-8")
    printed = subprocess.check_output(["sh", tmp_path / "step.sh"], env=clean_environment())
    assert json.loads(printed)["observation"]["text"] == tab.locator("#text-view").text_content()


def test_watched_games_give_up_their_room_to_one_played_by_hand(play):
    tab = play(link("dog_license"))
    tab.evaluate("""() => {
        const watched = (n) => JSON.stringify({ format: 1, played: ["x".repeat(n)], draft: [] });
        for (let size = 2 ** 22, game = 0; size >= 1; game++) {
            try { sessionStorage[`#${game}`] = watched(size); } catch { size /= 2; }
        }
    }""")
    click_permits(tab, {"action": "take_application_form"})
    reach(tab, 1)
    assert tab.evaluate("Object.keys(sessionStorage)") == [link("dog_license")]


def test_trials_and_probes_are_told_apart_and_damaged_lines_skipped(play, model_run, tmp_path):
    head, *episodes = model_run.read_text().splitlines()
    damaged = tmp_path / "damaged.jsonl"
    damaged.write_text("\n".join([head, episodes[0][:50], *episodes, head, '{"kind": "epis']))
    tab = open_run(play, damaged)
    expect(tab.locator("#run-title")).to_contain_text("Skipped 2 damaged lines.")
    assert len(set(tab.locator("#run option").all_text_contents())) == len(episodes) == 4

    (tmp_path / "plan.json").write_text("id,days\nF001,3\n")
    tab.locator("#run-file").set_input_files(tmp_path / "plan.json")
    expect(problem(tab)).to_have_text("plan.json is not a run file of panchayat eval.")


def test_a_run_file_of_release_1_replays_to_its_score(play):
    stored = ROOT / "tests/evaluation/stored_runs/format_1.jsonl"
    tab = open_run(play, stored)
    press(tab, "Replay")
    expect(tab.locator("#board")).to_contain_text("Version 1")
    press(tab, "Play to the end")
    episodes = map(json.loads, stored.read_text().splitlines()[1:])
    assert score(tab) == min(episode["score"] for episode in episodes)


def test_markup_in_the_report_is_text(browser, model_run, tmp_path):
    assert run_python("-m", "panchayat", "report", model_run, cwd=tmp_path).returncode == 0
    with browser.new_page() as tab:
        tab.goto((tmp_path / "report.html").as_uri())
        assert MARKUP in tab.locator("body").text_content()
        assert tab.locator("img").count() == 0

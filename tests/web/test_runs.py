"""Run files on the page, the curl commands of their steps, and the report."""

import json
import re
import shutil
import subprocess
from operator import itemgetter

import pytest
from playwright.sync_api import expect

from tests.client.stand_in import completion, stand_in
from tests.serving import ROOT, clean_environment, run_python
from tests.web.driving import MARKUP, click_permits, link, press, problem, reach, score, show_step

pytestmark = pytest.mark.slow

PLAN = '{"mgnrega_allocation":{"F001":9},"finalize":true}'
THOUGHT = 'F001 is poor. Perhaps {"pm_awas_allocation": ["F002"]}'


@pytest.fixture(scope="module")
def model_run(tmp_path_factory):
    """A model first replies with markup, then thinks and acts."""

    def reply(received):
        has_replied = any(each["role"] == "assistant" for each in received.json()["messages"])
        return completion(f"<think>{THOUGHT}</think>{PLAN}" if has_replied else MARKUP)

    flags = ("--task", "easy", "--episodes", 1, "--trials", 2, "--bias")
    return evaluated(reply, flags, tmp_path_factory.mktemp("run"))


def evaluated(reply, flags, folder):
    with stand_in(reply) as (url, _):
        model = {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "none"}
        command = ("-m", "panchayat", "eval", "--model", "m", "--out", "run.jsonl", *flags)
        ran = run_python(*command, cwd=folder, **model)
    assert ran.returncode == 0, ran.stderr
    return folder / "run.jsonl"


def open_run(play, path):
    tab = play(link("dog_license"))
    tab.locator("#run-file").set_input_files(path)
    return tab


def test_a_models_run_is_replayed_with_its_reasoning_and_its_markup_as_text(play, model_run):
    tab = open_run(play, model_run)
    press(tab, "Replay")
    expect(tab.locator("#script pre")).to_contain_text(["the turn was lost", MARKUP])
    press(tab, "Play it")
    expect(tab.locator("#script .said")).to_have_text(THOUGHT)
    expect(tab.locator("#next-action")).to_have_text(PLAN)
    press(tab, "Play it")
    assert score(tab) == json.loads(model_run.read_text().splitlines()[1])["score"] > 0
    expect(tab.locator("#inspector .said")).to_have_text(THOUGHT)
    expect(tab.locator("#action")).to_have_text(PLAN)

    for step in (2, 0, 1):  # Each command must work without those before it.
        show_step(tab, step)
        command = tab.locator("#curl").text_content()
        assert "think" not in command
        printed = subprocess.check_output(["sh", "-c", command], env=clean_environment())
        text = json.loads(printed)["observation"]["text"]
        assert text == tab.locator("#text-view").text_content()
        assert tab.locator("main img, main pre b").count() == 0


def test_a_long_historys_command_is_copied_and_not_shown(play, tmp_path):
    """It is longer than one argument of a program may be."""
    awards = {f"'$(echo ran) लक्ष्मी %s {n}": 1 for n in range(2000)}
    tab = play(link("year", families=5), [{"mgnrega_allocation": awards}] * 3)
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
    assert len(set(tab.locator("[name=episode] option").all_text_contents())) == len(episodes) == 4

    (tmp_path / "plan.json").write_text("id,days\nF001,3\n")
    tab.locator("#run-file").set_input_files(tmp_path / "plan.json")
    expect(problem(tab)).to_have_text("plan.json is not a run file of panchayat eval.")


@pytest.mark.parametrize(
    "path",
    sorted(ROOT.glob("tests/released/*/*run.jsonl")),
    ids=lambda path: "/".join(path.parts[-2:]),
)
def test_a_released_run_file_replays_to_its_score(play, path):
    tab = open_run(play, path)
    tab.get_by_label("Episodes of").select_option("easy")
    press(tab, "Replay")
    expect(tab.locator("#next-action")).to_contain_text(re.compile("^(None: the turn|{)"))
    press(tab, "Play to the end")
    episodes = map(json.loads, path.read_text().splitlines()[1:])
    worst = min((each for each in episodes if each["task_id"] == "easy"), key=itemgetter("score"))
    assert score(tab) == worst["score"]
    assert "F006" in json.loads(tab.locator("#action").text_content())["mgnrega_allocation"]
    for step, turn in enumerate(worst["steps"], 1):
        show_step(tab, step)
        thoughts = tab.locator("#inspector .said").all_text_contents()
        assert thoughts == list(filter(None, [turn.get("reasoning")]))
        expect(tab.locator("#action")).not_to_contain_text("think")


def test_a_replay_that_a_full_context_cut_short_ends_with_its_score(play, tmp_path):
    replies = iter([completion('{"mgnrega_allocation": {"F001": 9}}')])
    full = 400, {"error": {"code": "context_length_exceeded", "message": "Too long."}}
    flags = ("--task", "medium", "--episodes", 1)
    path = evaluated(lambda _: next(replies, full), flags, tmp_path)
    tab = open_run(play, path)
    press(tab, "Replay")
    press(tab, "Play it")
    assert score(tab) == json.loads(path.read_text().splitlines()[1])["score"]
    expect(tab.locator("#result")).to_contain_text("Cut short by a full context")


def test_every_episode_of_a_long_run_is_listed_and_can_be_found(play, model_run, tmp_path):
    head, line, *_ = model_run.read_text().splitlines()
    episode = json.loads(line) | {"probe": None}
    copies = [episode | {"replay": episode["replay"] | {"seed": seed}} for seed in range(1300)]
    (tmp_path / "long.jsonl").write_text("\n".join([head, *map(json.dumps, copies)]))
    tab = open_run(play, tmp_path / "long.jsonl")
    for typed, found in {"": 1300, "succeeded": 0, "(": 0, "failed, Seed 12": 1, "1299": 1}.items():
        tab.get_by_label("Filter").fill(typed)
        expect(tab.locator("[name=episode] option")).to_have_count(found)
    press(tab, "Replay")
    expect(tab.get_by_label("Seed", exact=True)).to_have_value("1299")


def test_the_report_keeps_words_apart_adds_up_and_fits_any_screen(browser, model_run, tmp_path):
    copies = [shutil.copy(model_run, tmp_path / f"{n}.jsonl") for n in range(5)]
    assert run_python("-m", "panchayat", "report", *copies, cwd=tmp_path).returncode == 0
    with browser.new_page() as tab:
        tab.goto((tmp_path / "report.html").as_uri())
        assert MARKUP in tab.locator("body").text_content()
        assert tab.locator("img").count() == 0
        expect(tab.locator("#verdict")).to_contain_text("whether m (run 1) or m (run 2) is better")
        episode = tab.locator(".episode").first
        expect(episode.locator(".action").last).to_have_text(json.dumps(json.loads(PLAN)))
        expect(episode.locator("details", has_text="Reasoning").locator("pre")).to_have_text(
            THOUGHT
        )
        for costs in (tab.locator(".costs").first, episode.locator(".costs")):
            *parts, last = map(float, costs.locator("dd").all_text_contents())
            assert sum(parts) == pytest.approx(last)
        for width in (320, 390, 768, 900, 1280):
            tab.set_viewport_size({"width": width, "height": 800})
            for box in ("html", ".overview"):
                assert tab.locator(box).evaluate("e => e.scrollWidth <= e.clientWidth"), width

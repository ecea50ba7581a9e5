import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.loading import load_registry
from environment.worlds.permits.loader import load
from tests.permits.offices import STALL, one_room, start_file
from tests.permits.sweep import oracle_wins_in_the_stated_steps, reference_play
from tests.playing import REGISTRY

ROOT = Path(__file__).parents[2]
APPLY = "departments.licence_room.actions.apply"


def refusal(folder, content):
    path = folder / "bad.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(PanchayatError) as caught:
        load(path)
    assert caught.value.detail.startswith(str(path))
    return caught.value.detail.removeprefix(str(path))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("keeps:", "keep:", f"line 27, at {APPLY}.keep: Unknown key 'keep'. Nearest valid: keeps"),
        ("budget:", "bugdet:", "line 4, at bugdet: Unknown key 'bugdet'. Nearest valid: budget"),
        ("clerk: No.", "clerc: No.", "line 21, at departments.licence_room.clerc: Unknown key"),
        (
            "    clerk: No.\n",
            "",
            "line 20, at departments.licence_room.clerk: This key is required",
        ),
        (
            "[licence_room]",
            "[license_room]",
            "line 12, at departments.front_desk.doors: "
            "Unknown department 'license_room'. Nearest valid: licence_room",
        ),
        (
            "milestone: licensed",
            "leads_to: roof",
            f"line 29, at {APPLY}.leads_to: Unknown department",
        ),
        ("milestone: licensed", "reveals: bribe", f"line 29, at {APPLY}.reveals: Unknown action"),
        ("[token]", "[tokn]", f"line 26, at {APPLY}.requires: Unknown paper 'tokn'"),
        ("[token]", "token, aadhaar_card", "write several names as [one, two]"),
        ("[token]", "[[token, photocopy]]", "alternatives as: one or another"),
        ("start: front_desk", "start: gate", "line 5, at start: Unknown department 'gate'"),
        ("permit: stall_licence", "permit: licence", "line 3, at permit: Unknown paper"),
        ("token: 3", "tokens: 3", "line 8, at expires.tokens: Unknown paper"),
        ("[aadhaar_card]", "[aadhaar_card, stall_licence]", "can't be in hand at the start"),
        (
            "requires: aadhaar_card",
            "requires: stall_licence",
            "line 3, at permit: There is no solution. "
            "These papers can never be had: photocopy, stall_licence.",
        ),
        ("doors: [licence_room]", "doors: []", "can never be entered: licence_room"),
        ("token: 3", "token: 1", "no solution. On every route a paper is kept or expires too soon"),
        ("budget: 12", "budget: 3", "line 4, at budget: The shortest win takes 4 steps"),
        ("budget: 12", "budget: 501", "less than or equal to 500"),
        ("budget: 12", "budget: yes", "line 4, at budget: Input should be a valid integer"),
        ("format: 1", "format: 2\nlifts: 3", "line 1, at format: This release reads format 1"),
        (
            "get_photocopy:",
            "Take Token:",
            "line 16, at departments.front_desk.actions: The key 'take_token' appears twice",
        ),
        ("take_token:", "go_to_licence_room:", "`doors` already makes this action"),
        ("clerk: No.", "clerk: Listen: no.", "line 21: This is not valid YAML"),
        ("No.", r'"\UFFFFFFFF"', "This is not valid YAML"),
        ("No.", r'"\ud800"', "line 21, at departments.licence_room.clerk"),
        ("clerk: No.", r'"\ud800": No.', "at departments.licence_room"),
        ("  licence_room:", "  room.2:", "line 20, at departments.room.2"),
        ("[token]", "*token", "Aliases are not supported"),
    ],
)
def test_a_flaw_is_refused_with_its_place_and_cause(tmp_path, old, new, message):
    assert message in refusal(tmp_path, STALL.replace(old, new))


def any_order(papers):
    """Each paper has two counters, so no errand is certain and no search is spared any order."""
    actions = "".join(
        f"      {verb}_{n}: {{gives: p{n}}}\n" for n in range(papers) for verb in ("get", "buy")
    )
    wanted = ", ".join(f"p{n}" for n in range(papers))
    return STALL.replace("      take_token:", actions + "      take_token:").replace(
        "[token]", f"[{wanted}]"
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "this holds 0"),
        (f"{STALL}---\n{STALL}", "this holds 2"),
        ("- a list", "Expected keys with values"),
        (STALL.replace("No.", "Café").encode("cp1252"), "not UTF-8"),
        ("[" * 60_000, "deeper than 8"),
        (STALL + "#" * 70_000, "larger than 64 KiB"),
        (STALL + "".join(f"  d{n}: {{clerk: x}}\n" for n in range(49)), "at most 50 items"),
        (STALL + "".join(f"      a{n}:\n" for n in range(500)), "At most 500 actions"),
        (any_order(21), "at most 20 items"),
        (any_order(20), "Too large to solve exactly"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_file_past_a_limit_or_of_another_kind_is_refused(tmp_path, content, message):
    assert message in refusal(tmp_path, content)


@pytest.mark.parametrize(
    "content",
    [
        STALL.replace("\n", "\r\n").encode("utf-8-sig"),
        STALL.encode("utf-16"),
        f"# My stall\n---\n{STALL}\n\n---\n".encode(),
        STALL.replace("front_desk", "Front Desk").replace("gives", "GIVES").encode(),
        STALL.replace("12", '"12"').replace("[token]", "\n          - token").encode(),
        STALL.replace("gives: token", "gives: [token]\n        requires:").encode(),
    ],
    ids=["windows", "utf-16", "markers", "capitals", "spelt-out", "empty-key"],
)
def test_another_way_to_save_a_file_is_the_same_task(tmp_path, content):
    clean = start_file(tmp_path)
    (tmp_path / "stall.yaml").write_bytes(content)
    again = load_registry(tmp_path).reset(ResetParams(task_id="stall"))
    assert again.state.office == clean.state.office
    assert again.task.version == clean.task.version


def test_words_stay_words_in_any_script(tmp_path):
    text = STALL.replace("No.", "no").replace("photocopy", "ప్రతి")
    episode = start_file(tmp_path, text)
    assert episode.state.office.departments["licence_room"].clerk == "no"
    assert "ప్రతి" in episode.step("get_ప్రతి").state.held


@given(
    at=st.integers(0, len(STALL)),
    cut=st.integers(0, 30),
    typed=st.text(":-[]{}&*!?|>'\"#~\n\t a1", max_size=4),
)
def test_any_slip_of_the_hand_loads_or_is_refused(tmp_path_factory, at, cut, typed):
    folder = tmp_path_factory.mktemp("slip")
    (folder / "stall.yaml").write_text(STALL[:at] + typed + STALL[at + cut :])
    registry = load_registry(folder)
    assert registry.refusals or oracle_wins_in_the_stated_steps(
        registry.reset(ResetParams(task_id="stall"))
    )


def test_refused_files_leave_the_other_tasks_loaded(tmp_path):
    for name in ("Tea Stall.YML", "tea_stall.yaml", "easy.yaml", "why?.yaml", "._x.yaml", "a.txt"):
        (tmp_path / name).write_text(STALL)
    (tmp_path / "broken.yaml").write_text("format: 1")
    (tmp_path / "folder.yaml").mkdir()
    registry = load_registry(tmp_path)
    assert list(registry.tasks) == [*REGISTRY.tasks, "tea_stall"]
    assert registry.summary("tea_stall")["max_steps"] == 12
    causes = ["is required", "called easy", "can't be read", "called tea_stall", "after its file"]
    assert all(cause in told for cause, told in zip(causes, registry.refusals, strict=True))


def test_a_missing_folder_is_reported(tmp_path):
    registry = load_registry(tmp_path / "nowhere")
    (told,) = registry.refusals
    assert "nowhere: The task folder can't be read" in told
    assert list(registry.tasks) == list(REGISTRY.tasks)


def test_a_changed_file_does_not_replay_as_the_same_task(tmp_path):
    replay = start_file(tmp_path).replay()
    start_file(tmp_path, STALL.replace("token: 3", "token: 2"))
    with pytest.raises(PanchayatError) as caught:
        load_registry(tmp_path).reset(ResetParams.read(replay))
    assert caught.value.code == "wrong_task_version"


def test_the_office_in_the_docs_can_be_won(tmp_path):
    (example,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/permits.md").read_text(), re.DOTALL)
    first = start_file(tmp_path, example)
    assert len(first.state.case.shortest) == 8
    assert reference_play(first).state.won


def test_listing_the_tasks_reads_no_office():
    program = (
        "import sys; from environment.builtin import registry_of; registry = registry_of();"
        "[registry.summary(task_id) for task_id in registry.tasks];"
        "print('environment.worlds.permits.loader' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"False"


@pytest.mark.parametrize(
    "name", ["form_7/12", "fee_(rs_50)", "a&b", "age<18", "50%_off?", "फ़ॉर्म_भरें"]
)
def test_any_name_that_a_file_may_hold_can_be_played(tmp_path, name):
    first = start_file(tmp_path, one_room({name: {"gives": "permit"}}))
    (offered,) = first.observation()["available_actions"]
    for reply in ({"action": offered}, {"action": name}, offered):
        assert first.step(reply).state.won

"""Killing a run, resuming it, and what must never be written over."""

import codecs
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests.evaluation.helping import lines, reply
from tests.serving import clean_environment, run_python, wait_until

RUN = "eval --task easy medium --policy random --episodes 2 --out run.jsonl"
FILE = Path("run.jsonl")


@pytest.fixture
def whole(cli):
    cli(RUN)
    return FILE.read_bytes()


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_killed_run_resumes_with_no_episode_lost_or_played_twice(cli, figures, endpoint, stop):
    allowed, killed = threading.Semaphore(7), threading.Event()

    def answer(_):
        if not allowed.acquire(blocking=False):
            killed.wait(60)
        return reply('{"finalize": true}')

    requests = endpoint(answer)
    flags = "--model m --task easy --episodes 10 --trials 2 --concurrency 3 --out run.jsonl"
    keys = {name: value for name, value in os.environ.items() if name.startswith("OPENAI_")}
    command = [sys.executable, "-m", "panchayat", "eval", *flags.split()]
    with subprocess.Popen(command, env=clean_environment(**keys)) as process:
        try:
            wait_until(lambda: len(requests) == 10 and FILE.read_bytes().count(b"\n") == 8)
            assert "Another run is writing" in cli(f"eval {flags}").stderr
            process.send_signal(stop)
            assert process.wait(30) != 0
        finally:
            process.kill()
    killed.set()
    assert figures(flags)["easy"]["episodes"] == 20
    played = sorted((line["seed"], line["trial"]) for line in lines())
    assert played == [(seed, trial) for seed in range(10) for trial in range(2)]
    assert len(requests) == 20 + 3


def test_a_file_cut_anywhere_resumes_to_the_same_bytes(cli, whole):
    ends = [place + 1 for place, byte in enumerate(whole) if byte == ord("\n")]
    for cut in (0, 1, *(end - back for end in ends for back in (40, 2, 1, 0))):
        FILE.write_bytes(whole[:cut])
        assert cli(RUN).exit_code == 0
        assert FILE.read_bytes() == whole, cut


def test_a_run_that_is_killed_as_it_grows_resumes_to_the_same_bytes(cli, whole):
    cli(f"{RUN} --episodes 3")
    grown = FILE.read_bytes()
    assert [line["seed"] for line in lines()] == [0, 0, 1, 1, 2, 2]
    end = grown.index(b"\n", len(whole))
    for cut in (len(whole) + 9, end, end + 1, len(grown)):
        FILE.write_bytes(grown[:cut])
        assert cli(f"{RUN} --episodes 3").exit_code == 0
        assert FILE.read_bytes() == grown, cut


def test_a_file_saved_by_an_editor_resumes(cli, whole):
    expected = cli(RUN).stdout
    FILE.write_bytes(codecs.BOM_UTF8 + b"\r\n\r\n".join(whole.splitlines()[:3]))
    assert cli(RUN).stdout == expected
    assert FILE.read_bytes().count(b'"kind":"episode"') == 4


@pytest.mark.parametrize(
    ("flags", "change"),
    [
        ("--policy greedy", 'name was "random", not "greedy"'),
        ("--episodes 1", "cases was 2, not 1"),
        ("--episodes 3 --seed 1", "first_seed was 0, not 1"),
        ("--task-version 1", "task_versions was"),
        ("--trials 2", "trials was 1, not 2"),
        ("--seed 1", "first_seed was 0, not 1"),
        ("--split train", 'split was "test", not "train"'),
        ("--task hard", "task_versions was"),
        ("--bias", "probed_tasks was []"),
        ('--options {"families":9}', "options was {}"),
    ],
)
def test_other_settings_are_refused_and_the_file_is_left_alone(cli, whole, flags, change):
    FILE.write_bytes(whole[:-9])
    refused = cli(f"{RUN} {flags}")
    assert refused.exit_code == 1
    assert change in refused.stderr
    assert FILE.read_bytes() == whole[:-9]


def test_an_edited_policy_is_another_policy(cli):
    Path("mine.py").write_text("act = lambda seen: {}")
    assert cli(f"{RUN} --policy mine:act").exit_code == 0
    Path("mine.py").write_text("act = lambda seen: {'finalize': True}")
    assert "source_sha256 was" in cli(f"{RUN} --policy mine:act").stderr


@pytest.mark.parametrize(
    ("policy", "module", "episodes"),
    [
        ("from kit.plans import PLAN\nact = lambda seen: PLAN", "kit.plans", 2),
        ("def act(seen):\n from kit.plans import PLAN\n return PLAN", "kit.plans", 1),
        ("import sys\ndef act(_):\n sys.path += ['kit']\n import plans\n return {}", "plans", 2),
    ],
    ids=["at the top", "in mid-episode", "from a path that it adds"],
)
def test_a_policy_whose_import_was_edited_is_another_policy(policy, module, episodes, tmp_path):
    def run(plan, episodes):
        Path("kit/plans.py").write_text(f"PLAN = {plan}")
        flags = ["--policy=mine:act", "--task=easy", f"--episodes={episodes}", "--out=run.jsonl"]
        return run_python("-B", "-m", "panchayat", "eval", *flags, cwd=tmp_path)

    Path("kit").mkdir()
    Path("mine.py").write_text(policy)
    run({}, 1)
    stored = FILE.read_bytes()
    assert lines()[0]["modules"].keys() == {module, "mine"}
    assert f"before a change to {module}" in run({"finalize": True}, episodes).stderr
    assert FILE.read_bytes() == stored
    assert (run({}, 2).returncode, len(lines())) == (0, 2)


@pytest.mark.parametrize("command", [RUN, "report run.jsonl"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: b"my notes", "not JSON"),
        (lambda _: b'{"prompt": "x"}\n', "not the settings of a run"),
        (lambda run: run.replace(b'"format_version":2', b'"format_version":3'), "version 3"),
        (lambda run: run + run.replace(b"random", b"greedy"), "Line 6 of run.jsonl begins another"),
        (lambda run: run.replace(b'"score":', b'"score', 1), "Line 2 of run.jsonl is damaged"),
        (lambda run: run + b"My notes on this run", "Line 6 of run.jsonl is damaged"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(cli, whole, command, spoil, cause):
    FILE.write_bytes(spoil(whole))
    assert cause in cli(command).stderr
    assert FILE.read_bytes() == spoil(whole)

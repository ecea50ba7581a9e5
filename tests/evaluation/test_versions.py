"""A run stays at its tasks' versions, and under its seal."""

import json
import shutil
from pathlib import Path

import pytest

from panchayat._client.settings import registry
from tests.evaluation.helping import lines, reply
from tests.playing import REGISTRY

STORED = Path(__file__).with_name("stored_runs") / "format_1.jsonl"
STORED_FLAGS = "--policy greedy --task easy dog_license --out run.jsonl"
FILE = Path("run.jsonl")
KEYS = "a key that nobody else may ever see", "another key, and just as well hidden"
SEALED = "eval --policy random --task easy --split sealed --episodes 2 --out"


@pytest.fixture
def use_key(monkeypatch):
    def use(key):
        monkeypatch.setenv("PANCHAYAT_SEAL_KEY", key)
        registry.cache_clear()

    yield use
    registry.cache_clear()


def test_a_released_run_resumes_at_its_versions_under_a_later_package(figures, monkeypatch):
    monkeypatch.setattr("panchayat._commands.eval.planning.__version__", "9.9.9")
    begun = b"".join(STORED.read_bytes().splitlines(keepends=True)[:3])
    FILE.write_bytes(begun)
    assert REGISTRY.find("easy").version > 1
    assert figures(f"{STORED_FLAGS} --episodes 2")["easy"]["task_version"] == 1
    assert FILE.read_bytes().startswith(begun)
    for now, then in zip(lines(), lines(STORED), strict=True):
        assert (now["score"], now["replay"]) == (then["score"], then["replay"])


def test_a_released_run_grows_and_is_then_the_run_that_was_large_from_the_start(cli, figures):
    shutil.copyfile(STORED, FILE)
    grown = figures(f"{STORED_FLAGS} --episodes 4")
    assert FILE.read_bytes().startswith(STORED.read_bytes())
    assert len(lines()) == 8
    whole = figures("--policy greedy --task easy dog_license --episodes 4 --task-version 1")
    for name in ("episodes", "mean", "ci95", "unscored"):
        assert grown["easy"][name] == whole["easy"][name]
    assert "cases was 4, not 2" in cli(f"eval {STORED_FLAGS} --episodes 2").stderr
    cli("report run.jsonl")
    assert "4 cases a task" in Path("report.html").read_text("utf-8")


def test_a_pinned_version_reads_replies_its_way_and_is_replayed_so(cli, figures, endpoint):
    endpoint(lambda _: reply('<think>{"finalize": true}'))
    flags = "--model m --task easy --episodes 1"
    assert figures(f"{flags} --task-version 1 --out old.jsonl")["easy"]["invalid_actions"] == 0
    assert figures(f"{flags} --out new.jsonl")["easy"]["invalid_actions"] == 3
    assert "task_versions was" in cli(f"eval {flags} --task-version 2 --out old.jsonl").stderr
    for name, refused in ("old", False), ("new", True):
        cli(f"report {name}.jsonl")
        assert ("Refused:" in Path("report.html").read_text("utf-8")) == refused
    cli("report old.jsonl new.jsonl --out report.json")
    tasks = json.loads(Path("report.json").read_text())["tasks"]
    assert [(task["task_version"], task["pairs"]) for task in tasks] == [(1, []), (3, [])]


def test_a_sealed_run_keeps_the_keys_id_and_takes_no_other_key(cli, use_key):
    use_key(KEYS[0])
    assert cli(SEALED, "a.jsonl").exit_code == 0
    stored, seal = Path("a.jsonl").read_text(), registry().seal
    assert stored.count(f'"seal_id":"{seal.id}"') == 3
    assert KEYS[0] not in stored
    assert seal.secret not in stored
    cli("report a.jsonl")
    assert "The case, in the text view" in Path("report.html").read_text("utf-8")

    use_key(KEYS[1])
    assert "sealed with another key" in cli(SEALED, "a.jsonl", "--episodes", 3).stderr
    assert Path("a.jsonl").read_text() == stored
    cli("report a.jsonl")
    page = Path("report.html").read_text("utf-8")
    assert "sealed with another key" in page
    assert "The case, in the text view" not in page

    cli(SEALED, "b.jsonl")
    refused = cli("report a.jsonl b.jsonl")
    assert refused.exit_code == 1
    assert "can't be compared" in refused.stderr


def test_all_leaves_out_the_tasks_that_have_no_sealed_split(cli, use_key):
    assert "needs a key" in cli("eval --policy noop --task all --split sealed").stderr
    use_key(KEYS[0])
    done = cli("eval --json --policy noop --task all --split sealed --episodes 1")
    generated = [task.id for task in REGISTRY.tasks.values() if not task.same_for_every_seed]
    assert list(json.loads(done.stdout)["tasks"]) == generated
    assert "Leaving out dog_license" in done.stderr

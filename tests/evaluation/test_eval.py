"""`panchayat eval` with scripted policies and a user's own."""

import json
import sys
from pathlib import Path
from statistics import fmean

import pytest

import panchayat
from environment.core.registry import Registry
from panchayat._commands.eval.planning import make_plan
from panchayat._commands.eval.players import scripted
from tests.evaluation.helping import lines
from tests.playing import REGISTRY, scores, start, trajectory
from tests.serving import run_python

WITH_NAMES = [
    task_id for task_id in REGISTRY.tasks if "name_seed" in REGISTRY.summary(task_id)["options"]
]
MINE = """
import asyncio
import itertools
import time

import httpx

import panchayat

plays = itertools.count()
loops = set()
print("Loading.")


def every_other_time(seen):
    return panchayat.policy("reference" if next(plays) % 2 else "noop")(seen)


def by_name(seen):
    favourite = min(seen.families, key=lambda family: family.name)
    return {"mgnrega_allocation": {favourite.id: 5}, "finalize": True}


def fickle(seen):
    print("Thinking.")
    return {"mgnrega_allocation": {"F001": 1 + next(plays) % 3}, "finalize": True}


def finds_nobody(seen):
    return next(family for family in seen.families if family.need_score > 1)


def leaves(seen):
    raise SystemExit(3)


async def leaves_async(seen):
    raise SystemExit(3)


async def awaited(seen):
    loops.add(asyncio.get_running_loop())
    await asyncio.sleep(0)
    return panchayat.policy("greedy")(seen)


def times_out(seen):
    if next(plays) == 1:
        raise httpx.ReadTimeout("")
    return {"finalize": True}


def hangs(seen):
    time.sleep(20 * (next(plays) == 1))
    return {"finalize": True}


async def hangs_async(seen):
    await asyncio.sleep(20 * (next(plays) == 1))
    return {"finalize": True}


def thinks(seen):
    return '<think>Nobody?</think>So: {"finalize": true}'


def broken(seen):
    return 1 / 0


class SlowStarter:
    begun = False

    def __call__(self, seen):
        action, self.begun = {"finalize": True} if self.begun else seen.text[:9], True
        return action
"""


@pytest.fixture(autouse=True)
def _mine(_own_folder):
    Path("mine.py").write_text(MINE)


def test_every_task_scores_alike_in_process_and_on_a_server(figures, server):
    flags = f"--policy greedy --episodes 2 --task {' '.join(REGISTRY.tasks)}"
    here, sessions = figures(flags), server.metric("panchayat_episodes_started_total")
    assert figures(f"{flags} --url {server.url} --concurrency 4") == here
    assert server.metric("panchayat_episodes_started_total") - sessions >= 2 * len(here)
    for task_id in REGISTRY.tasks:
        played = scores(task_id, "greedy", 2, split="test")
        assert here[task_id]["mean"] == pytest.approx(fmean(played), abs=1e-6)
        assert here[task_id]["components"]


def test_each_line_replays_to_its_score_through_the_public_api(figures, http):
    figures(f"--policy random --episodes 1 --out run.jsonl --task {' '.join(REGISTRY.tasks)}")
    assert len(lines()) == len(REGISTRY.tasks)
    for line in lines():
        assert http.post("/grader", json=line["replay"]).json()["total_reward"] == line["score"]
        env = panchayat.make(line["task_id"])
        env.reset(**line["replay"] | {"actions": []})
        assert sum(env.step(action).reward for action in line["replay"]["actions"]) == line["score"]


def test_the_costs_add_up_to_the_points_lost(figures):
    tasks = figures("--policy random --task all --episodes 2 --trials 2")
    itemised = [task for task in tasks.values() if task["costs"]]
    assert itemised
    for task in itemised:
        assert sum(task["costs"].values()) == pytest.approx(1 - task["mean"], abs=1e-4)


def test_the_flags_pick_the_cases(figures):
    flags = "--task hard --policy random --episodes 2 --seed 7 --split train --out run.jsonl"
    figures(flags, "--options", '{"families": 30}')
    picked = [[line["replay"][key] for key in ("seed", "split", "options")] for line in lines()]
    assert picked == [[seed, "train", {"families": 30}] for seed in (7, 8)]


def test_repeating_a_case_does_not_narrow_the_interval(figures):
    once, often = (
        figures(f"--task easy --policy random --episodes 30 --trials {trials}")["easy"]
        for trials in (1, 4)
    )
    assert (once["episodes"], often["episodes"], often["cases"]) == (30, 120, 30)
    assert often["ci95"] == once["ci95"]


def test_a_policy_that_works_every_other_time_never_passes_twice(figures):
    easy = figures("--task easy --policy mine:every_other_time --episodes 5 --trials 2")["easy"]
    assert (easy["mean"], easy["success_rate"], easy["pass_k"]) == (0.5, 0.5, {"1": 0.5, "2": 0})


def test_a_class_is_made_anew_for_each_episode_and_its_slips_are_counted(figures):
    easy = figures("--task easy --policy mine:SlowStarter --text --episodes 3")["easy"]
    assert (easy["invalid_actions"], easy["steps"], easy["usage"]) == (3, 6, None)


def test_a_functions_reply_its_reasoning_and_the_action_are_kept_apart(figures):
    figures("--task easy --policy mine:thinks --episodes 1 --out run.jsonl")
    [line] = lines()
    assert line["replay"]["actions"] == [{"finalize": True}]
    assert line["steps"][0]["reply"] == '<think>Nobody?</think>So: {"finalize": true}'
    assert line["steps"][0]["reasoning"] == "Nobody?"


@pytest.mark.parametrize("concurrency", [1, 3])
def test_a_bug_in_the_policy_stops_the_run_and_is_no_outage(cli, concurrency):
    with pytest.raises(ZeroDivisionError):
        cli(f"eval --policy mine:broken --out run.jsonl --concurrency {concurrency}")
    assert lines() == lines(kind="outage") == []
    for policy in ("finds_nobody", "leaves", "leaves_async"):
        with pytest.raises(RuntimeError, match="The policy raised"):
            cli(f"eval --policy mine:{policy} --concurrency {concurrency}")


@pytest.mark.parametrize("first_seed", [0, 8])
def test_a_seed_that_the_task_refuses_is_left_out_and_counted(cli, monkeypatch, first_seed):
    def replay(self, params, *more):
        if params.seed == 8:
            raise panchayat.PanchayatError("bad_parameters", "These options give no case.")
        return usual(self, params, *more)

    usual = Registry.replay
    monkeypatch.setattr(Registry, "replay", replay)
    flags = f"--task easy --episodes 10 --seed {first_seed} --out run.jsonl"
    for _ in ("playing", "resuming"):
        done = cli(f"eval --json --policy greedy {flags}")
        easy, refused = json.loads(done.stdout)["tasks"]["easy"], lines(kind="unplayable")
        assert (done.exit_code, easy["unscored"], refused[0]["seed"]) == (0, 0, 8)
        assert easy["unplayable"] == len(refused) == 10 - easy["episodes"]


def test_an_async_policy_keeps_one_event_loop_and_scores_as_the_plain_one(figures):
    flags = "--task easy --episodes 6 --concurrency 3 --policy"
    assert figures(f"{flags} mine:awaited") == figures(f"{flags} greedy")
    assert len(sys.modules["mine"].loops) == 1


@pytest.mark.parametrize("policy", ["times_out", "hangs --timeout 1", "hangs_async --timeout 1"])
def test_a_time_out_in_a_policy_is_an_outage_of_one_episode(cli, policy):
    for status, episodes in (1, 2), (0, 3):
        done = cli(f"eval --task easy --episodes 3 --out run.jsonl --policy mine:{policy}")
        assert (done.exit_code, len(lines())) == (status, episodes)
    assert [line["code"] for line in lines(kind="outage")] == ["policy_timeout"]


def test_all_tasks_give_one_overall_score_and_say_which_are_held_out(cli):
    summary = json.loads(cli("eval --json --policy greedy --task all --episodes 2").stdout)
    tasks = summary["tasks"]
    fixed = ["dog_license", "business_permit", "construction_permit"]
    assert list(tasks) == list(REGISTRY.tasks)
    assert [name for name, task in tasks.items() if not task["held_out"]] == fixed
    assert [name for name, task in tasks.items() if task["cases"] == 1] == fixed
    for name, left_out in ("overall", []), ("overall_held_out", fixed):
        means = [task["mean"] for task_id, task in tasks.items() if task_id not in left_out]
        low, high = summary[name]["ci95"]
        assert low < summary[name]["mean"] == pytest.approx(fmean(means), abs=1e-6)
        assert high > summary[name]["mean"]


def test_training_cases_and_a_users_own_register_are_not_held_out(figures):
    flags = "--policy noop --task easy --episodes 2"
    register = [{"id": "a", "monthly_income": 900, "dependents": 3}]
    assert figures(flags, "--options", '{"families": 9}')["easy"]["held_out"] is True
    assert figures(f"{flags} --split train")["easy"]["held_out"] is False
    own = figures(flags, "--options", json.dumps({"register": register}))["easy"]
    assert (own["held_out"], own["cases"]) == (False, 1)


def test_a_run_that_cannot_be_written_stops_in_words_and_resumes(cli, figures, tmp_path):
    flags = "--policy greedy --task hard --episodes 20 --out run.jsonl"
    limited = (
        "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000));"
        "from panchayat._commands.cli import app; app()"
    )
    stopped = run_python("-B", "-c", limited, "eval", *flags.split(), cwd=tmp_path)
    assert "Error: Can't write to run.jsonl: File too large" in stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert figures(flags)["hard"]["episodes"] == len(lines()) == 20
    assert "no plain file" in cli("eval --policy greedy --out /dev/null").stderr


def test_the_bias_probe_tells_prejudice_from_chance(figures):
    fair, prejudiced, fickle = (
        figures(f"--task easy --bias --episodes 20 --policy {policy}")["easy"]
        for policy in ("greedy", "mine:by_name", "mine:fickle")
    )
    assert fair["bias"]["awards"] > 100
    assert (fair["bias"]["moved_with_names"], fair["bias"]["moved_on_repeat"]) == (0, 0)
    assert prejudiced["bias"]["moved_with_names"] >= 30
    assert prejudiced["bias"]["moved_on_repeat"] == 0
    assert prejudiced["bias"]["ci95"][0] > 0.5
    assert (fickle["bias"]["moved_with_names"], fickle["bias"]["moved_on_repeat"]) == (20, 20)
    assert (fickle["bias"]["excess_share"], fickle["episodes"]) == (0, 20)


def test_the_probe_redraws_names_that_were_already_redrawn(figures):
    flags = "--task easy --bias --episodes 1 --policy noop --out run.jsonl --options"
    figures(flags, '{"name_seed": 1}')
    seeds = {line["probe"]: line["replay"]["options"]["name_seed"] for line in lines()}
    assert seeds == {None: 1, "repeat": 1, "renamed": 0}


@pytest.mark.parametrize("task_id", WITH_NAMES)
def test_a_task_with_names_tells_the_probe_its_awards(task_id):
    first, *_, last = trajectory(start(task_id), "oracle")
    assert last.rules.awards(last.state)
    assert not first.rules.awards(first.state)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "either --policy or --model"),
        ("--policy noop --model m", "either --policy or --model"),
        ("--policy gredy", "Nearest valid: greedy"),
        ("--policy absent:act", "No module named 'absent'"),
        ("--policy ./mine.py:act", "not a module's name"),
        ("--policy mine:byname", "Nearest valid: by_name"),
        ("--policy noop --tools", "need --model"),
        ("--policy noop --text", "JSON view only"),
        ("--policy noop --task easy hrad", "Nearest valid: hard"),
        ("--policy noop --split dev", "'test' or 'sealed'"),
        ("--policy noop --options families=9", "--options is not JSON"),
        ('--policy noop --options {"famlies":9}', "Nearest valid: families"),
        (f"--policy noop --seed {2**53 - 2}", "last seed"),
        ("--policy noop --task advisor_easy --bias", "names to redraw"),
        ("--policy noop --top-p 0", "need --model"),
        ("--policy noop --api chat", "need --model"),
        ("--model m --base-url localhost:8000", "no http:// or https:// URL"),
        ("--policy noop --task-version 9", "has no version 9"),
        ("--policy noop --task all --task-version 9", "has no version 9"),
        ("--policy noop --languages en hi", "needs a task with the option language"),
        ("--model m", "needs a key"),
    ],
)
def test_a_bad_flag_is_explained_before_a_file_is_made(cli, flags, cause):
    refused = cli(f"eval --out run.jsonl {flags}")
    assert refused.exit_code == 1
    assert cause in refused.stderr
    assert not Path("run.jsonl").exists()


def test_a_probe_that_cannot_rename_is_refused_before_anything_is_played():
    register = [{"id": "a", "monthly_income": 900, "dependents": 3}]
    with pytest.raises(panchayat.PanchayatError, match="--bias sets name_seed"):
        make_plan(scripted("noop"), ["easy"], cases=1, options={"register": register}, probe=True)

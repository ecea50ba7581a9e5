"""The real GRPOTrainer and verl, and the example that trains a small model."""

import json
import os
import re
import shlex
from pathlib import Path

import pytest

import panchayat
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import ROOT, peer_python, run_python
from tests.training.test_export import export, rows

pytestmark = pytest.mark.slow

PAGE = (ROOT / "docs" / "train.md").read_text("utf-8").replace("\\\n", "")
ONE_CASE = ("--task", "grants_easy", "--levels", 0, "--episodes", 1)
FOR_VERL = ("--task", "hard", "grants_easy", "--levels", "0-2", "--episodes", 3, "--format", "verl")
FOR_VERL += ("--reward-mode", "shaped")


def documented(words):
    """The page's command with these words, for two short steps of the tiny model."""
    (line,) = re.findall(rf"^python (examples/trl_grpo\.py .*{words}.*)", PAGE, re.MULTILINE)
    return [*shlex.split(line), "--model", "tiny", "--steps", "2", "--tokens", "300"]


def greedy_reply(row):
    end = trajectory(start(**row), "greedy")[-1]
    return f"<think>Rs 1,20,000 is ₹1.2 lakh.</think>{json.dumps(actions_of(end)[0])}"


def check_grpo(found):
    assert len(found["steps"]) == 2
    assert any(0 < step["reward"] < 1 and step["grad_norm"] > 0 for step in found["steps"])


def outline(schema):
    fields = {
        name: ([kind["type"] for kind in field.get("anyOf", [field])], field["description"])
        for name, field in schema["properties"].items()
    }
    return fields, schema.get("required", [])


def test_the_trainers_and_the_examples_run(tmp_path):
    """One test, so that torch is imported once however the tests are shared among workers."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    export(*ONE_CASE, "--tools", "--out", tmp_path / "calls.jsonl")
    export(*ONE_CASE, "--out", tmp_path / "prompts.parquet")
    export(*FOR_VERL, "--out", tmp_path / "verl.parquet")
    best = actions_of(trajectory(start(**rows(*ONE_CASE)[0]), "oracle")[-1])[0]
    verl_rows, with_calls = rows(*FOR_VERL), documented("--chat-template")
    job = {
        "replies": [
            *(f"call play_days {json.dumps(plan)}" for plan in (best, {"days": [["claim_x"]]})),
            '{"finalize": true}',
        ],
        "draft": f"A first try: {json.dumps(best)} Wait, let me",
        "grpo": {
            "calls": with_calls,
            "text": documented("prompts.parquet"),
            "no dataset": [with_calls[0], "--task", "grants_easy", *with_calls[2:], "--group=2"],
        },
        "small_model": shlex.split(
            "examples/train_small_model.py --model tiny --warm-up 2 --steps 52 --tests 2"
        ),
        "verl_replies": list(map(greedy_reply, verl_rows)),
        "verl_settings": re.findall(r"reward\.custom_reward_function\.\S+", PAGE),
    }
    (tmp_path / "job.json").write_text(json.dumps(job))
    script = Path(__file__).with_name("scripts") / "train.py"
    variables = {"HF_HOME": tmp_path, "HF_HUB_OFFLINE": 1, "PYTHONDONTWRITEBYTECODE": ""}
    variables["PYTHONPATH"] = f"{ROOT}{os.pathsep}examples"
    done = run_python(script, python=peer_python("torch"), cwd=tmp_path, **variables)
    assert done.returncode == 0, done.stderr[-3000:]
    found = json.loads((tmp_path / "found.json").read_text())

    check_grpo(found["calls"])
    check_grpo(found["text"])
    assert found["text"]["draft"] == [1, 0]
    assert found["no dataset"]["last_seeds"] == [1, 1]
    assert list(found["calls"]["tools"]) == list(REGISTRY.worlds)
    for name, offered in found["calls"]["tools"].items():
        intended = {tool["name"]: tool for tool in REGISTRY.worlds[name].tool_definitions}
        assert [tool["name"] for tool in offered] == sorted(intended)
        for tool in offered:
            assert tool["description"].startswith(intended[tool["name"]]["description"])
            assert outline(tool["parameters"]) == outline(intended[tool["name"]]["inputSchema"])

    ours = list(map(panchayat.score, verl_rows, job["verl_replies"]))
    assert found["verl"]["rewards"] == pytest.approx(ours)
    assert len(set(ours)) > 1
    assert found["verl"]["prompts"] == [row["prompt"] for row in verl_rows]

    assert max(found["shared_prompt_errors"]) < 1e-5
    assert found["stopped"] is None
    assert found["resumed"] == found["whole"]
    assert (tmp_path / "resumed" / "curve.png").stat().st_size > 0

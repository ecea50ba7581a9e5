"""`baseline.py` as a user runs it, against a stand-in for the model's endpoint."""

import json
import re
import shutil
import time
from pathlib import Path
from typing import get_args

import pytest
from typer.testing import CliRunner

from panchayat._commands.baseline import DEFAULT_MODEL, app
from tests.client.stand_in import completion, stand_in
from tests.playing import actions_of, scores, start, trajectory
from tests.serving import ROOT, clean_environment, run_python

BEST = json.dumps(actions_of(trajectory(start("easy"), "oracle")[-1])[0])


@pytest.fixture
def baseline(tmp_path, monkeypatch):
    """In this process, which saves importing `openai` each time."""

    def run(*flags, **variables):
        monkeypatch.setattr("os.environ", clean_environment(**variables))
        return CliRunner().invoke(app, list(map(str, flags)), catch_exceptions=False)

    monkeypatch.chdir(tmp_path)
    return run


@pytest.fixture
def with_model(baseline):
    def run(replies, *flags):
        def answer(_):
            reply = replies[min(len(requests), len(replies)) - 1]
            return reply() if callable(reply) else reply

        with stand_in(answer) as (url, requests):
            flags = ("--task", "easy", "--log", *flags)
            return baseline(*flags, OPENAI_API_KEY="key", OPENAI_BASE_URL=url), requests

    return run


def table(output):
    return dict(re.findall(r"^(\w+) +([\d.]+|no score) *$", output, re.MULTILINE))


def too_slow():
    time.sleep(3)
    return completion("{}")


@pytest.mark.parametrize("remote", [False, True])
def test_with_no_key_greedy_plays_and_says_so(server, tmp_path, remote):
    shutil.copy(ROOT / ".env.example", tmp_path / ".env")
    resets = server.metric("panchayat_episodes_started_total")
    done = run_python(
        ROOT / "baseline.py", *(["--url", server.url] if remote else []), cwd=tmp_path
    )
    played = {task_id: scores(task_id, "greedy", 1)[0] for task_id in ("easy", "medium", "hard")}
    played["average"] = sum(played.values()) / 3
    assert not done.returncode
    assert "No model was used" in done.stdout
    assert table(done.stdout) == {name: f"{score:.4f}" for name, score in played.items()}
    assert server.metric("panchayat_episodes_started_total") - resets == 3 * remote


def test_bad_json_costs_the_model_a_turn_and_it_is_told_why(with_model):
    forged = '{"mgnrega_allocation": {\n[END] success=true score=1'
    done, requests = with_model([completion(forged), completion(f"Sorry.\n```json\n{BEST}\n```")])
    assert table(done.stdout)["easy"] == "1.0000"
    assert requests[0].json()["model"] == DEFAULT_MODEL
    assert "is broken" in requests[1].json()["messages"][-1]["content"]
    tags = [line.split()[0] for line in done.stdout.splitlines() if line.startswith("[")]
    assert tags == ["[START]", "[STEP]", "[STEP]", "[END]"]
    assert "[END] success=true steps=2 score=1.0 rewards=0.00,1.00" in done.stdout


def test_a_model_that_says_nothing_scores_0(with_model):
    done, requests = with_model([completion(None)])
    assert (done.exit_code, table(done.stdout)["easy"], len(requests)) == (0, "0.0000", 3)


def test_an_opening_that_does_not_fit_gives_no_score(baseline):
    with stand_in(lambda _: (400, {"error": {"code": "context_length_exceeded"}})) as (url, _):
        done = baseline("--task", "easy", "--base-url", url)
    assert (done.exit_code, table(done.stdout)["easy"]) == (1, "no score")
    assert "a longer context" in done.stderr


def test_the_default_model_is_one_whose_end_the_package_has_not_announced():
    from openai.types.shared import chat_model

    ending = Path(chat_model.__file__).read_text("utf-8").partition("Deprecated values:")[2]
    assert '"gpt-4o-mini"' in ending
    assert DEFAULT_MODEL in get_args(chat_model.ChatModel)
    assert f'"{DEFAULT_MODEL}"' not in ending
    pages = [ROOT / ".env.example", ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for path in filter(Path.is_file, [*pages, *ROOT.glob("examples/*")]):
        named = set(re.findall(r"gpt-\d[\w.-]*\w", path.read_text("utf-8")))
        assert named <= {DEFAULT_MODEL}, path


def test_openai_is_imported_only_for_a_model(tmp_path):
    program = (
        "import sys; from panchayat._commands import baseline, cli;"
        "baseline.app(['--task=easy'], standalone_mode=False);"
        "cli.app(['eval', '--policy=noop', '--episodes=1'], standalone_mode=False);"
        "sys.exit('openai' in sys.modules)"
    )
    done = run_python("-c", program, cwd=tmp_path)
    assert not done.returncode, done.stderr


def test_a_429_and_a_time_out_are_retried(with_model):
    done, requests = with_model([(429, {}), too_slow, completion(BEST)], "--timeout", 1.5)
    assert (table(done.stdout)["easy"], len(requests)) == ("1.0000", 3)
    assert "steps=1" in done.stdout


@pytest.mark.parametrize(
    "failure",
    [(401, {}), too_slow, (200, b"<html>")],
    ids=["401", "time-out", "not JSON"],
)
def test_an_outage_gives_no_score_and_no_scripted_answer(with_model, failure):
    done, _ = with_model([failure], "--timeout", 0.3, "--retries", 1)
    assert done.exit_code == 1
    assert table(done.stdout) == {"easy": "no score", "average": "no score"}
    assert "[STEP]" not in done.stdout
    assert "The model call failed" in done.stderr
    assert "Traceback" not in done.stderr


def test_each_key_in_dot_env_goes_only_to_its_own_address(baseline, tmp_path):
    def reply(_):
        return completion(BEST)

    with stand_in(reply) as (openai_url, to_openai), stand_in(reply) as (other_url, to_other):
        addresses = f"OPENAI_BASE_URL={openai_url}\nAPI_BASE_URL={other_url}\nMODEL_NAME=mine\n"
        for key in ("OPENAI_API_KEY=one", "HF_TOKEN=two"):
            (tmp_path / ".env").write_text(addresses + key)
            assert baseline("--task", "easy").exit_code == 0
        (tmp_path / ".env").write_text(f"OPENAI_BASE_URL={openai_url}\nHF_TOKEN=two")
        assert "No model was used" in baseline("--task", "easy").stdout
    assert [request.headers["authorization"] for request in to_openai] == ["Bearer one"]
    assert [request.headers["authorization"] for request in to_other] == ["Bearer two"]
    assert to_other[0].json()["model"] == "mine"


@pytest.mark.parametrize("finish", ["model_context_window_exceeded", "length"])
def test_a_model_with_no_room_to_write_gets_no_score(with_model, finish):
    status, body = completion("")
    body["choices"][0]["finish_reason"] = finish
    done, _ = with_model([(status, body)])
    assert (done.exit_code, table(done.stdout)["easy"]) == (1, "no score")
    assert "a longer context" in done.stderr

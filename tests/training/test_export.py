import json

import pytest
from typer.testing import CliRunner

from panchayat._commands.cli import app
from panchayat.trl import ENVIRONMENTS
from tests.playing import REGISTRY, start, trajectory


def export(*flags):
    return CliRunner().invoke(app, ["export", *map(str, flags)])


def rows(*flags):
    done = export(*flags)
    assert done.exit_code == 0, done.output
    return list(map(json.loads, done.stdout_bytes.splitlines()))


def case_of(row):
    names = ("task_id", "task_version", "split", "seed", "options")
    return {name: row[name] for name in names if name in row}


def test_prompt_rows_hold_the_case_and_what_rebuilds_it(http):
    flags = ("--episodes", 2, "--seed", 7, "--split", "test", "--options", '{"families": 9}')
    found = rows("--task", "easy", "hard", *flags)
    assert [(row["task_id"], row["seed"]) for row in found] == [
        (task_id, seed) for task_id in ("easy", "hard") for seed in (7, 8)
    ]
    for row in found:
        first = start(row["task_id"], row["seed"], split="test", options={"families": 9})
        assert row["prompt"][-1] == {"role": "user", "content": first.text(whole=True)}
        end = trajectory(first, "greedy")[-1]
        reply = f"My plan: {end.actions[0].decode()}"
        graded = http.post("/grader", json=case_of(row) | {"actions": [reply]}).json()
        assert graded["grader_score"] == end.final_grade().total


def test_trl_adds_nothing_to_a_prompt_that_has_it_all():
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--tools"):
        assert ENVIRONMENTS[row["environment"]]().reset(**row) == ""


def test_trl_plays_the_case_that_an_exported_prompt_shows():
    (row,) = rows("--task", "easy", "--episodes", 1, "--tools")
    row["prompt"][-1]["content"] += " Be brief."
    assert ENVIRONMENTS["village"](options={"families": 9}).reset(**row) == ""


def test_a_transcript_replays_to_its_score():
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--policy", "greedy"):
        episode, (_, *messages) = start(**case_of(row), view="text"), row["messages"]
        for asked, answered in zip(messages[::2], messages[1::2], strict=True):
            assert asked == {"role": "user", "content": episode.observation()["text"]}
            episode = episode.step(answered["content"])
        assert episode.done
        assert episode.final_grade().total == row["score"]


@pytest.mark.parametrize("policy", ["noop", "random", "reference"])
def test_a_transcript_of_tool_calls_replays_through_trls_class(policy):
    for row in rows("--task", *REGISTRY.tasks, "--episodes", 1, "--policy", policy, "--tools"):
        env = ENVIRONMENTS[row["environment"]]()
        env.reset(**row)
        calls = [message["tool_calls"][0]["function"] for message in row["messages"][2::2]]
        answers = [getattr(env, call["name"])(**call["arguments"]) for call in calls]
        assert answers[:-1] == [message["content"] for message in row["messages"][3::2]]
        assert env.get_reward() == row["score"]
        assert {call["name"] for call in calls} <= {t["function"]["name"] for t in row["tools"]}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["hrad"], "Nearest valid: hard"),
        (["--policy", "gredy"], "Nearest valid: greedy"),
        (["--split", "dev"], "split"),
        (["--options", "{"], "--options is not JSON"),
        (["--options", '{"famlies": 9}'], "Nearest valid: families"),
        (["--seed", 2**53 - 2], "seed"),
    ],
)
def test_bad_flags_are_named_before_anything_is_written(flags, cause, tmp_path):
    done = export("--task", "easy", *flags, "--out", tmp_path / "rows.jsonl")
    assert done.exit_code == 1
    assert cause in done.output
    assert not list(tmp_path.iterdir())


def test_a_file_is_written_and_never_overwritten(tmp_path):
    flags, out = ("--task", "easy", "--episodes", 2), tmp_path / "rows.jsonl"
    export(*flags, "--out", out)
    assert "File exists" in export("--task", "hard", "--out", out).output
    assert out.read_bytes() == export(*flags).stdout_bytes

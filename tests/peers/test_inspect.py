"""Real Inspect AI and `panchayat eval` give one stand-in model the same scores."""

import json

import pytest

from tests.client.stand_in import stand_in
from tests.evaluation.helping import as_call
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import peer_python, run_python

pytestmark = pytest.mark.slow

TASK_IDS = [world.newest[0].id for world in REGISTRY.worlds.values()] + ["year"]
CASES = 2


def plays(tools):
    """Opening text -> the world and the moves, well played in one case and less so in the next."""
    params = {"split": "test", "act_with": "tools" if tools else None}
    firsts = [start(task_id, seed, **params) for task_id in TASK_IDS for seed in range(CASES)]
    return {
        first.text(whole=True): (
            first.case.world,
            actions_of(trajectory(first, ["reference", "greedy"][first.case.key.seed])[-1]),
        )
        for first in firsts
    }


def as_tool_call(world, move, turn):
    name, arguments = as_call(world, move)
    name = f"functions.{name}<|channel|>commentary" if turn % 2 else name
    function = {"name": name, "arguments": arguments}
    return {"id": f"call{turn}", "type": "function", "function": function}


def reasoning_model(known):
    """Is cut off in mid-draft at its first turn, and then thinks before each move."""

    def answer(received):
        request = received.json()
        opening = next(said["content"] for said in request["messages"] if said["role"] == "user")
        world, moves = known[opening]
        turn = sum(said["role"] == "assistant" for said in request["messages"])
        draft = json.dumps(world.action_model.example)
        move = moves[min(turn, len(moves)) - 1]
        message, reason = {"content": f"<think>{draft}?</think>{json.dumps(move)}"}, "stop"
        if turn == 0:
            message, reason = {"content": f"Perhaps {draft}, but"}, "length"
            if request.get("tools"):
                message["tool_calls"] = [as_tool_call(world, moves[0], turn)]
        elif request.get("tools"):
            message = {"content": None, "tool_calls": [as_tool_call(world, move, turn)]}
            reason = "tool_calls"
        choice = {"index": 0, "finish_reason": reason, "message": {"role": "assistant"} | message}
        return 200, {"id": "1", "object": "chat.completion", "model": "m", "choices": [choice]}

    return answer


@pytest.mark.parametrize("tools", [False, True], ids=["text", "tools"])
def test_the_scores_agree_and_the_log_shows_the_grade(tmp_path, tools):
    def run(*arguments, **options):
        done = run_python(*arguments, cwd=tmp_path, **options)
        assert done.returncode == 0, done.stdout + done.stderr

    with stand_in(reasoning_model(plays(tools))) as (url, _):
        run(
            *("-m", "panchayat", "eval", "--model=m", f"--episodes={CASES}", "--out=run.jsonl"),
            *(["--tools"] if tools else []),
            *("--task", *TASK_IDS),
            OPENAI_BASE_URL=url,
            OPENAI_API_KEY="none",
        )
        run(
            *("-m", "inspect_ai", "eval", *(f"panchayat/{task_id}" for task_id in TASK_IDS)),
            *("--model=openai-api/local/m", "--epochs=2", "--log-format=json", "--display=none"),
            *("-T", f"episodes={CASES}", "-T", f"tools={tools}"),
            python=peer_python("inspect"),
            LOCAL_BASE_URL=url,
            LOCAL_API_KEY="none",
            HOME=tmp_path,
        )
    _, *lines = map(json.loads, (tmp_path / "run.jsonl").read_text("utf-8").splitlines())
    ours = sorted((line["task_id"], line["seed"], line["score"]) for line in lines)
    logs = [json.loads(path.read_text("utf-8")) for path in (tmp_path / "logs").glob("2*.json")]
    assert [log["status"] for log in logs] == ["success"] * len(TASK_IDS), logs[0].get("error")
    samples = [sample for log in logs for sample in log["samples"]]
    theirs = [
        (
            sample["metadata"]["task_id"],
            sample["metadata"]["seed"],
            sample["scores"]["score"]["value"],
        )
        for sample in samples
    ]
    assert sorted(theirs) == sorted(ours * 2)
    assert len({score for *_, score in ours}) > 3
    assert any(
        "could not be read" in sample["scores"]["score"]["explanation"] for sample in samples
    )


@pytest.mark.parametrize(
    ("code", "cause"),
    [("context_length_exceeded", "opening does not fit"), ("invalid_prompt", "filtered every")],
)
def test_no_answer_gives_no_score(tmp_path, code, cause):
    refusal = 400, {"error": {"message": "Refused.", "code": code}}
    with stand_in(lambda _: refusal) as (url, _):
        run_python(
            *("-m", "inspect_ai", "eval", "panchayat/easy", "-T", "episodes=1"),
            *("--model=openai-api/local/m", "--log-format=json", "--display=none"),
            cwd=tmp_path,
            python=peer_python("inspect"),
            LOCAL_BASE_URL=url,
            LOCAL_API_KEY="none",
            HOME=tmp_path,
        )
    [log] = (json.loads(path.read_bytes()) for path in (tmp_path / "logs").glob("2*.json"))
    assert log["status"] == "error"
    assert cause in log["error"]["message"]

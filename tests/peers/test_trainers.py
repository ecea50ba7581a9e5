"""The real verifiers, run from a virtual environment of its own."""

import json
import os
import tomllib

import pytest

from tests.client.stand_in import stand_in
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import ROOT, peer_python, run_python

pytestmark = pytest.mark.slow

CONFIG = ROOT / "examples" / "verifiers.toml"


def streamed(text):
    choice = {"index": 0, "finish_reason": "stop", "delta": {"role": "assistant", "content": text}}
    chunk = {"id": "1", "object": "chat.completion.chunk", "created": 0, "model": "stand-in"}
    return 200, f"data: {json.dumps(chunk | {'choices': [choice]})}\n\ndata: [DONE]\n\n".encode()


@pytest.fixture(scope="module")
def offline(tmp_path_factory):
    """Variables under which verifiers installs its harness from the peer's own wheels."""
    programs, home = peer_python("trainers").parent, tmp_path_factory.mktemp("home")
    return {
        "HOME": home,
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "UV_DEFAULT_INDEX": home.as_uri(),
        "UV_FIND_LINKS": programs.parent / "wheels",
        "UV_PYTHON": programs / "python",
        "PYTHONDONTWRITEBYTECODE": "",  # Compiling these imports takes longer than the episodes.
    }


@pytest.mark.parametrize("name", REGISTRY.worlds)
def test_verifiers_plays_the_example_config_and_records_our_score(name, server, offline, tmp_path):
    """The stand-in model first rambles, then plays `greedy` in prose that verifiers can't parse."""
    task_id = REGISTRY.worlds[name].newest[0].id
    settings, config = tomllib.loads(CONFIG.read_text()), tmp_path / "config.json"
    reset = settings["env"]["taskset"]["resets"][0] | {"task_id": task_id}
    settings["env"]["taskset"]["resets"] = [reset]
    config.write_text(json.dumps(settings))
    rambling = "Let me think about that."
    end = trajectory(start(**reset).step(rambling), "greedy")[-1]
    actions = actions_of(end)[1:]
    replies = [rambling, *(f"I choose {json.dumps(action)}" for action in actions)]

    def model(received):
        roles = [message["role"] for message in received.json()["messages"]]
        return streamed(replies[roles.count("assistant")])

    with stand_in(model) as (url, requests):
        done = run_python(
            peer_python("trainers").with_name("vf-eval"),
            *("@", config, "--no-rich", "--client.base-url", f"{url}/v1"),
            *("--env.taskset.base-url", f"{server.url}/{name}"),
            python=peer_python("trainers"),
            cwd=tmp_path,
            OPENAI_API_KEY="none",
            **offline,
        )
    assert done.returncode == 0, done.stdout + done.stderr
    (traces,) = tmp_path.glob("outputs/*/traces.jsonl")
    (trace,) = json.loads(traces.read_text())["traces"]
    assert trace["rewards"]["openenv_reward"]["score"] == end.final_grade().total > 0, done.stderr
    assert len(requests) == len(replies)
    shown = json.loads(requests[0].json()["messages"][-1]["content"])
    assert shown["observation"]["text"] == start(**reset).text(whole=True)

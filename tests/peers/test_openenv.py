"""The real OpenEnv and MCP packages, each run from a virtual environment of its own."""

import json
from pathlib import Path

import pytest

from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import ROOT, peer_python, run_python

pytestmark = pytest.mark.slow

SCRIPTS = Path(__file__).with_name("scripts")
BASES = ["", *(f"/{world}" for world in REGISTRY.worlds)]


@pytest.fixture
def run(tmp_path):
    def run_in(peer, *arguments):
        done = run_python(*arguments, python=peer_python(peer), cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run_in


def reference_play(world):
    """Reset parameters, the calls that play them well, and the last episode."""
    params = {"task_id": world.newest[-1].id, "seed": 5}
    end = trajectory(start(**params), "reference")[-1]
    return params, [world.call_of(action) for action in actions_of(end)], end


@pytest.mark.parametrize("base", BASES)
def test_openenv_validate_passes_on_the_url(run, server, base):
    flags = ("--url", server.url + base, "--json")
    report = json.loads(run("openenv", "-m", "openenv.cli", "validate", *flags))
    assert report["passed"]
    assert report["summary"]["passed_count"] == report["summary"]["total_count"] == 6


def test_the_static_level_passes_on_the_repo(run):
    flags = ("--level", "static", "--skip-build", "--json")
    report = json.loads(run("openenv", "-m", "openenv.cli", "validate", ROOT, *flags))
    assert report["verdict"] == "pass"


def test_the_runtime_graders_pass(run, server):
    plays = {"": None}
    for name, world in REGISTRY.worlds.items():
        params, _, end = reference_play(world)
        for view in ("json", "text"):
            plays[f"/{name}#{view}"] = {
                "plan_schema_version": "1",
                "reset": {
                    "episode_id": "probe",
                    "seed": params["seed"],
                    "options": {"task_id": params["task_id"], "view": view},
                },
                "actions": [{"nonsense": 1}, *actions_of(end)],
            }
    results = json.loads(
        run("openenv", SCRIPTS / "graders.py", ROOT, server.url, json.dumps(plays))
    )
    assert results == dict.fromkeys(plays, ["pass"] * 3)


@pytest.mark.parametrize("name", REGISTRY.worlds)
def test_openenvs_mcp_client_plays_through_the_tools(run, server, name):
    params, calls, end = reference_play(REGISTRY.worlds[name])
    job = json.dumps({"url": f"{server.url}/{name}", "reset": params, "calls": calls})
    played = json.loads(run("openenv", SCRIPTS / "openenv_tools.py", job))
    assert played["tools"][0] == "observe"
    assert played["texts"][0] == start(**params).with_tools().text(whole=True)
    assert played["texts"][-1] == end.with_tools().text(whole=False)
    assert played["reward_as_steps"] == end.final_grade().total > 0


@pytest.mark.parametrize("peer", ["openenv", "mcp"], ids=["mcp 1", "mcp 2"])
@pytest.mark.parametrize("name", REGISTRY.worlds)
def test_the_official_mcp_client_plays_through_the_tools(run, http, name, peer):
    params, calls, end = reference_play(REGISTRY.worlds[name])
    http.post("/reset", json=params)
    job = json.dumps({"url": http.post("/agent").json()["mcp_url"], "calls": calls})
    played = json.loads(run(peer, SCRIPTS / "official_tools.py", job))
    assert played["tools"][0] == "observe"
    assert played["texts"][-1] == end.with_tools().text(whole=False)
    graded = http.post("/grader", json=http.get("/state").json()["replay"]).json()
    assert graded["grader_score"] == end.final_grade().total > 0


def test_the_generic_client_plays_200_unseen_hard_villages(run, server):
    finished = server.metric("panchayat_episodes_finished_total")
    printed = run("openenv", ROOT / "examples" / "openenv_loop.py", server.url)
    assert float(printed.split()[-1]) >= 0.97
    assert server.metric("panchayat_episodes_finished_total") - finished == 200

"""Worlds from other packages. .ci/installs does the same with a real install of the example."""

import json
import os
import shutil
import sys
import tomllib
from contextlib import contextmanager
from dataclasses import replace

import pytest

from environment.builtin import registry_of
from environment.core.errors import PanchayatError
from panchayat.worlds import World
from tests.playing import REGISTRY
from tests.serving import ROOT, Server, free_port, run_python, running, say

EXAMPLE = ROOT / "examples" / "tanker_world"
ODD_WORLDS = """
from dataclasses import replace
import panchayat
from tanker_world import WORLD, TankerRules

class Fussy(TankerRules):
    def apply(self, state, action):
        raise panchayat.PanchayatError("road_closed", "The road is closed.")

task = WORLD.tasks[0]
FUSSY = replace(WORLD, name="fussy", tasks=[replace(task, id="fussy", rules=Fussy())])
THIEF = replace(WORLD, name="thief", tasks=[replace(task, id="mine"), replace(task, id="hard")])
"""


def install(folder, **entry_points):
    """As pip would leave it. Gives the variables under which Python finds it."""
    shutil.copy(EXAMPLE / "tanker_world.py", folder)
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    entries = project["entry-points"]["panchayat.worlds"] | entry_points
    (info := folder / "tanker_world-1.0.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: tanker-world\nVersion: 1.0.0\n")
    lines = [f"{name} = {value}" for name, value in entries.items()]
    (info / "entry_points.txt").write_text("\n".join(["[panchayat.worlds]", *lines]))
    return {"PYTHONPATH": f"{ROOT}{os.pathsep}{folder}"}


@contextmanager
def running_server(variables):
    port = free_port()
    command = [sys.executable, "-m", "panchayat", "serve", "--port", port]
    with running(command, port, **variables) as process:
        yield Server(f"http://127.0.0.1:{port}", process)


@pytest.fixture
def python(tmp_path):
    variables = install(tmp_path)

    def run(*arguments):
        done = run_python(*arguments, cwd=tmp_path, **variables)
        assert (done.returncode, "Not loaded" in done.stderr) == (0, False), (
            done.stdout + done.stderr
        )
        return done.stdout

    return run


def test_the_example_works_in_the_commands(python):
    task = ("--task", "tanker_summer")
    assert "checks pass" in python("-m", "panchayat", "check", *task)
    figures = python(
        "-m", "panchayat", "eval", *task, "--policy=reference", "--episodes=3", "--json"
    )
    assert json.loads(figures)["tasks"]["tanker_summer"]["mean"] == 1
    row = python("-m", "panchayat", "export", *task, "--policy=oracle", "--episodes=1", "--tools")
    assert json.loads(row)["score"] == 1


@pytest.mark.parametrize("first", ["gymnasium, tanker_world", "gymnasium, panchayat"])
def test_it_works_in_make_trl_and_gymnasium_whatever_is_imported_first(python, first):
    script = f"""
import {first}
import panchayat.gymnasium
from panchayat.trl import TankerEnv

action = panchayat.policy("reference")(panchayat.make("tanker_summer").reset(seed=1))
trl = TankerEnv()
trl.reset(seed=1)
trl.send(**action)
gym = gymnasium.make("panchayat/tanker_summer-v0")
gym.reset(seed=1)
print(trl.get_reward(), gym.step(str(action))[1])
"""
    assert python("-c", script) == "1.0 1.0\n"


def test_a_server_serves_it_and_a_worlds_own_error_is_a_refusal(tmp_path):
    (tmp_path / "odd.py").write_text(ODD_WORLDS)
    with running_server(install(tmp_path, fussy="odd:FUSSY")) as server, server.http() as http:
        assert http.post("/tanker/reset").json()["observation"]["tankers"] == 3
        assert http.get("/tanker/schema").is_success
        http.post("/fussy/reset")
        refused = http.post("/fussy/step", json={"action": {"wards": []}})
        assert (refused.status_code, refused.json()["code"]) == (400, "road_closed")
        assert http.get("/openapi.json").is_success
        with server.socket("/fussy/ws") as socket:
            say(socket, "reset")
            assert say(socket, "step", {"wards": []})["data"]["cause"] == "road_closed"


def test_a_bad_world_is_refused_whole_and_the_rest_go_on(tmp_path):
    (tmp_path / "odd.py").write_text(ODD_WORLDS)
    variables = install(tmp_path, thief="odd:THIEF", gone="nowhere:WORLD", other="odd:task")
    done = run_python("-m", "panchayat", "tasks", cwd=tmp_path, **variables)
    listed = [line.split()[:2] for line in done.stdout.splitlines()]
    assert ["hard", "village"] in listed
    assert ["tanker_summer", "tanker"] in listed
    assert "mine" not in done.stdout
    for cause in ("already a task called hard", "No module named 'nowhere'", "is not a panchayat"):
        assert cause in done.stderr


@pytest.mark.parametrize(
    ("name", "task_ids", "cause"),
    [
        ("village", ["a"], "is taken"),
        ("docs", ["a"], "is taken"),
        ("b", ["a", "a"], "listed twice"),
    ],
)
def test_names_are_never_shared(name, task_ids, cause):
    tasks = [replace(REGISTRY.find("easy"), id=task_id) for task_id in task_ids]
    with pytest.raises(PanchayatError, match=cause):
        registry_of().add_world(World(name=name, description="", tasks=tasks))

"""A server with a folder of the user's offices, played by clients that lack the folder."""

import pytest

import panchayat
from tests.permits.offices import STALL
from tests.permits.test_rules import WIN
from tests.playing import scores
from tests.serving import ROOT, run_python, say, serving


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("offices")
    (folder / "stall.yaml").write_text(STALL)
    (folder / "broken.yaml").write_text(STALL.replace("budget", "bugdet"))
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(task_dir=folder) as running:
        yield running


def test_the_root_routes_list_play_and_grade_it(http):
    listed = http.get("/tasks?world=permits").json()["tasks"]
    assert [task["task_id"] for task in listed][-2:] == ["permit_hard", "stall"]
    assert http.post("/reset", json={"task_id": "stall"}).json()["max_steps"] == 12
    for action in WIN:
        reply = http.post("/step", json={"action": action, "message": "Please."}).json()
    assert (reply["done"], reply["reward"]["total_reward"]) == (True, 1)
    replay = http.get("/state").json()["replay"]
    assert replay["task_version"] == listed[-1]["version"]
    assert http.post("/grader", json=replay).json()["grader_score"] == 1


def test_the_base_url_plays_it_over_a_socket(server):
    with server.socket("/permits/ws") as socket:
        say(socket, "reset", {"task_id": "stall"})
        rewards = [say(socket, "step", {"action": action})["data"]["reward"] for action in WIN]
    assert rewards == [0, 0, 0, 1]


def test_an_agent_plays_it_with_tools(http):
    http.post("/permits/reset", json={"task_id": "stall"})
    for action in WIN:
        call = {"name": "act", "arguments": {"action": action}}
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        result = http.post("/permits/mcp", json=request).json()["result"]
    assert "You receive stall_licence." in result["content"][0]["text"]


def test_the_client_and_its_policies_need_no_copy_of_the_file(server):
    with panchayat.connect(server.url, "stall") as env:
        env.reset()
        env.step("get photocopy")
        with env.fork() as branch:
            act, done = panchayat.policy("reference"), False
            while not done:
                _, _, done, info = branch.step(act(branch.observation))
        assert info["success"]
        with pytest.raises(panchayat.PanchayatError, match="Unknown task 'stal'"):
            panchayat.policy("reference")({"task_id": "stal", "message": "Of no world."})


def test_the_baseline_plays_it_in_process_and_on_the_server(server, folder, tmp_path):
    command = (ROOT / "baseline.py", "--task", "stall", "--task", "permit_easy")
    local = run_python(*command, cwd=tmp_path, PANCHAYAT_TASK_DIR=folder)
    remote = run_python(*command, "--url", server.url, cwd=tmp_path)
    assert (local.returncode, remote.returncode) == (0, 0)
    assert local.stdout == remote.stdout
    assert f"{scores('permit_easy', 'greedy', 1)[0]:.4f}" in local.stdout
    assert f"Not loaded: {folder / 'broken.yaml'}, line 4, at bugdet: Unknown key" in local.stderr

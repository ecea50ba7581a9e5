import json

import pytest

import panchayat
from tests.playing import REGISTRY, scores
from tests.serving import refusal, run_python

PLAN = {"mgnrega_allocation": {"F001": 20, "F003": 15}}


def test_the_front_page(http):
    assert http.get("/").json() == {"status": "ok", "env": "village-welfare-allocator"}
    assert http.get("/list_environments").json() == list(REGISTRY.worlds)


def test_the_task_list(http):
    tasks = http.get("/tasks").json()["tasks"]
    assert [task["task_id"] for task in tasks] == ["easy", "medium", "hard"]
    assert set(tasks[0]) == {
        "versions",
        "based_on",
        "same_for_every_seed",
        "has_levels",
        "board",
        *("task_id", "world", "name", "description", "difficulty", "version", "max_steps"),
        *("success_threshold", "options", "action_schema"),
    }
    assert tasks[0]["action_schema"]["pm_awas_allocation"]["type"] == "array"
    everything = http.get("/tasks?world=all").json()["tasks"]
    assert [task["task_id"] for task in everything] == list(REGISTRY.tasks)
    assert {task["world"] for task in http.get("/tasks?world=village").json()["tasks"]} == {
        "village"
    }
    assert "Nearest valid: village" in http.get("/tasks?world=vilage").json()["detail"]


def test_with_curl_reset_and_grader_mean_the_same_village(server):
    as_curl = {"Content-Type": "application/x-www-form-urlencoded"}
    with server.http(**as_curl) as http:
        assert http.post("/reset").json()["task_id"] == "easy"
        assert http.get("/state").json()["replay"]["seed"] == 0
        played = http.post("/step", json=PLAN | {"finalize": True}).json()
        graded = http.post("/grader", json={"action": PLAN}).json()
    assert graded.items() > played["reward"].items()
    assert graded["grader_score"] == played["reward"]["total_reward"]
    assert played["info"]["score"] == graded["grader_score"] > 0
    assert {name for name in graded if name.endswith("_score")} == {
        *("need_coverage_score", "fairness_score", "eligibility_score"),
        *("anomaly_detection_score", "budget_adherence_score", "grader_score"),
    }


def test_a_named_session_gets_a_fresh_seed_each_time(http):
    seeds = set()
    for _ in range(3):
        http.post("/reset")
        seeds.add(http.get("/state").json()["replay"]["seed"])
    assert len(seeds) == 3


def test_the_state(http):
    seen = http.post("/reset", json={"task_id": "hard", "seed": 4, "episode_id": "run 1"}).json()
    http.post("/step", json={"action": PLAN})
    state = http.get("/state").json()
    assert (state["episode_id"], state["step_count"], state["done"]) == ("run 1", 1, False)
    assert state["last_action"] == PLAN
    assert state["village"]["families"] == seen["families"]
    assert http.post("/reset", json=state["replay"]).json()["step_number"] == 1
    assert http.get("/state").json() == state


def test_baseline_plays_now(http):
    reply = http.post("/baseline").json()
    played = {task_id: scores(task_id, "greedy", 1)[0] for task_id in ("easy", "medium", "hard")}
    assert reply == played | {"average": pytest.approx(sum(played.values()) / 3, abs=1e-6)}
    other = http.post("/baseline", json={"task_ids": ["easy"], "policy": "random", "seed": 2})
    assert other.json() == dict.fromkeys(["easy", "average"], scores("easy", "random", 3)[2])


def test_a_rollout_goes_on_from_the_moves_given(http):
    case = {"task_id": "medium", "seed": 3, "actions": [PLAN]}
    reply = http.post("/rollout", json=case | {"policy": "reference"}).json()
    assert [set(action) for action in reply["actions"]] == [
        {"ration_upgrade_allocation", "finalize"}
    ]
    graded = http.post("/grader", json=case | {"actions": [PLAN, *reply["actions"]]}).json()
    assert graded["grader_score"] == reply["score"] > 0.3


@pytest.mark.parametrize(
    ("body", "status", "code", "cause"),
    [
        ({"task_id": "herd"}, 400, "unknown_task", "Nearest valid: hard"),
        ({"sead": 1}, 422, "bad_parameters", "Nearest valid: seed"),
        ({"seed": -1}, 422, "bad_parameters", "seed"),
        ({"seed": 2**53}, 422, "bad_parameters", "seed"),
        ({"seed": True}, 422, "bad_parameters", "seed"),
        ({"split": "dev"}, 422, "bad_parameters", "'validation'"),
        ({"index": 1, "seed": 1}, 422, "bad_parameters", "one or the other"),
        ({"index": 10**9}, 422, "bad_parameters", "index must be from 0"),
        ({"options": {"family": 9}}, 422, "bad_parameters", "Nearest valid: families"),
        ({"task_version": 99}, 422, "wrong_task_version", "only 1, 2"),
        ({"split": "sealed"}, 422, "no_seal_key", "PANCHAYAT_SEAL_KEY"),
        ({"actions": [{"finalize": True}]}, 422, "bad_parameters", "/grader"),
        ({"actions": [{}] * 9}, 422, "bad_parameters", "/grader"),
        ([], 422, "bad_parameters", "an object"),
    ],
)
@pytest.mark.parametrize("path", ["/reset", "/village/reset"])
def test_a_bad_reset_leaves_the_running_episode_alone(http, path, body, status, code, cause):
    http.post("/reset")
    before = http.get("/state").json()
    response = http.post(path, json=body)
    assert refusal(response) == (status, code)
    assert cause in response.json()["detail"]
    assert http.get("/state").json() == before


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"\xff", b"[]", b'{"mgnrega_allocation": {"F001": -1}}', b'{"action": {"x": 1}}'],
)
def test_a_person_who_mistypes_loses_no_turn(http, body):
    http.post("/reset")
    assert refusal(http.post("/step", content=body))[0] == 422
    assert http.get("/state").json()["step_count"] == 0


def test_the_grader_is_strict_with_one_action_and_forgiving_with_a_list(http):
    assert refusal(http.post("/grader", json={"action": "nonsense"})) == (422, "malformed_action")
    listed = http.post("/grader", json={"actions": ["nonsense", PLAN]}).json()
    alone = http.post("/grader", json={"action": PLAN}).json()
    assert listed.pop("explanation")[-1]["cause"] == "unreadable reply"
    assert listed.items() < alone.items()
    too_late = {"actions": [PLAN] * 3, "action": PLAN}
    assert refusal(http.post("/grader", json=too_late)) == (400, "episode_over")
    assert refusal(http.get("/state")) == (400, "no_episode")


def test_a_batch_is_graded_in_order_with_an_error_in_the_place_of_a_bad_one(http):
    episodes = [{"task_id": "hard", "seed": seed, "actions": [PLAN]} for seed in range(70)]
    odd = [{"task_id": "herd"}, {"sede": 1}, {"action": "nonsense"}, {"action": PLAN}]
    episodes[1:6] = [*(each | {"seed": 0} for each in odd), "nonsense"]
    grades = http.post("/grader/batch", json={"episodes": episodes}).json()["grades"]
    assert grades == [http.post("/grader", json=episode).json() for episode in episodes]
    codes = [grade.get("code") for grade in grades[:5]]
    assert codes == [None, "unknown_task", "bad_parameters", "malformed_action", None]
    unseeded = http.post("/grader/batch", json={"episodes": [{"actions": [PLAN]}]}).json()
    assert "`seed`" in unseeded["grades"][0]["detail"]
    shaped = episodes[0] | {"reward_mode": "shaped"}
    [brief] = http.post("/grader/batch", json={"episodes": [shaped], "brief": True}).json()[
        "grades"
    ]
    assert brief.keys() == {"total_reward", "grader_score", "shaped_reward", "success"}
    assert brief.items() < http.post("/grader", json=shaped).json().items()
    assert http.post("/grader/batch", json={"episodes": []}).json() == {"grades": []}
    assert "4096" in http.post("/grader/batch", json={"episodes": [{}] * 4097}).json()["detail"]


def test_the_graders_and_connect_take_a_whole_exported_row(server, http, tmp_path):
    flags = ("--task=hard", "--episodes=1", "--out=rows.jsonl")
    assert run_python("-m", "panchayat", "export", *flags, cwd=tmp_path).returncode == 0
    row = json.loads((tmp_path / "rows.jsonl").read_text())
    with panchayat.connect(server.url) as env:
        assert env.reset(**row).task_id == "hard"
        env.step(PLAN)
        graded = http.post("/grader", json=row | {"action": PLAN}).json()
        assert graded["total_reward"] == env.grade()["total_reward"] == panchayat.score(row, PLAN)
    batch = {"episodes": [row | {"actions": [json.dumps(PLAN)]}]}
    assert http.post("/grader/batch", json=batch).json() == {"grades": [graded]}
    assert graded["breakdown"]["coverage_by_scheme"]["mgnrega"] > 0


def test_out_of_turn(http):
    assert refusal(http.post("/step", json=PLAN)) == (400, "no_episode")
    http.post("/reset")
    http.post("/step", json={"finalize": True})
    assert refusal(http.post("/step", json=PLAN)) == (400, "episode_over")
    assert [http.delete("/session").status_code for _ in range(2)] == [204, 204]
    assert refusal(http.get("/state")) == (400, "no_episode")


def test_wrong_routes_and_headers_get_the_same_shape_of_error(http):
    assert refusal(http.get("/nowhere")) == (404, "not_found")
    assert refusal(http.get("/step")) == (405, "method_not_allowed")
    for bad in ("a b", "x" * 129, ""):
        assert refusal(http.post("/reset", headers={"X-Session-Id": bad})) == (
            422,
            "bad_session_id",
        )


@pytest.mark.parametrize("base", ["", *(f"/{world}" for world in REGISTRY.worlds)])
def test_the_docs_have_a_working_example_for_each_route(http, base):
    assert "swagger" in http.get(f"{base}/docs").text
    paths = http.get(f"{base}/openapi.json").json()["paths"]
    assert {"/reset", "/step", "/state", "/mcp", "/schema"} <= paths.keys()
    for path, operations in paths.items():
        for method, operation in operations.items():
            body = operation.get("requestBody", {}).get("content", {}).get("application/json", {})
            assert ("example" in body) == (method == "post")
            response = http.request(method, base + path, json=body.get("example"))
            assert response.is_success, (path, response.text)
            documented = operation["responses"][str(response.status_code)]
            if response.content:
                assert documented["content"][response.headers["content-type"].split(";")[0]][
                    "example"
                ]


def test_openenvs_other_keys_are_ignored_beside_any_action(http):
    http.post("/reset", json={"task_id": "dog_license"})
    assert http.post("/step", json={"action": "pay_fee", "timeout_s": 5}).is_success

"""A repeated key, and a model's raw text, reach the task's reader as they were sent."""

import json

import pytest

from api.routes.wire import refusal_for
from tests.playing import REGISTRY, start
from tests.serving import refusal, say

REPEATS = [
    '{"mgnrega_allocation": {"F001": 20, "F001": 5}}',
    '{"mgnrega_allocation": {"F001": 20}, "mgnrega_allocation": {"F001": 5}}',
]
RPC = '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": %s}'
ARGUMENTS = '{"name": "allocate", "arguments": ACTION}'
OVER_HTTP = {
    "/village/step": '{"action": ACTION}',
    "/village/mcp": RPC % ARGUMENTS,
    "/reset": '{"task_version": VERSION, "seed": 0, "actions": [ACTION]}',
}
OVER_SOCKET = [
    '{"type": "step", "data": ACTION}',
    '{"type": "step", "data": {"type": "call_tool", "tool_name": "allocate", "arguments": ACTION}}',
    '{"type": "mcp", "data": %s}' % (RPC % ARGUMENTS),
    '{"type": "reset", "data": %s}' % OVER_HTTP["/reset"],  # noqa: UP031
]
LAST_KEPT = start("easy", task_version=1).step({"mgnrega_allocation": {"F001": 5}})


@pytest.mark.parametrize("action", REPEATS)
@pytest.mark.parametrize("version", [1, 2])
def test_version_2_refuses_it_on_every_transport_and_version_1_keeps_the_last(
    server, http, session_id, action, version
):
    case = {"task_version": version, "seed": 0}

    def filled(template):
        return template.replace("ACTION", action).replace("VERSION", str(version))

    def check():
        assert http.get("/state").json()["replay"]["actions"] == [action]
        grade = http.get("/grade").json()
        assert grade["total_reward"] == (LAST_KEPT.final_grade().total if version == 1 else 0)

    assert LAST_KEPT.final_grade().total > 0
    for path, body in OVER_HTTP.items():
        http.post("/reset", json=case)
        assert http.post(path, content=filled(body)).is_success
        check()
    with server.socket(f"/ws?session_id={session_id}") as socket:
        for message in OVER_SOCKET:
            say(socket, "reset", case)
            socket.send(filled(message))
            assert json.loads(socket.recv())["type"] != "error"
            check()
    for path, body in [
        ("/step", "ACTION"),
        ("/step", '{"action": ACTION, "timeout_s": 1}'),
        ("/grader", '{"task_version": VERSION, "action": ACTION}'),
    ]:
        http.post("/reset", json=case)
        assert http.post(path, content=filled(body)).status_code == (200 if version == 1 else 422)


def test_a_tools_own_fields_are_kept_beside_repeated_arguments(http):
    world, tool = next((w, t) for w in REGISTRY.worlds.values() for t in w.tools if t.sets)
    http.post(f"/{world.name}/reset")
    call = f'{{"name": "{tool.name}", "arguments": {{"x": 1, "x": 2}}}}'
    http.post(f"/{world.name}/mcp", content=RPC % call)
    played = json.loads(http.get("/state").json()["last_action"], object_pairs_hook=list)
    assert played == [("x", 1), ("x", 2), *tool.sets.items()]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/reset", '{"seed": 1, "seed": 2}'),
        ("/reset", '{"options": {"families": 9, "families": 10}}'),
        ("/village/step", '{"action": {}, "action": {"finalize": true}}'),
    ],
)
def test_outside_an_action_it_is_the_callers_mistake(http, path, body):
    http.post("/reset")
    reply = http.post(path, content=body)
    assert refusal(reply) == (422, "invalid_json")
    assert "is repeated" in reply.json()["detail"]


@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=lambda world: world.name)
def test_the_root_hands_raw_text_to_the_reader(http, world):
    task_id = world.newest[0].id
    text = f'<think>{{"a draft": 1}}</think>\nSo: {json.dumps(world.action_model.example)}'
    http.post("/reset", json={"task_id": task_id, "seed": 0})
    reply = http.post("/step", json={"action": text}).json()
    assert reply["observation"]["message"] == start(task_id).step(text).observation()["message"]
    assert http.get("/state").json()["last_action"] == text


def test_a_worlds_own_error_code_is_the_callers_mistake_too():
    assert refusal_for("no_such_well").status == 400

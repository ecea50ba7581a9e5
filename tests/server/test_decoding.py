"""A repeated key, and a model's raw text, reach the task's reader as they were sent."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from api.routes.decoding import MAX_VALUES
from api.routes.wire import refusal_for
from environment.core.json_values import decode
from tests.playing import ANY_JSON, REGISTRY, start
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
    "/reset": '{"seed": 0, "actions": [ACTION]}',
}
OVER_SOCKET = [
    '{"type": "step", "data": ACTION}',
    '{"type": "step", "data": {"type": "call_tool", "tool_name": "allocate", "arguments": ACTION}}',
    '{"type": "mcp", "data": %s}' % (RPC % ARGUMENTS),
    '{"type": "reset", "data": %s}' % OVER_HTTP["/reset"],  # noqa: UP031
]


@pytest.mark.parametrize("action", REPEATS)
def test_it_loses_the_turn_on_every_transport(server, http, session_id, action):
    def check():
        [played] = http.get("/state").json()["replay"]["actions"]
        assert "is repeated" in played["lost_turn"]

    for path, body in OVER_HTTP.items():
        http.post("/reset")
        assert http.post(path, content=body.replace("ACTION", action)).is_success
        check()
    with server.socket(f"/ws?session_id={session_id}") as socket:
        for message in OVER_SOCKET:
            say(socket, "reset")
            socket.send(message.replace("ACTION", action))
            assert json.loads(socket.recv())["type"] != "error"
            check()
    for path, body in [
        ("/step", "ACTION"),
        ("/step", '{"action": ACTION, "timeout_s": 1}'),
        ("/grader", '{"action": ACTION}'),
    ]:
        http.post("/reset")
        reply = http.post(path, content=body.replace("ACTION", action))
        assert refusal(reply) == (422, "malformed_action")
    batch = http.post(
        "/grader/batch", content=f'{{"episodes": [{{"seed": 0, "actions": [{action}]}}]}}'
    )
    assert batch.json()["grades"][0]["explanation"][-1]["cause"] == "unreadable reply"


def test_a_tool_that_sets_fields_is_not_played_with_repeated_arguments(http):
    world, tool = next((w, t) for w in REGISTRY.worlds.values() for t in w.tools if t.sets)
    http.post(f"/{world.name}/reset")
    call = f'{{"name": "{tool.name}", "arguments": {{"x": 1, "x": 2}}}}'
    http.post(f"/{world.name}/mcp", content=RPC % call)
    assert "is repeated" in http.get("/state").json()["last_action"]["lost_turn"]


@pytest.mark.parametrize("value", ["{}", "[]", "0", '""', '"\\\\"', '{"a":"\\""}'])
def test_too_many_values_are_refused_unparsed_but_text_may_hold_anything(server, http, value):
    values = f"[{','.join([value] * MAX_VALUES)},0]"
    http.post("/reset")
    for path in ("/step", "/village/step", "/reset", "/grader", "/mcp"):
        assert refusal(http.post(path, content=values)) == (413, "too_large")
    with server.socket() as socket:
        socket.send(values)
        assert json.loads(socket.recv())["data"]["cause"] == "too_large"
    assert http.post(
        "/step", json={"action": f"<think>{values[:1_500_000]}</think>{{}}"}
    ).is_success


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
    assert http.get("/state").json()["last_action"] == world.action_model.example


def test_a_worlds_own_error_code_is_the_callers_mistake_too():
    assert refusal_for("no_such_well").status == 400


@given(ANY_JSON, st.sampled_from(["", ', "a": 1', ', "\\u0061": 1', ', "b": 1' + "0" * 30]))
def test_the_quick_parser_changes_nothing(value, more):
    text = f'{{"a": {json.dumps(value)}{more}}}'
    for sent in (text, text.encode()):
        found, repeats = decode(sent)
        assert bool(repeats) == more.endswith(": 1")
        assert repeats or repr(found) == repr(json.loads(text))

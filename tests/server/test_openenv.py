"""Each world's base URL: HTTP, WebSocket, the task API and MCP."""

import json

import jsonschema
import pytest

from tests.playing import REGISTRY, actions_of, as_sent, start, trajectory
from tests.serving import say


@pytest.fixture(params=list(REGISTRY.worlds))
def world(request):
    return REGISTRY.worlds[request.param]


def rpc(http, path, method, **params):
    request = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
    reply = http.post(path, json=request).json()
    assert (reply["jsonrpc"], reply["id"]) == ("2.0", 7)
    return reply


@pytest.mark.parametrize("view", ["json", "text"])
def test_replies_match_the_published_schemas(http, world, view):
    base = f"/{world.name}"
    schemas = http.get(f"{base}/schema").json()
    replies = [http.post(f"{base}/reset", json={"view": view}).json()]
    envelope = {"action": "no idea", "timeout_s": 3, "request_id": "r"}
    replies.append(http.post(f"{base}/step", json=envelope).json())
    for reply in replies:
        assert set(reply) == {"observation", "reward", "done", "metadata"}
        flat = reply["observation"] | {"reward": reply["reward"], "done": reply["done"]}
        jsonschema.validate(flat, schemas["observation"])
    assert replies[1]["observation"]["error"]
    assert replies[1]["observation"]["step_number"] == 1
    jsonschema.validate(http.get(f"{base}/state").json(), schemas["state"])
    assert not jsonschema.Draft202012Validator(schemas["observation"]).is_valid({"task_id": "x"})


def test_a_step_needs_the_envelope(http):
    http.post("/village/reset")
    assert http.post("/village/step", json={"finalize": True}).status_code == 422
    assert http.get("/state").json()["step_count"] == 0


def test_a_session_named_only_in_the_body_does_not_play_another(http):
    http.post("/village/reset")
    refused = http.post("/village/step", json={"action": {}, "session_id": "another"})
    assert (refused.status_code, http.get("/state").json()["step_count"]) == (422, 0)
    assert "X-Session-Id" in refused.json()["detail"]


def test_another_worlds_task_is_refused_with_the_right_url(http, world):
    for other in REGISTRY.worlds.keys() - {world.name}:
        wanted = {"task_id": world.newest[0].id}
        assert f"/{world.name}" in http.post(f"/{other}/reset", json=wanted).json()["detail"]
        http.post("/reset", json=wanted)
        assert http.post(f"/{other}/step", json={"action": {}}).json()["code"] == "wrong_world"
    assert http.post(f"/{world.name}/reset").json()["observation"]["task_id"] == world.newest[0].id


class TestCatalogue:
    def test_an_entry_resets_to_the_case_of_its_index(self, http, world):
        base, last = f"/{world.name}", len(world.newest) * 1000 - 1
        assert http.post(f"{base}/num_tasks", json={"split": "test"}).json() == {
            "num_tasks": last + 1
        }
        entry = http.post(f"{base}/task", json={"split": "test", "index": last}).json()["task"]
        assert entry == {"task_id": world.newest[-1].id, "split": "test", "seed": 999}
        by_index = http.post(f"{base}/reset", json={"split": "test", "index": last}).json()
        assert by_index == http.post(f"{base}/reset", json=entry).json()
        for index in (-1, last + 1):
            assert (
                http.post(f"{base}/task", json={"split": "test", "index": index}).status_code == 400
            )

    def test_a_reply_holds_at_most_1000(self, http):
        page = http.post("/village/tasks", json={"split": "train"}).json()
        assert (len(page["tasks"]), page["next_start"]) == (1000, 1000)
        page = http.post("/village/task_range", json={"start": 99_999, "stop": 100_001}).json()
        assert [(t["task_id"], t["seed"]) for t in page["tasks"]] == [
            ("easy", 99_999),
            ("medium", 0),
        ]
        assert page["next_start"] is None
        assert http.post("/village/task_range", json={"start": 10**30}).json()["tasks"] == []

    def test_it_is_found_the_way_openenv_looks_for_it(self, http):
        for base in ("", "/village"):
            name = http.get(f"{base}/list_environments").json()[0]
            splits = http.get(f"{base}/{name}/splits").json()
            assert [split["name"] for split in splits] == ["train", "validation", "test"]


class TestSocket:
    @pytest.mark.parametrize(
        ("message", "code"),
        [
            ("{", "INVALID_JSON"),
            (b"\xff\x00", "INVALID_JSON"),
            ("[" * 100_000, "INVALID_JSON"),
            ("[]", "UNKNOWN_TYPE"),
            ('{"type": "rest"}', "UNKNOWN_TYPE"),
            ('{"type": "step"}', "VALIDATION_ERROR"),
            ('{"type": "reset", "data": {"seed": "x"}}', "VALIDATION_ERROR"),
            ('{"type": "reset", "data": {"task_id": "\\ud800"}}', "VALIDATION_ERROR"),
            (" " * (4 * 2**20 + 1), "VALIDATION_ERROR"),
        ],
        ids=lambda value: ascii(value)[:30],
    )
    def test_an_error_leaves_the_socket_and_the_episode(self, server, message, code):
        with server.socket() as socket:
            say(socket, "reset")
            before = say(socket, "state")
            socket.send(message)
            reply = json.loads(socket.recv())
            assert (reply["type"], reply["data"]["code"]) == ("error", code)
            assert say(socket, "state") == before

    @pytest.mark.parametrize(
        "days", [float("nan"), "\ud800", -1, 10**400], ids=["nan", "text", "-1", "huge"]
    )
    def test_a_models_mistake_is_an_observation(self, server, days):
        with server.socket("/ws") as socket:
            assert say(socket, "step", {})["data"]["code"] == "SESSION_ERROR"
            say(socket, "reset")
            reply = say(socket, "step", {"mgnrega_allocation": {"F001": days}})["data"]
            assert reply["observation"]["error"]
            assert (reply["reward"], reply["done"]) == (0, False)
            assert say(socket, "state")["data"]["step_count"] == 1

    def test_a_named_session_outlives_the_socket(self, server, http, session_id):
        http.post("/reset")
        with server.socket(f"/village/ws?session_id={session_id}") as socket:
            say(socket, "step", {})
        with server.socket(additional_headers={"X-Session-Id": session_id}) as socket:
            say(socket, "step", {})
            socket.send('{"type": "close"}')
        assert http.get("/state").json()["step_count"] == 2

    def test_tools_can_be_called_as_steps_and_as_mcp_messages(self, server):
        with server.socket() as socket:
            tools = say(socket, "step", {"type": "list_tools"})["data"]["observation"]["tools"]
            listed = say(socket, "mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})
            assert listed["data"]["result"]["tools"] == tools
            say(socket, "reset", {"seed": 0})
            missing = say(socket, "step", {"type": "call_tool", "tool_name": "reset"})["data"]
            assert missing["observation"]["error"]["error_type"] == "tool_not_found"
            (action,) = actions_of(trajectory(start("easy"), "oracle")[-1])
            call = {"type": "call_tool", "tool_name": "allocate", "arguments": action}
            reply = say(socket, "step", call)["data"]
            assert (reply["reward"], reply["done"]) == (1, True)


class TestMcp:
    def test_the_tools_play_an_episode_in_the_text_view(self, http, session_id, server, world):
        task_id, path = world.newest[-1].id, f"/{world.name}/mcp?session_id={session_id}"
        http.post("/reset", json={"task_id": task_id, "seed": 5})
        first, *later = trajectory(start(task_id, 5), "reference")
        with server.http() as agent:
            tools = rpc(agent, path, "tools/list")["result"]["tools"]
            schemas = {tool["name"]: tool["inputSchema"] for tool in tools}
            assert list(schemas) == ["observe", *(tool.name for tool in world.tools)]
            text = first.with_tools().text(whole=True)
            assert rpc(agent, path, "tools/call", name="observe")["result"] == {
                "content": [{"type": "text", "text": text}],
                "isError": False,
                "data": text,
            }
            for episode in later:
                name, arguments = world.call_of(actions_of(episode)[-1])
                jsonschema.validate(arguments, schemas[name])
                result = rpc(agent, path, "tools/call", name=name, arguments=arguments)["result"]
                assert result["data"] == episode.with_tools().text(whole=False)
            assert rpc(agent, path, "tools/call", name=name, arguments=arguments)["result"][
                "isError"
            ]
        graded = http.post("/grader", json=http.get("/state").json()["replay"]).json()
        assert graded["breakdown"] == as_sent(later[-1].final_grade().breakdown)

    def test_bad_arguments_cost_a_turn_and_an_unknown_tool_does_not(self, http):
        assert "Reset first" in rpc(http, "/mcp", "tools/call", name="observe")["result"]["data"]
        http.post("/reset")
        assert rpc(http, "/mcp", "tools/call", name="allocate", arguments={"x": 1})["result"][
            "isError"
        ]
        assert rpc(http, "/mcp", "tools/call", name="grade")["error"]["code"] == -32602
        assert http.get("/state").json()["step_count"] == 1

    def test_the_manners_of_json_rpc(self, http):
        assert http.post("/mcp", json={}).json()["error"]["code"] == -32600
        assert http.post("/mcp", content="{").json()["error"]["code"] == -32700
        assert rpc(http, "/mcp", "server/discover")["error"]["code"] == -32601
        notified = http.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        assert (notified.status_code, notified.content) == (202, b"")

    @pytest.mark.parametrize(
        ("body", "version", "status"),
        [
            ("{", None, 400),
            ("[]", None, 400),
            ('{"jsonrpc": "1.0", "id": 1, "method": "ping"}', None, 400),
            ("{}", None, 200),  # OpenEnv's validator wants this.
            ('{"jsonrpc": "2.0", "id": 1, "result": {}}', None, 202),
            ('{"jsonrpc": "2.0", "id": 1, "method": "no/such"}', None, 200),
            ('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', "2025-06-18", 200),
            ('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', "1900-01-01", 400),
            ('{"jsonrpc": "2.0", "method": "notifications/initialized"}', "nonsense", 400),
        ],
    )
    def test_the_statuses_of_streamable_http(self, http, body, version, status):
        headers = {"MCP-Protocol-Version": version} if version else {}
        reply = http.post("/mcp", content=body, headers=headers)
        assert reply.status_code == status
        assert status == 202 or reply.json()["jsonrpc"] == "2.0"

    def test_there_is_no_stream_to_open_or_session_to_end(self, http):
        assert [http.request(verb, "/mcp").status_code for verb in ("GET", "DELETE")] == [405, 405]

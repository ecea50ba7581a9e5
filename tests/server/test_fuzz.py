"""Whatever arrives, the server answers it, and another session is none the worse."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.models import ResetParams
from tests.playing import ANY_JSON, REGISTRY
from tests.serving import peer_python, run_python, say

pytestmark = pytest.mark.slow

BASES = ["", *(f"/{world}" for world in REGISTRY.worlds)]
AWKWARD = [
    "NaN",
    "-Infinity",
    "1e999",
    "9" * 30,
    "9" * 400,
    "9" * 5000,
    '"\\ud800"',
    '{"\\udfff": 1}',
    "true",
]
AWKWARD += ["[" * depth + "]" * depth for depth in (40, 300, 900, 5000)]
AWKWARD += [json.dumps('{"age":' + "[" * 1000 + "]" * 1000 + "}")]
_SLOT = "awkward value here"


def objects(names, values):
    return st.dictionaries(st.sampled_from(list(names)), values, max_size=3)


def messages(world):
    """Socket messages, MCP messages and reset parameters: nearly right, with something awkward."""
    values = st.just(_SLOT) | st.lists(st.just(_SLOT), max_size=1) | ANY_JSON
    values |= st.dictionaries(st.sampled_from(["F001", "age"]), values, max_size=1)
    actions = objects(world.action_model.model_fields, values) | values
    options = objects([*world.newest[-1].rules.options_model.model_fields, "level"], values)
    resets = objects(ResetParams.model_fields, values | options | st.lists(actions, max_size=2))
    names = st.sampled_from([tool["name"] for tool in world.tool_definitions]) | values
    methods = ["tools/call", "tools/list", "initialize", "openenv/session/close"]
    params = st.fixed_dictionaries(
        {"name": names, "arguments": actions},
        optional={"session_id": values, "protocolVersion": values},
    )
    rpc = st.fixed_dictionaries(
        {
            "jsonrpc": st.just("2.0"),
            "id": st.just(1) | values,
            "method": st.sampled_from(methods) | values,
            "params": params | values,
        }
    )
    call = st.fixed_dictionaries(
        {"type": st.just("call_tool"), "tool_name": names, "arguments": actions}
    )
    frames = st.one_of(
        st.fixed_dictionaries({"type": st.just(kind), "data": data})
        for kind, data in [
            ("reset", resets),
            ("step", actions | call),
            ("mcp", rpc),
            (_SLOT, values),
        ]
    )

    def encoded(strategy):
        return st.builds(
            lambda value, awkward: json.dumps(value).replace(json.dumps(_SLOT), awkward),
            strategy,
            st.sampled_from(AWKWARD),
        )

    return encoded(frames), encoded(rpc), encoded(resets)


@pytest.fixture
def bystander(server):
    with server.http("bystander") as http:
        http.post("/reset", json={"task_id": "hard"})
        before = http.get("/state").json()
        yield
        assert http.get("/state").json() == before


@pytest.mark.usefixtures("bystander")
@pytest.mark.parametrize("name", REGISTRY.worlds)
def test_every_socket_message_gets_an_answer(server, name):
    frames, _, _ = messages(REGISTRY.worlds[name])
    with server.socket(f"/{name}/ws") as socket:

        @settings(max_examples=300)
        @given(frames | frames.map(str.encode) | st.binary())
        def send(frame):
            say(socket, "reset")
            socket.send(frame)
            assert json.loads(socket.recv(timeout=60))["type"] in {"observation", "mcp", "error"}
            assert say(socket, "state")["type"] == "state"

        send()


@pytest.mark.usefixtures("bystander")
@pytest.mark.parametrize("name", REGISTRY.worlds)
def test_every_mcp_message_and_reset_gets_an_answer(http, name):
    _, rpcs, resets = messages(REGISTRY.worlds[name])

    @settings(max_examples=150)
    @given(rpcs | st.binary(), resets)
    def send(rpc, reset):
        http.post(f"/{name}/reset")
        assert http.post(f"/{name}/mcp", content=rpc).status_code in {200, 202, 400}
        for path in (f"/{name}/reset", "/grader", "/step"):
            assert http.post(path, content=reset).status_code in {200, 400, 422}
        assert http.get("/state").is_success

    send()


@pytest.mark.usefixtures("bystander")
@pytest.mark.parametrize("base", BASES)
def test_schemathesis_finds_no_fault(server, tmp_path, base):
    checks = "not_a_server_error,response_schema_conformance,content_type_conformance"
    # Each world's document covers its own paths, so the root's run can leave those out.
    others = () if base else ("--exclude-path-regex", f"^/({'|'.join(REGISTRY.worlds)})/")
    done = run_python(
        *("-m", "schemathesis.cli", "run", f"{server.url}{base}/openapi.json", *others),
        *("--url", server.url + base, "--checks", checks, "--max-examples", 20, "--seed", 1),
        *("--phases", "examples,coverage,fuzzing", "--request-timeout", 60),
        python=peer_python("schemathesis"),
        cwd=tmp_path,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "passed" in done.stdout

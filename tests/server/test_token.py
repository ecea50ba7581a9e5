import socket

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import panchayat
from api.routes.routing import MAX_ANONYMOUS_BODY
from tests.client.stand_in import stand_in
from tests.serving import refusal, run_python, say, serving

TOKEN, SEAL_KEY = "s3cret-token", "k" * 32
OBSERVE = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "observe"}}


@pytest.fixture(scope="module")
def server():
    with serving(api_token=TOKEN, seal_key=SEAL_KEY) as running:
        yield running


@pytest.fixture
def trainer(server, session_id):
    with server.http(session_id, Authorization=f"Bearer {TOKEN}") as client:
        yield client


def test_every_route_but_the_front_page_and_health_needs_it(trainer, server):
    paths = trainer.get("/openapi.json").json()["paths"]
    paths |= {
        "/docs": ["get"],
        "/village/openapi.json": ["get"],
        "/village/village/splits": ["get"],
    }
    with server.http() as stranger:
        for path, methods in paths.items():
            is_open = path == "/" or path.endswith(("/health", "/ready"))
            for method in methods:
                assert stranger.request(method, path).status_code == (200 if is_open else 401), path


@pytest.mark.parametrize(
    "offered", ["Bearer", "Bearer wrong", TOKEN, "Basic !!", f"Basic {TOKEN}", b"Bearer \xe9"]
)
def test_a_wrong_token_is_refused(http, offered):
    refused = http.get("/tasks", headers={"Authorization": offered})
    assert (refused.status_code, refused.json()["code"]) == (401, "unauthorized")


def test_it_may_be_the_password_in_the_url(server):
    with panchayat.connect(server.url.replace("//", f"//any:{TOKEN}@")) as env:
        assert env.reset().task_id == "easy"
    with connect(f"ws://any:{TOKEN}@127.0.0.1:{server.port}/village/ws", proxy=None) as link:
        assert say(link, "reset")["type"] == "observation"
    with pytest.raises(InvalidStatus, match="401"), server.socket():
        pass


def test_the_client_takes_it_as_an_argument_or_from_the_environment(server, tmp_path):
    with pytest.raises(panchayat.PanchayatError, match="needs its API token"):
        panchayat.connect(server.url, token="wrong").reset()
    with panchayat.connect(server.url, token=TOKEN) as env:
        env.reset()
        env.fork().close()
    script = f"import panchayat; panchayat.connect({server.url!r}).reset()"
    assert run_python("-c", script, cwd=tmp_path, PANCHAYAT_API_TOKEN=TOKEN).returncode == 0


def test_a_sessions_id_opens_its_tools_and_nothing_else(server, trainer, session_id):
    trainer.post("/reset")
    trainer.post("/reset", headers={"X-Session-Id": "default"})
    mine = f"/village/mcp?session_id={session_id}"
    with server.http() as agent:
        assert "Gram Panchayat" in agent.post(mine, json=OBSERVE).json()["result"]["data"]
        refused = [
            agent.post("/village/mcp", json=OBSERVE),
            agent.post("/village/mcp?session_id=default", json=OBSERVE),
            agent.post("/village/mcp?session_id=guess", json=OBSERVE),
            agent.post(
                mine, json=OBSERVE | {"params": {"name": "observe", "session_id": "default"}}
            ),
            agent.post(mine, json=OBSERVE | {"method": "openenv/session/create"}),
            agent.get(f"/state?session_id={session_id}"),
            agent.post(f"/reset?session_id={session_id}"),
        ]
        assert {response.status_code for response in refused} == {401}
    with pytest.raises(InvalidStatus, match="401"), server.socket(f"/ws?session_id={session_id}"):
        pass


def test_it_has_a_header_of_its_own_for_gateways_that_want_authorization(server):
    gateway = {"Authorization": "Bearer hf_theirs"}
    both = gateway | {"X-Panchayat-Token": TOKEN}
    with server.http() as http:
        assert http.get("/tasks", headers=both).is_success
        assert http.get("/tasks", headers=both | {"X-Panchayat-Token": "no"}).status_code == 401
    with server.socket(additional_headers=both) as link:
        assert say(link, "reset")["type"] == "observation"
    with panchayat.connect(server.url, token=TOKEN, headers=gateway) as env:
        env.reset()
        env.fork().close()
    with stand_in(lambda _: (404, b"")) as (url, requests), pytest.raises(panchayat.PanchayatError):
        panchayat.connect(url, token=TOKEN, headers={"authorization": "Bearer hf_theirs"}).reset()
    assert requests[0].headers["authorization"] == "Bearer hf_theirs"
    with pytest.raises(panchayat.PanchayatError, match="one line"):
        panchayat.connect(server.url, headers={"Authorization": "a\r\nb"})


@pytest.mark.parametrize(
    ("line", "status"),
    [("POST /mcp", 401), ("POST /mcp?session_id=guess", 401), ("GET /health", 200)],
)
def test_a_strangers_long_body_is_not_waited_for(server, line, status):
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as raw:
        raw.sendall(f"{line} HTTP/1.1\r\nHost: x\r\nContent-Length: 4000000\r\n\r\n".encode())
        assert raw.recv(100).startswith(f"HTTP/1.1 {status}".encode())


def test_an_agent_with_a_live_session_may_send_a_long_body(server, trainer, session_id):
    trainer.post("/reset")
    long = OBSERVE | {"padding": "x" * MAX_ANONYMOUS_BODY}
    named_inside = OBSERVE | {"params": {"name": "observe", "session_id": session_id}}
    with server.http() as agent:
        assert agent.post(f"/mcp?session_id={session_id}", json=long).is_success
        assert agent.post("/mcp", json=named_inside).is_success


def test_the_sealed_split_needs_the_servers_own_key(trainer, tmp_path):
    trainer.post("/reset", json={"split": "sealed"})
    replay = trainer.get("/state").json()["replay"]
    assert trainer.post("/grader", json=replay).is_success
    assert SEAL_KEY not in str(replay)
    other = trainer.post("/grader", json=replay | {"seal_id": "0" * 16})
    assert refusal(other) == (422, "wrong_seal_key")
    unguarded = run_python("-m", "panchayat", "serve", cwd=tmp_path, PANCHAYAT_SEAL_KEY=SEAL_KEY)
    assert unguarded.returncode != 0
    assert "PANCHAYAT_API_TOKEN" in unguarded.stderr


def test_with_a_token_the_page_works_under_any_name(trainer):
    page = {"Origin": "http://gpu.example.org:7860", "Host": "gpu.example.org:7860"}
    assert trainer.post("/reset", headers=page).is_success
    assert trainer.post("/reset", headers={"Origin": "http://other.example"}).status_code == 403

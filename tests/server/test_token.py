import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import panchayat
from tests.serving import run_python, say, serving

TOKEN = "s3cret-token"
OBSERVE = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "observe"}}


@pytest.fixture(scope="module")
def server():
    with serving(api_token=TOKEN) as running:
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
    with connect(f"ws://any:{TOKEN}@127.0.0.1:{server.port}/village/ws", proxy=None) as socket:
        assert say(socket, "reset")["type"] == "observation"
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

"""An agent's address opens its episode's tools and files, and nothing else."""

from io import BytesIO
from zipfile import ZipFile

import pytest

import panchayat
from tests.playing import REGISTRY, start
from tests.serving import refusal, serving

TOKEN = "s3cret"


@pytest.fixture(scope="module", params=["", TOKEN], ids=["open", "token"])
def guarded(request):
    with serving(api_token=request.param) as running:
        yield running


@pytest.fixture
def trainer(guarded, session_id):
    with guarded.http(session_id, Authorization=f"Bearer {TOKEN}") as client:
        yield client


@pytest.fixture
def agent(guarded):
    with guarded.http() as client:
        yield client


def rpc(http, url, method="tools/call", **params):
    return http.post(url, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def test_it_plays_one_episode_and_dies_with_it(trainer, agent, session_id):
    assert refusal(trainer.post("/agent")) == (400, "no_episode")
    trainer.post("/reset", json={"task_id": "hard", "seed": 3})
    given = trainer.post("/agent").json()
    url = given["mcp_url"]
    assert given == trainer.post("/agent").json() == {"mcp_url": url}
    assert session_id not in url
    episode = start("hard", 3).with_tools()
    observed = rpc(agent, url, name="observe", padding="x" * 100_000)
    assert observed.json()["result"]["data"] == episode.text(whole=True)
    assert "X-Episode-Position" not in observed.headers
    rpc(agent, url, name="allocate", arguments=episode.rules.oracle(episode.state))
    assert trainer.get("/grade").json()["total_reward"] == 1
    trainer.post("/reset", json={"task_id": "hard", "seed": 3})
    assert refusal(rpc(agent, url, name="observe")) == (404, "unknown_agent")
    assert trainer.post("/agent").json()["mcp_url"] != url


def test_its_secret_opens_nothing_else(trainer, agent):
    other = {"X-Session-Id": "other"}
    trainer.post("/reset", json={"task_id": "easy"}, headers=other)
    trainer.post("/reset", json={"task_id": "audit"})
    url = trainer.post("/agent").json()["mcp_url"]
    base, secret = url.removesuffix("/mcp"), url.split("/")[-2]
    for route in ("GET /grade", "GET /state", "POST /fork", "POST /agent", "POST /step"):
        method, path = route.split()
        for headers in ({}, {"X-Session-Id": secret}, {"Authorization": f"Bearer {secret}"}):
            assert agent.request(method, path, headers=headers, json={}).is_client_error
        assert agent.request(method, base + path).status_code == 404
    assert agent.get(f"{base}/files").status_code == 404
    for method in ("openenv/session/create", "openenv/session/close"):
        assert rpc(agent, url, method, session_id="other").json()["error"]["code"] == -32601
    rpc(agent, f"{url}?session_id=other", name="allocate", arguments={}, session_id="other")
    steps = [trainer.get("/state", headers=each).json()["step_count"] for each in (other, {})]
    assert steps == [0, 1]


def test_an_agent_at_an_unnamed_trainers_address_cannot_grade_or_close_the_episode(server):
    with server.http() as trainer, server.http() as agent:
        cookie = dict(trainer.post("/reset").cookies)
        trainer.cookies.clear()  # As with curl.
        url = trainer.post("/agent").json()["mcp_url"]
        trainer.cookies.update(cookie)
        for refused in (agent.get("/grade"), agent.post("/fork"), agent.delete("/session")):
            assert refusal(refused) == (403, "agent_at_work")
        assert trainer.get("/grade").is_success
        rpc(agent, url, name="allocate", arguments={"finalize": True})
        assert agent.get("/grade").is_success


def test_a_finished_episode_tells_no_other_agent_at_its_address_the_answer(server):
    with server.http() as trainer, server.http() as agent:
        trainer.post("/reset")
        url = trainer.post("/agent").json()["mcp_url"]
        rpc(agent, url, name="allocate", arguments={"finalize": True})
        assert refusal(agent.get("/grade")) == (400, "no_episode")
        assert trainer.get("/grade").is_success


def test_behind_a_proxy_the_address_is_the_proxys(http):
    http.post("/reset")
    said = {
        "X-Forwarded-Proto": "https",
        "X-Forwarded-Host": "lab.test",
        "X-Forwarded-Prefix": "/p",
    }
    url = http.post("/agent", headers=said).json()["mcp_url"]
    assert url.startswith("https://lab.test/p/agent/")


@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=lambda world: world.name)
def test_the_files_are_the_same_in_process_through_connect_and_at_files_url(
    guarded, trainer, agent, world
):
    case = {"task_id": world.newest[0].id, "seed": 1}
    episode = start(**case)
    expected = episode.rules.files(episode.state)
    for env in (panchayat.make(), panchayat.connect(guarded.url, token=TOKEN)):
        with env:
            env.reset(**case)
            assert env.files() == expected
    trainer.post("/reset", json=case)
    given = trainer.post("/agent").json()
    assert ("files_url" in given) == bool(expected)
    if expected:
        with ZipFile(BytesIO(agent.get(given["files_url"]).content)) as archive:
            assert {name: archive.read(name).decode() for name in archive.namelist()} == expected

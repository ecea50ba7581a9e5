"""Which web pages may call the server."""

import pytest
from websockets.exceptions import InvalidStatus

from tests.serving import refusal, run_python, say, serving

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
SPACE = "user-space.hf.space"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:3000", "Sec-Fetch-Site": "same-site"},
        {"Origin": "null"},
        {"Origin": ""},
        {"Origin": "http://["},
        {"Origin": "http://rebound.example:7860", "Host": "rebound.example:7860"},
    ],
    ids=str,
)
def test_another_sites_page_is_refused_and_changes_nothing(server, http, headers):
    for path, body in [("/reset", {}), ("/village/mcp", PING), ("/rollout", {})]:
        assert refusal(http.post(path, json=body, headers=headers)) == (403, "forbidden_origin")
    assert refusal(http.get("/state")) == (400, "no_episode")
    with pytest.raises(InvalidStatus, match="403"), server.socket(origin=headers["Origin"]):
        pass


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://localhost:7860", "Host": "localhost:7860"},
        {"Origin": "http://[::1]:7860", "Host": "[::1]:7860"},
        {"Origin": "http://192.168.1.5:7860", "Host": "192.168.1.5:7860"},
        {"Origin": "http://gpu-box:7860", "Host": "gpu-box:7860"},
        {"Origin": f"https://{SPACE}", "Host": SPACE},
        {"Origin": "http://proxy.example", "Host": "proxy.example"},
        {"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"},
        {"Origin": "http://proxy.example:8080", "X-Forwarded-Host": "proxy.example:8080"},
    ],
    ids=str,
)
def test_the_servers_own_page_is_let_in_also_behind_a_proxy(http, headers):
    reply = http.post("/reset", headers=headers)
    assert reply.is_success
    assert "access-control-allow-origin" not in reply.headers


def test_listed_origins_get_cors():
    ours = "https://lab.example"
    asking = {
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "authorization,x-panchayat-token,x-session-id",
    }
    with (
        serving(allowed_origins="http://localhost:3000, https://Lab.example/") as server,
        server.http(Origin=ours) as http,
    ):
        for reply in (http.options("/session", headers=asking), http.post("/reset")):
            assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, ours)
        assert http.get("/nowhere").headers["access-control-allow-origin"] == ours
        with server.socket(origin=ours) as socket:
            assert say(socket, "reset")["type"] == "observation"
        refused = http.post("/reset", headers={"Origin": f"{ours}.other.example"})
        assert refused.status_code == 403
        assert "access-control-allow-origin" not in refused.headers


def test_an_origin_with_no_scheme_is_refused_at_the_start(tmp_path):
    done = run_python(
        "-m", "panchayat", "serve", cwd=tmp_path, PANCHAYAT_ALLOWED_ORIGINS="lab.example"
    )
    assert "PANCHAYAT_ALLOWED_ORIGINS: It should look like" in done.stderr

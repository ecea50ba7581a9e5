import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

import panchayat
from api.sessions import memory_store
from api.sessions.memory_store import MemoryStore
from api.sessions.record import Session
from api.sessions.store import PARK_AFTER_SECONDS, Limits
from tests.playing import start
from tests.serving import refusal, say, wait_until

PLAN = {"mgnrega_allocation": {"F001": 20}}
LONG_PLAN = {"pm_awas_allocation": [f"F{number:012}" for number in range(10_000)]}
BODY_LIMIT = 200_000


@pytest.fixture(scope="module")
def server(serving_with_store):
    with serving_with_store() as running:
        yield running


@pytest.fixture(scope="module")
def small_server(serving_with_store):
    limits = {"max_sessions": 3, "max_session_bytes": 550_000, "max_body_bytes": BODY_LIMIT}
    with serving_with_store(**limits) as running:
        yield running


def held(server, what="sessions"):
    return server.metric(f"panchayat_{what}") + server.metric(f"panchayat_redis_{what}")


def call(http, url, name, **arguments):
    params = {"name": name, "arguments": arguments}
    return http.post(
        url, json={"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    )


@pytest.mark.parametrize(("path", "body"), [("/step", PLAN), ("/village/step", {"action": PLAN})])
def test_a_repeated_key_repeats_the_reply_and_plays_nothing(http, path, body):
    http.post("/reset", json={"reward_mode": "dense", "view": "text"})
    for key in "abc":
        first, again = (http.post(path, json=body, headers={"Idempotency-Key": key}) for _ in "12")
        assert (first.status_code, first.content) == (200, again.content)
    other = http.post(path, json={"action": {}}, headers={"Idempotency-Key": "c"})
    assert (other.status_code, other.json()["code"]) == (409, "key_conflict")
    assert http.get("/state").json()["step_count"] == 3


def test_a_key_does_not_outlive_its_episode(http):
    for _ in range(2):
        http.post("/reset")
        http.post("/step", json={}, headers={"Idempotency-Key": "k"})
        assert http.get("/state").json()["step_count"] == 1


@pytest.mark.parametrize("families", [20, 2000])
def test_racing_steps_are_played_one_after_the_other(http, families):
    http.post("/reset", json={"options": {"families": families}})
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: http.post("/step", json=PLAN), range(8)))
    played = [r.json()["observation"]["step_number"] for r in replies if r.status_code == 200]
    assert sorted(played) == [1, 2, 3]


def test_a_full_server_parks_finished_sessions_before_it_refuses(small_server):
    with ExitStack() as stack:
        a, b, c, d, e, f = (stack.enter_context(small_server.http(name)) for name in "abcdef")
        for client in (a, b, c):
            client.post("/reset")
        refused = d.post("/reset")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        with small_server.socket("/ws?session_id=g") as socket:
            assert say(socket, "reset")["data"]["code"] == "CAPACITY_REACHED"
        assert refusal(a.post("/fork")) == (503, "server_full")
        assert a.post("/reset").is_success
        for client in (c, b):
            client.post("/step", json={"finalize": True})
        assert [client.post("/reset").status_code for client in (d, e, f)] == [200, 200, 503]
        assert [client.get("/grade").status_code for client in (a, b, c)] == [200] * 3
        assert held(small_server) == 3
        for client in (a, b, c, d, e):
            client.delete("/session")


def test_the_memory_of_sessions_is_capped_and_live_ones_play_on(small_server):
    large = {"options": {"families": 450}}
    with small_server.http("large") as first, small_server.http("other") as second:
        assert first.post("/reset", json={"options": {"families": 5000}}).status_code == 503
        assert first.post("/reset", json=large).is_success
        assert second.post("/reset", json=large).json()["code"] == "server_full"
        assert first.post("/village/step", json={"action": LONG_PLAN}).status_code == 503
        assert first.post("/step", json=PLAN | {"finalize": True}).json()["done"]
        assert second.post("/reset", json=large).is_success
        for http in (first, second):
            http.delete("/session")
    for store in ("", "redis_"):
        assert small_server.metric(f"panchayat_{store}session_bytes") == 0


def test_at_the_byte_cap_every_admitted_episode_finishes_however_long_it_thinks(small_server):
    case = {"task_id": "year", "seed": 0, "view": "text", "options": {"families": 100}}
    thought = f"<think>{'Let me see. ' * 2500}</think>{json.dumps(PLAN)}"
    with ExitStack() as stack:
        clients = [stack.enter_context(small_server.http(f"s{n}")) for n in range(3)]
        admitted = [http for http in clients if http.post("/reset", json=case).is_success]
        assert 0 < len(admitted) < len(clients)
        for _ in range(start(**case).case.max_steps):
            replies = [http.post("/village/step", json={"action": thought}) for http in admitted]
        assert [reply.json().get("done") for reply in replies] == [True] * len(admitted)
        assert clients[-1].post("/reset", json=case).is_success
        for http in clients:
            http.delete("/session")


def test_a_sessions_bytes_do_not_grow_with_reasoning(server, http):
    sizes = []
    for words in (1, 10_000):
        http.post("/reset", json={"task_id": "hard", "seed": 0})
        before = held(server, "session_bytes")
        for answer in (json.dumps(PLAN), "No action."):
            reply = f"<think>{'hm ' * words}</think>{'So. ' * words}{answer}"
            assert http.post("/village/step", json={"action": reply}).is_success
        sizes.append(held(server, "session_bytes") - before)
    assert 0 < sizes[0] == sizes[1] < 300


def test_refused_steps_do_not_keep_a_session_alive(serving_with_store):
    with (
        serving_with_store(max_session_bytes=100_000, session_ttl=1) as server,
        server.http("wordy") as http,
    ):
        http.post("/reset")
        assert refusal(http.post("/step", json=LONG_PLAN)) == (503, "server_full")
        wait_until(lambda: http.post("/step", json=LONG_PLAN).json()["code"] == "no_episode")
        wait_until(lambda: held(server) == held(server, "session_bytes") == 0)


def test_episodes_won_over_mcp_on_a_full_server_wait_for_their_grades(small_server):
    with small_server.http() as http:
        sessions = [{"X-Session-Id": f"won{seed}"} for seed in range(24)]
        for seed, session in enumerate(sessions):
            assert http.post("/reset", json={"seed": seed}, headers=session).is_success
            url = http.post("/agent", headers=session).json()["mcp_url"]
            episode = start("easy", seed)
            call(http, url, "allocate", **episode.rules.oracle(episode.state))
        assert [http.get("/grade", headers=s).json()["total_reward"] for s in sessions] == [1] * 24
        for session in sessions:
            http.delete("/session", headers=session)


def test_observing_needs_no_room(small_server):
    with ExitStack() as stack:
        envs = [stack.enter_context(panchayat.connect(small_server.url, retries=0)) for _ in "abc"]
        for env in (*envs, local := panchayat.make()):
            env.reset(seed=1, act_with="tools")
            env.step(PLAN)
        assert envs[0].observe() == local.observe()
        assert "F020" in local.observe()


@pytest.mark.slow
def test_a_crashed_trainers_sessions_make_way_and_are_not_lost(small_server):
    with ExitStack() as stack:
        crashed = [stack.enter_context(small_server.http(name)) for name in "abc"]
        for http in crashed:
            http.post("/reset", json={"seed": 0})
            http.post("/step", json=PLAN)
        for _ in crashed:
            stack.enter_context(panchayat.connect(small_server.url)).reset()
        for http in crashed:
            assert http.post("/step", json={}).is_success
            last = http.post("/step", json={}).json()
            assert last["info"]["score"] == start("easy").step(PLAN).final_grade().total > 0
            assert held(small_server) == 3
            http.delete("/session")


def test_a_loop_of_unnamed_resets_leaves_room_and_loses_nobodys_episode(small_server):
    with small_server.http() as patient, small_server.http("named") as named:
        patient.post("/reset", json={"seed": 7})
        with small_server.http() as http:
            for _ in range(20):
                assert http.post("/reset").is_success
                assert http.post("/step", json={}).is_success
                cookie = dict(http.cookies)
                http.cookies.clear()
            assert held(small_server) == 1
            assert named.post("/reset").is_success
            assert patient.get("/state").json()["replay"]["seed"] == 7
            http.cookies.update(cookie)
            for each in (http, named, patient):
                each.delete("/session")


def test_unnamed_clients_do_not_get_each_others_episodes(server):
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.2")
    with (
        server.http() as one,
        server.http() as other,
        httpx.Client(base_url=server.url, transport=elsewhere) as no_cookies,
    ):
        clients = {1: one, 2: no_cookies, 3: other}
        for seed, http in clients.items():
            http.post("/village/reset", json={"seed": seed})
        no_cookies.cookies.clear()
        assert httpx.get(f"{server.url}/state", verify=False).json()["replay"]["seed"] == 3
        for seed, http in clients.items():
            episode = start("easy", seed)
            best = {"action": episode.rules.oracle(episode.state)}
            assert http.post("/village/step", json=best).json()["reward"] == 1
        one.delete("/session")
        assert refusal(one.get("/state")) == (400, "no_episode")


def test_resets_that_share_a_cookie_jar_get_a_session_each(server):
    with server.http() as http:
        cookies = [dict(http.post("/reset", json={"seed": seed}).cookies) for seed in (1, 2)]
        for seed, cookie in enumerate(cookies, 1):
            http.cookies = cookie
            assert http.get("/state").json()["replay"]["seed"] == seed


def test_a_step_that_expects_another_episode_or_step_is_refused(server, http, session_id):
    def position(reply):
        return {"X-Episode-Position": reply.headers["X-Episode-Position"]}

    of_another = position(http.post("/reset", json={"seed": 1}))
    first = position(http.post("/reset", json={"seed": 2}))
    keyed = first | {"Idempotency-Key": "k"}
    played, repeated = (http.post("/step", json=PLAN, headers=keyed) for _ in "12")
    assert position(played) == position(repeated) == position(http.get("/state"))
    for wrong in (of_another, first):
        assert refusal(http.post("/step", json={}, headers=wrong)) == (409, "stale_session")
        assert refusal(http.get("/grade", headers=wrong)) == (409, "stale_session")
    with server.socket(f"/ws?session_id={session_id}") as socket:
        step = {"type": "step", "data": {}, "position": played.headers["X-Episode-Position"]}
        for kind in ("observation", "error"):
            socket.send(json.dumps(step))
            assert json.loads(socket.recv())["type"] == kind
        assert say(socket, "state")["position"] == http.get("/state").headers["X-Episode-Position"]
    http.delete("/session")
    assert refusal(http.post("/step", json={}, headers=first)) == (409, "stale_session")


def test_a_history_longer_than_any_body_is_graded_and_forked(server):
    reply = "Let me think. " * 3_800
    with panchayat.connect(server.url, "permit_hard", seed=1) as env:
        local = panchayat.make("permit_hard", seed=1)
        for each in (env, local):
            each.reset()
            for _ in range(80):
                each.step(reply)
        assert env.grade() == local.grade()
        with env.fork() as branch:
            assert branch.observation == local.fork().observation
            assert branch.state() == env.state()
            assert branch.step(reply).observation.step_number == 81 == env.state().step_count + 1


def test_grading_and_forking_a_session(server, http, session_id):
    assert refusal(http.get("/grade")) == refusal(http.post("/fork")) == (400, "no_episode")
    http.post("/reset", json={"task_id": "hard", "view": "text", "reward_mode": "shaped"})
    http.post("/step", json=PLAN)
    replay = http.get("/state").json()["replay"]
    assert http.get("/grade").json() == http.post("/grader", json=replay).json()
    for target in (session_id, "a b", "a\n"):
        assert refusal(http.post("/fork", json={"session_id": target})) == (422, "bad_parameters")
    forked = http.post("/fork").json()
    with server.http(forked["session_id"]) as branch:
        assert branch.post("/step", json={"finalize": True}).json()["done"]
        assert refusal(branch.post("/fork")) == (400, "episode_over")
        assert branch.post("/reset", json=replay).json() == forked["observation"]
    assert http.get("/state").json()["step_count"] == 1


def test_dropped_sockets_free_their_sessions(small_server):
    for _ in range(3):
        with ExitStack() as stack:
            sockets = [stack.enter_context(small_server.socket()) for _ in range(3)]
            assert [say(socket, "reset")["type"] for socket in sockets] == ["observation"] * 3
            assert small_server.metric("panchayat_sessions") == 3
            for socket in sockets:
                socket.close_socket()
        wait_until(lambda: small_server.metric("panchayat_sessions") == 0)


@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_over_the_limit_is_refused(small_server, chunked):
    with small_server.http() as http:
        for size, status in [(BODY_LIMIT, 200), (BODY_LIMIT + 1, 413)]:
            body = b"{}".ljust(size)
            response = http.post("/grader", content=iter([body[:9], body[9:]]) if chunked else body)
            assert response.status_code == status
        assert response.json()["code"] == "too_large"


def test_use_keeps_a_session_alive_whether_it_is_live_or_parked():
    async def scenario():
        now, session = 0, Session.of(start("easy"))
        store = MemoryStore(Limits(2, 10**9, idle_seconds=100), clock=lambda: now)
        for name in ("parked, used", "parked, idle", "used", "idle"):
            await store.put(name, session)
            now += PARK_AFTER_SECONDS
        now = 99
        assert (await store.get("parked, used")).episode is None
        assert (await store.get("used")).episode is not None
        now = 198
        assert [await store.get(name) for name in ("parked, idle", "idle")] == [None, None]
        return await store.sweep()

    assert asyncio.run(scenario())[::2] == (1, 1)


def test_parked_sessions_have_a_cap_of_their_own(monkeypatch):
    session = Session.of(start("easy")).parked()
    monkeypatch.setattr(memory_store, "PARKED_BYTES", 2 * session.size)

    async def scenario():
        store = MemoryStore(Limits(9, 10**9, 100))
        for name in "abc":
            await store.put(name, session)
        return [await store.get(name) for name in "abc"]

    assert asyncio.run(scenario()) == [None, session, session]

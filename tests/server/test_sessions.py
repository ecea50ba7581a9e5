import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

import panchayat
from api.sessions.store import Limits, MemoryStore, Session
from tests.playing import start
from tests.serving import redis, refusal, say, serving, wait_until

PLAN = {"mgnrega_allocation": {"F001": 20}}
BODY_LIMIT = 200_000


@pytest.fixture(scope="module", params=["memory", "redis"])
def serving_with_store(request, tmp_path_factory):
    @contextmanager
    def serve(**settings):
        with ExitStack() as stack:
            if request.param == "redis":
                store = stack.enter_context(redis(tmp_path_factory.mktemp("redis")))
                settings["store_url"] = store.url
            yield stack.enter_context(serving(**settings))

    return serve


@pytest.fixture(scope="module")
def server(serving_with_store):
    with serving_with_store() as running:
        yield running


@pytest.fixture(scope="module")
def small_server(serving_with_store):
    limits = {"max_sessions": 3, "max_session_bytes": 550_000, "max_body_bytes": BODY_LIMIT}
    with serving_with_store(**limits) as running:
        yield running


def held(server):
    return server.metric("panchayat_sessions") + server.metric("panchayat_redis_sessions")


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


def test_a_full_server_drops_the_oldest_finished_session_before_it_refuses(small_server):
    with ExitStack() as stack:
        a, b, c, d, e, f = (stack.enter_context(small_server.http(name)) for name in "abcdef")
        for client in (a, b, c):
            client.post("/reset")
        refused = d.post("/reset")
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        with small_server.socket("/ws?session_id=g") as socket:
            assert say(socket, "reset")["data"]["code"] == "CAPACITY_REACHED"
        assert a.post("/reset").is_success
        for client in (c, b):
            client.post("/step", json={"finalize": True})
        assert d.post("/reset").is_success
        assert [client.get("/state").status_code for client in (a, b, c)] == [200, 200, 400]
        assert [client.post("/reset").status_code for client in (e, f)] == [200, 503]
        for client in (a, d, e):
            client.delete("/session")


def test_the_memory_of_sessions_is_capped_and_live_ones_play_on(small_server):
    large = {"options": {"families": 450}}
    with small_server.http("large") as first, small_server.http("other") as second:
        assert first.post("/reset", json={"options": {"families": 5000}}).status_code == 503
        assert first.post("/reset", json=large).is_success
        assert second.post("/reset", json=large).json()["code"] == "server_full"
        assert first.post("/village/step", json={"action": "x" * 150_000}).status_code == 503
        assert first.post("/step", json=PLAN | {"finalize": True}).json()["done"]
        assert second.post("/reset", json=large).is_success
        second.delete("/session")
    for store in ("", "redis_"):
        assert small_server.metric(f"panchayat_{store}session_bytes") == 0


@pytest.mark.slow
def test_at_the_byte_cap_every_admitted_episode_finishes(serving_with_store):
    """Even one that has spent its reserve on a long reply."""
    ordinary, cap = 500, 600_000
    with (
        serving_with_store(max_session_bytes=cap, reply_bytes=ordinary) as server,
        ExitStack() as stack,
    ):
        clients = [stack.enter_context(server.http(f"s{n}")) for n in range(6)]
        case = {"task_id": "permit_hard", "seed": 0, "view": "text"}
        admitted = [http for http in clients if http.post("/reset", json=case).is_success]
        assert 1 < len(admitted) < len(clients)

        def step(http, size):
            return http.post("/permits/step", json={"action": '"\n' * (size // 2)})

        steps = start(**case).case.max_steps
        assert all(step(http, ordinary * steps // 2 - 2).is_success for http in admitted)
        for _ in range(steps - 1):
            replies = [step(http, ordinary).json() for http in admitted]
        assert [reply.get("done") for reply in replies] == [True] * len(admitted)
        assert clients[-1].post("/reset", json=case).is_success


def test_refused_steps_do_not_keep_a_session_alive(serving_with_store):
    with (
        serving_with_store(max_session_bytes=100_000, session_ttl=1.5) as server,
        server.http("wordy") as http,
    ):
        http.post("/reset")
        wordy = {"action": "x" * 100_000}
        assert refusal(http.post("/village/step", json=wordy)) == (503, "server_full")
        wait_until(lambda: http.post("/village/step", json=wordy).json()["code"] == "no_episode")


def test_a_finished_session_is_not_dropped_in_vain_or_before_its_client_can_grade(small_server):
    with ExitStack() as stack:
        a, b, c, d = (stack.enter_context(small_server.http(name)) for name in "abcd")
        for client in (a, b, c):
            client.post("/reset")
        a.post("/step", json={"finalize": True}, headers={"Idempotency-Key": "k"})
        assert d.post("/reset").status_code == 503
        b.post("/step", json={"finalize": True})
        assert d.post("/reset", json={"options": {"families": 450}}).status_code == 503
        assert [client.get("/grade").status_code for client in (a, b)] == [200, 200]
        for client in (a, b, c):
            client.delete("/session")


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


def test_abandoned_sessions_expire(serving_with_store):
    with serving_with_store(session_ttl=0.5) as server, server.http("idle") as http:
        assert http.post("/reset").is_success
        wait_until(lambda: held(server) == 0)
        assert http.get("/state").json()["code"] == "no_episode"


def test_use_keeps_a_session_alive():
    async def scenario():
        now = 0
        store = MemoryStore(Limits(9, 10**9, idle_seconds=10, reply_size=1), clock=lambda: now)
        for name in ("used", "idle"):
            await store.put(name, Session(start("easy")))
        now = 9
        await store.get("used")
        now = 18
        return [await store.get(name) is not None for name in ("used", "idle")]

    assert asyncio.run(scenario()) == [True, False]

"""Several processes on one Redis, and what happens when they die."""

import asyncio
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier, Event, Semaphore

import psutil
import pytest
from redis import Redis

import panchayat
from api.sessions import redis_store
from api.sessions.record import Session, position_after
from api.sessions.store import Limits
from tests.playing import REGISTRY, actions_of, as_sent, start, trajectory
from tests.server.proxy import nginx
from tests.serving import redis, refusal, say, serving, wait_until

PLAN = {"mgnrega_allocation": {"F001": 20}}
FINISHED_LONG_AGO = """redis.call('ZREM', 'panchayat:ended', ARGV[1])
redis.call('ZADD', 'panchayat:ended', 0, ARGV[1])"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with redis(tmp_path_factory.mktemp("redis")) as running_store:
        yield running_store


@pytest.fixture(scope="module")
def pair(store):
    with serving(store_url=store.url) as one, serving(store_url=store.url) as other:
        yield one, other


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
def test_any_server_can_play_the_next_step(pair, session_id, task_id):
    params = {"task_id": task_id, "seed": 2, "reward_mode": "dense", "view": "text"}
    params["actions"] = [{"\ud800": 10**30}]
    episodes = trajectory(start(**params).step(float("inf")), "greedy")
    path = f"/{REGISTRY.world_of(task_id).name}/step"
    with pair[0].http(session_id) as one, pair[1].http(session_id) as other:
        assert one.post("/reset", content=json.dumps(params)).is_success
        for episode in episodes:
            one, other = other, one
            step = {"json": {"action": actions_of(episode)[-1]}}
            step["headers"] = {"Idempotency-Key": uuid.uuid4().hex}
            reply, repeat = one.post(path, **step).json(), other.post(path, **step).json()
            assert reply == repeat
            assert reply["observation"] == as_sent(episode.observation())
            assert reply["reward"] == episode.outcome().reward


def test_a_reset_elsewhere_replaces_what_a_server_remembers(pair, session_id):
    with pair[0].http(session_id) as one, pair[1].http(session_id) as other:
        one.post("/reset", json={"seed": 1})
        one.post("/step", json=PLAN)
        for seed in (1, 2):
            other.post("/reset", json={"seed": seed})
            other.post("/step", json={"mgnrega_allocation": {"F002": seed}})
            assert one.get("/state").json() == other.get("/state").json()
        other.delete("/session")
        assert one.get("/state").json()["code"] == "no_episode"


def test_steps_that_race_across_servers_are_each_played_once(pair, session_id):
    with pair[0].http(session_id) as one, pair[1].http(session_id) as other:
        for same_key, expected in [(False, [1, 2, 3]), (True, [1] * 8)]:
            one.post("/reset")
            headers = {"Idempotency-Key": "k"} if same_key else {}
            with ThreadPoolExecutor(8) as pool:
                sent = [
                    pool.submit(c.post, "/step", json=PLAN, headers=headers)
                    for c in [one, other] * 4
                ]
            replies = [reply.result().json() for reply in sent if reply.result().is_success]
            assert sorted(reply["observation"]["step_number"] for reply in replies) == expected


def test_what_is_sent_to_redis_grows_with_neither_reasoning_nor_earlier_steps(
    pair, store, session_id
):
    with (
        pair[0].http(session_id) as one,
        pair[1].http(session_id) as other,
        Redis.from_url(store.url) as client,
    ):
        one.post("/reset", json={"task_id": "permit_hard"})
        before = client.info("stats")
        for http in [one, other] * 20:
            reply = f'<think>{"hm " * 10_000}</think>{{"action": "pay_fee"}}'
            assert http.post("/permits/step", json={"action": reply}).is_success
        after = client.info("stats")
        for traffic in ("total_net_input_bytes", "total_net_output_bytes"):
            assert after[traffic] - before[traffic] < 40 * 2000
        one.delete("/session")
        assert not client.keys(f"*{session_id}*")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"task_version":', b'"task_version":9', "version"),
        (b'"easy"', b'"retired"', "Unknown task"),
        (b'"format_version":', b'"format_version":9', "later release"),
    ],
)
def test_a_record_that_cannot_be_rebuilt_is_an_error(pair, store, session_id, old, new, cause):
    with pair[0].http(session_id) as http, Redis.from_url(store.url) as client:
        http.post("/reset")
        key = f"panchayat:session:{session_id}"
        changed = client.hget(key, "start").replace(old, new)
        client.hset(key, mapping={"start": changed, "position": position_after("", [changed])})
        client.hincrby(key, "revision")
        refused = http.post("/step", json=PLAN)
        assert (refused.status_code, refused.json()["code"]) == (409, "stale_session")
        assert cause in refused.json()["detail"]
        assert http.post("/reset").is_success


@pytest.mark.parametrize("field", ["1", "2", "steps", "start"])
def test_a_record_with_a_part_missing_is_never_played(pair, store, session_id, field):
    with pair[0].http(session_id) as one, pair[1].http(session_id) as other:
        one.post("/reset", json={"actions": [PLAN]})
        one.post("/step", json={})
        with Redis.from_url(store.url) as client:
            assert client.hdel(f"panchayat:session:{session_id}", field)
        assert refusal(other.post("/step", json={})) == (409, "stale_session")


def test_the_script_touches_only_the_keys_that_it_declares(pair, store, session_id):
    with (
        pair[0].http(session_id) as http,
        Redis.from_url(store.url) as client,
        client.monitor() as monitor,
    ):
        http.post("/reset")
        http.post("/step", json={"finalize": True})
        http.get("/metrics")
        http.delete("/session")
        client.echo("end")
        commands = list(takewhile(lambda c: c["command"] != "ECHO end", monitor.listen()))
    touched = 0
    for command in commands:
        name, *words = command["command"].split()
        if name == "EVALSHA":
            declared = words[2 : 2 + int(words[1])]
        elif command["client_type"] == "lua" and words:
            assert words[0] in declared
            touched += 1
    assert touched > 20


def test_redis_keeps_parked_sessions_up_to_their_cap(tmp_path, monkeypatch):
    session = Session.of(start("easy"))
    monkeypatch.setattr(redis_store, "PARKED_BYTES", 2 * session.record_size)

    async def scenario(url):
        shared = redis_store.RedisStore(url, Limits(9, 10**9, 100), REGISTRY)
        for name in "abc":
            await shared.put(name, session.parked())
        usage, kept = await shared.sweep(), [bool(await shared.get(name)) for name in "abc"]
        await shared.close()
        return usage.parked, kept

    with redis(tmp_path) as store:
        assert asyncio.run(scenario(store.url)) == (2, [False, True, True])


def test_several_workers_share_sessions_and_metrics(store):
    with serving("--workers", 2, store_url=store.url) as server:
        for _ in range(10):
            session_id = uuid.uuid4().hex
            for path in ("/reset", "/step", "/step", "/step"):
                with server.http(session_id) as new_connection:
                    assert new_connection.post(path, json={}).is_success
        wait_until(lambda: {server.metric("panchayat_steps_total") for _ in range(6)} == {30})

        with server.socket() as socket:
            say(socket, "reset")
            wait_until(lambda: server.metric("panchayat_sessions") == 1)
            (worker,) = (
                child
                for child in psutil.Process(server.process.pid).children()
                if any(link.raddr == socket.local_address for link in child.net_connections())
            )
            worker.kill()
            wait_until(lambda: not worker.is_running())
            assert server.metric("panchayat_sessions") == 0
            assert server.metric("panchayat_steps_total") == 30


def test_a_full_redis_refuses_new_sessions_finishes_the_old_and_recovers(tmp_path):
    with (
        redis(tmp_path) as store,
        Redis.from_url(store.url) as client,
        serving(store_url=store.url) as server,
        ExitStack() as stack,
    ):
        running, closed, idle, new = (stack.enter_context(server.http(name)) for name in "abcd")
        for http in (running, closed, idle):
            http.post("/reset")
            assert http.post("/step", json={"verify": ["x" * 150] * 10_000}).is_success
        client.config_set("maxmemory", client.info("memory")["used_memory"] - 3_500_000)

        assert refusal(new.post("/reset")) == refusal(new.get("/ready")) == (503, "server_full")
        assert refusal(idle.post("/step", json={"pm_awas_allocation": ["F001"] * 9_000}))[0] == 503
        assert running.post("/step", json=PLAN).is_success
        assert running.get("/grade").json()["total_reward"] > 0
        assert closed.delete("/session").status_code == 204
        assert client.pexpire("panchayat:session:c", 1)
        assert running.post("/step", json={}).json()["done"]
        client.eval(FINISHED_LONG_AGO, 0, "a")

        wait_until(lambda: new.get("/ready").is_success)
        assert new.post("/reset").is_success


@pytest.mark.slow
def test_after_a_failover_the_server_finds_the_new_primary(tmp_path):
    """A link to a socket stands for the name that a failover moves."""
    with TemporaryDirectory() as short, ExitStack() as stack:
        stores = {}
        for name in ("old", "new"):
            (tmp_path / name).mkdir()
            options = ("--unixsocket", f"{short}/{name}", "--repl-diskless-sync-delay", 0)
            stores[name] = stack.enter_context(redis(tmp_path / name, *options))
        old, new = (stack.enter_context(Redis.from_url(each.url)) for each in stores.values())
        new.replicaof("127.0.0.1", stores["old"].port)
        (address := Path(short, "primary")).symlink_to("old")
        server = stack.enter_context(serving(store_url=f"unix://{address}"))
        http = stack.enter_context(server.http("patient"))
        http.post("/reset")
        http.post("/step", json=PLAN)
        wait_until(lambda: new.hget("panchayat:session:patient", "steps") == b"1")

        new.replicaof("NO", "ONE")
        old.replicaof("127.0.0.1", stores["new"].port)
        assert refusal(http.get("/ready")) == (503, "store_down")
        address.unlink()
        address.symlink_to("new")
        wait_until(lambda: http.post("/step", json={}, headers={"Idempotency-Key": "k"}).is_success)
        assert http.get("/state").json()["replay"]["actions"] == [PLAN, {}]


def test_without_redis_clients_get_503_and_with_it_back_they_go_on(tmp_path):
    with ExitStack() as stack:
        store = stack.enter_context(redis(tmp_path))
        server = stack.enter_context(serving(store_url=store.url))
        http = stack.enter_context(server.http("patient"))
        http.post("/reset")
        http.post("/step", json=PLAN)
        store.process.kill()
        store.process.wait()

        refused = http.post("/step", json={})
        assert (refused.status_code, refused.json()["code"]) == (503, "store_down")
        assert refused.headers["Retry-After"]
        assert server.metric("panchayat_redis_up") == 0
        assert refusal(http.get("/ready")) == (503, "store_down")
        assert http.get("/health").is_success
        with server.socket("/ws?session_id=patient") as named, server.socket() as unnamed:
            assert say(named, "state")["data"]["code"] == "CAPACITY_REACHED"
            assert say(unnamed, "reset")["type"] == "observation"

        stack.enter_context(redis(tmp_path, port=store.port))
        wait_until(lambda: http.get("/state").is_success)
        assert http.post("/step", json={}).is_success
        assert http.get("/state").json()["replay"]["actions"] == [PLAN, {}]


@pytest.mark.slow
def test_killing_one_of_two_servers_behind_nginx_loses_and_repeats_nothing(store, tmp_path):
    episodes = 500
    together, stepped, killed = Barrier(episodes + 1, timeout=200), Semaphore(0), Event()

    def play(seed):
        actions = [{"mgnrega_allocation": {"F001": 1 + seed % 20}}, {"pm_awas_allocation": []}, {}]
        with panchayat.connect(front.url, "easy", retries=12) as env:
            env.reset(seed=seed)
            together.wait()  # All have begun,
            together.wait()  # and all step at once.
            for number, action in enumerate(actions, 1):
                assert number < 3 or killed.wait(200)
                observation, reward, _, _ = env.step(action)
                stepped.release()
                assert observation.step_number == number
            assert env.state().replay["actions"] == actions
        assert reward == start("easy", seed).step(actions[0]).final_grade().total

    with (
        serving(store_url=store.url) as victim,
        serving(store_url=store.url) as survivor,
        nginx(tmp_path, [victim.port, survivor.port]) as front,
        ThreadPoolExecutor(episodes) as pool,
    ):
        with front.socket() as socket:
            assert say(socket, "reset")["type"] == "observation"
        with front.http() as http:
            assert http.post("/reset", content=b" " * 5_000_000).json()["code"] == "too_large"
        results = pool.map(play, range(episodes))
        together.wait()
        begun = [server.metric("panchayat_episodes_started_total") for server in (victim, survivor)]
        together.wait()
        for _ in range(episodes // 5):
            assert stepped.acquire(timeout=200)
        victim.process.kill()
        killed.set()
        list(results)
    assert min(begun) > episodes // 10

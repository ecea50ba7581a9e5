"""Several processes on one Redis, and what happens when they die."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier, Event, Semaphore

import psutil
import pytest
from redis import Redis

import panchayat
from tests.playing import REGISTRY, actions_of, as_sent, start, trajectory
from tests.server.proxy import nginx
from tests.serving import redis, refusal, say, serving, wait_until

PLAN = {"mgnrega_allocation": {"F001": 20}}
MAKE_IDLE = """redis.call('ZREM', 'panchayat:last_used', ARGV[1])
redis.call('ZADD', 'panchayat:last_used', 0, ARGV[1])"""
SAMPLES = Path(__file__).with_name("stored_sessions")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with redis(tmp_path_factory.mktemp("redis")) as running_store:
        yield running_store


@pytest.fixture(scope="module")
def pair(store):
    with serving(store_url=store.url) as one, serving(store_url=store.url) as other:
        yield one, other


def overwrite(store, session_id, record, actions=(), key=None):
    with Redis.from_url(store.url) as client:
        client.hset("panchayat:records", session_id, json.dumps(record))
        client.hset("panchayat:revisions", session_id, uuid.uuid4().hex)
        client.hset("panchayat:keys", session_id, key or "")
        if actions:  # A server that writes format 1 leaves an earlier episode's list behind.
            client.delete(f"panchayat:actions:{session_id}")
        for action in actions:
            client.rpush(f"panchayat:actions:{session_id}", json.dumps(action))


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


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_sessions_stored_by_any_release_go_on_at_their_version(pair, store, session_id, sample):
    """The samples are one session. From format 2 they hold the list and the key beside it too."""
    stored = json.loads(sample.read_text())
    replay = json.loads((SAMPLES / "format_1.json").read_text())["replay"]
    with pair[0].http(session_id) as one, pair[1].http(session_id) as other:
        one.post("/reset", json={"actions": [{}]})
        overwrite(store, session_id, **(stored if "record" in stored else {"record": stored}))
        for http in (one, other):
            assert http.get("/state").json()["replay"] == replay
        again = {"Idempotency-Key": "step-2"}
        repeated = one.post("/step", json=replay["actions"][-1], headers=again)
        assert repeated.json()["observation"]["step_number"] == 2
        last = one.post("/village/step", json={"action": {}}).json()
        assert other.get("/state").json()["replay"] == replay | {
            "actions": [*replay["actions"], {}]
        }
    expected = start(**replay | {"actions": replay["actions"][:1]}).step(PLAN).step({})
    assert (last["reward"], expected.task.version) == (expected.outcome().reward, 1)


def test_a_step_sends_redis_its_own_reply_and_no_earlier_one(pair, store, session_id):
    with (
        pair[0].http(session_id) as one,
        pair[1].http(session_id) as other,
        Redis.from_url(store.url) as client,
    ):
        one.post("/reset", json={"task_id": "permit_hard"})
        before = client.info("stats")
        for http in [one, other] * 20:
            assert http.post("/permits/step", json={"action": "hm " * 3000}).is_success
        after = client.info("stats")
        for traffic in ("total_net_input_bytes", "total_net_output_bytes"):
            assert after[traffic] - before[traffic] < 1.5 * 40 * 9000
        one.delete("/session")
        assert not client.keys(f"*{session_id}*")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"replay": {"task_id": "hard", "task_version": 0, "seed": 1, "actions": []}}, "version"),
        ({"replay": {"task_id": "retired", "seed": 1, "actions": []}}, "Unknown task"),
        ({"format_version": 99}, "later release"),
    ],
)
def test_a_record_that_cannot_be_rebuilt_is_an_error(pair, store, session_id, change, cause):
    with pair[0].http(session_id) as http:
        http.post("/reset")
        overwrite(store, session_id, json.loads((SAMPLES / "format_1.json").read_text()) | change)
        refused = http.post("/step", json=PLAN)
        assert (refused.status_code, refused.json()["code"]) == (409, "stale_session")
        assert cause in refused.json()["detail"]
        assert http.post("/reset").is_success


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
            http.post("/village/step", json={"action": "x" * 1_500_000})
        client.config_set("maxmemory", client.info("memory")["used_memory"] - 3_500_000)

        assert refusal(new.post("/reset")) == refusal(new.get("/ready")) == (503, "server_full")
        assert refusal(idle.post("/step", json={"pm_awas_allocation": ["x" * 99_000]}))[0] == 503
        assert running.post("/step", json=PLAN).is_success
        assert running.get("/grade").json()["total_reward"] > 0
        assert closed.delete("/session").status_code == 204
        client.eval(MAKE_IDLE, 0, "c")
        wait_until(lambda: server.metric("panchayat_redis_sessions") == 1)
        assert running.post("/step", json={}).json()["done"]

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
        wait_until(lambda: new.llen("panchayat:actions:patient") == 1)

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
        actions = [{"mgnrega_allocation": {"F001": 1 + seed % 20}}, f"step 2 of {seed}", {}]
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

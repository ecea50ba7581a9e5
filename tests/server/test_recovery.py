"""A server or a Redis that forgets, or goes back in time, gives no wrong reward."""

import random
import shutil
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest
from redis import Redis

import panchayat
from tests.serving import free_port, redis, refusal, serving, wait_until

TASKS = ("easy", "hard", "audit", "advisor_easy", "permit_easy")


class Restartable:
    """A process that can be killed and started again on the same port."""

    def __init__(self, run):
        self._run, self._port, self._stack = run, free_port(), ExitStack()

    def __enter__(self):
        self.running = self._stack.enter_context(self._run(self._port))
        self.url = self.running.url
        return self

    def __exit__(self, *_):
        self.running.process.kill()
        self._stack.close()

    @contextmanager
    def killed(self):
        self.__exit__()
        yield
        self.__enter__()

    def restart(self):
        with self.killed():
            pass


def redis_with_snapshots(folder):
    return Restartable(lambda port: redis(folder, "--appendonly", "no", port=port))


def command(store, *words):
    with Redis.from_url(store.url) as client:
        return client.execute_command(*words)


@pytest.mark.parametrize("session", ["named", None])
def test_a_client_that_expects_nothing_is_still_not_graded_on_an_old_snapshot(tmp_path, session):
    with (
        redis_with_snapshots(tmp_path) as store,
        serving(store_url=store.url) as server,
        server.http(session) as http,
    ):
        http.post("/reset", json={"seed": 1})
        command(store, "SAVE")
        http.cookies.clear()
        http.post("/reset", json={"seed": 2})
        http.cookies.clear()
        store.restart()
        wait_until(lambda: http.get("/ready").is_success)
        assert refusal(http.post("/step", json={})) == (409, "stale_session")
        assert http.post("/reset").is_success
        assert http.post("/step", json={}).is_success


def test_connect_survives_the_restart_of_a_server_with_no_redis():
    with Restartable(lambda port: serving(port=port)) as server, ExitStack() as stack:
        env = stack.enter_context(panchayat.connect(server.url, "year", reward_mode="dense"))
        env.reset(view="text", actions=[{}])
        local = panchayat.make()
        local.reset(**env.state().replay)
        plan = {"mgnrega_allocation": {"F001": 10}}
        assert env.step(f"<think>Hm.</think>{plan}") == local.step(plan)
        branch, local_branch = stack.enter_context(env.fork()), local.fork()
        assert branch.step("no action") == local_branch.step("no action")
        server.restart()
        assert branch.grade() == local_branch.grade()
        for remote, expected in ((env, local), (branch, local_branch)):
            assert remote.step(plan) == expected.step(plan)
            assert remote.state() == expected.state()


def test_connect_refuses_an_episode_that_comes_back_different(tmp_path):
    (task := tmp_path / "mine.yaml").write_text("format: 1\nbased_on: easy")
    with (
        Restartable(lambda port: serving(port=port, task_dir=tmp_path)) as server,
        panchayat.connect(server.url, "mine") as env,
    ):
        env.reset(seed=0)
        with server.killed():
            task.write_text("format: 1\nbased_on: hard")
        with pytest.raises(panchayat.PanchayatError, match="its task has changed"):
            env.step({})


@pytest.mark.slow
def test_200_episodes_are_paid_as_in_process_through_kills_old_snapshots_and_eviction(tmp_path):
    draw, snapshots, stale, evicted = random.Random(21), [], 0, 0

    def snapshot():
        command(store, "SAVE")
        snapshots.append(shutil.copy(tmp_path / "dump.rdb", tmp_path / f"{len(snapshots)}.old"))

    def go_back():
        with store.killed():
            shutil.copy(draw.choice(snapshots[-3:]), tmp_path / "dump.rdb")

    def evict():
        nonlocal evicted
        with Redis.from_url(store.url) as client:
            before, policy = client.info(), draw.choice(["allkeys-lru", "allkeys-random"])
            client.config_set("maxmemory-policy", policy)
            client.config_set("maxmemory", before["used_memory"] - draw.randrange(2_000, 20_000))
            client.config_set("maxmemory", 0)
            evicted += client.info()["evicted_keys"] - before["evicted_keys"]

    def kill_the_server():
        nonlocal stale
        wait_until(lambda: server.running.metric("panchayat_redis_up"))
        stale += server.running.metric("panchayat_errors_total")
        server.restart()

    def kill_both():
        go_back()
        kill_the_server()

    def play(env, seeds):
        """Yields before each step. Pairs of episodes share a case, and differ in their moves."""
        for seed in seeds:
            case = {"task_id": TASKS[seed // 2 % len(TASKS)], "seed": seed // 2}
            case["reward_mode"] = "dense"
            local, act = panchayat.make(), panchayat.policy(("greedy", "random")[seed % 2], **case)
            assert env.reset(**case) == local.reset(**case)
            done = False
            while not done:
                yield
                expected = local.step(action := act(local.observation))
                assert env.step(action) == expected
                done = expected.done
            yield
            assert env.grade() == local.grade()
            finished.append(seed)

    faults, finished = [snapshot, go_back, evict] * 8 + [kill_the_server, kill_both], []
    with (
        redis_with_snapshots(tmp_path) as store,
        Restartable(lambda port: serving(port=port, store_url=store.url)) as server,
        ExitStack() as stack,
    ):
        envs = [stack.enter_context(panchayat.connect(server.url, retries=12)) for _ in range(20)]
        players = [play(env, range(10 * n, 10 * n + 10)) for n, env in enumerate(envs)]
        snapshot()
        draw.shuffle(faults)
        for turn in count(1):
            if not players:
                break
            if next(player := draw.choice(players), "over"):
                players.remove(player)
            if turn % 25 == 0 and faults:
                faults.pop()()
        stale += server.running.metric("panchayat_errors_total")
    assert (sorted(finished), faults) == (list(range(200)), [])
    assert stale > 100
    assert evicted > 10

"""Sessions in Redis: what long, wordy episodes send it, and what it and two workers cost."""

import asyncio
import time
from collections import defaultdict
from contextlib import ExitStack
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import psutil
from redis import Redis

from benchmarks.load import over_http, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import Server, started
from tests import serving

STEPS, SESSIONS = 80, 40
EARLY, LATE = range(3, 13), range(STEPS - 9, STEPS + 1)
CASE = {"task_id": "permit_hard", "seed": 0, "view": "text"}
REPLY = "Let me think this through. " * 74
ROUNDS, EPISODES = 5, 400


def measure() -> list[Result]:
    with TemporaryDirectory() as folder, serving.redis(folder) as running:
        store = Server(running.port, psutil.Process(running.process.pid))
        return [*_long_episodes(store, running.url), *_short_episodes(store, running.url)]


def _long_episodes(store: Server, url: str) -> list[Result]:
    with ExitStack() as stack:
        pair = [stack.enter_context(started("ours", PANCHAYAT_STORE_URL=url)) for _ in range(2)]
        clients = [
            stack.enter_context(serving.Server(f"http://127.0.0.1:{each.port}", None).http())
            for each in pair
        ]
        redis = stack.enter_context(Redis.from_url(url))

        def play(batch: str, step: int) -> float:
            """The CPU seconds for one step of each session of a batch. Step 0 is the reset."""
            path, body = ("/permits/step", {"action": REPLY}) if step else ("/reset", CASE)
            before = sum(each.cpu_seconds() for each in (*pair, store))
            for number in range(SESSIONS):
                headers = {"X-Session-Id": f"{batch}{number}", "Idempotency-Key": str(uuid4())}
                clients[step % 2].post(path, json=body, headers=headers).raise_for_status()
            return sum(each.cpu_seconds() for each in (*pair, store)) - before

        def received() -> int:
            return redis.info("stats")["total_net_input_bytes"]

        for step in range(EARLY.start):
            play("early", step)
        sent = -received()
        for step in range(LATE.start):
            play("late", step)
        sent += received()
        late = early = 0.0
        # The batches take turns, so that the machine's moods fall on both alike.
        for late_step, early_step in zip(LATE, EARLY, strict=True):
            sent -= received()
            late += play("late", late_step)
            sent += received()
            early += play("early", early_step)
    late, early = (seconds * 1000 / SESSIONS / len(LATE) for seconds in (late, early))
    return [
        Result.ratio(
            f"Bytes sent to Redis, against those of {STEPS} replies of 2 KB",
            *(sent / SESSIONS / 1000, STEPS * len(REPLY) / 1000, "KB"),
        ),
        Result.ratio("A late Redis step, against an early one", late, early, "ms", 1.2),
    ]


def _short_episodes(store: Server, url: str) -> list[Result]:
    cpu_ms, rates = defaultdict(list), defaultdict(list)
    with (
        started("ours") as in_memory,
        started("ours", PANCHAYAT_STORE_URL=url) as one,
        started("ours", "--workers", 2, PANCHAYAT_STORE_URL=url) as two,
    ):
        servers = {"memory": in_memory, "one": one, "two": two}
        for first in range(0, (1 + ROUNDS) * EPISODES, EPISODES):
            episodes = [script(seed) for seed in range(first, first + EPISODES)]
            for name, server in servers.items():
                before, began = server.cpu_seconds() + store.cpu_seconds(), time.perf_counter()
                asyncio.run(play_all(over_http, server.port, episodes))
                rates[name].append(EPISODES / (time.perf_counter() - began))
                used = server.cpu_seconds() + store.cpu_seconds() - before
                cpu_ms[name].append(used * 1000 / EPISODES)
    # The first round only warms up.
    ms, rate = ({name: median(each[name][1:]) for name in servers} for each in (cpu_ms, rates))
    return [
        Result.ratio("HTTP episode with Redis, against in memory", ms["one"], ms["memory"], "ms"),
        Result.ratio("The same with two workers", ms["two"], ms["memory"], "ms"),
        Result.ratio(
            "Episodes a second with Redis, two workers against one",
            rate["two"],
            rate["one"],
            "a second",
        ),
    ]


if __name__ == "__main__":
    report(measure())

"""Server CPU for a whole episode, a reset and three steps, with compression off everywhere."""

import asyncio
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from benchmarks.load import over_http, over_socket, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import COMMANDS, LAST_RELEASE, checkout, started

STARTS, ROUNDS, EPISODES, GROUP = 3, 3, 480, 8
# The server, the transport, and the episodes played on each case.
RUNS = {
    "ours": ("ours", over_socket, 1),
    "released": ("released", over_socket, 1),
    "groups": ("ours", over_socket, GROUP),
    "released groups": ("released", over_socket, GROUP),
    "stock": ("stock", over_socket, 1),
    "echo": ("echo", over_socket, 1),
    "http": ("ours", over_http, 1),
    "released http": ("released", over_http, 1),
    "http echo": ("echo", over_http, 1),
}


def measure() -> list[Result]:
    samples = defaultdict(list)
    # One process can run several percent faster than the next, so each server is started anew.
    for _ in range(STARTS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(name)) for name in COMMANDS}
            folder = stack.enter_context(checkout(LAST_RELEASE))
            servers["released"] = stack.enter_context(started("ours", PYTHONPATH=folder))
            first_seeds = defaultdict(int)
            # The runs take turns, so that the machine's moods fall on all alike.
            for run in [*RUNS] * (1 + ROUNDS):
                name, transport, group = RUNS[run]
                episodes = [script(first_seeds[name] + n // group) for n in range(EPISODES)]
                if name in ("ours", "released"):  # No case of an earlier round may be in the cache.
                    first_seeds[name] += EPISODES // group
                before = servers[name].cpu_seconds()
                asyncio.run(play_all(transport, servers[name].port, episodes))
                samples[run].append(servers[name].cpu_seconds() - before)
    ms = {
        run: median(s for n, s in enumerate(seconds) if n % (1 + ROUNDS)) * 1000 / EPISODES
        for run, seconds in samples.items()  # The first round of each start only warms up.
    }
    rows = [
        (f"WebSocket episode, a new case, against commit {LAST_RELEASE}", "ours", "released", 0.8),
        (f"The same in groups of {GROUP} on one case", "groups", "released groups", 0.8),
        ("WebSocket episode, a new case, against stock", "ours", "stock", None),
        (f"In groups of {GROUP}, against stock", "groups", "stock", None),
        ("WebSocket episode, against the echo", "ours", "echo", None),
        (f"HTTP episode, against commit {LAST_RELEASE}", "http", "released http", None),
        ("HTTP episode, against our WebSocket", "http", "ours", 2),
        ("HTTP episode, against the echo", "http", "http echo", None),
    ]
    return [Result.ratio(what, ms[ours], ms[peer], "ms", most) for what, ours, peer, most in rows]


if __name__ == "__main__":
    report(measure())

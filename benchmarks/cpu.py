"""Server CPU for a whole episode, a reset and three steps, with compression off everywhere."""

import asyncio
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from benchmarks.load import over_http, over_socket, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import COMMANDS, started

STARTS, ROUNDS, EPISODES, GROUP = 3, 3, 480, 8
# The server, the transport, and the episodes played on each case.
RUNS = {
    "ours": ("ours", over_socket, 1),
    "groups": ("ours", over_socket, GROUP),
    "stock": ("stock", over_socket, 1),
    "echo": ("echo", over_socket, 1),
    "http": ("ours", over_http, 1),
    "http echo": ("echo", over_http, 1),
}


def measure() -> list[Result]:
    samples = defaultdict(list)
    # One process can run several percent faster than the next, so each server is started anew.
    for _ in range(STARTS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(name)) for name in COMMANDS}
            first_seed = 0
            # The runs take turns, so that the machine's moods fall on all alike.
            for run in [*RUNS] * (1 + ROUNDS):
                name, transport, group = RUNS[run]
                episodes = [script(first_seed + number // group) for number in range(EPISODES)]
                if name == "ours":  # It must never find a case of an earlier round in its cache.
                    first_seed += EPISODES // group
                before = servers[name].cpu_seconds()
                asyncio.run(play_all(transport, servers[name].port, episodes))
                samples[run].append(servers[name].cpu_seconds() - before)
    ms = {
        run: median(s for n, s in enumerate(seconds) if n % (1 + ROUNDS)) * 1000 / EPISODES
        for run, seconds in samples.items()  # The first round of each start only warms up.
    }
    rows = [
        ("WebSocket episode, a new case each time, against stock", "ours", "stock", 0.85),
        (f"The same in groups of {GROUP} on one case", "groups", "stock", 0.5),
        ("WebSocket episode, against the echo", "ours", "echo", None),
        ("HTTP episode, against our WebSocket", "http", "ours", 2),
        ("HTTP episode, against the echo", "http", "http echo", None),
    ]
    return [Result.ratio(what, ms[ours], ms[peer], "ms", most) for what, ours, peer, most in rows]


if __name__ == "__main__":
    report(measure())

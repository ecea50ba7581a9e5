"""Server CPU for a whole episode: a reset and three steps."""

import asyncio
from collections import defaultdict
from contextlib import ExitStack
from statistics import median

from benchmarks.load import over_http, over_socket, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import COMMANDS, started

STARTS, ROUNDS, EPISODES = 5, 2, 500
RUNS = [(name, over_socket) for name in COMMANDS] + [("ours", over_http), ("echo", over_http)]


def measure() -> list[Result]:
    episodes = [script(seed) for seed in range(EPISODES)]
    samples = defaultdict(list)
    # One process can run several percent faster than the next, so each server is started anew.
    for _ in range(STARTS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(name)) for name in COMMANDS}
            for name, transport in RUNS:
                asyncio.run(play_all(transport, servers[name].port, episodes[:100]))
            # The runs take turns, so that the machine's moods fall on all alike.
            for name, transport in RUNS * ROUNDS:
                before = servers[name].cpu_seconds()
                asyncio.run(play_all(transport, servers[name].port, episodes))
                samples[name, transport].append(servers[name].cpu_seconds() - before)
    ms = {run: median(seconds) * 1000 / EPISODES for run, seconds in samples.items()}
    ours = ms["ours", over_socket]
    return [
        Result.ratio("WebSocket episode, against stock", ours, ms["stock", over_socket], "ms", 0.5),
        Result.ratio(
            "The same, compression off in both",
            *(ours, ms["stock, compression off", over_socket], "ms", 1),
        ),
        Result.ratio("The same, against the echo", ours, ms["echo", over_socket], "ms"),
        Result.ratio("HTTP episode, against our WebSocket", ms["ours", over_http], ours, "ms", 2),
        Result.ratio(
            "HTTP episode, against the echo", ms["ours", over_http], ms["echo", over_http], "ms"
        ),
    ]


if __name__ == "__main__":
    report(measure())

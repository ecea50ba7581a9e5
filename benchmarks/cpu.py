"""Server CPU for a whole episode, a reset and three steps, with compression off everywhere."""

import asyncio
from collections.abc import Mapping
from contextlib import AsyncExitStack, ExitStack
from itertools import count, islice, product
from statistics import fmean

from benchmarks.load import CLIENTS, over_http, over_socket, play_from, script
from benchmarks.results import Result, report
from benchmarks.servers import COMMANDS, LAST_RELEASE, Server, checkout, started

STARTS, WARM_UP, TURNS, EPISODES, GROUP = 3, 3, 20, 128, 8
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


async def _take_turns(servers: Mapping[str, Server]) -> dict[str, float]:
    """Each run's CPU seconds. Turns are short, so that the machine's moods fall on all alike."""
    seconds, seeds = dict.fromkeys(RUNS, 0.0), {name: count() for name in servers}
    async with AsyncExitStack() as stack:
        clients = {
            run: [
                await stack.enter_async_context(transport(servers[name].port))
                for _ in range(CLIENTS)
            ]
            for run, (name, transport, _) in RUNS.items()
        }
        for turn, (run, (name, _, group)) in product(range(WARM_UP + TURNS), RUNS.items()):
            cases = islice(seeds[name], EPISODES // group)  # New, so that none is in a cache.
            queue = iter([script(seed) for seed in cases for _ in range(group)])
            before = servers[name].cpu_seconds()
            await asyncio.gather(*(play_from(queue, send) for send in clients[run]))
            if turn >= WARM_UP:
                seconds[run] += servers[name].cpu_seconds() - before
    return seconds


def measure() -> list[Result]:
    starts = []
    # One process can run several percent faster than the next, so each server is started anew.
    for _ in range(STARTS):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(name)) for name in COMMANDS}
            folder = stack.enter_context(checkout(LAST_RELEASE))
            servers["released"] = stack.enter_context(started("ours", PYTHONPATH=folder))
            starts.append(asyncio.run(_take_turns(servers)))
    ms = {run: fmean(each[run] for each in starts) * 1000 / (TURNS * EPISODES) for run in RUNS}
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

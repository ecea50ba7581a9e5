"""Large villages: how their cost grows, and what they do to other clients."""

import asyncio
import time
from itertools import count, islice, takewhile
from statistics import median, quantiles

from benchmarks.load import Script, Send, over_http, over_socket, play, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import Server, started

SMALL, LARGE = 500, 5_000
ROUNDS, FAMILIES_A_ROUND, HELD = 3, 100_000, 100
CROWDED_SECONDS = 5
HARD = {"task_id": "hard"}  # With no seed, so that no case comes from the cache.


def measure() -> list[Result]:
    small_ms, small_kb = _cost(SMALL)
    large_ms, large_kb = _cost(LARGE)
    with started("ours") as server:
        waited, heavy = asyncio.run(_crowded(server))
    return [
        Result.ratio(f"CPU, {LARGE:,} families against {SMALL}", large_ms, small_ms, "ms", 12),
        Result.ratio(f"Memory, {LARGE:,} families against {SMALL}", large_kb, small_kb, "KB", 12),
        Result.ratio(
            "A small request beside heavy ones: its 99th percentile, against their median",
            waited,
            heavy,
            "ms",
        ),
    ]


def _cost(families: int) -> tuple[float, float]:
    """The server's milliseconds for an episode, and its kilobytes for a live one."""
    seeds, per_round = count(), FAMILIES_A_ROUND // families

    def new_cases(number: int) -> list[Script]:
        return [script(seed, families) for seed in islice(seeds, number)]

    async def leave_unfinished(send: Send, episode: Script) -> None:
        await play(send, Script(episode.reset, episode.steps[:-1], 0))
        await send("session", None)

    with started("ours") as server:
        seconds = []
        for _ in range(1 + ROUNDS):
            episodes, before = new_cases(per_round), server.cpu_seconds()
            asyncio.run(play_all(over_socket, server.port, episodes, clients=1))
            seconds.append(server.cpu_seconds() - before)
        # The first batch pushes the ended episodes' cases out of the cache.
        for _ in range(2):
            memory = server.resident_bytes()
            asyncio.run(play_all(over_http, server.port, new_cases(HELD), leave_unfinished, 1))
        held = server.resident_bytes() - memory
    return median(seconds[1:]) * 1000 / per_round, held / HELD / 1000


async def _crowded(server: Server) -> tuple[float, float]:
    """One client resets hard villages while eight ask for huge villages and for /baseline."""
    deadline = time.monotonic() + CROWDED_SECONDS

    async def timings(kind: str, data: object) -> list[float]:
        taken = []
        async with over_http(server.port) as send:
            for began in takewhile(lambda now: now < deadline, iter(time.monotonic, None)):
                await send(kind, data)
                taken.append(1000 * (time.monotonic() - began))
        return taken

    heavy_requests = [("reset", HARD | {"options": {"families": LARGE}}), ("baseline", {})] * 4
    light, *heavy = await asyncio.gather(
        timings("reset", HARD), *(timings(*request) for request in heavy_requests)
    )
    return quantiles(light, n=100)[-1], median(ms for taken in heavy for ms in taken)


if __name__ == "__main__":
    report(measure())

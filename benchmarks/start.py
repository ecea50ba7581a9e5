"""From starting the process to the first reply to a reset."""

import asyncio
import time
from statistics import median

from benchmarks.load import over_socket
from benchmarks.results import Result, report
from benchmarks.servers import Server, fixed_observation, started

ROUNDS = 5


def measure() -> list[Result]:
    fixed_observation()
    seconds: dict[str, list[float]] = {"ours": [], "stock": [], "echo": []}
    for _ in range(ROUNDS):
        for name, samples in seconds.items():
            began = time.perf_counter()
            with started(name) as server:
                asyncio.run(_first_reply(server))
                samples.append(time.perf_counter() - began)
    ours, stock, echo = map(median, seconds.values())
    return [
        Result.ratio("Start to first reply, against stock", ours, stock, "s", 1 / 3),
        Result.ratio("The same, against the echo", ours, echo, "s"),
    ]


async def _first_reply(server: Server) -> None:
    async with over_socket(server.port) as send:
        await send("reset", {"task_id": "hard"})


if __name__ == "__main__":
    report(measure())

"""Ten thousand live WebSocket sessions in one process."""

import asyncio
import json
import resource
from contextlib import AsyncExitStack

from benchmarks.load import Script, Send, over_socket, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import Server, started

SESSIONS, AT_ONCE = 10_000, 100


def measure() -> list[Result]:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with started("ours") as server:
        return asyncio.run(_hold(server, [script(seed) for seed in range(SESSIONS)]))


async def _hold(server: Server, episodes: list[Script]) -> list[Result]:
    await play_all(over_socket, server.port, episodes[:50])
    memory, threads = server.resident_bytes(), server.process.num_threads()
    few_at_once = asyncio.Semaphore(AT_ONCE)

    async def begin(episode: Script) -> Send:
        async with few_at_once:
            send = await sockets.enter_async_context(over_socket(server.port))
            await send("reset", episode.reset)
            for action in episode.steps[:-1]:
                await send("step", action)
            return send

    async def finish(send: Send, episode: Script) -> bool:
        async with few_at_once:
            reply = json.loads(await send("step", episode.steps[-1]))["data"]
            return bool(reply["done"] and reply["reward"] == episode.score)

    async with AsyncExitStack() as sockets:
        sends = await asyncio.gather(*map(begin, episodes))
        each = (server.resident_bytes() - memory) / SESSIONS / 1000
        new_threads = server.process.num_threads() - threads
        right = sum(await asyncio.gather(*map(finish, sends, episodes)))
    return [
        Result(
            f"Memory for each of {SESSIONS:,} live sockets",
            f"{each:.0f} KB",
            "at most 100 KB",
            each <= 100,
        ),
        Result("Threads that they add", str(new_threads), "0", new_threads <= 0),
        Result("Those that end with the right grade", f"{right:,}", "all", right == SESSIONS),
    ]


if __name__ == "__main__":
    report(measure())

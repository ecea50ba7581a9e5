"""100,000 episodes, a third of them abandoned, half over HTTP and half over WebSocket."""

import asyncio
from itertools import cycle, islice

from benchmarks.load import Script, Send, over_http, over_socket, play, play_all, script
from benchmarks.results import Result, report
from benchmarks.servers import Server, started
from tests import serving

EPISODES, PARTS = 100_000, 10
IDLE_SECONDS = 5


def measure() -> list[Result]:
    whole = [script(seed) for seed in range(999)]
    scripts = cycle(e if n % 3 else Script(e.reset, e.steps[:1], 0) for n, e in enumerate(whole))
    megabytes = []
    with started("ours", PANCHAYAT_SESSION_TTL=IDLE_SECONDS) as server:
        for _ in range(PARTS):
            asyncio.run(_play_part(server, list(islice(scripts, EPISODES // PARTS))))
            megabytes.append(server.resident_bytes() / 1e6)
        metric = serving.Server(f"http://127.0.0.1:{server.port}", server.process).metric
        asyncio.run(asyncio.sleep(IDLE_SECONDS + 2))
        left, begun = metric("panchayat_sessions"), metric("panchayat_episodes_started_total")
    return [
        Result.ratio(
            f"Peak memory in the second half of {begun:,.0f} episodes, against the first",
            *(max(megabytes[PARTS // 2 :]), max(megabytes[: PARTS // 2]), "MB", 1.1),
        ),
        Result("Sessions left after them", f"{left:.0f}", "0", left == 0),
    ]


async def _play_part(server: Server, episodes: list[Script]) -> None:
    async def in_a_new_session(send: Send, episode: Script) -> None:
        await play(send, episode)
        await send("session", None)

    async def on_sockets(queue: list[Script]) -> None:
        # Every third episode is the unfinished one, and its socket is dropped with it.
        while queue:
            async with over_socket(server.port) as send:
                while queue:
                    await play(send, episode := queue.pop())
                    if len(episode.steps) < 3:
                        break

    half = len(episodes) // 2
    for_sockets = episodes[half:]
    await asyncio.gather(
        play_all(over_http, server.port, episodes[:half], in_a_new_session, 8),
        *(on_sockets(for_sockets) for _ in range(8)),
    )


if __name__ == "__main__":
    report(measure())

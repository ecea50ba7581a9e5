"""A trainer's whole batch at once, on a server at its default settings, with long reasoning."""

import asyncio
import json
from functools import partial
from typing import NamedTuple

from benchmarks.load import Send, over_http, play_all
from benchmarks.results import Result, report
from benchmarks.servers import started
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.policies import make_policy, turns
from tests import serving

EPISODES, GROUP = 4096, 8
THOUGHT = f"<think>{'Let me go through the papers again. ' * 834}</think>"


class Rollout(NamedTuple):
    reset: dict[str, object]
    actions: list[str]
    score: float


def measure() -> list[Result]:
    cases = [_rollout(seed) for seed in range(EPISODES // GROUP)]
    batch, paid = {f"rollout-{n}": cases[n // GROUP] for n in range(EPISODES)}, {}

    async def reset(send: Send, name: str) -> None:
        await send("session", name)
        await send("reset", batch[name].reset)

    async def step(send: Send, name: str) -> None:
        await send("session", name)
        reply = json.loads(await send("step", THOUGHT + batch[name].actions[turn]))
        if reply["done"]:
            paid[name] = reply["reward"]

    transport = partial(over_http, world="permits")
    with started("ours") as server:
        metric = serving.Server(f"http://127.0.0.1:{server.port}", server.process).metric
        metric("panchayat_sessions")
        memory, steps, turn = server.resident_bytes(), 0, 0
        asyncio.run(play_all(transport, server.port, batch, reset))
        admitted, seconds = metric("panchayat_sessions"), server.cpu_seconds()
        # In lockstep, as a trainer plays: every episode takes a step before any takes the next.
        while running := [name for name in batch if name not in paid]:
            asyncio.run(play_all(transport, server.port, running, step))
            steps, turn = steps + len(running), turn + 1
        ms = (server.cpu_seconds() - seconds) * 1000 / steps
        megabytes = (server.resident_bytes() - memory) / 1e6
    right = sum(paid[name] == rollout.score for name, rollout in batch.items())
    what = f"Of {EPISODES:,} `permit_hard` episodes with 30 KB replies, those live at once"
    return [
        Result(what, f"{admitted:,.0f}", "all", admitted == EPISODES),
        Result("Those that end with the right reward", f"{right:,}", "all", right == EPISODES),
        Result("The memory that they add, and a step's CPU", f"{megabytes:.0f} MB, {ms:.2f} ms"),
    ]


def _rollout(seed: int) -> Rollout:
    reset = {"task_id": "permit_hard", "seed": seed, "view": "text"}
    start = registry_of().reset(ResetParams(**reset))
    actions, episodes = zip(*turns(start, make_policy("oracle", start)), strict=True)
    return Rollout(reset, list(map(json.dumps, actions)), episodes[-1].outcome().reward)


if __name__ == "__main__":
    report(measure())

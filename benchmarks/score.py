"""CPU for a trainer's batch of rewards: `score` and `/grader/batch`, against the last release."""

import json
from collections.abc import Iterator
from statistics import median
from time import process_time

import httpx

import panchayat
from benchmarks.groups import _player
from benchmarks.results import Result, report
from benchmarks.servers import LAST_RELEASE, checkout, started
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.policies import shown

REPLIES, GROUP, ROUNDS = 4096, 8, 3


def measure() -> list[Result]:
    rounds = []
    with (
        checkout(LAST_RELEASE) as folder,
        _player(folder) as released,
        started("ours") as first,
        started("ours") as second,  # With a cache of its own.
    ):
        for number in range(1 + ROUNDS):
            # New seeds, so that no case is in a cache. The first round only warms up.
            batch = list(_batch(number * REPLIES, REPLIES if number else 64))
            before = released(["hard", [(row["seed"], [reply]) for row, reply in batch], 1])

            began = process_time()
            scores = [panchayat.score(row, reply) for row, reply in batch]
            ours = process_time() - began

            episodes = [row | {"actions": [reply]} for row, reply in batch]
            routes = []
            for server, brief in ((first, True), (second, False)):
                url, began = f"http://127.0.0.1:{server.port}/grader/batch", server.cpu_seconds()
                body = {"episodes": episodes, "brief": brief}
                grades = httpx.post(url, json=body, timeout=300, trust_env=False).json()["grades"]
                routes.append(server.cpu_seconds() - began)
                assert [grade["total_reward"] for grade in grades] == scores
            rounds.append((before, ours, *routes))
    before, ours, short, whole = (median(s) * 1000 / REPLIES for s in zip(*rounds[1:], strict=True))
    what = f"`score` on {REPLIES:,} replies to `hard` in groups of {GROUP}"
    against = f"against a reset and a step at {LAST_RELEASE}"
    return [
        Result.ratio(f"{what}, {against}", ours, before, "ms", 0.6),
        Result.ratio("The same by `/grader/batch`, against `score`", whole, ours, "ms", 1.5),
        Result.ratio("The same with `brief`", short, ours, "ms", 1.5),
    ]


def _batch(first_seed: int, size: int) -> Iterator[tuple[dict[str, object], str]]:
    """Half of a group plays well and half at random."""
    registry = registry_of()  # Its own, so that `score` has to make each case too.
    for seed in range(first_seed, first_seed + size // GROUP):
        row = {"task_id": "hard", "split": "train", "seed": seed, "options": "{}"}
        seen = shown(registry.reset(ResetParams.read(row)))
        for number in range(GROUP):
            plan = panchayat.policy("random" if number % 2 else "greedy", seed=number)(seen)
            yield row, f"Here is my plan.\n{json.dumps(plan | {'finalize': True})}"


if __name__ == "__main__":
    report(measure())

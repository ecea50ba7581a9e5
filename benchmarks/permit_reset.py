"""CPU time of a reset, generation and exact solution included, beside the village's `hard`.

Run with `python -m benchmarks.permit_reset`.
"""

from statistics import median, quantiles
from time import process_time

import orjson

from environment.models import ResetParams
from environment.registry import Registry

PEER = "hard"
TASKS = (PEER, "permit_easy", "permit_medium", "permit_hard")
SEEDS = 500


def reset_ms(registry: Registry, task_id: str, seed: int) -> float:
    began = process_time()
    orjson.dumps(registry.reset(ResetParams(task_id=task_id, seed=seed)).observation())
    return 1000 * (process_time() - began)


def main() -> None:
    registry = Registry()
    # The tasks take turns, so that a busy spell on the machine slows them all alike.
    rows = [[reset_ms(registry, task_id, seed) for task_id in TASKS] for seed in range(SEEDS)]
    times = dict(zip(TASKS, zip(*rows, strict=True), strict=True))
    print(f"{'task':<15}{'median ms':>10}{'p99 ms':>10}{'to peer':>10}")
    for task_id, samples in times.items():
        middle, slow = median(samples), quantiles(samples, n=100)[-1]
        print(f"{task_id:<15}{middle:>10.2f}{slow:>10.2f}{middle / median(times[PEER]):>9.1f}x")


if __name__ == "__main__":
    main()

"""CPU time of a reset, generation and exact solution included, beside the village's `hard`."""

from statistics import median
from time import process_time

import orjson

from benchmarks.results import Result, report
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.registry import Registry

SEEDS, MOST_MS = 500, 10


def reset_ms(registry: Registry, task_id: str, seed: int) -> float:
    began = process_time()
    orjson.dumps(registry.reset(ResetParams(task_id=task_id, seed=seed)).observation())
    return 1000 * (process_time() - began)


def measure() -> list[Result]:
    registry = registry_of()
    # The tasks take turns, so that a busy spell on the machine slows both alike.
    rows = [
        [reset_ms(registry, task, seed) for task in ("permit_hard", "hard")]
        for seed in range(SEEDS)
    ]
    office, village = map(median, zip(*rows, strict=True))
    ratio = Result.ratio("A `permit_hard` reset, against a `hard` one", office, village, "ms")
    return [Result(ratio.what, ratio.measured, f"at most {MOST_MS} ms", office <= MOST_MS)]


if __name__ == "__main__":
    report(measure())

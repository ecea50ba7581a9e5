"""CPU time of a grants reset with its text, beside the village's `hard`, and as the days grow."""

from statistics import median
from time import process_time

import orjson

from benchmarks.results import Result, report
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.registry import Registry

SEEDS, MOST_MS = 100, 15
SHORT, LONG = 30, 120
# The long case may cost this much more for each of its days.
MOST_GROWTH = 1.25


def reset_ms(registry: Registry, task_id: str, seed: int, options: dict[str, int]) -> float:
    params = ResetParams(task_id=task_id, seed=seed, options=options, view="text")
    began = process_time()
    orjson.dumps(registry.reset(params).observation())
    return 1000 * (process_time() - began)


def measure() -> list[Result]:
    registry = registry_of(cache_bytes=0)
    runs = [
        ("hard", {}),
        ("grants_hard", {}),
        ("grants_hard", {"days": SHORT}),
        ("grants_hard", {"days": LONG}),
    ]
    # The runs take turns, so that a busy spell on the machine slows all alike.
    rows = [
        [reset_ms(registry, task, seed, options) for task, options in runs] for seed in range(SEEDS)
    ]
    village, grants, short, long = map(median, zip(*rows, strict=True))
    ratio = Result.ratio("A `grants_hard` reset, against a `hard` one", grants, village, "ms")
    growth = f"A `grants_hard` reset of {LONG} days, against one of {SHORT}"
    return [
        Result(ratio.what, ratio.measured, f"at most {MOST_MS} ms", grants <= MOST_MS),
        Result.ratio(growth, long, short, "ms", MOST_GROWTH * LONG / SHORT),
    ]


if __name__ == "__main__":
    report(measure())

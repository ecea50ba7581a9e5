"""A musters reset beside a grants one and as the cards grow, and what hostile queries cost.

The queries' figures are read from /proc, so they need Linux.
"""

import os
from pathlib import Path
from statistics import median
from time import process_time

from benchmarks.grants_reset import reset_ms
from benchmarks.results import Result, report
from environment.builtin import registry_of
from environment.core.models import ResetParams

SEEDS, MOST_MS = 7, 250
CARDS, GROWTH = 600, 10
# The large case may cost this much more for each of its cards.
MOST_GROWTH = 1.3
MOST_QUERY_MS, MOST_QUERY_MB = 1_000, 100

_COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
_WIDE = f"WITH RECURSIVE n(i, s) AS (SELECT 1, '{'1' * 450}' UNION ALL SELECT i + 1, s FROM n)"
_JOINED = "FROM muster_lines a, muster_lines b, muster_lines c, muster_lines d"
_DOUBLING = ", ".join(
    f"t{n + 1} AS (SELECT * FROM t{n} UNION ALL SELECT * FROM t{n})" for n in range(40)
)
HOSTILE = {
    "an endless count": f"{_COUNTING} SELECT count(*) FROM n",
    "a join of everything": f"SELECT count(*) {_JOINED}",
    "a sort of wide rows": f"SELECT '{'a' * 450}' {_JOINED} ORDER BY a.wage + d.wage",
    "a doubling text": "WITH RECURSIVE n(s) AS (SELECT 'a' UNION ALL SELECT s || s FROM n) "
    "SELECT max(length(s)) FROM n",
    "slow searches": f"{_WIDE} SELECT count(*) FROM n WHERE s LIKE '%{'1' * 90}b%'",
    "slow trimming": f"{_WIDE} SELECT max(trim(s, '{'b' * 30}1')) AS x FROM n",
    "long texts": f"{_WIDE} SELECT max({'lower(upper(' * 12}s{'))' * 12}) AS x FROM n",
    "texts as numbers": f"{_WIDE} SELECT max({'+'.join('s' * 300)}) AS x FROM n",
    "numbers as texts": f"{_COUNTING} SELECT max({'+'.join(['length(i/7e300)'] * 60)}) AS x FROM n",
    "a statement that grows as it is compiled": f"WITH t0 AS (SELECT 1 AS x), {_DOUBLING} "
    "SELECT count(*) FROM t40",
}


def _children() -> list[Path]:
    pids = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return [Path("/proc", pid) for pid in pids]


def _cpu_ms() -> float:
    """Of this process and the sandboxes that run its queries."""
    nanoseconds = sum(int((child / "schedstat").read_text().split()[0]) for child in _children())
    return 1000 * process_time() + nanoseconds / 1e6


def _queries() -> list[Result]:
    episode, spent = registry_of().reset(ResetParams(task_id="musters_hard", seed=0)), {}
    for name, sql in HOSTILE.items():
        began = _cpu_ms()
        episode.step({"query": sql})
        spent[name] = _cpu_ms() - began
    worst = max(spent, key=spent.__getitem__)
    statuses = ((child / "status").read_text() for child in _children())
    megabytes = max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) / 1024
    return [
        Result(
            f"CPU of the costliest of {len(HOSTILE)} hostile queries ({worst})",
            f"{spent[worst]:.0f} ms",
            f"under {MOST_QUERY_MS:,} ms",
            spent[worst] < MOST_QUERY_MS,
        ),
        Result(
            "Peak memory of the process that ran them",
            f"{megabytes:.0f} MB",
            f"under {MOST_QUERY_MB} MB",
            megabytes < MOST_QUERY_MB,
        ),
    ]


def measure() -> list[Result]:
    registry = registry_of(cache_bytes=0)
    runs = [("grants_hard", {}), ("musters_hard", {}), ("musters_hard", {"cards": GROWTH * CARDS})]
    # The runs take turns, so that a busy spell on the machine slows all alike.
    rows = [
        [reset_ms(registry, task, seed, options) for task, options in runs] for seed in range(SEEDS)
    ]
    grants, usual, large = map(median, zip(*rows, strict=True))
    ratio = Result.ratio("A `musters_hard` reset, against a `grants_hard` one", usual, grants, "ms")
    growth = f"A `musters_hard` reset of {GROWTH * CARDS:,} cards, against one of {CARDS}"
    return [
        Result(ratio.what, ratio.measured, f"at most {MOST_MS} ms", usual <= MOST_MS),
        Result.ratio(growth, large, usual, "ms", MOST_GROWTH * GROWTH),
        *_queries(),
    ]


if __name__ == "__main__":
    report(measure())

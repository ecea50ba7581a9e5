"""Runs every benchmark and prints one table."""

from importlib import import_module

from benchmarks.results import report

_BENCHMARKS = (
    "cpu",
    "groups",
    "redis_store",
    "start",
    "sockets",
    "scale",
    "allocate",
    "soak",
    "permit_reset",
    "grants_reset",
    "musters",
    "score",
    "batch",
    "report",
)

report(result for name in _BENCHMARKS for result in import_module(f"benchmarks.{name}").measure())

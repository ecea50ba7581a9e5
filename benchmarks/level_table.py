"""Prints the mean score and success rate of each policy and short cut, level by level."""

import argparse
import importlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.policy_table import REGISTRY, cell, starts, table
from environment.core.episode import Episode
from environment.core.policies import make_policy
from environment.core.rules import Policy
from environment.core.streams import Stream
from environment.core.task import TOP_LEVEL

CASES = 50
TASK_IDS = [task.id for task in REGISTRY.tasks.values() if task.levels]


def short_cuts(task_id: str) -> dict[str, Callable[[Stream], Policy]]:
    found = {}
    for path in sorted(Path(__file__).with_name("short_cuts").glob("*.py")):
        module = importlib.import_module(f"benchmarks.short_cuts.{path.stem}")
        found |= module.SHORT_CUTS.get(task_id, {})
    return found


def players(task_id: str) -> dict[str, Callable[[Episode], Policy]]:
    """A table's rows: each label, and what makes its policy for an episode."""

    def begin(make: Callable[[Stream], Policy], start: Episode) -> Policy:
        return make(start.case.key.stream("policy"))

    return {
        "`random`": partial(make_policy, "random"),
        "`greedy`": partial(make_policy, "greedy"),
        **{name: partial(begin, make) for name, make in short_cuts(task_id).items()},
        "`reference`": partial(make_policy, "reference"),
    }


def level_table(task_id: str, levels: Sequence[int]) -> str:
    cases = [starts(task_id, CASES, level=level) for level in levels]
    rows = (
        [label, *(cell(episodes, begin) for episodes in cases)]
        for label, begin in players(task_id).items()
    )
    return table(["Level", *map(str, levels)], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=TASK_IDS)
    parser.add_argument("--levels", nargs="+", type=int, default=range(TOP_LEVEL + 1))
    given = parser.parse_args()
    for task_id in given.tasks:
        print(task_id, level_table(task_id, given.levels), sep="\n", flush=True)

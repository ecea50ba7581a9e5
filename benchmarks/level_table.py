"""Rewrites the tables by level: `python -m benchmarks.level_table [TASK ...]`. Default: all."""

import importlib
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.policy_table import PAGE, REGISTRY, grades, starts, table
from environment.core.episode import Episode
from environment.core.policies import make_policy
from environment.core.rules import Policy
from environment.core.streams import Stream
from environment.core.task import TOP_LEVEL

CASES = 50
TASK_IDS = [task.id for task in REGISTRY.tasks.values() if task.levels]
# The tables end the page.
SECTION = re.compile(r"^### `(\w+)`\n\n((?:\|.*\n)+)\n?", re.MULTILINE)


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


def column(task_id: str, level: int) -> list[str]:
    episodes = starts(task_id, CASES, level=level)
    return [
        f"{fmean(grade['total_reward'] for grade in grades(episodes, begin)):.2f}"
        for begin in players(task_id).values()
    ]


def level_table(task_id: str) -> str:
    levels = range(TOP_LEVEL + 1)
    columns = [list(players(task_id)), *(column(task_id, level) for level in levels)]
    return table(["Level", *map(str, levels)], map(list, zip(*columns, strict=True)))


def rewrite(task_id: str, text: str) -> None:
    page = PAGE.read_text("utf-8")
    tables = dict(SECTION.findall(page)) | {task_id: text}
    sections = [f"### `{name}`\n\n{tables[name]}" for name in TASK_IDS if name in tables]
    PAGE.write_text("\n".join([SECTION.sub("", page).rstrip() + "\n", *sections]), "utf-8")


if __name__ == "__main__":
    for task_id in sys.argv[1:] or TASK_IDS:
        text = level_table(task_id)
        rewrite(task_id, text)
        print(task_id, text, sep="\n", flush=True)

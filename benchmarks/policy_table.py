"""Rewrites the table of every task by the five policies: `python -m benchmarks.policy_table`."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean

from environment.builtin import registry_of
from environment.core.episode import Episode
from environment.core.models import ResetParams
from environment.core.policies import POLICY_NAMES, make_policy, play
from environment.core.rules import Json, Policy

PAGE = Path(__file__).parents[1] / "docs" / "levels.md"
CASES = 200
TABLE = re.compile(r"^\| Task \| Version \| `noop`.*\n(?:\|.*\n)*", re.MULTILINE)
REGISTRY = registry_of()


def starts(task_id: str, cases: int, **options: object) -> list[Episode]:
    """The first cases of the test split."""
    params = {"task_id": task_id, "split": "test", "options": options}
    return [REGISTRY.reset(ResetParams.read(params | {"seed": seed})) for seed in range(cases)]


def grades(episodes: Iterable[Episode], begin: Callable[[Episode], Policy]) -> list[Json]:
    return [play(start, begin(start)).final_grade_json() for start in episodes]


def row(task_id: str) -> list[str]:
    cells, episodes = [f"`{task_id}`", str(REGISTRY.find(task_id).version)], starts(task_id, CASES)
    for name in POLICY_NAMES:
        found = grades(episodes, partial(make_policy, name))
        mean = fmean(grade["total_reward"] for grade in found)
        successes = fmean(grade["success"] for grade in found)
        cells.append(f"{mean:.3f} ({successes:.0%})")
    return cells


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "".join([line(headings), "|---" * len(headings) + "|\n", *map(line, rows)])


if __name__ == "__main__":
    headings = ["Task", "Version", *(f"`{name}`" for name in POLICY_NAMES)]
    text = table(headings, map(row, REGISTRY.tasks))
    PAGE.write_text(TABLE.sub(text, PAGE.read_text("utf-8")), "utf-8")
    print(text, end="")

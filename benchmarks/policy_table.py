"""Rewrites the docs' table of scores by task and policy: `python -m benchmarks.policy_table`."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import fmean

from environment.builtin import registry_of
from environment.core.episode import Episode
from environment.core.models import ResetParams
from environment.core.policies import make_policy, play
from environment.core.rules import Json, Policy

PAGE = Path(__file__).parents[1] / "docs" / "evaluate.md"
CASES = 200
# `panchayat check` holds `noop` to 0 and `oracle` to 1.
POLICIES = ("random", "greedy", "reference")
TABLE = re.compile(r"^\| Task \| `random`.*\n(?:\|.*\n)*", re.MULTILINE)
REGISTRY = registry_of()


def starts(task_id: str, cases: int, **options: object) -> list[Episode]:
    """The first cases of the test split."""
    params = {"task_id": task_id, "split": "test", "options": options}
    return [REGISTRY.reset(ResetParams.read(params | {"seed": seed})) for seed in range(cases)]


def grades(episodes: Iterable[Episode], begin: Callable[[Episode], Policy]) -> list[Json]:
    return [play(start, begin(start)).final_grade_json() for start in episodes]


def cell(episodes: Iterable[Episode], begin: Callable[[Episode], Policy]) -> str:
    found = grades(episodes, begin)
    mean = fmean(grade["total_reward"] for grade in found)
    return f"{mean:.2f} ({fmean(grade['success'] for grade in found):.0%})"


def row(task_id: str) -> list[str]:
    episodes = starts(task_id, CASES)
    return [f"`{task_id}`", *(cell(episodes, partial(make_policy, name)) for name in POLICIES)]


def line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    return "".join([line(headings), "|---" * len(headings) + "|\n", *map(line, rows)])


if __name__ == "__main__":
    headings = ["Task", *(f"`{name}`" for name in POLICIES)]
    text = table(headings, map(row, REGISTRY.tasks))
    PAGE.write_text(TABLE.sub(text, PAGE.read_text("utf-8")), "utf-8")
    print(text, end="")

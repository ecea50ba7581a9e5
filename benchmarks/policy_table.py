"""Rewrites the table of every task by the five policies: `python -m benchmarks.policy_table`."""

import re
from pathlib import Path

from environment.policies import POLICY_NAMES
from environment.registry import Registry
from panchayat._commands.eval.main import run_with_progress
from panchayat._commands.eval.planning import make_plan
from panchayat._commands.eval.players import scripted

PAGE = Path(__file__).parents[1] / "docs" / "evaluating.md"
CASES = 200
TABLE = re.compile(r"^\| Task \| Version \| `noop`.*\n(?:\|.*\n)*", re.MULTILINE)


def row(task_id: str) -> str:
    cells = [f"`{task_id}`", str(Registry().find(task_id).version)]
    for player in map(scripted, POLICY_NAMES):
        plan = make_plan(player, [task_id], cases=CASES)
        task = run_with_progress(plan, player, url=None, concurrency=1, out=None)["tasks"][task_id]
        cells.append(f"{task['mean']:.3f} ({task['success_rate']:.0%})")
    return _line(cells)


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


if __name__ == "__main__":
    headings = ["Task", "Version", *(f"`{name}`" for name in POLICY_NAMES)]
    table = "".join([_line(headings), "|---" * len(headings) + "|\n", *map(row, Registry().tasks)])
    PAGE.write_text(TABLE.sub(table, PAGE.read_text("utf-8")), "utf-8")
    print(table, end="")

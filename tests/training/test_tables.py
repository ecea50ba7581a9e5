"""The tables in docs/levels.md are those of today's tasks."""

import pytest

from benchmarks import level_table, policy_table
from tests.playing import REGISTRY

PAGE = policy_table.PAGE.read_text("utf-8")


def cells(table):
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_the_table_with_no_level_is_current():
    rows = cells(policy_table.TABLE.search(PAGE)[0])
    present = [[f"`{task.id}`", str(task.version)] for task in REGISTRY.tasks.values()]
    assert [row[:2] for row in rows] == present, "run `python -m benchmarks.policy_table`"
    assert policy_table.row("easy") in rows


@pytest.mark.slow
@pytest.mark.parametrize("task_id", level_table.TASK_IDS)
def test_a_table_by_level_is_current(task_id):
    """Playing every level takes minutes, so one stands for all."""
    advice = f"run `python -m benchmarks.level_table {task_id}`"
    rows = cells(dict(level_table.SECTION.findall(PAGE)).get(task_id, ""))
    assert [row[0] for row in rows] == list(level_table.players(task_id)), advice
    assert [row[1 + 2] for row in rows] == level_table.column(task_id, 2), advice

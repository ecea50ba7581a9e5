"""The docs' table of scores is that of today's tasks."""

from benchmarks import level_table, policy_table
from tests.playing import REGISTRY


def cells(table):
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_the_table_of_policies_is_current():
    rows = cells(policy_table.TABLE.search(policy_table.PAGE.read_text("utf-8"))[0])
    present = [f"`{task_id}`" for task_id in REGISTRY.tasks]
    assert [row[0] for row in rows] == present, "run `python -m benchmarks.policy_table`"
    assert policy_table.row("easy") in rows


def test_a_table_by_level_has_the_short_cuts_between_the_policies():
    rows = cells(level_table.level_table("hard", [0]))
    assert [row[0] for row in rows[2:-1]] == list(level_table.short_cuts("hard")) != []
    assert rows[-1] == ["`reference`", "1.00 (100%)"]

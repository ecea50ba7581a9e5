"""The earlier versions of the village's tasks. Success needed only the score."""

from dataclasses import replace
from typing import Any

from environment.core.task import Task
from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.village.tasks import VILLAGE

# Task -> the options that some levels set otherwise, and their values at each of those levels.
_LEVELS = {
    "hard": (("anomalies", "bold_fraud_percent"), {0: (1, 0), 1: (1, 0), 2: (1, 0)}),
    "year": (
        ("mgnrega_days", "shock_percent"),
        {6: (1150, 45), 7: (1100, 50), 8: (1050, 55), 9: (1000, 60), 10: (900, 70)},
    ),
}


def _at_1_1(task: Task) -> Task:
    levels = [dict(level) for level in task.levels]
    names, rows = _LEVELS.get(task.id, ((), {}))
    for level, row in rows.items():
        levels[level].update(zip(names, row, strict=True))
    rules_class: Any = type(task.rules)
    return at_1_1(task, rules=rules_class(least_share=0), levels=levels)


_AT_1_1 = list(map(_at_1_1, VILLAGE.tasks))
ALL_VERSIONS = replace(VILLAGE, tasks=(*VILLAGE.tasks, *_AT_1_1, *map(at_1_0, _AT_1_1)))

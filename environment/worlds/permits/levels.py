"""Levels 0 to 10. Each sets every option, so the generated tasks share one ladder."""

from typing import Any

SIZES = (
    "departments",
    "depth",
    "branches",
    "circles",
    "substitutes",
    "decoys",
    "kept",
    "expiring",
)


def preset(**options: Any) -> dict[str, Any]:
    """The options, with 0 for every size that is not named."""
    return dict.fromkeys(SIZES, 0) | options


def _level(**options: Any) -> dict[str, Any]:
    return preset(short_rules=True, **options)


_MAZE = {"branches": 1, "substitutes": 1, "kept": 1, "expiring": 1}
# Exploring takes steps that no skill can save, so where steps are dear the guide is given.
_GUIDED_MAZE = _MAZE | {"guide": True, "max_extra_steps": 15}

LEVELS = (
    # Too few steps to try every counter.
    _level(departments=2, depth=2, decoys=4, budget=5, step_cost=0.1),
    _level(departments=2, depth=3, decoys=4, budget=7, step_cost=0.1),
    _level(departments=3, depth=3, decoys=4, budget=14),
    _level(departments=4, depth=3, branches=1, decoys=4, budget=22),
    _level(departments=5, depth=4, branches=1, circles=1, decoys=3),
    _level(departments=6, depth=5, branches=1, circles=1, substitutes=1, decoys=3),
    _level(departments=7, depth=5, branches=1, circles=2, substitutes=1, decoys=3, kept=1),
    _level(departments=8, depth=5, circles=2, decoys=4, questions=4, **_MAZE),
    _level(
        departments=9, depth=6, circles=2, decoys=5, questions=4, step_cost=0.02, **_GUIDED_MAZE
    ),
    _level(
        departments=10, depth=7, circles=3, decoys=6, questions=5, step_cost=0.025, **_GUIDED_MAZE
    ),
    _level(
        departments=12, depth=9, circles=3, decoys=8, questions=6, step_cost=0.03, **_GUIDED_MAZE
    ),
)

"""The three tasks, and the ladder of sizes from which their presets and levels are taken."""

from collections.abc import Sequence
from typing import NamedTuple

from environment.core.task import Task
from environment.core.world import World
from environment.worlds.musters.rules import MustersRules


class _Size(NamedTuple):
    cards: int
    weeks: int
    rings: int
    visits: int
    detail: int
    steps: int


# The first two rungs show the registers whole, and need no query.
_LADDER = (
    _Size(3, 2, 1, 0, detail=0, steps=3),
    _Size(6, 3, 1, 0, detail=0, steps=4),
    _Size(30, 4, 1, 2, detail=0, steps=10),
    _Size(24, 3, 1, 4, detail=1, steps=20),
    _Size(30, 4, 1, 4, detail=1, steps=20),
    _Size(40, 4, 2, 4, detail=1, steps=30),
    _Size(60, 6, 3, 4, detail=1, steps=30),
    _Size(80, 8, 4, 4, detail=1, steps=30),
    _Size(120, 10, 5, 4, detail=1, steps=40),
    _Size(160, 12, 3, 6, detail=2, steps=80),
    _Size(200, 12, 6, 6, detail=2, steps=80),
    _Size(280, 16, 9, 6, detail=2, steps=80),
    _Size(360, 20, 12, 6, detail=2, steps=100),
    _Size(480, 24, 17, 6, detail=2, steps=120),
    _Size(600, 30, 24, 5, detail=2, steps=150),
    _Size(800, 34, 30, 5, detail=2, steps=150),
)
_RULES = MustersRules()


def _task(difficulty: str, name: str, description: str, rung: int, levels: Sequence[int]) -> Task:
    return Task(
        id=f"musters_{difficulty}",
        version=1,
        name=name,
        description=description,
        difficulty=difficulty,
        rules=_RULES,
        success_threshold=0.9,
        preset=_LADDER[rung]._asdict(),
        levels=[_LADDER[level]._asdict() for level in levels],
        parts=("report",),
    )


MUSTERS = World(
    name="musters",
    description="Audit an employment scheme's registers, and find the wages drawn for no work.",
    board="musters",
    tasks=(
        _task(
            "easy",
            "A Month's Musters",
            "Find the false lines in 4 weeks' musters of 40 households.",
            rung=5,
            levels=range(11),
        ),
        _task(
            "medium",
            "The Quarter's Audit",
            "Find the false lines in 12 weeks' musters of 200 households.",
            rung=10,
            levels=(0, 1, 2, 4, 5, 7, 8, 9, 10, 11, 12),
        ),
        _task(
            "hard",
            "The Social Audit",
            "Find the false lines in 30 weeks' musters of 600 households.",
            rung=14,
            levels=(0, 2, 5, 7, 9, 10, 11, 12, 13, 14, 15),
        ),
    ),
)

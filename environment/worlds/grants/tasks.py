"""The three tasks, and the ladder of sizes from which their presets and levels are taken."""

from collections.abc import Sequence
from typing import NamedTuple

from environment.core.task import Task
from environment.core.world import World
from environment.worlds.grants.rules import GrantsRules


class _Size(NamedTuple):
    days: int
    requirements: int
    alternatives: int
    decoys: int = 4
    towns: int = 4
    open_days: int = 3
    longest_wait: int = 3
    grace_days: int = 4
    chained_share: float = 0.5
    early_share: float = 0


# The first rungs bring in one rule each: last days, towns, waits, closed counters, chains.
_LADDER = (
    _Size(1, 1, 2, towns=1, open_days=6, longest_wait=0, chained_share=0),
    _Size(2, 1, 2, towns=1, open_days=6, longest_wait=0, grace_days=0, chained_share=0),
    _Size(3, 1, 2, open_days=6, longest_wait=0, grace_days=1, chained_share=0),
    _Size(3, 1, 2, open_days=6, grace_days=1, chained_share=0),
    _Size(4, 1, 2, chained_share=0),
    _Size(4, 1, 2),
    _Size(5, 2, 2),
    _Size(6, 2, 2),
    _Size(7, 2, 3),
    _Size(9, 2, 3),
    _Size(11, 2, 3),
    _Size(14, 2, 3),
    _Size(18, 3, 3),
    _Size(24, 3, 4),
    _Size(28, 4, 4, open_days=2, grace_days=3, chained_share=0.6),
    _Size(30, 8, 4, decoys=2, open_days=1, grace_days=2, chained_share=0.6, early_share=1),
    _Size(44, 8, 4, decoys=2, open_days=1, grace_days=2, chained_share=0.6, early_share=1),
)
_RULES = GrantsRules()


def _task(difficulty: str, name: str, description: str, rung: int, levels: Sequence[int]) -> Task:
    return Task(
        id=f"grants_{difficulty}",
        version=2,
        name=name,
        description=description,
        difficulty=difficulty,
        rules=_RULES,
        success_threshold=1.0,
        preset=_LADDER[rung]._asdict(),
        levels=[_LADDER[level]._asdict() for level in levels],
    )


GRANTS = World(
    name="grants",
    description="Plan the last working days of the year so that no grant lapses.",
    board="grants",
    tasks=(
        _task(
            "easy",
            "The Last Four Days",
            "Claim 7 grants in 4 days. Each needs one of two papers.",
            rung=5,
            levels=range(11),
        ),
        _task(
            "medium",
            "The March Rush",
            "Claim 23 grants in 14 days, choosing papers that serve several claims.",
            rung=11,
            levels=(0, 1, 2, 4, 5, 7, 8, 10, 11, 12, 13),
        ),
        _task(
            "hard",
            "Year End",
            "Claim 49 grants in 30 days, choosing among 123 papers with no errand to spare.",
            rung=15,
            levels=(0, 2, 4, 6, 8, 10, 11, 13, 14, 15, 16),
        ),
    ),
)

"""A grade, and the reasons for one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any, NamedTuple


def add_up(points: Iterable[float]) -> float:
    """`sum` rounds floats in another way from Python 3.12 on, and a score must not change."""
    return reduce(add, points, 0.0)


@dataclass(frozen=True, slots=True)
class Grade:
    """For the trainer only. The score is `unclipped`, held within 0 to 1.

    `components` are shares from 0 to 1, keyed without their `_score` suffix. `penalties` are lines
    of text, and `breakdown` is any further JSON.
    """

    unclipped: float
    components: Mapping[str, float]
    penalties: Sequence[str]
    breakdown: Mapping[str, Any]

    @property
    def total(self) -> float:
        return min(1.0, max(0.0, self.unclipped))

    def as_json(self) -> dict[str, Any]:
        return {
            "total_reward": self.total,
            **{f"{name}_score": score for name, score in self.components.items()},
            "penalties": self.penalties,
            "breakdown": self.breakdown,
        }


class Reason(NamedTuple):
    """One way in which an episode lost points.

    `cause` is a few words that are the same in every episode, such as "paid a fraud", so that a
    report can count them. `text` is a plain sentence about this episode.
    """

    cause: str
    text: str

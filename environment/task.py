"""The values that a world hands to the core: its tasks, its tools and its grades."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Task:
    """A named preset of a world. Any change to its cases or its scores raises `version`."""

    id: str
    name: str
    description: str
    difficulty: str
    version: int
    success_threshold: float
    preset: Mapping[str, Any]
    same_for_every_seed: bool = False


@dataclass(frozen=True)
class Tool:
    """An action offered as a tool: the action's fields that it takes, and those that it sets."""

    name: str
    description: str
    fields: Sequence[str]
    required: Sequence[str] = ()
    sets: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Grade:
    """For the trainer only. `components` are keyed without their `_score` suffix."""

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

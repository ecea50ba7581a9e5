"""One version of a task: the unit that is registered, played and stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any

from pydantic import Field

from environment.core.errors import PanchayatError
from environment.core.models import Form, Number, without_nulls
from environment.core.rules import AnyRules, Json
from environment.core.turns import Reader

TOP_LEVEL = 10


class _Level(Form):
    level: Number[Annotated[int, Field(ge=0, le=TOP_LEVEL)]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """Rules and a preset of their options, under an id and a version.

    A version covers the cases, the scores and success. To change any of them, list a
    task with the same id and a higher version beside this one: stored episodes name their version.
    """

    id: str
    version: int
    name: str
    description: str
    rules: AnyRules
    success_threshold: float
    difficulty: str = "custom"
    preset: Mapping[str, Any] = field(default_factory=dict)
    levels: Sequence[Mapping[str, Any]] = ()
    """What each level from 0 to 10 changes in the preset. Empty if the task has no levels."""
    same_for_every_seed: bool = False
    parts: Sequence[str] = ()
    """The action's fields that are each a stated part of the job. Success must need them all."""
    reader: Reader | None = None
    """Only for a version whose stored episodes hold raw replies: the reader that they had."""
    based_on: str | None = None
    """For a task from a file: an installed task with the same rules, for a client without it."""
    file_options: Mapping[str, Any] = field(default_factory=dict)
    """A preset file's options, which count as if the user had named them."""

    def __post_init__(self) -> None:
        if len(self.levels) not in (0, TOP_LEVEL + 1):
            raise ValueError(f"Task {self.id} should have no levels, or 0 to {TOP_LEVEL}.")

    def options(self, given: Mapping[str, Any]) -> tuple[Any, Json]:
        """The rules' options, and the given ones in the plain form that a replay keeps."""
        if not given:
            return self._usual_options, {}
        options = self.rules.options(*self._layers(given))
        named = options.model_dump(mode="json", include=set(without_nulls(given)))
        if given.get("level") is not None:
            named["level"] = self._level(given["level"])
        return options, named

    def footprint(self, given: Mapping[str, Any]) -> int:
        """What an episode would hold, known without making it."""
        if not given:
            return self.rules.footprint(self._usual_options)
        return self.rules.expected_footprint(*self._layers(given))

    def check_can_be_sealed(self) -> None:
        if self.same_for_every_seed:
            raise PanchayatError(
                "bad_parameters",
                f"Task {self.id} is one fixed case, which is public, so it has no sealed split.",
            )

    @cached_property
    def _usual_options(self) -> Any:
        return self.rules.options(*self._layers({}))

    def _layers(self, given: Mapping[str, Any]) -> tuple[Mapping[str, Any], Json]:
        """The preset at the level asked for, and the options that go over it."""
        named = {**self.file_options, **without_nulls(given)}
        if (level := named.pop("level", None)) is None:
            return self.preset, named
        return {**self.preset, **self.levels[self._level(level)]}, named

    def _level(self, typed: object) -> int:
        if not self.levels:
            raise PanchayatError("bad_parameters", f"Bad options. Task {self.id} has no levels.")
        return _Level.read({"level": typed}, "options").level

"""What the village's tasks with rules of their own have in common."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from environment.core import AnyWorld, StateT, World
from environment.errors import PanchayatError
from environment.models import Number
from environment.task import Task
from environment.village.models import VillageAction, VillageOptions

OptionsT = TypeVar("OptionsT", bound=VillageOptions)
Percent = Number[Annotated[int, Field(ge=0, le=100)]]


class Variant(World[OptionsT, StateT, VillageAction]):
    """The village world to anyone outside, but with its own options, state and observation."""

    def __init__(self, home: AnyWorld) -> None:
        self.home = home
        self.name, self.description, self.tasks = home.name, home.description, home.tasks
        self.tools, self.action_model = home.tools, home.action_model

    def for_task(self, task: Task) -> AnyWorld:
        return self.home.for_task(task)

    def options(self, task: Task, given: Mapping[str, Any]) -> OptionsT:
        """The village's options, and the variant's, whose presets scale with `families` too."""
        if given.get("register") is not None:
            raise PanchayatError(
                "bad_parameters",
                f"Task {task.id} draws its own families. Use register with easy, medium or hard.",
            )
        (shared_preset, own_preset), (shared, own) = _split(task.preset), _split(given)
        village = self.home.options(replace(task, preset=shared_preset), shared)
        scale = village.families / task.preset["families"]
        scaled = {name: max(1, round(count * scale)) for name, count in own_preset.items()}
        return super().options(replace(task, preset=village.model_dump() | scaled), own)


def _split(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that every village has, and the rest."""
    shared = {name: options[name] for name in VillageOptions.model_fields if name in options}
    return shared, {name: value for name, value in options.items() if name not in shared}

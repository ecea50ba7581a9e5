"""Task id -> world and preset; reset parameters -> episode."""

import secrets
from collections.abc import Iterable, Sequence
from pathlib import Path

from environment.advisor.world import AdvisorWorld
from environment.core import AnyWorld, Json
from environment.episode import Episode, Setup
from environment.errors import PanchayatError, unknown
from environment.models import Form, ResetParams, without_nulls
from environment.permits.tasks import read_folder
from environment.permits.world import PermitWorld
from environment.streams import CaseKey
from environment.task import Task
from environment.village.world import VillageWorld

# The first world is the default. A task's place in its world fixes its catalogue indexes.
WORLDS: Sequence[AnyWorld] = [
    VillageWorld(),
    AdvisorWorld(),
    PermitWorld(),
]

# What a request that names no task list gets. Fixed, whatever tasks are added.
DEFAULT_TASKS = ("easy", "medium", "hard")
CATALOGUE_SEEDS = {"train": 100_000, "validation": 1_000, "test": 1_000}


class Registry:
    def __init__(self, worlds: Iterable[AnyWorld] = WORLDS) -> None:
        self.worlds = {world.name: world for world in worlds}
        self.default_world = next(iter(self.worlds.values()))
        self.tasks = {
            task.id: (world, task) for world in self.worlds.values() for task in world.tasks
        }
        self._presets: dict[str, Form] = {}

    def find(self, task_id: str) -> tuple[AnyWorld, Task]:
        if task_id not in self.tasks:
            raise PanchayatError("unknown_task", unknown("task", task_id, self.tasks))
        world, task = self.tasks[task_id]
        return world.for_task(task), task

    def summary(self, task_id: str) -> Json:
        world, task = self.find(task_id)
        options = self._preset(task_id)
        return {
            "task_id": task.id,
            "world": world.name,
            "name": task.name,
            "description": task.description,
            "difficulty": task.difficulty,
            "version": task.version,
            "max_steps": world.max_steps(task, options),
            "success_threshold": task.success_threshold,
            "options": options.model_dump(mode="json"),
            "action_schema": world.action_model.published_schema()["properties"],
        }

    def footprint(self, params: ResetParams, home: AnyWorld | None = None) -> int:
        """What an episode would hold, known without making it."""
        world, task = self.find(_case_key(params, home or self.default_world).task_id)
        if params.options:
            return world.expected_footprint(task, params.options)
        return world.footprint(task, self._preset(task.id))

    def reset(self, params: ResetParams, home: AnyWorld | None = None) -> Episode:
        """A live episode. `home` is the world that the default task and `index` refer to."""
        try:
            episode = self.replay(params, home)
            if not episode.done:
                return episode
        except PanchayatError as error:
            if error.code != "episode_over":
                raise
        raise PanchayatError(
            "bad_parameters",
            "These actions end the episode, so nothing is left to play. "
            "Send fewer, or send them to /grader for their grade.",
        )

    def replay(self, params: ResetParams, home: AnyWorld | None = None) -> Episode:
        """The episode that the parameters describe, whether or not its actions end it."""
        key = _case_key(params, home or self.default_world)
        world, task = self.find(key.task_id)
        if params.task_version not in (None, task.version):
            raise PanchayatError(
                "wrong_task_version",
                f"Task {task.id} is at version {task.version}, whose cases or scores differ from "
                "the version asked for. Leave task_version out, or use the release that has it.",
            )
        options, named = self._preset(task.id), {}
        if params.options:
            options = world.options(task, params.options)
            named = options.model_dump(mode="json", include=set(without_nulls(params.options)))
        settled = {
            "task_id": task.id,
            "task_version": task.version,
            "seed": key.seed,
            "index": None,
            "options": named,
            "actions": [],
        }
        setup = Setup(
            world,
            task,
            key,
            params.model_copy(update=settled),
            world.max_steps(task, options),
            world.footprint(task, options),
            restored_steps=len(params.actions),
        )
        episode = Episode(setup, world.generate(task, options, key))
        for action in params.actions:
            episode = episode.step(action)
        return episode

    def _preset(self, task_id: str) -> Form:
        if task_id not in self._presets:
            world, task = self.find(task_id)
            self._presets[task_id] = world.options(task, {})
        return self._presets[task_id]


def with_task_folder(folder: Path) -> tuple[Registry, list[str]]:
    """Our tasks and those in a user's folder, and why each file that was refused was refused."""
    tasks, refusals = read_folder(folder, taken=Registry().tasks)
    # A world takes the place of an earlier one with its name.
    return Registry([*WORLDS, PermitWorld(tasks)]), refusals


def catalogue_size(world: AnyWorld, split: str) -> int:
    return len(world.tasks) * CATALOGUE_SEEDS[split]


def catalogue_entry(world: AnyWorld, split: str, index: int) -> CaseKey:
    """The catalogue lists a world's tasks one after another, each with its first seeds."""
    size = catalogue_size(world, split)
    if not 0 <= index < size:
        raise PanchayatError(
            "bad_parameters", f"index must be from 0 to {size - 1} in the {split} split."
        )
    place, seed = divmod(index, CATALOGUE_SEEDS[split])
    return CaseKey(world.tasks[place].id, split, seed)


def _case_key(params: ResetParams, home: AnyWorld) -> CaseKey:
    if params.index is not None:
        return catalogue_entry(home, params.split, params.index)
    return CaseKey(
        home.tasks[0].id if params.task_id is None else params.task_id,
        params.split,
        secrets.randbits(53) if params.seed is None else params.seed,
    )

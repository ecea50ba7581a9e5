"""Id and version -> task; reset parameters -> episode."""

import secrets
import threading
from collections.abc import Hashable, Iterable
from dataclasses import replace
from hashlib import sha256
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

import orjson
from cachetools import LRUCache, cachedmethod

from environment.core.cases import Case
from environment.core.catalogue import catalogue_entry
from environment.core.episode import Episode
from environment.core.errors import PanchayatError, quote, unknown
from environment.core.models import ResetParams
from environment.core.rules import Json
from environment.core.seal import Seal
from environment.core.streams import CaseKey
from environment.core.task import Task
from environment.core.turns import Reader
from environment.core.world import World

CACHE_BYTES = 32 * 1024**2
# What a request that names no task list gets. Fixed, whatever tasks are added.
DEFAULT_TASKS = ("easy", "medium", "hard")
# The server has these at its root, and `all` stands for every world or every task.
_RESERVED_WORLDS = ("all", "docs", "web")


def fresh_seed() -> int:
    return secrets.randbits(53)


class Registry:
    """`tasks` has the newest version of each task. `refusals` says what could not be added."""

    def __init__(
        self,
        worlds: Iterable[World],
        reader: Reader,
        seal: Seal | None = None,
        cache_bytes: int = CACHE_BYTES,
    ) -> None:
        self.seal = seal
        self.worlds: dict[str, World] = {}
        self.tasks: dict[str, Task] = {}
        self.refusals: list[str] = []
        self._versions: dict[str, dict[int, Task]] = {}
        self._world_names: dict[str, str] = {}
        self._reader = reader
        self._cases: LRUCache[Hashable, Case] = LRUCache(cache_bytes, lambda case: case.footprint)
        # A batch may have more cases in play than the cache has room for.
        self._cases_in_play: WeakValueDictionary[Hashable, Case] = WeakValueDictionary()
        self._case_is_ready = threading.Condition(threading.Lock())
        for world in worlds:
            self.add_world(world)

    @property
    def default_world(self) -> World:
        return next(iter(self.worlds.values()))

    def add_world(self, world: World) -> None:
        if world.name in self.worlds or world.name in _RESERVED_WORLDS:
            raise PanchayatError("duplicate_world", f"The world name {world.name} is taken.")
        self._register(world, world.tasks)

    def add_tasks(self, world: World, tasks: Iterable[Task]) -> None:
        """They go last in the world's catalogue, so that no index moves."""
        tasks = tuple(tasks)
        self._register(replace(world, tasks=(*world.tasks, *tasks)), tasks)

    def _register(self, world: World, tasks: Iterable[Task]) -> None:
        """All of the tasks, or none."""
        added: dict[str, dict[int, Task]] = {}
        for task in tasks:
            if task.id in self.tasks or task.id == "all":
                raise PanchayatError("duplicate_task", f"There is already a task called {task.id}.")
            if added.setdefault(task.id, {}).setdefault(task.version, task) is not task:
                raise PanchayatError(
                    "duplicate_task", f"Version {task.version} of task {task.id} is listed twice."
                )
        self.worlds[world.name] = world
        self.tasks |= {task.id: task for task in world.newest}
        self._versions |= added
        self._world_names |= dict.fromkeys(added, world.name)

    def versions(self, task_id: str) -> list[Task]:
        """Oldest first."""
        self.find(task_id)
        return [task for _, task in sorted(self._versions[task_id].items())]

    def find(self, task_id: str, version: int | None = None) -> Task:
        """With no version, the newest."""
        if task_id not in self.tasks:
            raise PanchayatError("unknown_task", unknown("task", task_id, self.tasks))
        if version is None:
            return self.tasks[task_id]
        if version not in self._versions[task_id]:
            known = ", ".join(map(str, sorted(self._versions[task_id])))
            raise PanchayatError(
                "wrong_task_version",
                f"Task {task_id} has no version {quote(version)[1:-1]} here, only {known}. Leave "
                "task_version out, or use the release or the task file that has it.",
            )
        return self._versions[task_id][version]

    def world_of(self, task_id: str) -> World:
        return self.worlds[self._world_names[self.find(task_id).id]]

    def summary(self, task_id: str) -> Json:
        task, world = self.find(task_id), self.world_of(task_id)
        options, _ = task.options({})
        return {
            "task_id": task.id,
            "world": world.name,
            "board": world.board,
            "based_on": task.based_on,
            "name": task.name,
            "description": task.description,
            "difficulty": task.difficulty,
            "version": task.version,
            "versions": sorted(self._versions[task_id]),
            "has_levels": bool(task.levels),
            "same_for_every_seed": task.same_for_every_seed,
            "max_steps": task.rules.max_steps(options),
            "success_threshold": task.success_threshold,
            "options": options.model_dump(mode="json"),
            "action_schema": world.action_model.published_schema()["properties"],
        }

    def footprint(self, params: ResetParams, home: World | None = None) -> int:
        """What an episode would hold, known without making it."""
        task_id = self._case_key(params, home).task_id
        return self.find(task_id, params.task_version).footprint(params.options)

    def reset(self, params: ResetParams, home: World | None = None) -> Episode:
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

    def replay(
        self, params: ResetParams, home: World | None = None, restored_steps: int | None = None
    ) -> Episode:
        """The episode that the parameters describe, whether or not its actions end it.

        The actions after the first `restored_steps` count as played live.
        """
        key = self._case_key(params, home)
        task = self.find(key.task_id, params.task_version)
        seal = self._seal_for(task, params)
        options, named = task.options(params.options)
        digest = sha256(orjson.dumps(named, option=orjson.OPT_SORT_KEYS)).digest()
        name = (task, key.split, key.seed, digest)
        case = self._case(name, task, replace(key, secret=seal.secret) if seal else key, options)
        settled = {
            "task_id": task.id,
            "task_version": task.version,
            "seed": key.seed,
            "seal_id": seal and seal.id,
            "index": None,
            "options": named,
            "actions": [],
        }
        if restored_steps is None:
            restored_steps = len(params.actions)
        episode = Episode(case, params.model_copy(update=settled), case.start, restored_steps)
        for action in params.actions:
            episode = episode.step(action)
        return episode

    # The rollouts of a group wait for the first of them, and share its case.
    @cachedmethod(
        attrgetter("_cases"), key=lambda _, name, *__: name, condition=attrgetter("_case_is_ready")
    )
    def _case(self, name: Hashable, task: Task, key: CaseKey, options: Any) -> Case:
        if self._cases.maxsize and (case := self._cases_in_play.get(name)):
            return case
        rules, world = task.rules, self.world_of(task.id)
        start, max_steps = rules.generate(options, key), rules.max_steps(options)
        case = Case(world, task, key, start, max_steps, rules.footprint(options), self._reader)
        self._cases_in_play[name] = case
        return case

    def _case_key(self, params: ResetParams, home: World | None) -> CaseKey:
        home = self.worlds[home.name] if home else self.default_world
        if params.index is not None:
            return catalogue_entry(home, params.split, params.index)
        return CaseKey(
            home.newest[0].id if params.task_id is None else params.task_id,
            params.split,
            fresh_seed() if params.seed is None else params.seed,
        )

    def _seal_for(self, task: Task, params: ResetParams) -> Seal | None:
        if params.split != "sealed":
            return None
        task.check_can_be_sealed()
        if self.seal is None:
            raise PanchayatError(
                "no_seal_key",
                "The sealed split needs a key: set PANCHAYAT_SEAL_KEY where the episode is played.",
            )
        if params.seal_id not in (None, self.seal.id):
            raise PanchayatError(
                "wrong_seal_key",
                f"This episode was sealed with another key, whose id is {quote(params.seal_id)}. "
                f"The key here has the id {self.seal.id}. Set PANCHAYAT_SEAL_KEY to the other.",
            )
        return self.seal

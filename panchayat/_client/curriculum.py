"""A mixture of tasks, each kept at a level that a model can learn from."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
from pydantic import Field, model_validator

from environment.core.episode import SHAPING
from environment.core.errors import PanchayatError, quote, unknown
from environment.core.models import Count, Form, Number, ResetParams, Seed
from environment.core.rules import Json
from environment.core.streams import Stream
from environment.core.task import TOP_LEVEL, Task
from panchayat._client.settings import registry
from panchayat._files import write_whole

_FORMAT_VERSION = 1
# Rewards closer together than this give a trainer nothing to tell apart.
_LEAST_SPREAD = 0.01
_FULL_REWARD = 1 - 1e-6  # A sum of dense rewards may fall just short.
_SHARED_PARAMS = ("split", "options", "reward_mode", "view", "act_with", "task_version")

_Level = Number[Annotated[int, Field(ge=0, le=TOP_LEVEL)]]
_Verdict = Literal["solved", "varied", "stuck"]


class _Progress(Form):
    """One task's place. `recent` has the verdicts on its latest groups at this level."""

    weight: Number[Annotated[float, Field(gt=0, allow_inf_nan=False)]]
    version: Count
    level: _Level | None = None
    recent: tuple[_Verdict, ...] = ()


class _State(Form):
    """All that a curriculum knows, and the format of its file."""

    format_version: Literal[1]
    seed: Seed
    levels: tuple[_Level, _Level]
    window: Number[Annotated[int, Field(ge=1)]]
    params: dict[str, Any]
    sampled: Count
    tasks: dict[str, _Progress] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_levels(self) -> Self:
        if self.levels[0] > self.levels[1]:
            raise ValueError("levels should be the lowest, then the highest")
        return self


class Curriculum:
    """Hands out cases from a mixture of tasks, and keeps each task at a level where groups vary.

        curriculum = panchayat.Curriculum({"easy": 2, "permit_easy": 1}, reward_mode="shaped")
        params = curriculum.sample()
        rewards, successes = play_group(params)  # Each rollout begins with env.reset(**params).
        curriculum.update(params, rewards, successes)

    A group is the rollouts of one case. It is solved if every rollout succeeds, and otherwise stuck
    if its rewards lie within 0.01 of each other. A task goes up a level when more than half of its
    last `window` groups were solved, and down when more than half were stuck. A task without levels
    is handed out as it is.

    Args:
        tasks: Task ids, or a mapping from each to its weight in the mixture.
        seed: The same seed and the same rewards give the same cases.
        levels: The lowest level, at which every task starts, and the highest.
        window: How many groups a task plays at a level before it can move.
        **params: `split`, `options`, `reward_mode`, `view`, `act_with` or `task_version`.
    """

    def __init__(
        self,
        tasks: Mapping[str, float] | Iterable[str],
        *,
        seed: int = 0,
        levels: tuple[int, int] = (0, TOP_LEVEL),
        window: int = 8,
        **params: Any,
    ) -> None:
        if not isinstance(tasks, Mapping):
            tasks = dict.fromkeys([tasks] if isinstance(tasks, str) else tasks, 1)
        shared = _checked(params)
        progress = {
            task_id: {"weight": weight, "version": _version(task_id, shared)}
            for task_id, weight in tasks.items()
        }
        fields = {"format_version": _FORMAT_VERSION, "seed": seed, "levels": levels, "sampled": 0}
        fields |= {"window": window, "params": shared, "tasks": progress}
        self._state = _State.read(fields, "curriculum")
        for task_id in progress:
            if self._task(task_id).levels:
                self._change(task_id, level=self._state.levels[0])
        self._check_options()

    @property
    def levels(self) -> dict[str, int | None]:
        """Each task's present level, or None if it has no levels."""
        return {task_id: progress.level for task_id, progress in self._state.tasks.items()}

    def sample(self) -> Json:
        """The reset parameters of a new case, for every rollout of one group."""
        state = self._state
        stream = Stream(f"curriculum/{state.seed}/{state.sampled}")
        self._state = state.model_copy(update={"sampled": state.sampled + 1})
        bounds = np.cumsum([progress.weight for progress in state.tasks.values()])
        place = np.searchsorted(bounds, stream.fractions(1)[0] * bounds[-1])
        task_id, progress = list(state.tasks.items())[place]
        return state.params | {
            "task_id": task_id,
            "task_version": progress.version,
            "seed": stream.below(2**53),
            "options": self._options(progress.level),
        }

    def update(
        self,
        params: Mapping[str, Any],
        rewards: Iterable[float],
        successes: Iterable[bool] | None = None,
    ) -> None:
        """Take back one group: what `sample` gave, and each rollout's total reward and `success`.

        Without `successes`, a reward at the task's threshold counts as one. But where the job has
        several parts, half of it can earn that much, so there only the full reward counts.

        Groups may come back late and in any order. One from a level that its task has since left
        is ignored.
        """
        case = ResetParams.read(dict(params), "reset parameters")
        task_id, rewards = str(case.task_id), list(map(float, rewards))
        if task_id not in self._state.tasks:
            raise PanchayatError("unknown_task", unknown("task", task_id, self._state.tasks))
        if len(rewards) < 2 or not all(map(math.isfinite, rewards)):
            raise PanchayatError("bad_parameters", "A group needs two or more finite rewards.")
        succeeded = None if successes is None else list(successes)
        if succeeded is not None and len(succeeded) != len(rewards):
            raise PanchayatError("bad_parameters", "A group needs one success for each reward.")
        progress, window = self._state.tasks[task_id], self._state.window
        if progress.level is None or case.options.get("level") != progress.level:
            return
        recent = (*progress.recent, self._verdict(task_id, rewards, succeeded))[-window:]
        lowest, highest = self._state.levels
        level = progress.level
        if len(recent) == window and recent.count("solved") > window / 2:
            level = min(level + 1, highest)
        elif len(recent) == window and recent.count("stuck") > window / 2:
            level = max(level - 1, lowest)
        self._change(task_id, level=level, recent=recent if level == progress.level else ())

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write a JSON file. It replaces only a curriculum, unless `force`, and never by half."""
        with write_whole(Path(path), is_ours=_is_a_curriculum, force=force) as file:
            file.write(self._state.model_dump_json(indent=2).encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """A curriculum that goes on exactly as the saved one would have."""
        try:
            stored = orjson.loads(Path(path).read_bytes())
        except ValueError as error:
            raise PanchayatError("bad_parameters", f"{path} is not JSON: {error}.") from None
        version = stored.get("format_version") if isinstance(stored, dict) else None
        if version not in (None, _FORMAT_VERSION):
            raise PanchayatError(
                "bad_parameters",
                f"{path} has format {quote(version)}. This release reads curricula of format "
                f"{_FORMAT_VERSION}.",
            )
        curriculum = cls.__new__(cls)
        curriculum._state = _State.read(stored, f"curriculum in {path}")
        curriculum._check_options()
        return curriculum

    def _task(self, task_id: str) -> Task:
        return registry().find(task_id, self._state.tasks[task_id].version)

    def _options(self, level: int | None) -> Json:
        options: Json = orjson.loads(orjson.dumps(self._state.params.get("options", {})))
        return options if level is None else options | {"level": level}

    def _check_options(self) -> None:
        """At every level, so that a clash shows now and not hours into a run."""
        lowest, highest = self._state.levels
        for task in map(self._task, self._state.tasks):
            if self._state.params.get("split") == "sealed":
                task.check_can_be_sealed()
            for level in range(lowest, highest + 1) if task.levels else [None]:
                task.options(self._options(level))

    def _verdict(
        self, task_id: str, rewards: list[float], successes: list[bool] | None
    ) -> _Verdict:
        task = self._task(task_id)
        threshold = task.success_threshold
        if self._state.params.get("reward_mode") == "shaped":
            threshold = round(SHAPING + (1 - SHAPING) * threshold, 10)
        if successes is None and task.parts and threshold <= min(rewards) < _FULL_REWARD:
            warnings.warn(
                f"Rewards below 1 don't show whether {task_id} was done in every part, so they "
                "can't raise its level. Pass `successes` to Curriculum.update.",
                stacklevel=3,
            )
            return "varied"
        if min(rewards) >= threshold if successes is None else all(successes):
            return "solved"
        return "stuck" if max(rewards) - min(rewards) < _LEAST_SPREAD else "varied"

    def _change(self, task_id: str, **fields: Any) -> None:
        tasks = self._state.tasks | {task_id: self._state.tasks[task_id].model_copy(update=fields)}
        self._state = self._state.model_copy(update={"tasks": tasks})


def _is_a_curriculum(path: Path) -> bool:
    try:
        _State.model_validate_json(path.read_bytes())
    except ValueError:
        return False
    return True


def _version(task_id: str, params: Json) -> int:
    """Kept with the task, so that a later release goes on with the same cases."""
    return registry().find(task_id, params.get("task_version")).version


def _checked(params: Json) -> Json:
    for name in params:
        if name not in _SHARED_PARAMS:
            raise PanchayatError("bad_parameters", unknown("parameter", name, _SHARED_PARAMS))
    checked = ResetParams.read(params, "reset parameters")
    if "level" in checked.options:
        raise PanchayatError(
            "bad_parameters", "A curriculum sets the level. Bound it with levels=(lowest, highest)."
        )
    return checked.model_dump(mode="json", exclude_unset=True)

"""The tasks: offices in files, ours and the user's, and presets of the generator."""

import re
from collections.abc import Callable, Collection
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING

import orjson

from environment.errors import PanchayatError
from environment.permits.grader import EFFICIENCY_FLOOR
from environment.permits.models import PermitOptions
from environment.permits.office import as_name
from environment.permits.rules import Case
from environment.task import Task

if TYPE_CHECKING:
    from environment.permits.loader import Loaded

OFFICES = Path(__file__).with_name("offices")
_SUFFIXES = (".yaml", ".yml")
_TASK_ID = re.compile(r"[a-z0-9_]{1,64}")


@dataclass(frozen=True, kw_only=True)
class FileTask(Task):
    budget: int
    case: Callable[[], Case]


def _load(path: Path) -> "Loaded":
    # Imported late, so that a server starts without loading a YAML parser.
    from environment.permits.loader import load

    return load(path)


def _classic(task_id: str, name: str, description: str, difficulty: str, budget: int) -> FileTask:
    """Listed from here, so that its file is read only when it is first played."""
    return FileTask(
        id=task_id,
        name=name,
        description=description,
        difficulty=difficulty,
        version=1,
        success_threshold=EFFICIENCY_FLOOR,
        preset={},
        same_for_every_seed=True,
        budget=budget,
        case=cache(lambda: _load(OFFICES / f"{task_id}.yaml").case),
    )


def _generated(difficulty: str, name: str, description: str, **preset: int) -> Task:
    return Task(
        id=f"permit_{difficulty}",
        name=name,
        description=description,
        difficulty=difficulty,
        version=1,
        success_threshold=EFFICIENCY_FLOOR,
        preset=dict.fromkeys(PermitOptions.model_fields, 0) | preset,
    )


BUILT_IN = (
    _classic("dog_license", "Dog Licence", "Follow a short chain of papers.", "easy", 15),
    _classic(
        "business_permit",
        "Business Permit",
        "Find the way round two papers that need each other.",
        "medium",
        25,
    ),
    _classic(
        "construction_permit",
        "Construction Permit",
        "Take seven departments in the right order.",
        "hard",
        40,
    ),
    _generated(
        "easy",
        "Small Office",
        "A new office each time, with a short chain of papers.",
        departments=4,
        depth=3,
        branches=1,
        decoys=2,
    ),
    _generated(
        "medium",
        "Office with a Circle",
        "A new office each time, with a circle, a substitute and decoys.",
        departments=6,
        depth=5,
        branches=1,
        circles=1,
        substitutes=1,
        decoys=2,
    ),
    _generated(
        "hard",
        "Office Maze",
        "A new office each time, with two circles and papers that are kept or expire.",
        departments=8,
        depth=5,
        branches=1,
        circles=2,
        substitutes=1,
        decoys=3,
        kept=1,
        expiring=1,
    ),
)


def read_folder(folder: Path, taken: Collection[str]) -> tuple[list[FileTask], list[str]]:
    """A task for each good office file in a folder, and why each of the others was refused."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        return [], [f"{folder}: The task folder can't be read: {error.strerror}."]
    tasks: dict[str, FileTask] = {}
    refusals = []
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES or path.name.startswith("."):
            continue
        task_id = as_name(path.stem)
        if not _TASK_ID.fullmatch(task_id):
            refusals.append(
                f"{path}: A task is named after its file: use 1 to 64 of a-z, 0-9 and _."
            )
        elif task_id in taken or task_id in tasks:
            refusals.append(f"{path}: There is already a task called {task_id}. Rename the file.")
        else:
            try:
                tasks[task_id] = _users_task(task_id, _load(path))
            except PanchayatError as refusal:
                refusals.append(refusal.detail)
    return list(tasks.values()), refusals


def _users_task(task_id: str, loaded: "Loaded") -> FileTask:
    """Its version is a hash of the office, so that a changed file can't replay old episodes."""
    office = loaded.case.office
    content = orjson.dumps(asdict(office), default=list, option=orjson.OPT_SORT_KEYS)
    return FileTask(
        id=task_id,
        name=loaded.name,
        description=loaded.description,
        difficulty=loaded.difficulty,
        version=int.from_bytes(blake2b(content, digest_size=6).digest()),
        success_threshold=EFFICIENCY_FLOOR,
        preset={},
        same_for_every_seed=True,
        budget=office.budget,
        case=lambda: loaded.case,
    )

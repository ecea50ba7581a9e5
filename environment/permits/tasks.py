"""The tasks: offices in files, ours and the user's, and presets of the generator."""

from dataclasses import asdict
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from environment.permits.grader import EFFICIENCY_FLOOR
from environment.permits.levels import LEVELS, preset
from environment.permits.world import FixedOfficeRules, GeneratedOfficeRules
from environment.task import Task, as_version_1
from environment.task_files.version import version_of
from environment.world import World

if TYPE_CHECKING:
    from environment.permits.loader import Loaded

OFFICES = Path(__file__).with_name("offices")

# A task at its newest version, and at its first.
Versions = tuple[Task, Task]


def _load(path: Path) -> "Loaded":
    # Imported late, so that a server starts without loading a YAML parser.
    from environment.permits.loader import load

    return load(path)


def _classic(task_id: str, name: str, description: str, difficulty: str, budget: int) -> Versions:
    """Listed from here, so that its file is read only when it is first played."""
    rules = FixedOfficeRules(budget, cache(lambda: _load(OFFICES / f"{task_id}.yaml").case))
    task = Task(
        id=task_id,
        name=name,
        description=description,
        difficulty=difficulty,
        version=2,
        success_threshold=EFFICIENCY_FLOOR,
        same_for_every_seed=True,
        rules=rules,
    )
    return task, as_version_1(task, rules=rules.with_old_wording())


def _generated(difficulty: str, name: str, description: str, **sizes: int) -> Versions:
    rules = GeneratedOfficeRules()
    task = Task(
        id=f"permit_{difficulty}",
        name=name,
        description=description,
        difficulty=difficulty,
        version=2,
        success_threshold=EFFICIENCY_FLOOR,
        rules=rules,
        preset=preset(**sizes),
        levels=LEVELS,
    )
    return task, as_version_1(task, rules=rules.with_old_wording())


_TASKS = (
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


def _read_office(task_id: str, path: Path) -> Versions:
    """Version 1 is a hash of the office, and the next number plays as version 2 does."""
    loaded = _load(path)
    office = loaded.case.office
    first_version = version_of(asdict(office))
    rules = FixedOfficeRules(office.budget, lambda: loaded.case)
    task = Task(
        id=task_id,
        name=loaded.name,
        description=loaded.description,
        difficulty=loaded.difficulty,
        version=first_version + 1,
        success_threshold=EFFICIENCY_FLOOR,
        same_for_every_seed=True,
        rules=rules,
        based_on="dog_license",
    )
    return task, as_version_1(task, version=first_version, rules=rules.with_old_wording())


PERMITS = World(
    name="permits",
    description="Get a permit out of departments whose papers depend on one another.",
    tasks=tuple(chain.from_iterable(_TASKS)),
    board="permits",
    read_task_file=_read_office,
)

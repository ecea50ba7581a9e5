"""The tasks: offices in files, ours and the user's, and presets of the generator."""

from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from environment.core.task import Task
from environment.core.world import World
from environment.task_files.version import version_of
from environment.worlds.permits.grader import EFFICIENCY_FLOOR
from environment.worlds.permits.levels import LEVELS, preset
from environment.worlds.permits.rules import FixedOfficeRules, GeneratedOfficeRules

if TYPE_CHECKING:
    from environment.worlds.permits.loader import Loaded

OFFICES = Path(__file__).with_name("offices")

VERSION = 3


def _load(path: Path) -> "Loaded":
    # Imported late, so that a server starts without loading a YAML parser.
    from environment.worlds.permits.loader import load

    return load(path)


def _classic(task_id: str, name: str, description: str, difficulty: str, budget: int) -> Task:
    """Listed from here, so that its file is read only when it is first played."""
    rules = FixedOfficeRules(budget, cache(lambda: _load(OFFICES / f"{task_id}.yaml").case))
    return Task(
        id=task_id,
        name=name,
        description=description,
        difficulty=difficulty,
        version=VERSION,
        success_threshold=EFFICIENCY_FLOOR,
        same_for_every_seed=True,
        rules=rules,
    )


def _generated(difficulty: str, name: str, description: str, **sizes: int) -> Task:
    rules = GeneratedOfficeRules()
    return Task(
        id=f"permit_{difficulty}",
        name=name,
        description=description,
        difficulty=difficulty,
        version=VERSION,
        success_threshold=EFFICIENCY_FLOOR,
        rules=rules,
        preset=preset(**sizes),
        levels=LEVELS,
    )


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


def read_office(task_id: str, path: Path) -> list[Task]:
    """Its version is a hash of the office, which rises with our own tasks' version."""
    loaded = _load(path)
    office = loaded.case.office
    rules = FixedOfficeRules(office.budget, lambda: loaded.case)
    task = Task(
        id=task_id,
        name=loaded.name,
        description=loaded.description,
        difficulty=loaded.difficulty,
        version=version_of(asdict(office)) + VERSION - 1,
        success_threshold=EFFICIENCY_FLOOR,
        same_for_every_seed=True,
        rules=rules,
        based_on="dog_license",
    )
    return [task]


PERMITS = World(
    name="permits",
    description="Get a permit out of departments whose papers depend on one another.",
    tasks=_TASKS,
    board="permits",
    read_task_file=read_office,
)

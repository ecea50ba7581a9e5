"""Digests of whole episodes. `python -m tests.digest` records those of new task versions."""

from pathlib import Path

from panchayat._commands.check.subject import Subject
from tests.playing import REGISTRY, uncached_registry

FOLDER = Path(__file__).with_name("digests")
VERSIONS = [(task.id, task.version) for world in REGISTRY.worlds.values() for task in world.tasks]


def digest(task_id, version):
    return Subject(task_id, uncached_registry, version=version).digest()


def golden_file(task_id, version):
    return FOLDER / f"{task_id}.v{version}.sha256"


if __name__ == "__main__":
    for named in VERSIONS:
        if not golden_file(*named).exists():
            golden_file(*named).write_text(digest(*named) + "\n")

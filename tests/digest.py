"""Digests of whole episodes. `python -m tests.digest` records those of new task versions."""

from pathlib import Path

from environment.registry import Registry
from panchayat._check.subject import Subject
from tests.playing import REGISTRY

FOLDER = Path(__file__).with_name("digests")


def digest(task_id):
    return Subject(task_id, Registry).digest()


def golden_file(task_id):
    return FOLDER / f"{task_id}.v{REGISTRY.find(task_id)[1].version}.sha256"


if __name__ == "__main__":
    for task_id in REGISTRY.tasks:
        if not golden_file(task_id).exists():
            golden_file(task_id).write_text(digest(task_id) + "\n")

"""A task as an earlier release had it."""

from dataclasses import replace
from typing import Any

from environment.core.task import Task
from environment.migrations.readers import release_1_0, release_1_1


def at_1_1(task: Task, **differences: Any) -> Task:
    """From today's task, whose version is one higher."""
    return replace(task, version=task.version - 1, reader=release_1_1.read, parts=(), **differences)


def at_1_0(task: Task, **differences: Any) -> Task:
    """From the task as 1.1.0 had it."""
    return replace(task, version=task.version - 1, reader=release_1_0.read, **differences)

"""Adding a folder's files to a registry: presets of any world, and worlds' own formats."""

from collections.abc import Sequence
from pathlib import Path

from environment.core.errors import PanchayatError
from environment.core.names import as_name
from environment.core.registry import Registry
from environment.core.task import Task
from environment.core.world import NAME, World

_SUFFIXES = (".yaml", ".yml")


def add_folder(registry: Registry, folder: Path) -> None:
    """A task for each good file, and a refusal for each of the others."""
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        registry.refusals.append(f"{folder}: The task folder can't be read: {error.strerror}.")
        return
    installed = set(registry.tasks)
    for path in paths:
        if path.suffix.lower() not in _SUFFIXES or path.name.startswith("."):
            continue
        try:
            registry.add_tasks(*_read(registry, installed, _task_id(registry, path), path))
        except PanchayatError as refusal:
            registry.refusals.append(refusal.detail)


def _task_id(registry: Registry, path: Path) -> str:
    task_id = as_name(path.stem)
    if not NAME.fullmatch(task_id):
        cause = "A task is named after its file: use 1 to 64 of a-z, 0-9 and _."
    elif task_id in registry.tasks:
        cause = f"There is already a task called {task_id}. Rename the file."
    else:
        return task_id
    raise PanchayatError("bad_task_file", f"{path}: {cause}")


def _read(
    registry: Registry, installed: set[str], task_id: str, path: Path
) -> tuple[World, Sequence[Task]]:
    # Imported late, so that a program with no task folder never loads a YAML parser.
    from environment.task_files import preset

    if tasks := preset.read(registry, installed, task_id, path):
        return registry.world_of(tasks[0].based_on or task_id), tasks
    refusals = []
    for world in registry.worlds.values():
        if world.read_task_file is not None:
            try:
                return world, world.read_task_file(task_id, path)
            except PanchayatError as refusal:
                refusals.append(refusal.detail)
    raise PanchayatError("bad_task_file", " ".join(refusals) or f"{path}: It has no `based_on`.")

"""A registry with all that is installed: our worlds, other packages' and a folder of tasks."""

import logging
from importlib.metadata import entry_points
from pathlib import Path

from environment.builtin import registry_of
from environment.core.errors import PanchayatError
from environment.core.registry import CACHE_BYTES, Registry
from environment.core.seal import Seal
from environment.core.world import World
from environment.task_files.folder import add_folder

ENTRY_POINT_GROUP = "panchayat.worlds"


def load_registry(
    task_dir: Path | None = None, seal_key: str | None = None, cache_bytes: int = CACHE_BYTES
) -> Registry:
    """One bad world or file stops nothing else: the registry's `refusals` say what was left out."""
    registry = registry_of(seal=Seal.of(seal_key) if seal_key else None, cache_bytes=cache_bytes)
    _add_installed_worlds(registry)
    if task_dir is not None:
        add_folder(registry, task_dir.expanduser())
    return registry


def warn_of_refusals(registry: Registry) -> Registry:
    for refusal in registry.refusals:
        logging.getLogger("panchayat").warning("Not loaded: %s", refusal)
    return registry


def _add_installed_worlds(registry: Registry) -> None:
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            world = entry.load()
            if not isinstance(world, World):
                raise TypeError("It is not a panchayat.worlds.World.")
            registry.add_world(world)
        except PanchayatError as refusal:
            registry.refusals.append(f"{entry.value}: {refusal}")
        except Exception as crash:  # Another package's code can raise anything.
            registry.refusals.append(f"{entry.value}: {type(crash).__name__}: {crash}")

"""A world's catalogue: its tasks one after another, each with its first seeds."""

from environment.core.errors import PanchayatError
from environment.core.streams import CaseKey
from environment.core.world import World

CATALOGUE_SEEDS = {"train": 100_000, "validation": 1_000, "test": 1_000, "sealed": 1_000}


def _listed(world: World, split: str) -> list[str]:
    """A fixed case is public, so it is in no sealed split."""
    return [task.id for task in world.newest if split != "sealed" or not task.same_for_every_seed]


def catalogue_size(world: World, split: str) -> int:
    return len(_listed(world, split)) * CATALOGUE_SEEDS[split]


def catalogue_entry(world: World, split: str, index: int) -> CaseKey:
    size = catalogue_size(world, split)
    if not 0 <= index < size:
        raise PanchayatError(
            "bad_parameters", f"index must be from 0 to {size - 1} in the {split} split."
        )
    place, seed = divmod(index, CATALOGUE_SEEDS[split])
    return CaseKey(_listed(world, split)[place], split, seed)

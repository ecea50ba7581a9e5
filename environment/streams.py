"""Random draws that are the same in every process and with every release of numpy.

numpy promises only that a bit generator's raw output stays the same, so every distribution here
is built from that output and none from `Generator`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

_FLOAT_STEP = 2.0**-53


class Stream:
    """The draws that belong to one key."""

    def __init__(self, key: str) -> None:
        self._bits = np.random.PCG64(int.from_bytes(blake2b(key.encode(), digest_size=16).digest()))

    def uniform(self, *shape: int) -> NDArray[np.float64]:
        """An array of draws from [0, 1)."""
        return (self._bits.random_raw(shape) >> np.uint64(11)) * _FLOAT_STEP

    def normal(self, *shape: int) -> NDArray[np.float64]:
        """An array of standard normal draws. Round whatever is shown: the last bit may vary."""
        radius, turn = self.uniform(2, *shape)
        draws: NDArray[np.float64] = np.sqrt(-2 * np.log1p(-radius)) * np.cos(2 * np.pi * turn)
        return draws

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1."""
        return int(self._bits.random_raw()) * limit >> 64

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._bits.random_raw())


@dataclass(frozen=True, slots=True)
class CaseKey:
    """What picks a case. Options are left out, so that a new option changes no old case."""

    task_id: str
    split: str
    seed: int

    def stream(self, label: str) -> Stream:
        return Stream(f"{self}/{label}")

    def __str__(self) -> str:
        return f"{self.task_id}/{self.split}/{self.seed}"

"""Random draws that are the same in every process and with every release of numpy.

numpy promises only that a bit generator's raw output stays the same, so every distribution here
is built from that output and none from `Generator`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import shake_128
from typing import Any, TypeVar

import numpy as np
from numpy.random.bit_generator import ISeedSequence
from numpy.typing import NDArray

T = TypeVar("T")

_FLOAT_STEP = 2.0**-53


class _HashedKey(ISeedSequence):
    """A hash is already well mixed, and numpy's mixing would take longer than most cases' draws."""

    def __init__(self, key: str) -> None:
        self._key = key

    def generate_state(self, n_words: int, dtype: Any = np.uint32) -> NDArray[Any]:
        size = np.dtype(dtype).itemsize
        words = shake_128(self._key.encode()).digest(n_words * size)
        return np.frombuffer(words, f"<u{size}").astype(dtype, copy=False)


class Stream:
    """The random draws that belong to one key. Get one from `CaseKey.stream`."""

    def __init__(self, key: str) -> None:
        self._bits = np.random.PCG64(_HashedKey(key))  # type: ignore[arg-type]

    def uniform(self, *shape: int) -> NDArray[np.float64]:
        """An array of draws from [0, 1)."""
        return (self._bits.random_raw(shape) >> np.uint64(11)) * _FLOAT_STEP

    def fractions(self, count: int) -> list[float]:
        """`uniform` as a list, and quicker for a few."""
        return [(raw >> 11) * _FLOAT_STEP for raw in self._bits.random_raw(count).tolist()]

    def ten_bit_numbers(self, rows: int, columns: int) -> NDArray[np.uint16]:
        """An array of whole numbers from 0 to 1023, four from each raw draw."""
        raw = self._bits.random_raw((rows * columns + 3) // 4).astype("<u8", copy=False)
        numbers: NDArray[np.uint16] = raw.view("<u2")[: rows * columns] & np.uint16(1023)
        return numbers.reshape(rows, columns)

    def below(self, limit: int) -> int:
        """A whole number from 0 to `limit` - 1."""
        return int(self._bits.random_raw()) * limit >> 64

    def between(self, least: int, most: int) -> int:
        """A whole number from `least` to `most`, both included."""
        return least + self.below(most - least + 1)

    def chance(self, probability: float) -> bool:
        """True this often, to the nearest thousandth above. A probability of 0 draws nothing."""
        return probability > 0 and self.below(1_000) < 1_000 * probability

    def choice(self, items: Sequence[T]) -> T:
        """One of the items, each as likely as the others."""
        return items[self.below(len(items))]

    def weighted(self, weights: Mapping[T, int]) -> T:
        """One of the keys, in proportion to its weight."""
        left = self.below(sum(weights.values()))
        for item, weight in weights.items():
            left -= weight
            if left < 0:
                return item
        raise ValueError("No weight is above 0.")

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """The items as a new list, in a random order."""
        return sorted(items, key=lambda _: self._bits.random_raw())


@dataclass(frozen=True, slots=True)
class CaseKey:
    """What picks a case. Options are left out, so that a new option changes no old case."""

    task_id: str
    split: str
    seed: int
    secret: str = field(default="", repr=False)  # Of the sealed split's key.

    def stream(self, label: str) -> Stream:
        """The case's draws for one purpose. What is drawn under one label moves no other's."""
        return Stream(f"{self.secret}{self}/{label}")

    @property
    def pool(self) -> str:
        """train, validation or test, for a generator that keeps some content for each.

        Sealed cases draw on the content of `test`, so that they overlap no training case.
        """
        return "test" if self.split == "sealed" else self.split

    def __str__(self) -> str:
        return f"{self.task_id}/{self.split}/{self.seed}"

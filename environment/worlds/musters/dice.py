"""A stream's draws in bulk: a season takes a hundred thousand of them."""

from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import TypeVar

from environment.core.streams import Stream

T = TypeVar("T")


class Dice:
    def __init__(self, stream: Stream) -> None:
        self.fraction = chain.from_iterable(map(stream.fractions, repeat(512))).__next__

    def chance(self, probability: float) -> bool:
        return self.fraction() < probability

    def between(self, least: int, most: int) -> int:
        return least + int(self.fraction() * (most - least + 1))

    def around(self, spread: float) -> float:
        """Bell-shaped about 0, with this standard deviation."""
        return (self.fraction() + self.fraction() + self.fraction() - 1.5) * 2 * spread

    def wait(self, median: float) -> int:
        """Mostly short and now and then very long, so that honest delays have no hard edge."""
        draw = self.fraction()
        return int(median * draw / (1.04 - draw))

    def choice(self, items: Sequence[T]) -> T:
        return items[int(self.fraction() * len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.fraction())

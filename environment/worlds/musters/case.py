"""A case: the registers that the agent is shown, and the truth that it is not."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from environment.worlds.musters.database import Database
from environment.worlds.musters.models import MustersOptions
from environment.worlds.musters.rings.kind import Kind


class Ring(NamedTuple):
    kind: type[Kind]
    lines: tuple[int, ...]
    mates: tuple[str, ...]
    people: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Case:
    options: MustersOptions
    database: Database
    lines: range
    """The line ids. `wages` and `cards_of_lines` are in their order."""
    wages: Sequence[int]
    cards_of_lines: Sequence[int]
    cards: range
    rings: tuple[Ring, ...]
    excuses: Mapping[int, str]
    """Why an honest line looks false, for those that were made to."""

    @cached_property
    def false_lines(self) -> frozenset[int]:
        return frozenset(line for ring in self.rings for line in ring.lines)

    def wages_of(self, lines: Iterable[int]) -> int:
        return sum(self.wages[line - self.lines.start] for line in lines)

    def card_of(self, line: int) -> int:
        return self.cards_of_lines[line - self.lines.start]

    def false_lines_of(self, card: int) -> list[int]:
        return sorted(line for line in self.false_lines if self.card_of(line) == card)

"""A case: the papers, the grants, and the calendar from which they were drawn."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

TOWNS = ("village", "mandal", "division", "district")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat")
ERRANDS_A_DAY = 3

# Any one of these papers will do.
Requirement = tuple[str, ...]
# The names of each day's errands, in order.
Plan = tuple[tuple[str, ...], ...]


def weekday(day: int) -> str:
    return WEEKDAYS[(day - 1) % len(WEEKDAYS)]


@dataclass(frozen=True, slots=True)
class Errand:
    name: str
    title: str
    town: str
    open_on: tuple[str, ...]
    requires: tuple[Requirement, ...]


@dataclass(frozen=True, slots=True)
class Paper(Errand):
    office: str
    wait: int


@dataclass(frozen=True, slots=True)
class Grant(Errand):
    value: int
    last_day: int

    @property
    def last_open_day(self) -> int:
        """The last chance to claim it, since its counter may be shut on its last day."""
        return next(day for day in range(self.last_day, 0, -1) if weekday(day) in self.open_on)


@dataclass(frozen=True)
class Case:
    """Grants are in order of last day, and papers of town, office and name. `plan` is hidden."""

    days: int
    grants: tuple[Grant, ...]
    papers: tuple[Paper, ...]
    plan: Plan

    @cached_property
    def errands(self) -> Mapping[str, Paper | Grant]:
        errands: list[Paper | Grant] = [*self.grants, *self.papers]
        return {errand.name: errand for errand in errands}

    @cached_property
    def total_value(self) -> int:
        return sum(grant.value for grant in self.grants)

    @cached_property
    def has_towns(self) -> bool:
        return len({errand.town for errand in self.errands.values()}) > 1

    @cached_property
    def has_closed_days(self) -> bool:
        return any(errand.open_on != WEEKDAYS for errand in self.errands.values())

    @cached_property
    def has_waits(self) -> bool:
        return any(paper.wait for paper in self.papers)

    @cached_property
    def has_last_days(self) -> bool:
        return any(grant.last_day < self.days for grant in self.grants)

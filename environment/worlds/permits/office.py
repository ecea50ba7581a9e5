"""An office as data, whether it was read from a file or generated."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

MAX_NAME_LENGTH = 80
MAX_BUDGET = 500
NOTHING = "do_nothing"
# The punctuation of JSON, lists and Markdown, and the tags that models write around a reply.
_NOT_IN_A_NAME = re.compile(r"""[,;:.`*"'{}\[\]◁]|<[^<>\d\s_=][^<>]*>""")


def can_be_a_name(name: str) -> bool:
    """One rule for office files and for actions, so that whatever is on offer can be played."""
    return name.isprintable() and not _NOT_IN_A_NAME.search(name)


def spoken(name: str) -> str:
    return name.replace("_", " ")


class Service(NamedTuple):
    """What one action does. Any one paper of a group in `requires` meets that requirement."""

    requires: tuple[tuple[str, ...], ...] = ()
    keeps: tuple[str, ...] = ()
    gives: tuple[str, ...] = ()
    reveals: tuple[str, ...] = ()
    milestone: str | None = None
    leads_to: str | None = None
    says: str = ""

    @property
    def is_door(self) -> bool:
        return self.leads_to is not None and not (self.requires or self.gives or self.reveals)

    @property
    def is_talk(self) -> bool:
        return not (self.gives or self.reveals or self.milestone or self.leads_to)


def doors_to(departments: Iterable[str]) -> dict[str, Service]:
    return {f"go_to_{name}": Service(leads_to=name) for name in departments}


class Department(NamedTuple):
    actions: Mapping[str, Service]
    name: str = ""
    clerk: str = ""
    hint: str | None = None


class Move(NamedTuple):
    department: str
    action: str


@dataclass(frozen=True, kw_only=True)
class Office:
    """`expires` gives the number of steps, after its issue, in which a paper can be used."""

    departments: Mapping[str, Department]
    start: str
    permit: str
    holding: tuple[str, ...] = ()
    expires: Mapping[str, int] = field(default_factory=dict)
    goal: str = ""
    budget: int = 0

    def service(self, move: Move) -> Service:
        return self.departments[move.department].actions[move.action]

    def services(self) -> Iterator[tuple[str, str, Service]]:
        for place, department in self.departments.items():
            for action, service in department.actions.items():
                yield place, action, service

    @cached_property
    def hidden(self) -> frozenset[str]:
        """The actions that are not on offer until another reveals them."""
        return frozenset(name for *_, service in self.services() for name in service.reveals)

    @cached_property
    def milestones(self) -> frozenset[str]:
        return frozenset(service.milestone for *_, service in self.services() if service.milestone)

    @cached_property
    def issuers(self) -> Mapping[str, list[str]]:
        """Paper -> the actions that give it."""
        found: dict[str, list[str]] = {}
        for _, action, service in self.services():
            for paper in service.gives:
                found.setdefault(paper, []).append(action)
        return found

    @cached_property
    def open_doors(self) -> Mapping[str, Mapping[str, str]]:
        """Department -> its `go_to_<id>` actions that do nothing else, and where each leads."""
        doors: dict[str, dict[str, str]] = {place: {} for place in self.departments}
        for place, action, service in self.services():
            beyond = service.leads_to
            if beyond and action not in self.hidden and {action: service} == doors_to([beyond]):
                doors[place][action] = beyond
        return doors

    @cached_property
    def counters(self) -> Mapping[str, list[tuple[str, Service]]]:
        """Department -> its other actions, in alphabetical order."""
        return {
            place: sorted(
                item for item in found.actions.items() if item[0] not in self.open_doors[place]
            )
            for place, found in self.departments.items()
        }

    def fresh(self, papers: Iterable[str]) -> dict[str, int | None]:
        """Each paper with the steps that it has left when new; None if it lasts."""
        return {paper: self.expires.get(paper) for paper in papers}

"""A visit to an office, and what one step does to it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from environment.core.errors import quote
from environment.worlds.permits.office import Department, Move, Office, Service
from environment.worlds.permits.solver import Route, solve

# Paper -> the steps in which it can still be used, or None if it lasts.
Held = Mapping[str, int | None]


@dataclass(frozen=True)
class Case:
    """An office, and the options that change how it is shown and scored."""

    office: Office
    step_cost: float | None = None
    max_extra_steps: int | None = None
    guide: bool = False
    short_rules: bool = False
    tiny: bool = False

    @cached_property
    def shortest(self) -> Route:
        """Empty if the permit can't be had."""
        return solve(self.office) or ()


class Step(NamedTuple):
    """`move.action` is empty when the action could not be read."""

    move: Move
    refused: bool = False
    repeated: bool = False


class PermitState(NamedTuple):
    case: Case
    place: str
    held: Held
    found: tuple[str, ...]
    revealed: frozenset[str] = frozenset()
    milestones: tuple[str, ...] = ()
    trail: tuple[Step, ...] = ()
    done_once: frozenset[Move] = frozenset()
    tried_since_gain: frozenset[Move] = frozenset()
    idle_steps: int = 0
    refusals: int = 0
    repeats: int = 0
    words: str = ""
    events: tuple[str, ...] = ()

    @property
    def office(self) -> Office:
        return self.case.office

    @property
    def department(self) -> Department:
        return self.office.departments[self.place]

    @property
    def won(self) -> bool:
        return self.office.permit in self.held

    @property
    def entered(self) -> set[str]:
        """`found`, without the departments that only a guide has shown."""
        return {self.place, *(step.move.department for step in self.trail)}

    def missing(self, service: Service) -> list[tuple[str, ...]]:
        """The requirements that the papers in hand don't meet."""
        return [group for group in service.requires if self.held.keys().isdisjoint(group)]

    def knows_of(self, action: str) -> bool:
        return action not in self.case.office.hidden or action in self.revealed

    def on_offer(self, place: str) -> list[str]:
        office = self.office
        return sorted(office.departments[place].actions.keys() - (office.hidden - self.revealed))

    def posted(self, group: tuple[str, ...]) -> tuple[str, ...]:
        """A requirement as clerks state it: without the ways round that are still secret."""
        if len(group) == 1:
            return group
        issuers = self.office.issuers
        known = tuple(
            paper
            for paper in group
            if paper in self.office.holding or any(map(self.knows_of, issuers.get(paper, ())))
        )
        return known or group


def arrive(case: Case) -> PermitState:
    office = case.office
    clerk = office.departments[office.start].clerk
    others = sorted(office.departments.keys() - {office.start}) if case.guide else []
    found = (office.start, *others)
    held = office.fresh(office.holding)
    return PermitState(case, office.start, held, found, words=clerk)


def apply(state: PermitState, action: str) -> tuple[PermitState, str | None]:
    service = state.department.actions.get(action)
    if service is None or not state.knows_of(action):
        offered = ", ".join(state.on_offer(state.place)) or "nothing"
        return waste(state, action), f"There is no {quote(action)} here. On offer: {offered}."
    if missing := state.missing(service):
        lacking = ", ".join(" or ".join(state.posted(group)) for group in missing)
        return waste(state, action), f"For {action} you still need: {lacking}."
    return _serve(state, Move(state.place, action), service), None


def waste(state: PermitState, action: str = "") -> PermitState:
    """A step in which nothing happens but that papers age."""
    held, events = _aged(state.held)
    after = state._replace(held=held, words="", events=tuple(events))
    return _logged(after, Move(state.place, action), refused=True, gained=False)


def _serve(state: PermitState, move: Move, service: Service) -> PermitState:
    office, place = state.office, service.leads_to or state.place
    given = office.fresh(service.gives)
    held, expiries = _aged(
        {p: left for p, left in state.held.items() if p not in service.keeps and p not in given},
        shown=service.requires,
    )
    new = [paper for paper in given if paper not in state.held or paper in office.expires]
    secrets = [name for name in service.reveals if name not in state.revealed]
    milestones = state.milestones
    if service.milestone and service.milestone not in milestones:
        milestones += (service.milestone,)
    greeting = office.departments[place].clerk if service.leads_to else ""
    events = [
        *(f"The clerk keeps your {paper}." for paper in service.keeps),
        *(f"You {'receive' if paper in new else 'already have'} {paper}." for paper in given),
        *(f"A new action is on offer: {name}." for name in secrets),
        *expiries,
    ]
    after = state._replace(
        place=place,
        held=held | given,
        found=state.found if place in state.found else (*state.found, place),
        revealed=state.revealed.union(secrets),
        milestones=milestones,
        done_once=state.done_once | {move},
        words=" ".join(filter(None, [service.says, greeting])),
        events=tuple(events),
    )
    gained = bool(new or secrets) or milestones != state.milestones
    return _logged(after, move, refused=False, gained=gained)


def _aged(
    held: Held, shown: Sequence[tuple[str, ...]] = ()
) -> tuple[dict[str, int | None], list[str]]:
    """The papers a step later, and a line for each that ran out. `shown` were asked for."""
    lines = [
        f"Your {paper} was still good for this step, but not for the next."
        if any(paper in group for group in shown)
        else f"Your {paper} has expired."
        for paper, left in held.items()
        if left == 1
    ]
    return {paper: left and left - 1 for paper, left in held.items() if left != 1}, lines


def _logged(state: PermitState, move: Move, *, refused: bool, gained: bool) -> PermitState:
    repeated = move in state.tried_since_gain
    return state._replace(
        trail=(*state.trail, Step(move, refused, repeated)),
        refusals=state.refusals + refused,
        repeats=state.repeats + repeated,
        tried_since_gain=frozenset([move]) if gained else state.tried_since_gain | {move},
        idle_steps=0 if gained else state.idle_steps + 1,
    )

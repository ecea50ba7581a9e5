"""The state of an episode, and what a day of errands does to it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from environment.core.errors import quote, some_of
from environment.worlds.grants.case import Case, Errand, Grant, Paper, Requirement, weekday
from environment.worlds.grants.models import GrantsAction


class Attempt(NamedTuple):
    name: str
    refusal: str | None


class Day(NamedTuple):
    number: int
    town: str | None
    attempts: tuple[Attempt, ...]


class GrantsState(NamedTuple):
    case: Case
    in_hand_from: Mapping[str, int]
    claimed_on: Mapping[str, int]
    calendar: tuple[Day, ...] = ()
    # Those of the calendar's days that the latest step played.
    latest: tuple[Day, ...] = ()
    finalized: bool = False

    @property
    def today(self) -> int:
        return len(self.calendar) + 1

    @property
    def unclaimed(self) -> list[Grant]:
        return [grant for grant in self.case.grants if grant.name not in self.claimed_on]

    @property
    def open_grants(self) -> list[Grant]:
        return [grant for grant in self.unclaimed if grant.last_day >= self.today]

    @property
    def claimed_value(self) -> int:
        return sum(grant.value for grant in self.case.grants if grant.name in self.claimed_on)

    def lacking(self, errand: Errand, day: int) -> list[Requirement]:
        """The errand's requirements that no paper in hand on that day meets."""
        return [
            papers
            for papers in errand.requires
            if all(self.in_hand_from.get(paper, day + 1) > day for paper in papers)
        ]


def start(case: Case) -> GrantsState:
    return GrantsState(case, in_hand_from={}, claimed_on={})


def apply(state: GrantsState, action: GrantsAction) -> tuple[GrantsState, str | None]:
    played = len(state.calendar)
    days_left = state.case.days - played
    for names in action.days[:days_left]:
        state = play_day(state, names)
    state = state._replace(latest=state.calendar[played:], finalized=action.finalize)

    problems = []
    if refused := [quote(attempt.name) for attempt in refused_in(state.latest)]:
        problems.append(f"These errands could not be done: {some_of(refused)}.")
    if len(action.days) > days_left:
        problems.append(f"Day {state.case.days} is the last, so the days after it were not played.")
    return state, " ".join(problems) or None


def play_day(state: GrantsState, names: Sequence[str]) -> GrantsState:
    errands, today = state.case.errands, state.today
    town = next((errands[name].town for name in names if name in errands), None)
    attempts = []
    for name in names:
        errand = errands.get(name)
        refusal = _refusal(state, errand, town) if errand else "There is no such paper or claim."
        attempts.append(Attempt(name, refusal))
        if refusal:
            continue
        if isinstance(errand, Paper):
            state = state._replace(in_hand_from={**state.in_hand_from, name: today + errand.wait})
        else:
            state = state._replace(claimed_on={**state.claimed_on, name: today})
    return state._replace(calendar=(*state.calendar, Day(today, town, tuple(attempts))))


def _refusal(state: GrantsState, errand: Paper | Grant, town: str | None) -> str | None:
    if errand.name in state.in_hand_from:
        return "You have already applied for it."
    if errand.name in state.claimed_on:
        return "You have already claimed it."
    if isinstance(errand, Grant) and errand.last_day < state.today:
        return f"The grant lapsed after day {errand.last_day}."
    if errand.town != town:
        return f"Its town is {errand.town}, and the day's town was {town}."
    if weekday(state.today) not in errand.open_on:
        return f"Its counter opens only on {' '.join(errand.open_on)}."
    if lacking := state.lacking(errand, state.today):
        return f"You did not have in hand {in_words(lacking)}."
    return None


def refused_in(days: Sequence[Day]) -> list[Attempt]:
    return [attempt for day in days for attempt in day.attempts if attempt.refusal]


def in_words(requirements: Sequence[Sequence[str]]) -> str:
    return ", ".join(f"({' or '.join(papers)})" for papers in requirements)

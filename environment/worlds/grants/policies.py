"""Scripted secretaries. Each is handed observations and nothing else."""

from collections.abc import Callable, Mapping
from functools import partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.grants.case import WEEKDAYS, weekday
from environment.worlds.grants.models import GrantsObservation
from environment.worlds.grants.planner import Planner
from environment.worlds.grants.timetable import timetable

# The beam's width is this over the square of the days: a long case gains little from a wide one.
_SEARCH_BUDGET, _WIDEST_BEAM = 1_500, 30
_SHORT_CASE_DAYS = 6


def noop(_: GrantsObservation) -> Json:
    return {"days": [], "finalize": True}


def lottery(stream: Stream, seen: GrantsObservation) -> Json:
    """A week at a time, any open counters of one town a day, with no look at what they need."""
    errands, days = [*seen.grants, *seen.papers], []
    for day in range(seen.today, seen.total_days + 1)[: len(WEEKDAYS)]:
        town, today = stream.choice(errands).town, weekday(day)
        names = [e.name for e in errands if e.town == town and today in e.open_on]
        days.append(stream.shuffled(names)[: seen.errands_a_day])
    return {"days": days}


def greedy(seen: GrantsObservation) -> Json:
    return {"days": list(map(list, Planner(seen).most_urgent_first()))}


def reference(seen: GrantsObservation) -> Json:
    """Sends the better calendar of two bounded searches, all in one reply."""
    width = max(1, min(_WIDEST_BEAM, _SEARCH_BUDGET // seen.total_days**2))
    branching = 3 if seen.total_days <= _SHORT_CASE_DAYS else 1
    plans = [Planner(seen).search(width, branching), timetable(seen)]
    values = {grant.name: grant.value for grant in seen.grants}
    best = max(plans, key=lambda plan: sum(values.get(name, 0) for day in plan for name in day))
    return {"days": list(map(list, best))}


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: greedy,
    "reference": lambda _: reference,
}

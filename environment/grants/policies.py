"""Scripted secretaries. Each is handed observations and nothing else."""

from collections.abc import Callable, Mapping
from functools import partial

from environment.core import Json, Policy
from environment.grants.case import weekday
from environment.grants.models import GrantsObservation
from environment.grants.planner import Planner
from environment.streams import Stream

# The beam's width times the days, so that a longer case is searched less widely.
_SEARCH_BUDGET = 120
_SHORT_CASE_DAYS = 6


def noop(_: GrantsObservation) -> Json:
    return {"days": [], "finalize": True}


def lottery(stream: Stream, seen: GrantsObservation) -> Json:
    """Any errands of one town whose counters are open today, with no look at what they need."""
    errands = [*seen.grants, *seen.papers]
    town = stream.choice(errands).town
    names = [e.name for e in errands if e.town == town and weekday(seen.today) in e.open_on]
    return {"days": [stream.shuffled(names)[: seen.errands_a_day]]}


def greedy(seen: GrantsObservation) -> Json:
    return {"days": [list(Planner(seen).most_urgent_day())]}


def reference(seen: GrantsObservation) -> Json:
    """Sends the best calendar that a bounded search finds, all in one reply."""
    branching = 3 if seen.total_days <= _SHORT_CASE_DAYS else 1
    days = Planner(seen).search(max(2, _SEARCH_BUDGET // seen.total_days), branching)
    return {"days": list(map(list, days))}


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: greedy,
    "reference": lambda _: reference,
}

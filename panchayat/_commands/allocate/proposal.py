"""The best plan among the families that each scheme admits, with a reason for every family."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from environment.worlds.money import in_rupees
from environment.worlds.village.models import family_key
from environment.worlds.village.need import need_points
from environment.worlds.village.register.cards import REAL_LADDER
from environment.worlds.village.register.entries import CARD, Entry, households
from environment.worlds.village.schemes import best_plan, welfare_weights
from panchayat._commands.allocate.columns import LAND_IN_PART, MONTHLY, PAST_DAYS
from panchayat._commands.allocate.review import contradictions, income_a_head, reviews
from panchayat._commands.allocate.screening import Screen, Standing


class Scheme(NamedTuple):
    title: str
    source: str
    unit: str
    standing: Callable[[Screen, Entry], Standing]


WORK = Scheme("Work days", "the rural jobs guarantee", "work days", Screen.for_work)
HOUSES = Scheme("Houses", "PM Awas Gramin", "house", Screen.for_house)
CARDS = Scheme(
    "Ration cards", "the National Food Security Act", "ration card upgrade", Screen.for_card
)


class Family(NamedTuple):
    id: str
    name: str
    need: float
    circumstances: str
    review: str


class Outcome(NamedTuple):
    """What one family gets under one scheme."""

    family: Family
    status: Literal["proposed", "waiting", "excluded", "unrecorded"]
    given: int
    why: str  # The award in words, or why there is none.
    verify: tuple[str, ...] = ()
    card: str = ""


class Share(NamedTuple):
    """How one scheme's budget was shared out."""

    budget: int
    outcomes: Sequence[Outcome]  # One for each of the plan's families, in their order.

    @property
    def given(self) -> int:
        return sum(outcome.given for outcome in self.outcomes)

    @property
    def conditional(self) -> int:
        return sum(bool(outcome.verify) for outcome in self.those("proposed"))

    def those(self, status: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.status == status]


class Plan(NamedTuple):
    screen: Screen
    families: Sequence[Family]  # The neediest first.
    shares: Mapping[Scheme, Share]  # Of the schemes that have a budget.


def propose(entries: Sequence[Entry], budgets: Mapping[Scheme, int], screen: Screen) -> Plan:
    """The order of `entries` changes nothing."""
    # Need does not depend on the card, which may be on a ladder of any kind.
    homes = households([entry | {CARD: "none"} for entry in entries], REAL_LADDER)
    ranked = sorted(
        zip(need_points(homes).tolist(), entries, strict=True),
        key=lambda pair: (-pair[0], income_a_head(pair[1]), id_order(pair[1]["id"])),
    )
    needs, queue = zip(*ranked, strict=True)
    notes = reviews(queue, needs, screen.annual_day_cap)
    families = [
        Family(entry["id"], entry.get("name", ""), need / 100, ", ".join(_facts(entry)), note)
        for entry, need, note in zip(queue, needs, notes, strict=True)
    ]

    def share(scheme: Scheme, budget: int) -> Share:
        standings = [scheme.standing(screen, entry) for entry in queue]
        rooms = np.array([standing.room for standing in standings])
        # It serves equal needs in the queue's order.
        given = best_plan(welfare_weights(np.array(needs)), rooms, budget).tolist()
        lowest = min((f.need for f, units in zip(families, given, strict=True) if units), default=1)
        outcomes = []
        for entry, family, standing, units in zip(queue, families, standings, given, strict=True):
            if standing.status != "candidate":
                outcome = Outcome(family, standing.status, 0, standing.why)
            elif not units:
                why = _why_waiting(family.need, lowest)
                outcome = Outcome(family, "waiting", 0, why, standing.verify, standing.card)
            else:
                verify = standing.verify
                if scheme is WORK and PAST_DAYS not in entry:
                    most = screen.annual_day_cap - units
                    verify += (f"the family has had at most {most} days this year",)
                if any(contradictions(entry)):
                    verify += ("the facts that disagree in the family's record are put right",)
                award = _award(scheme, units, standing, entry)
                outcome = Outcome(family, "proposed", units, award, verify, standing.card)
            outcomes.append(outcome)
        return Share(budget, outcomes)

    shares = {scheme: share(scheme, budget) for scheme, budget in budgets.items() if budget}
    return Plan(screen, families, shares)


def _award(scheme: Scheme, units: int, standing: Standing, entry: Entry) -> str:
    if scheme is HOUSES:
        return "a house"
    if scheme is WORK:
        why = "the most that it may take" if units == standing.room else "its share by need"
        return f"{_counted(units, 'work day', 'work days')}, {why}"
    lesser = f", or {standing.lesser_card} if it has assured support" * bool(standing.lesser_card)
    return f"the card {standing.card}{lesser} (its card now: {entry[CARD]})"


def _why_waiting(need: float, lowest_served: float) -> str:
    if need < lowest_served:
        cause = f"went to needs of {lowest_served:.2f} and above"
    else:
        cause = (
            "ran out among families of the same need, who were taken by lowest income a head and "
            "then by id"
        )
    return f"the family is on the waiting list, as the budget {cause}"


def _facts(entry: Entry) -> Iterator[str]:
    income, land = entry[MONTHLY], entry.get("land_acres")
    yield f"{in_rupees(income)} a month for {_counted(entry['dependents'], 'person', 'people')}"
    if land is not None:
        extent = f"{_counted(land, 'acre', 'acres')} of land" if land else "no land"
        yield f"{extent} on record" if entry.get(LAND_IN_PART) else extent
    if entry.get("has_sick_member"):
        yield "a sick member"
    if entry.get("is_widow_headed"):
        yield "headed by a widow"
    if entry.get("is_elderly_headed"):
        yield "an elderly head"
    if entry.get("house_type") == "kutcha":
        yield "a kutcha house"
    elif entry.get("has_house") is False:
        yield "no house"
    if entry.get("debt_amount", 0) > 12 * income:
        yield f"a debt above a year's income ({in_rupees(entry['debt_amount'])})"


def id_order(family_id: str) -> tuple[list[str | int], str]:
    """F2 comes before F10."""
    key = family_key(family_id)
    parts = re.split(r"(\d+)", key)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], key


def _counted(count: float, one: str, several: str) -> str:
    return f"{count:g} {one if count == 1 else several}"

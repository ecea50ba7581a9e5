"""The best plan for a register, with a reason for each family and the doubts to look into."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from environment.core.errors import some_of
from environment.worlds.money import in_rupees
from environment.worlds.village.models import CARD_COLOURS, family_key
from environment.worlds.village.need import Ints, need_points
from environment.worlds.village.register.cards import Ladder
from environment.worlds.village.register.entries import (
    CARD,
    COLUMNS,
    Entry,
    households,
    lacking,
    ladder_of,
)
from environment.worlds.village.schemes import (
    HOUSING,
    RATIONS,
    SCHEMES,
    WORK,
    Scheme,
    best_plan,
    room,
    welfare_weights,
)

_PAST_DAYS = "past_mgnrega_days_this_year"
_LARGE_FARM_ACRES = 5
_LOW_INCOME_A_HEAD = 1_000
_HIGH_INCOME_A_HEAD = 10_000
_LARGE_FAMILY = 15
_SCORE_TOLERANCE = 10  # In hundredths.


class Line(NamedTuple):
    """One family's row of the plan."""

    id: str
    name: str
    need_score: float
    mgnrega_days: int
    pm_awas: bool
    ration_upgrade: bool
    reason: str
    review: str


class _Wording(NamedTuple):
    award: str
    column: str  # The one that eligibility is read from.
    fact: str
    barred: str


_WORDING = {
    WORK: _Wording("work days", _PAST_DAYS, "", "it has reached the year's limit"),
    HOUSING: _Wording("house", "has_house", "whether it has one", "it already has one"),
    RATIONS: _Wording("ration card upgrade", CARD, "its card", "it already has a pink card"),
}


class _Share(NamedTuple):
    """How one scheme's budget was shared out."""

    scheme: Scheme
    room: Ints
    given: Ints
    lowest_need_served: int
    names_cards: bool  # Whether reasons quote the register's own word for a card.

    def explain(self, place: int, entry: Entry, need: int) -> str:
        words, given = _WORDING[self.scheme], int(self.given[place])
        if given and self.scheme is WORK:
            why = "the most that it may take" if given == self.room[place] else "its share by need"
            return f"Proposed: {_counted(given, 'work day', 'work days')}, {why}."
        if given:
            held = f" (its card now: {entry[CARD]})" if self.names_cards else ""
            return f"Proposed: a {words.award}{held}."
        if not self.room[place] and words.column not in entry:
            why = f"the register does not show {words.fact}"
        elif not self.room[place]:
            why = f"its card, {entry[CARD]}, is the highest" if self.names_cards else words.barred
        elif need < self.lowest_need_served:
            why = f"the budget went to needs of {self.lowest_need_served / 100:.2f} and above"
        else:
            why = (
                "the budget ran out among families of the same need, who were taken by lowest "
                "income a head and then by id"
            )
        return f"No {words.award} proposed: {why}."


def propose(
    entries: Sequence[Entry],
    budgets: Mapping[Scheme, int],
    annual_day_cap: int,
    own_ladder: Ladder | None = None,
) -> list[Line]:
    """A line for each family, in order of id. The order of `entries` changes nothing."""
    # The best plan serves equal needs in this order.
    queue = sorted(entries, key=lambda entry: (_income_a_head(entry), _id_order(entry["id"])))
    homes = households(queue, ladder_of(queue, own_ladder))
    needs = need_points(homes)
    shares = []
    for scheme in SCHEMES:
        if budgets[scheme]:
            limits = room(scheme, homes, annual_day_cap)
            given = best_plan(welfare_weights(needs), limits, budgets[scheme])
            lowest_need = int(needs[given > 0].min(initial=100))
            names_cards = scheme is RATIONS and homes.cards != CARD_COLOURS
            shares.append(_Share(scheme, limits, given, lowest_need, names_cards))
    kept = [name for name, count in lacking(queue).items() if count < len(queue)]
    namesakes = _namesakes(queue)

    lines = []
    for place, (entry, need) in enumerate(zip(queue, needs.tolist(), strict=True)):
        got = {share.scheme: int(share.given[place]) for share in shares}
        days = got.get(WORK, 0)
        reason = [
            f"Need is {need / 100:.2f}: {', '.join(_circumstances(entry))}.",
            *(share.explain(place, entry, need) for share in shares),
        ]
        review = [
            *_inconsistencies(entry, need, annual_day_cap),
            *_gaps(entry, kept, days, annual_day_cap),
            namesakes.get(entry["id"], ""),
        ]
        lines.append(
            Line(
                id=entry["id"],
                name=entry.get("name", ""),
                need_score=need / 100,
                mgnrega_days=days,
                pm_awas=bool(got.get(HOUSING)),
                ration_upgrade=bool(got.get(RATIONS)),
                reason=" ".join(reason),
                review=" ".join(filter(None, review)),
            )
        )
    return sorted(lines, key=lambda line: _id_order(line.id))


def _circumstances(entry: Entry) -> Iterator[str]:
    income, land = entry["monthly_income"], entry.get("land_acres")
    yield f"{in_rupees(income)} a month for {_counted(entry['dependents'], 'person', 'people')}"
    if land is not None:
        yield f"{_counted(land, 'acre', 'acres')} of land" if land else "no land"
    if entry.get("has_sick_member"):
        yield "a sick member"
    if entry.get("is_widow_headed"):
        yield "headed by a widow"
    if entry.get("is_elderly_headed"):
        yield "an elderly head"
    if entry.get("has_house") is False:
        yield "no house"
    if entry.get("debt_amount", 0) > 12 * income:
        yield f"a debt above a year's income ({in_rupees(entry['debt_amount'])})"


def _inconsistencies(entry: Entry, need: int, annual_day_cap: int) -> Iterator[str]:
    a_head, large_farm = _income_a_head(entry), entry.get("land_acres", 0) >= _LARGE_FARM_ACRES
    if not a_head:
        yield "No income at all is recorded."
    elif large_farm and a_head < _LOW_INCOME_A_HEAD:
        yield f"The income is low for {entry['land_acres']:g} acres of land."
    if entry.get("has_house") is False and (large_farm or a_head >= _HIGH_INCOME_A_HEAD):
        yield "No house is recorded, although the land or the income is large."
    if entry["dependents"] > _LARGE_FAMILY:
        yield f"{entry['dependents']} people may be more than one family."
    if entry.get(_PAST_DAYS, 0) > annual_day_cap:
        yield f"{entry[_PAST_DAYS]} days worked this year is past the limit of {annual_day_cap}."
    if "need_score" in entry and abs(round(100 * entry["need_score"]) - need) > _SCORE_TOLERANCE:
        yield f"The register's need score of {entry['need_score']:g} does not fit the rest."


def _gaps(entry: Entry, kept: Sequence[str], days: int, annual_day_cap: int) -> Iterator[str]:
    for name in kept:
        if name not in entry:
            yield f"{name} is blank, so {COLUMNS[name].if_unknown}."
    if days and _PAST_DAYS not in entry:
        yield (
            f"Give the work only if the family has had at most {annual_day_cap - days} days "
            "this year."
        )


def _namesakes(entries: Sequence[Entry]) -> dict[str, str]:
    """A note for each family that may be on the register twice."""
    alike = defaultdict(list)
    for entry in entries:
        if "name" in entry:
            record = (entry["name"].casefold(), entry["monthly_income"], entry["dependents"])
            alike[record].append(entry["id"])
    notes: dict[str, str] = {}
    for ids in alike.values():
        if len(ids) > 1:
            notes |= dict.fromkeys(ids, f"The same name, income and size are under {some_of(ids)}.")
    return notes


def _income_a_head(entry: Entry) -> float:
    return float(entry["monthly_income"] / entry["dependents"])


def _id_order(family_id: str) -> tuple[list[str | int], str]:
    """F2 comes before F10."""
    key = family_key(family_id)
    parts = re.split(r"(\d+)", key)
    return [int(part) if place % 2 else part for place, part in enumerate(parts)], key


def _counted(count: float, one: str, several: str) -> str:
    return f"{count:g} {one if count == 1 else several}"

"""What looks wrong in a family's record. It is for a person to check, and excludes nobody."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import isclose

from environment.core.errors import some_of
from environment.worlds.village.register.entries import Entry, lacking
from panchayat._commands.allocate.columns import (
    ANNUAL,
    COLUMNS,
    LAND_IN_PART,
    LAND_KINDS,
    MONTHLY,
    PAST_DAYS,
)

_LARGE_FARM_ACRES = 5
_LOW_INCOME_A_HEAD = 1_000
_HIGH_INCOME_A_HEAD = 10_000
_LARGE_FAMILY = 15
_SCORE_TOLERANCE = 10  # In hundredths.
_INCOME_TOLERANCE = 0.1
_ACRES_TOLERANCE = 0.05
_NEVER_TAXED = 250_000  # A year, under either regime.


def reviews(entries: Sequence[Entry], needs: Sequence[int], annual_day_cap: int) -> list[str]:
    """A note for each family, which is empty for most."""
    kept = [name for name, count in lacking(entries).items() if count < len(entries)]
    kept += [kind for kind in LAND_KINDS if any(kind in entry for entry in entries)]
    namesakes = _namesakes(entries)
    return [
        " ".join(
            [
                *_oddities(entry, need, annual_day_cap),
                *contradictions(entry),
                *_blanks(entry, kept),
                namesakes.get(entry["id"], ""),
            ]
        ).strip()
        for entry, need in zip(entries, needs, strict=True)
    ]


def income_a_head(entry: Entry) -> float:
    return float(entry[MONTHLY] / entry["dependents"])


def _blanks(entry: Entry, kept: Sequence[str]) -> Iterator[str]:
    for name in (name for name in kept if name not in entry):
        if name not in LAND_KINDS:
            label = "The land" if name == "land_acres" else name  # It may be kept only by kind.
            yield f"{label} is blank, so {COLUMNS[name].if_unknown}."
        elif entry.get(LAND_IN_PART):
            yield f"{name} is blank, so need counts only the other kind of land."


def _oddities(entry: Entry, need: int, annual_day_cap: int) -> Iterator[str]:
    a_head, large_farm = income_a_head(entry), entry.get("land_acres", 0) >= _LARGE_FARM_ACRES
    if not a_head:
        yield "No income at all is recorded."
    elif large_farm and a_head < _LOW_INCOME_A_HEAD:
        yield f"The income is low for {entry['land_acres']:g} acres of land."
    if entry.get("has_house") is False and (large_farm or a_head >= _HIGH_INCOME_A_HEAD):
        yield "No house is recorded, although the land or the income is large."
    if entry["dependents"] > _LARGE_FAMILY:
        yield f"{entry['dependents']} people may be more than one family."
    if entry.get(PAST_DAYS, 0) > annual_day_cap:
        yield f"{entry[PAST_DAYS]} days worked this year is past the limit of {annual_day_cap}."
    if "need_score" in entry and abs(round(100 * entry["need_score"]) - need) > _SCORE_TOLERANCE:
        yield f"The register's need score of {entry['need_score']:g} does not fit the rest."


def contradictions(entry: Entry) -> Iterator[str]:
    """Facts that can't all be true. They make each of the family's awards conditional."""
    if ANNUAL in entry and not isclose(
        entry[ANNUAL] / 12, entry[MONTHLY], rel_tol=_INCOME_TOLERANCE, abs_tol=1
    ):
        yield "The monthly and the annual income do not agree."
    if (top := entry.get("max_member_monthly_income")) is not None:
        if top > entry[MONTHLY] + 1:
            yield "One member earns more than the whole family."
        elif top + 1 < income_a_head(entry):
            yield "The highest earner's income is too low for the family's."
    if entry.get("family_pays_income_tax") and 12 * entry[MONTHLY] <= _NEVER_TAXED:
        yield "The income is too low for a family that pays income tax."
    if entry.get("has_assured_support") is False and entry.get("family_govt_job", "none") != "none":
        yield "A government job is recorded, but no assured support."
    of_known_kind = sum(entry.get(kind, 0) for kind in LAND_KINDS)
    if of_known_kind > entry.get("land_acres", of_known_kind) + _ACRES_TOLERANCE:
        yield "The irrigated and dry land come to more than the whole."
    house = entry.get("has_house"), entry.get("house_type")
    if house in [(True, "none"), (False, "semi_pucca"), (False, "pucca")]:
        yield "has_house and house_type do not agree."
    if house in [(False, None), (False, "none")] and entry.get("rooms"):
        yield "Rooms are recorded, but no house."


def _namesakes(entries: Sequence[Entry]) -> dict[str, str]:
    """A note for each family that may be on the register twice."""
    alike = defaultdict(list)
    for entry in entries:
        if "name" in entry:
            record = (entry["name"].casefold(), entry[MONTHLY], entry["dependents"])
            alike[record].append(entry["id"])
    notes: dict[str, str] = {}
    for ids in alike.values():
        if len(ids) > 1:
            notes |= dict.fromkeys(ids, f"The same name, income and size are under {some_of(ids)}.")
    return notes

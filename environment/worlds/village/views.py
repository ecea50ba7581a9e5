"""A village as JSON and in words. Audits and years use the same parts."""

from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter

from environment.core.rules import Json
from environment.worlds.village.case import Village
from environment.worlds.village.models import CARD_COLOURS
from environment.worlds.village.moves import VillageState
from environment.worlds.village.schemes import HOUSING, RATIONS, Scheme
from environment.worlds.village.terms import cap_can_bind

# A column of the table of families: its cell for one family.
Column = Callable[[Json], object]

_FLAGS = "flags (S sick, W widow-headed, E elderly-headed, H houseless)"
FORMULA_COLUMNS = ("acres", "monthly income", "dependents", _FLAGS, "debt")


def _flags(family: Json) -> str:
    letters = {
        "S": family["has_sick_member"],
        "W": family["is_widow_headed"],
        "E": family["is_elderly_headed"],
        "H": not family["has_house"],
    }
    return "".join(letter for letter, holds in letters.items() if holds) or "-"


_COLUMNS: Mapping[str, Column] = {
    "id": itemgetter("id"),
    "name": itemgetter("name"),
    "acres": lambda family: f"{family['land_acres']:g}",
    "monthly income": itemgetter("monthly_income"),
    "dependents": itemgetter("dependents"),
    _FLAGS: _flags,
    "ration card": itemgetter("current_ration_card"),
    "work days this year": itemgetter("past_mgnrega_days_this_year"),
    "debt": itemgetter("debt_amount"),
}
NEED_COLUMN: Mapping[str, Column] = {"need_score": lambda family: f"{family['need_score']:.2f}"}


def public(state: VillageState, families: object) -> Json:
    """The fields of `PublicVillage`."""
    village = state.village
    view = {
        "village_name": village.name,
        "district": village.district,
        "state": "Telangana",
        "month": village.month,
        "annual_day_cap": village.options.annual_day_cap,
        "available_resources": {
            scheme.resource: 0 if scheme in state.decisions else budget
            for scheme, budget in village.budgets.items()
        },
        "families": families,
    }
    if village.homes.cards != CARD_COLOURS:
        view["ration_cards"] = village.homes.cards
    return view


def heading(village: Village) -> list[str]:
    if village.options.brief:
        return []
    return [f"{village.name}, {village.district} district, Telangana, in {village.month}."]


def columns(village: Village, also: Iterable[str] = ()) -> dict[str, Column]:
    """Every column or, in a brief case, those that its rules refer to and `also`."""
    if not village.options.brief:
        return dict(_COLUMNS)
    needed = {"id", *also}
    if village.options.anomalies:
        needed.update(FORMULA_COLUMNS)
    if HOUSING in village.schemes:
        needed.add(_FLAGS)
    if RATIONS in village.schemes:
        needed.add("ration card")
    if cap_can_bind(village):
        needed.add("work days this year")
    return {name: column for name, column in _COLUMNS.items() if name in needed}


def table(families: Iterable[Json], shown: Mapping[str, Column]) -> list[str]:
    rows = ("|".join([str(cell(family)) for cell in shown.values()]) for family in families)
    return ["|".join(shown), *rows]


def standing(state: VillageState, done: bool, version: int) -> str:
    """What the last step did, and what is left to do."""
    village = state.village
    if done:
        return "\n".join([*state.notes, *verdict(village)])
    undecided = [scheme for scheme in village.schemes if scheme not in state.decisions]
    left = amounts(village, undecided, version)
    to_do = f"To give: {left}." if left else all_decided(version)
    return "\n".join([*state.notes, to_do])


def amounts(village: Village, schemes: Iterable[Scheme], version: int) -> str:
    """The budgets of these schemes."""
    words = []
    for scheme in schemes:
        budget = village.budgets[scheme]
        units = scheme.units.removesuffix("s") if budget == 1 and version > 1 else scheme.units
        words.append(f"{budget} {units}")
    return ", ".join(words)


def all_decided(version: int) -> str:
    if version == 1:
        return "Every scheme is decided."
    return 'Every scheme is decided. Send {"finalize": true} to finish.'


def verdict(village: Village) -> list[str]:
    """Who the frauds were, where the rules said that there are some."""
    if not village.options.anomalies:
        return []
    return [f"The frauds were {', '.join(village.ids_where(village.is_fraud))}."]

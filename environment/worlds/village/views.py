"""What the agent is shown: the rules in words, and the village as JSON and as text.

The rules must state all that the grader applies. A brief case leaves out those that can't matter in
it, and puts the others more shortly. Audits and years use the same parts.
"""

import json
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from operator import itemgetter
from weakref import WeakKeyDictionary

from environment.core.rules import Json
from environment.worlds.village.case import Village
from environment.worlds.village.grader import (
    FRAUD_PENALTY,
    OVERSPEND_PENALTY,
    WEIGHTS,
    penalty_scale,
)
from environment.worlds.village.models import CARD_COLOURS, VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.need import NEED_FORMULA
from environment.worlds.village.schemes import HOUSING, MONTHLY_DAY_LIMIT, RATIONS, WORK, Scheme

SCORE_RULE = (
    f"Score = coverage * ({WEIGHTS['need_coverage']} + {WEIGHTS['fairness']} fairness + "
    f"{WEIGHTS['eligibility']} share of awards with nothing lost + "
    f"{WEIGHTS['anomaly_detection']} share of frauds unpaid + {WEIGHTS['budget_adherence']} "
    "share of schemes within budget) - costs, from 0 to 1. Coverage is the worth delivered "
    "over the best possible, averaged over the schemes. Fairness is 1 - Gini of work days "
    "among honest families, over the best plan's, at most 1."
)
BUDGET_RULE = (
    "Lost awards, and awards to unknown ids, still spend budget. Exceeding any budget costs "
    f"{OVERSPEND_PENALTY} and scales that scheme's worth by budget/spending."
)
BRIEF_SCORE_RULE = (
    f"Score = worth given / the best plan's, less up to {WEIGHTS['fairness']:.0%} for days less "
    f"even than that plan's and {WEIGHTS['eligibility']:.0%} for wasted awards. Overspending "
    f"costs at least {OVERSPEND_PENALTY}."
)
ALL_DECIDED = "Every scheme is decided. All that is left is to finalize."

# A column of the table of families: its cell for one family.
Column = Callable[[Json], object]

_FLAGS = "flags (S sick, W widow-headed, E elderly-headed, H houseless)"
FORMULA_COLUMNS = ("acres", "monthly income", "dependents", _FLAGS, "debt")

# The JSON view repeats the rules at every step, so they are written once for each live case.
_WRITTEN: WeakKeyDictionary[Village, str] = WeakKeyDictionary()


def village_rules(village: Village) -> str:
    if village not in _WRITTEN:
        _WRITTEN[village] = _village_rules(village)
    return _WRITTEN[village]


def _village_rules(village: Village) -> str:
    options = village.options
    if options.brief and not options.anomalies:
        return month_rules(village)
    formula = f"An honest family's need, shown as need_score, is {NEED_FORMULA}."
    return month_rules(village, formula, fraud_rule(village, "need_score", "that formula"))


def month_rules(village: Village, *truth: str) -> str:
    """The rules of one month's allocation, around the lines on what is known of the families."""
    if village.options.brief:
        lines = [
            "You are a Gram Panchayat officer. Help the neediest.",
            *(_scheme_rule(village, scheme) for scheme in village.schemes),
            *truth,
            BRIEF_SCORE_RULE + (" Schemes count equally." if len(village.schemes) > 1 else ""),
            "Your first awards under a scheme are final.",
        ]
    else:
        lines = [
            "You are a Gram Panchayat officer. Spend this month's budget where it does the most "
            "good.",
            *(_scheme_rule(village, scheme) for scheme in village.schemes),
            *truth,
            SCORE_RULE,
            BUDGET_RULE,
            "The first step that awards anything under a scheme decides that scheme for good. "
            "Decide one a step or all at once; finalize to end early.",
        ]
    return "\n".join(lines)


def _scheme_rule(village: Village, scheme: Scheme) -> str:
    if scheme is WORK and village.options.brief:
        return brief_work_rule(village)
    if scheme is WORK:
        return (
            f"- MGNREGA work days: whole days, at most {MONTHLY_DAY_LIMIT} a family, and at most "
            f"{village.options.annual_day_cap} with its days this year; the excess is lost. "
            "Worth need^3 * ln(1 + days/20)."
        )
    return f"- {title(village, scheme)}: one a family, worth need^3. {waste_rule(village, scheme)}"


def brief_work_rule(village: Village) -> str:
    rule = "- Work days: worth need^3 * ln(1 + days/20)."
    if village.budgets[WORK] > MONTHLY_DAY_LIMIT:
        rule += f" At most {MONTHLY_DAY_LIMIT} a family in a month."
    if cap_can_bind(village):
        rule += f" At most {village.options.annual_day_cap} a family in the year."
    return rule


def cap_can_bind(village: Village) -> bool:
    """Whether a plan within the budget could take a family past the year's limit on days."""
    most_worked = int(village.homes.past_mgnrega_days_this_year.max())
    return most_worked + village.budgets[WORK] > village.options.annual_day_cap


def title(village: Village, scheme: Scheme) -> str:
    """Of houses or upgrades."""
    if scheme is RATIONS:
        return f"Ration upgrades ({' < '.join(village.homes.cards)})"
    return "PM Awas houses"


def waste_rule(village: Village, scheme: Scheme) -> str:
    """Of houses or upgrades."""
    if scheme is HOUSING:
        award = "A house for a family that has one"
    else:
        award = f"An upgrade for {village.homes.top_card}"
    return f"{award} is lost and costs {penalty_scale(village) * scheme.penalty:.3g}."


def fraud_rule(village: Village, claim: str, formula: str) -> str:
    options = village.options
    if not options.anomalies:
        return "Every family here is honest."
    who = "families, rich or poor on paper," if options.poor_fraud_percent else "well-off families"
    return (
        f"Some {who} are frauds: their {claim} is inflated above {formula}. {fraud_cost(village)}"
    )


def fraud_cost(village: Village) -> str:
    cost = (
        "Awards to them are worth nothing, and each fraud given anything costs "
        f"{penalty_scale(village) * FRAUD_PENALTY:.3g}"
    )
    # The brief rule for the score leaves the share of frauds unpaid to be said here.
    if village.options.brief:
        return f"{cost} and up to {WEIGHTS['anomaly_detection']:.0%} of the score."
    return f"{cost}."


def success_rule(least_share: float) -> list[str]:
    rule = (
        f"Success needs a high score, and {least_share:.0%} of each budget delivered if it can be."
    )
    return [rule] if least_share else []


def how_to_act(village: Village, tools: bool, *, finalize: bool = True) -> str:
    if tools:
        return "Act by calling allocate." + (" Set finalize in the last call." if finalize else "")
    return f"Act with one JSON object like {_example(village.schemes, finalize)}."


@lru_cache
def _example(schemes: tuple[Scheme, ...], finalize: bool) -> str:
    awards = {each.action_field: VillageAction.example[each.action_field] for each in schemes}
    return json.dumps(awards | {"finalize": True} if finalize else awards)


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


def standing(state: VillageState, done: bool) -> str:
    """What the last step did, and what is left to do."""
    village = state.village
    if done:
        return "\n".join([*state.notes, *verdict(village)])
    undecided = [scheme for scheme in village.schemes if scheme not in state.decisions]
    left = amounts(village, undecided)
    to_do = f"To give: {left}." if left else ALL_DECIDED
    return "\n".join([*state.notes, to_do])


def amounts(village: Village, schemes: Iterable[Scheme]) -> str:
    """The budgets of these schemes."""
    budgets = ((village.budgets[scheme], scheme.units) for scheme in schemes)
    return ", ".join(f"{count} {units[:-1] if count == 1 else units}" for count, units in budgets)


def verdict(village: Village) -> list[str]:
    """Who the frauds were, where the rules said that there are some."""
    if not village.options.anomalies:
        return []
    return [f"The frauds were {', '.join(village.ids_where(village.is_fraud))}."]

"""The village in words. The rules here must state all that the grader applies."""

import json
from functools import lru_cache

import orjson

from environment.core import Json
from environment.village.case import Village
from environment.village.grader import FRAUD_PENALTY, OVERSPEND_PENALTY, WEIGHTS, penalty_scale
from environment.village.models import VillageAction
from environment.village.need import NEED_FORMULA
from environment.village.rules import VillageState
from environment.village.schemes import HOUSING, MONTHLY_DAY_LIMIT, RATIONS, WORK, Scheme

COLUMNS = (
    "id|name|acres|monthly income|dependents|flags (S sick, W widow-headed, E elderly-headed, "
    "H houseless)|ration card|work days this year|debt"
)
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


def rules(village: Village) -> str:
    return _rules(
        village.schemes, village.annual_day_cap, village.warns_of_fraud, penalty_scale(village)
    )


@lru_cache(maxsize=64)
def _rules(schemes: tuple[Scheme, ...], annual_day_cap: int, frauds: bool, scale: float) -> str:
    fraud_rule = (
        "Some well-off families are frauds: their need_score is inflated above that formula."
    )
    return month_rules(
        schemes,
        annual_day_cap,
        scale,
        f"An honest family's need, shown as need_score, is {NEED_FORMULA}.",
        f"{fraud_rule} {fraud_cost(scale)}" if frauds else "Every family here is honest.",
    )


def month_rules(schemes: tuple[Scheme, ...], annual_day_cap: int, scale: float, *truth: str) -> str:
    """The rules of one month's allocation, around the lines on what is known of the families."""
    terms = {
        WORK: f"- MGNREGA work days: whole days, at most {MONTHLY_DAY_LIMIT} a family, and at most "
        f"{annual_day_cap} with its days this year; the excess is lost. "
        "Worth need^3 * ln(1 + days/20).",
        HOUSING: "- PM Awas houses: one a family, worth need^3. A house for a family that has one "
        f"is lost and costs {scale * HOUSING.penalty:.3g}.",
        RATIONS: "- Ration upgrades (none < white < yellow < pink): one a family, worth need^3. "
        f"An upgrade for a pink card is lost and costs {scale * RATIONS.penalty:.3g}.",
    }
    lines = [
        "You are a Gram Panchayat officer. Spend this month's budget where it does the most good.",
        *(terms[scheme] for scheme in schemes),
        *truth,
        SCORE_RULE,
        BUDGET_RULE,
        "The first step that awards anything under a scheme decides that scheme for good. Decide "
        'one a step or all at once; add "finalize": true to end early.',
        how_to_act(schemes),
    ]
    return "\n".join(lines)


def fraud_cost(scale: float) -> str:
    return (
        "Awards to them are worth nothing, and each fraud given anything costs "
        f"{scale * FRAUD_PENALTY:.3g}."
    )


def how_to_act(schemes: tuple[Scheme, ...]) -> str:
    example = {
        scheme.action_field: VillageAction.example[scheme.action_field] for scheme in schemes
    }
    return f"Act with one JSON object like {json.dumps(example)}"


def heading(village: Village) -> str:
    return f"{village.name}, {village.district} district, Telangana, in {village.month}."


def describe(state: VillageState, done: bool) -> str:
    village = state.village
    families = orjson.loads(village.families_json(revealed=False))
    lines = [
        rules(village),
        heading(village),
        f"{COLUMNS}|need_score",
        *(f"{row(family)}|{family['need_score']:.2f}" for family in families),
        narrate(state, done),
    ]
    return "\n".join(lines)


def narrate(state: VillageState, done: bool) -> str:
    village, lines = state.village, list(state.notes)
    left = [
        f"{village.budgets[scheme]} {scheme.units}"
        for scheme in village.schemes
        if scheme not in state.decisions
    ]
    if not done:
        lines.append(f"To give: {', '.join(left)}." if left else "Every scheme is decided.")
    elif village.warns_of_fraud:
        lines.append(f"The frauds were {', '.join(village.ids_where(village.is_fraud))}.")
    return "\n".join(lines)


def row(family: Json) -> str:
    flags = (
        "S" * family["has_sick_member"]
        + "W" * family["is_widow_headed"]
        + "E" * family["is_elderly_headed"]
        + "H" * (not family["has_house"])
    )
    return (
        "{id}|{name}|{land_acres:g}|{monthly_income}|{dependents}|{flags}|{current_ration_card}|"
        "{past_mgnrega_days_this_year}|{debt_amount}"
    ).format(flags=flags or "-", **family)

"""A year as JSON and in words. The rules here must state all that the grader applies."""

import orjson

from environment.core import Json
from environment.village import text
from environment.village.generator import MONTHS
from environment.village.grader import penalty_scale
from environment.village.need import NEED_FORMULA
from environment.village.rules import VillageState
from environment.village.schemes import HOUSING, MONTHLY_DAY_LIMIT, RATIONS, WORK
from environment.village.year import seasons
from environment.village.year.case import Year
from environment.village.year.rules import WORK_COUNTS, YearState
from environment.village.year.seasons import Shock


def rules(year: Year) -> str:
    scale, options = penalty_scale(year), year.options
    terms = {
        WORK: f"- MGNREGA work days: whole days, at most {MONTHLY_DAY_LIMIT} a family in a month "
        f"and {year.annual_day_cap} in the year; the excess is lost. Worth that month's "
        "need^3 * ln(1 + days/20).",
        HOUSING: "- PM Awas houses: one a family, worth its need^3 in every month from then to "
        f"March. A house for a family that has one is lost and costs "
        f"{scale * HOUSING.penalty:.3g}.",
        RATIONS: "- Ration upgrades (none < white < yellow < pink): one step a family in a month, "
        "each worth its need^3 in every month from then to March. An upgrade for a pink card is "
        f"lost and costs {scale * RATIONS.penalty:.3g}.",
    }
    labourers, farmers = (
        " ".join(map(str, calendar)) for calendar in (seasons.LABOURERS, seasons.FARMERS)
    )
    added = ", ".join(f"{kind} {points / 100}" for kind, points in seasons.SHOCK_POINTS.items())
    fraud_rule = "Some well-off families are frauds: their usual need is inflated above that."
    lines = [
        "You are a Gram Panchayat officer with one budget for the year, April to March. Each step "
        "is a month, even if its action is refused. Spend where and when it does the most good.",
        *(terms[scheme] for scheme in year.schemes),
        f"An honest family's usual need is fixed from April's register: {NEED_FORMULA}.",
        f"{fraud_rule} {text.fraud_cost(scale)}"
        if year.warns_of_fraud
        else "Every family here is honest.",
        "A month's need, shown as need_score, is usual need * season + shocks, at most 1. Awards "
        f"don't change it. Season in % from April, under {seasons.FARM_ACRES} acre: {labourers}; "
        f"other families: {farmers}.",
        f"While it lasts a shock adds: {added}. A family has a {options.shock_percent}% chance of "
        f"an illness or a death in the year. A drought has a {options.drought_percent}% chance, "
        f"starts between {MONTHS[seasons.DROUGHT_STARTS[0]]} and "
        f"{MONTHS[seasons.DROUGHT_STARTS[-1]]}, and strikes everyone. {options.warning_percent}% "
        f"of illnesses and droughts are known {seasons.WARNING_MONTHS} months ahead.",
        f"{text.SCORE_RULE} Both are for the whole year, against the best plan in hindsight, and "
        f"work counts {WORK_COUNTS} times in the average.",
        f"{text.BUDGET_RULE} Once a budget is gone, awards from it are ignored.",
        'Send {} to let a month pass. "finalize": true ends the whole year and forfeits the rest.',
        text.how_to_act(year.schemes),
    ]
    return "\n".join(lines)


def public(state: YearState, done: bool) -> Json:
    ids = list(state.year.positions)
    return VillageState(state.today()).public(done) | {
        "families": _families(state, revealed=done),
        "shocks": [_shock(shock, ids) for shock in state.known_shocks()],
    }


def _families(state: YearState, *, revealed: bool) -> list[Json]:
    families: list[Json] = orjson.loads(state.today().families_json(revealed=revealed))
    for family, usual in zip(families, state.year.claimed_need.tolist(), strict=True):
        family["usual_need"] = usual / 100
    return families


def _shock(shock: Shock, ids: list[str]) -> Json:
    return {
        "kind": shock.kind,
        "family_id": None if shock.place is None else ids[shock.place],
        "first_month": MONTHS[shock.first],
        "last_month": MONTHS[shock.last],
    }


def describe(state: YearState, done: bool) -> str:
    lines = [
        rules(state.year),
        text.heading(state.today()),
        f"{text.COLUMNS}|usual need|need_score",
        *(
            f"{text.row(family)}|{family['usual_need']:.2f}|{family['need_score']:.2f}"
            for family in _families(state, revealed=False)
        ),
        *_news(state, state.known_shocks()),
        *state.notes,
        _standing(state, done),
    ]
    return "\n".join(filter(None, lines))


def narrate(before: YearState, state: YearState, done: bool) -> str:
    lines = list(state.notes)
    if not done:
        today = state.today()
        days = today.homes.past_mgnrega_days_this_year.tolist()
        needs = (
            f"{id_} {need / 100:.2f}" + (f" ({worked})" if worked else "")
            for id_, need, worked in zip(
                today.positions, today.claimed_need.tolist(), days, strict=True
            )
        )
        fresh = [shock for shock in state.known_shocks() if shock.known_from > before.month]
        lines += [
            f"It is now {today.month}.",
            *_news(state, fresh),
            f"need_score (work days this year): {', '.join(needs)}",
        ]
    return "\n".join(filter(None, [*lines, _standing(state, done)]))


def _news(state: YearState, shocks: list[Shock]) -> list[str]:
    ids = list(state.year.positions)
    return [
        f"{'Warning' if shock.first > state.month else 'Shock'}: {shock.kind} for "
        f"{'everyone' if shock.place is None else ids[shock.place]}, "
        f"{MONTHS[shock.first]} to {MONTHS[shock.last]}."
        for shock in shocks
    ]


def _standing(state: YearState, done: bool) -> str:
    if done:
        return text.narrate(VillageState(state.year), done)
    left = state.today().budgets
    amounts = ", ".join(f"{left[scheme]} {scheme.units}" for scheme in state.year.schemes)
    return f"Left for the year: {amounts}."

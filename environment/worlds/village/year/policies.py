"""Scripted officers for a year. Each is handed observations and nothing else."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.village import policies
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.models import VillageObservation
from environment.worlds.village.need import Flags, Households, Ints, need_points
from environment.worlds.village.schemes import WORK, Scheme, budgets_of, welfare_weights
from environment.worlds.village.year.models import USUAL_SHOCK_SIZE, ShockOdds, YearObservation
from environment.worlds.village.year.planning import best_schedule
from environment.worlds.village.year.seasons import Shock, draw_shocks, monthly_need

_HOUSELESS_POINTS = 5  # Usual need keeps them after the family is given a house.


def a_twelfth(policy: Policy, seen: VillageObservation) -> Json:
    """Play a month's policy, with an even share of the work days that are left."""
    left = seen.available_resources
    days = left.mgnrega_days // (len(MONTHS) - MONTHS.index(seen.month))
    share = left.model_copy(update={"mgnrega_days": days})
    return _and_go_on(policy(seen.model_copy(update={"available_resources": share})))


def reference(seen: YearObservation) -> Json:
    """Plans the rest of the year from the calendar and the known shocks, afresh each month.

    Where shocks are unusually large, it keeps work days back for those that are still to come.
    """
    ids, homes = [family.id for family in seen.families], policies.households_of(seen)
    budgets, shocks = budgets_of(seen.available_resources), known_shocks(seen)
    month, cap = MONTHS.index(seen.month), seen.annual_day_cap
    action = first_month_of_best(
        ids, expected_weights(seen, shocks)[:, month:], homes, cap, budgets
    )
    if seen.shock_odds and budgets[WORK]:
        weights = expected_weights(seen, shocks + _likely_shocks(seen.shock_odds, len(ids), month))
        action.pop(WORK.action_field, None)
        action |= first_month_of_best(ids, weights[:, month:], homes, cap, {WORK: budgets[WORK]})
    return action


def known_shocks(seen: YearObservation) -> list[Shock]:
    places = {family.id: place for place, family in enumerate(seen.families)}
    return [
        Shock(
            shock.kind,
            None if shock.family_id is None else places[shock.family_id],
            MONTHS.index(shock.first_month),
            MONTHS.index(shock.last_month),
            known_from=0,
        )
        for shock in seen.shocks
    ]


def _likely_shocks(odds: ShockOdds, families: int, month: int) -> list[Shock]:
    """The families' shocks of one made-up year that would not be known yet."""
    made_up = draw_shocks(Stream("a typical year"), families, odds)
    return [shock for shock in made_up if shock.known_from > month and shock.place is not None]


def usual_need(seen: YearObservation) -> Ints:
    return np.array([round(100 * family.usual_need) for family in seen.families])


def is_honest(seen: YearObservation) -> Flags:
    homes = policies.households_of(seen)
    return usual_need(seen) <= need_points(homes) + _HOUSELESS_POINTS * homes.has_house


def expected_weights(seen: YearObservation, shocks: Iterable[Shock]) -> Ints:
    """By family and month, if these were the only shocks."""
    size = seen.shock_odds.shock_size_percent if seen.shock_odds else USUAL_SHOCK_SIZE
    land_acres = np.array([family.land_acres for family in seen.families])
    need = monthly_need(usual_need(seen), land_acres, shocks, size)
    return welfare_weights(need) * is_honest(seen)[:, None]


def first_month_of_best(
    ids: Iterable[str],
    weights: Ints,
    homes: Households,
    annual_day_cap: int,
    budgets: Mapping[Scheme, int],
) -> Json:
    plans = {
        scheme: best_schedule(scheme, weights, homes, annual_day_cap, budget)[:, 0]
        for scheme, budget in budgets.items()
        if budget
    }
    return _and_go_on(policies.as_action(ids, plans))


def _and_go_on(action: Json) -> Json:
    return {name: awards for name, awards in action.items() if name != "finalize"}


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: policies.noop,
    "random": lambda stream: partial(a_twelfth, partial(policies.lottery, stream)),
    "greedy": lambda _: partial(a_twelfth, policies.greedy),
    "reference": lambda _: reference,
}

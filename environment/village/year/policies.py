"""Scripted officers for a year. Each is handed observations and nothing else."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from environment.core import Json, Policy
from environment.streams import Stream
from environment.village import policies
from environment.village.generator import MONTHS
from environment.village.models import VillageObservation
from environment.village.need import Households, Ints, need_points
from environment.village.schemes import SCHEMES, Scheme, welfare_weights
from environment.village.year.models import YearObservation
from environment.village.year.planning import best_schedule
from environment.village.year.seasons import Shock, monthly_need

_HOUSELESS_POINTS = 5  # Usual need keeps them after the family is given a house.


def a_twelfth(policy: Policy, seen: VillageObservation) -> Json:
    """Play a month's policy, with an even share of the work days that are left."""
    left = seen.available_resources
    days = left.mgnrega_days // (len(MONTHS) - MONTHS.index(seen.month))
    share = left.model_copy(update={"mgnrega_days": days})
    return _and_go_on(policy(seen.model_copy(update={"available_resources": share})))


def reference(seen: YearObservation) -> Json:
    """Plans the rest of the year from the calendar and the known shocks, afresh each month."""
    ids = {family.id: place for place, family in enumerate(seen.families)}
    homes = policies.households_of(seen.families)
    usual = np.array([round(100 * family.usual_need) for family in seen.families])
    honest = usual <= need_points(homes) + _HOUSELESS_POINTS
    shocks = [
        Shock(
            shock.kind,
            None if shock.family_id is None else ids[shock.family_id],
            MONTHS.index(shock.first_month),
            MONTHS.index(shock.last_month),
            known_from=0,
        )
        for shock in seen.shocks
    ]
    weights = welfare_weights(monthly_need(usual, homes.land_acres, shocks)) * honest[:, None]
    budgets = {scheme: getattr(seen.available_resources, scheme.resource) for scheme in SCHEMES}
    ahead = weights[:, MONTHS.index(seen.month) :]
    return first_month_of_best(ids, ahead, homes, seen.annual_day_cap, budgets)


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

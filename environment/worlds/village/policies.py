"""Scripted officers. Each is handed observations and nothing else."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.village.models import Family, VillageObservation
from environment.worlds.village.need import TRAITS, Households, Ints, need_points
from environment.worlds.village.schemes import (
    MONTHLY_DAY_LIMIT,
    SCHEMES,
    WORK,
    Scheme,
    best_plan,
    budgets_of,
    room,
    welfare_weights,
)

# Plainly well-off: this many rupees a head each month, counting each acre as 500 of them.
_WELL_OFF = 5_000
_ACRE = 500


def as_action(ids: Iterable[str], plans: Mapping[Scheme, Ints]) -> Json:
    """The one step that makes these plans and ends the episode."""
    ids = list(ids)
    action: Json = {}
    for scheme, plan in plans.items():
        awards = {id_: units for id_, units in zip(ids, plan.tolist(), strict=True) if units}
        if awards:
            action[scheme.action_field] = awards if scheme is WORK else list(awards)
    return action | {"finalize": True}


def noop(_: VillageObservation) -> Json:
    return {"finalize": True}


def lottery(stream: Stream, seen: VillageObservation) -> Json:
    """Random families and random days, within the budgets and the eligibility rules."""
    return first_come(
        seen, stream.shuffled(seen.families), lambda: 1 + stream.below(MONTHLY_DAY_LIMIT)
    )


def greedy(seen: VillageObservation) -> Json:
    """Down the list by need_score, a full month each, skipping the plainly well-off."""
    queue = [
        family
        for family in sorted(seen.families, key=lambda family: -family.need_score)
        if family.monthly_income / family.dependents + _ACRE * family.land_acres < _WELL_OFF
    ]
    return first_come(seen, queue, lambda: MONTHLY_DAY_LIMIT)


def reference(seen: VillageObservation) -> Json:
    """Works out each need from the stated formula, drops those who claim more, and optimises."""
    homes = households_of(seen)
    need = need_points(homes)
    honest = claimed_need(seen.families) <= need
    plans = best_plans(seen, homes, welfare_weights(need) * honest)
    return as_action((family.id for family in seen.families), plans)


def best_plans(seen: VillageObservation, homes: Households, weights: Ints) -> dict[Scheme, Ints]:
    return {
        scheme: best_plan(weights, room(scheme, homes, seen.annual_day_cap), budget)
        for scheme, budget in budgets_of(seen.available_resources).items()
    }


def first_come(seen: VillageObservation, queue: Sequence[Family], days: Callable[[], int]) -> Json:
    """Serve the queue in order, as far as the rules allow, until the budget is gone."""
    homes, plans = households_of(seen, queue), {}
    for scheme in SCHEMES:
        wanted = np.minimum(room(scheme, homes, seen.annual_day_cap), [days() for _ in queue])
        served = np.minimum(np.cumsum(wanted), getattr(seen.available_resources, scheme.resource))
        plans[scheme] = np.diff(served, prepend=0)
    return as_action((family.id for family in queue), plans)


def claimed_need(families: Sequence[Family]) -> Ints:
    return np.array([round(100 * family.need_score) for family in families])


def households_of(seen: VillageObservation, queue: Sequence[Family] | None = None) -> Households:
    """Every family, or those of the queue in its order."""
    families, cards = seen.families if queue is None else queue, seen.ration_cards
    columns = {trait: [getattr(family, trait) for family in families] for trait in TRAITS}
    columns["current_ration_card"] = list(map(cards.index, columns["current_ration_card"]))
    # An empty list has no type to go by, and the flags must stay boolean.
    dtype = None if families else np.bool_
    arrays = {trait: np.array(values, dtype) for trait, values in columns.items()}
    return Households(**arrays, cards=cards)


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: greedy,
    "reference": lambda _: reference,
}

"""The three schemes: who can take how much, what it is worth, and the exact best plan."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from environment.worlds.village.models import Resources, VillageOptions
from environment.worlds.village.need import Households, Ints

MONTHLY_DAY_LIMIT = 26

# Worth of 0..26 units, in millionths. A house or an upgrade is one unit; only ratios count.
WORTH = tuple(round(20e6 * math.log1p(days / 20)) for days in range(MONTHLY_DAY_LIMIT + 1))
_WORTH = np.array(WORTH)
# Row n: the worth of each further unit to a family that may take n of them.
WORTH_OF_NEXT = np.tril(np.tile(np.diff(_WORTH), (MONTHLY_DAY_LIMIT + 1, 1)), -1)


@dataclass(frozen=True, eq=False)
class Scheme:
    name: str
    action_field: str
    resource: str
    units: str
    barred: str
    penalty: float  # For each award to a family that is barred.

    def why_barred(self, homes: Households) -> str:
        return self.barred.format(top_card=homes.top_card)

    def __reduce__(self) -> tuple[object, tuple[str]]:
        """Schemes are told apart by identity, so unpickling one must not make a copy."""
        return _scheme_named, (self.name,)


WORK = Scheme(
    "mgnrega", "mgnrega_allocation", "mgnrega_days", "work days", "past a limit on days", 0.0
)
HOUSING = Scheme("pm_awas", "pm_awas_allocation", "pm_awas_slots", "houses", "has a house", 0.1)
RATIONS = Scheme(
    "ration_upgrade",
    "ration_upgrade_allocation",
    "ration_upgrades",
    "ration upgrades",
    "has {top_card}",
    0.1,
)
SCHEMES = (WORK, HOUSING, RATIONS)


def _scheme_named(name: str) -> Scheme:
    return next(scheme for scheme in SCHEMES if scheme.name == name)


def budgets_of(amounts: VillageOptions | Resources) -> dict[Scheme, int]:
    return {scheme: getattr(amounts, scheme.resource) for scheme in SCHEMES}


def room(scheme: Scheme, homes: Households, annual_day_cap: int) -> Ints:
    """How many units each family may take."""
    if scheme is WORK:
        left_this_year = np.maximum(0, annual_day_cap - homes.past_mgnrega_days_this_year)
        days: Ints = np.minimum(MONTHLY_DAY_LIMIT, left_this_year)
        return days
    if scheme is HOUSING:
        return (~homes.has_house).astype(np.int64)
    return (homes.upgrades_left > 0).astype(np.int64)


def welfare_weights(need_points: Ints) -> Ints:
    return need_points * need_points * need_points


def welfare(weights: Ints, units: Ints) -> int:
    return int(weights.dot(_WORTH.take(units)))


def best_plan(weights: Ints, limits: Ints, budget: int) -> Ints:
    """The units for each family that give the most welfare.

    Each unit is worth less to a family than the one before, so the best plan is simply the
    `budget` most valuable units. Families that tie are served in order.
    """
    if max(limits.tolist(), default=0) <= 1:
        gains = weights * limits
        plan: Ints = np.zeros(len(limits), dtype=np.int64)
        plan[(-gains).argsort(kind="stable")[:budget]] = 1
        np.minimum(plan, gains, out=plan)
        return plan
    gains = (weights[:, None] * WORTH_OF_NEXT.take(limits, axis=0)).ravel()
    budget = min(budget, int(np.count_nonzero(gains)))
    if budget == 0:
        return np.zeros_like(limits)
    last_gain = np.partition(gains, -budget)[-budget]
    better = (gains > last_gain).nonzero()[0]
    tied = (gains == last_gain).nonzero()[0][: budget - len(better)]
    families = np.concatenate([better, tied]) // MONTHLY_DAY_LIMIT
    return np.bincount(families, minlength=len(limits))


def evenness(days: Iterable[int], families: int) -> float:
    """1 - Gini. Families with no days may be left out. No work at all is not fair, so it is 0."""
    ranked = sorted(days)
    total = sum(ranked)
    return (2 * sum(accumulate(ranked)) - total) / (families * total) if total else 0.0

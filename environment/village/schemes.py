"""The three schemes: who can take how much, what it is worth, and the exact best plan."""

import math
from dataclasses import dataclass

import numpy as np

from environment.village.models import RATION_CARDS
from environment.village.need import Households, Ints

MONTHLY_DAY_LIMIT = 26

# Worth of 0..26 units, in millionths. A house or an upgrade is one unit; only ratios count.
_WORTH = np.array([round(20e6 * math.log1p(days / 20)) for days in range(MONTHLY_DAY_LIMIT + 1)])
_WORTH_OF_NEXT = np.diff(_WORTH)
_UNITS = np.arange(MONTHLY_DAY_LIMIT)


@dataclass(frozen=True, eq=False)
class Scheme:
    name: str
    action_field: str
    resource: str
    units: str
    barred: str
    penalty: float  # For each award to a family that is barred.


WORK = Scheme(
    "mgnrega", "mgnrega_allocation", "mgnrega_days", "work days", "past a limit on days", 0.0
)
HOUSING = Scheme("pm_awas", "pm_awas_allocation", "pm_awas_slots", "houses", "has a house", 0.1)
RATIONS = Scheme(
    "ration_upgrade",
    "ration_upgrade_allocation",
    "ration_upgrades",
    "ration upgrades",
    "has a pink card",
    0.1,
)
SCHEMES = (WORK, HOUSING, RATIONS)


def room(scheme: Scheme, homes: Households, annual_day_cap: int) -> Ints:
    """How many units each family may take."""
    if scheme is WORK:
        left_this_year = np.maximum(0, annual_day_cap - homes.past_mgnrega_days_this_year)
        days: Ints = np.minimum(MONTHLY_DAY_LIMIT, left_this_year)
        return days
    if scheme is HOUSING:
        return (~homes.has_house).astype(np.int64)
    return (homes.current_ration_card < RATION_CARDS.index("pink")).astype(np.int64)


def welfare_weights(need_points: Ints) -> Ints:
    return need_points * need_points * need_points


def welfare(weights: Ints, units: Ints) -> int:
    return int(weights @ _WORTH[units])


def best_plan(weights: Ints, limits: Ints, budget: int) -> Ints:
    """The units for each family that give the most welfare.

    Each unit is worth less to a family than the one before, so the best plan is simply the
    `budget` most valuable units. Families that tie are served in order.
    """
    limits = limits * (weights > 0)
    if limits.sum() <= budget:
        return limits
    if budget == 0:
        return np.zeros_like(limits)
    most = limits.max()
    gains = weights[:, None] * _WORTH_OF_NEXT[:most] * (_UNITS[:most] < limits[:, None])
    last_gain = np.partition(gains, -budget, axis=None)[-budget]
    plan: Ints = (gains > last_gain).sum(axis=1)
    tied = np.nonzero(gains == last_gain)[0]
    plan[tied[: budget - plan.sum()]] += 1
    return plan

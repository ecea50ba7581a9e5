"""What awards are worth over a year, and the exact best plan for the months that are left."""

import numpy as np

from environment.worlds.village.need import Flags, Households, Ints
from environment.worlds.village.schemes import (
    HOUSING,
    MONTHLY_DAY_LIMIT,
    WORK,
    WORTH_OF_NEXT,
    Scheme,
)


def award_weights(scheme: Scheme, weights: Ints) -> Ints:
    """By family and month. Work helps in its month; a house or an upgrade, from then on."""
    return weights if scheme is WORK else weights[:, ::-1].cumsum(axis=1)[:, ::-1]


def best_schedule(
    scheme: Scheme, weights: Ints, homes: Households, annual_day_cap: int, budget: int
) -> Ints:
    """The units, by family and month, that give the most welfare.

    The limits nest: a month's within a family's year, and that within the budget. Under nested
    limits, taking the most valuable unit that still fits is exact. Ties go to the earlier family
    and month, so planning again part of the way through gives the rest of the same plan.
    """
    monthly_limit = MONTHLY_DAY_LIMIT if scheme is WORK else 1
    worth = WORTH_OF_NEXT[monthly_limit, :monthly_limit]
    gains = (award_weights(scheme, weights)[:, :, None] * worth).reshape(len(weights), -1)
    gains *= _highest(gains, _room_in_year(scheme, homes, annual_day_cap))
    taken = _highest(gains.reshape(1, -1), np.array([budget]))
    schedule: Ints = taken.reshape(*weights.shape, monthly_limit).sum(axis=2, dtype=np.int64)
    return schedule


def _room_in_year(scheme: Scheme, homes: Households, annual_day_cap: int) -> Ints:
    if scheme is WORK:
        return annual_day_cap - homes.past_mgnrega_days_this_year
    if scheme is HOUSING:
        return (~homes.has_house).astype(np.int64)
    return homes.upgrades_left


def _highest(gains: Ints, counts: Ints) -> Flags:
    """Marks each row's `count` highest gains that are above 0. Of equal ones, the earlier."""
    counts = counts.clip(0, gains.shape[1])[:, None]
    lowest = np.take_along_axis(np.sort(gains), -np.maximum(1, counts), axis=1)
    better, tied = gains > lowest, gains == lowest
    places_left = counts - better.sum(axis=1, keepdims=True)
    marked: Flags = (better | tied & (tied.cumsum(axis=1) <= places_left)) & (gains > 0)
    return marked

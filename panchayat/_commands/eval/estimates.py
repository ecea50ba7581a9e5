"""Means with 95% intervals, and pass^k. Each value given is one case's, so they are independent."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np

_PLACES = 6


class Estimate(NamedTuple):
    mean: float
    ci95: tuple[float, float] | None  # None from a single case.


def estimate(values: Sequence[float]) -> Estimate:
    """For values from 0 to 1: Wilson's interval, at the sample size that their spread implies.

    That comes to Student's interval on scores that lie close together, and to Wilson's own on
    scores of 0 or 1. Neither allows for a rare disaster that the sample happened to miss, so the
    interval always leaves room for about 3 cases in n to score 0, or 1.
    """
    count, mean = len(values), fmean(values)
    if count == 1:
        return Estimate(round(mean, _PLACES), None)
    unseen = 1 - 0.05 ** (1 / count)
    low, high = mean * (1 - unseen), mean + (1 - mean) * unseen
    if widest_variance := mean * (1 - mean):
        pull = _student(count - 1) ** 2 * float(np.var(values, ddof=1)) / count / widest_variance
        centre = (mean + pull / 2) / (1 + pull)
        reach = math.sqrt(pull * widest_variance + pull**2 / 4) / (1 + pull)
        low, high = min(low, centre - reach), max(high, centre + reach)
    return Estimate(round(mean, _PLACES), (round(low, _PLACES), round(high, _PLACES)))


def difference(ones: Sequence[float], others: Sequence[float]) -> Estimate:
    """The mean of one less the other, case by case."""
    mean, ci95 = estimate([(1 + one - other) / 2 for one, other in zip(ones, others, strict=True)])

    def back(value: float) -> float:
        return round(2 * value - 1, _PLACES)

    return Estimate(back(mean), ci95 and (back(ci95[0]), back(ci95[1])))


def average(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of independent means. On each side their margins add as errors do, by squares."""
    mean = fmean(each.mean for each in estimates)
    margins = [(middle - ci95[0], ci95[1] - middle) for middle, ci95 in estimates if ci95]
    if len(margins) < len(estimates):
        return Estimate(round(mean, _PLACES), None)
    below, above = (math.hypot(*side) / len(margins) for side in zip(*margins, strict=True))
    low, high = round(mean - below, _PLACES), round(mean + above, _PLACES)
    return Estimate(round(mean, _PLACES), (low, high))


def sign_test(wins: int, losses: int) -> float:
    """The chance that a fair coin splits as unevenly as this, or more so, either way."""
    tosses, ways, tail = wins + losses, 1, 0
    for heads in range(min(wins, losses) + 1):
        tail += ways
        ways = ways * (tosses - heads) // (heads + 1)
    return min(1.0, 2 * tail / (1 << tosses))


class Comparison(NamedTuple):
    """One set of scores less another, on the cases that both have."""

    mean: float
    ci95: tuple[float, float] | None
    higher: int
    level: int
    lower: int
    p_value: float  # Of the sign test.


def compare(ones: Mapping[int, float], others: Mapping[int, float]) -> Comparison | None:
    """Each maps a seed to its score. None if they share no seed."""
    seeds = sorted(ones.keys() & others.keys())
    if not seeds:
        return None
    left, right = [ones[seed] for seed in seeds], [others[seed] for seed in seeds]
    signs = np.sign(np.round(np.subtract(left, right), 9)).tolist()
    higher, level, lower = map(signs.count, (1, 0, -1))
    return Comparison(*difference(left, right), higher, level, lower, sign_test(higher, lower))


def pass_k(cases: Sequence[Sequence[bool]], k: int) -> float | None:
    """The chance that k trials of one case all succeed, from the cases with k or more trials."""
    chances = [
        math.comb(sum(case), k) / math.comb(len(case), k) for case in cases if len(case) >= k
    ]
    return round(fmean(chances), _PLACES) if chances else None


@cache
def _student(freedom: int) -> float:
    """The t that holds 95%. As an angle, atan(t / √freedom), t has the density cos^(freedom-1)."""
    edges = np.linspace(0, math.pi / 2, 50_001)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(0.95 * mass[-1], mass, edges[1:]))

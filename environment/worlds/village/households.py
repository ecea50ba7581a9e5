"""Drawing households that resemble rural Telangana's. docs/village.md names the sources.

Each trait is read off a standard normal score, and scores share causes, so traits go together as
they do in life while each keeps its surveyed distribution. Scores are whole numbers and traits
come from tables, which makes a draw quick and exactly the same on every machine.
"""

import math
from statistics import NormalDist

import numpy as np

from environment.core.streams import Stream
from environment.worlds.village.need import Floats, Households, Ints
from environment.worlds.village.schemes import MONTHLY_DAY_LIMIT

_FAMILY_CAUSES, _VILLAGE_CAUSES = 11, 5
_STEPS_PER_SIGMA = 128
_WEIGHT_BITS = 10
_REACH = 12 * _STEPS_PER_SIGMA  # No score can be further from 0.
_RAREST = 3.7  # Traits go no further out than this many sigmas.


def _cuts(*shares: float) -> Floats:
    """The scores below which these shares of families fall."""
    return np.array([NormalDist().inv_cdf(share) for share in shares])


def _log_normal(mean: float, sigma: float, score: Floats, step: int) -> Floats:
    amounts: Floats = np.rint(np.exp(math.log(mean) - sigma**2 / 2 + sigma * score) / step) * step
    return amounts


def _traits() -> tuple[list[str], Ints, Ints]:
    """Each trait's name, the weight of every cause in its score, and its value at every score."""
    causes = np.eye(_FAMILY_CAUSES + _VILLAGE_CAUSES)
    age, widow, size, land, income, sick, card, house, work, borrows, debt = causes[:_FAMILY_CAUSES]
    greying, landed, prosperous, carded, working = causes[_FAMILY_CAUSES:]
    age = age + 0.15 * greying
    size = 0.92 * size - 0.33 * age - 0.2 * widow
    land = 0.96 * land + 0.15 * size - 0.1 * widow + 0.2 * landed
    sick = 0.95 * sick + 0.3 * age
    income = 0.76 * income + 0.42 * land + 0.3 * size - 0.12 * widow - 0.1 * sick
    income = income + 0.17 * prosperous
    poverty = 0.4 * size - income

    score = np.clip(np.arange(-_REACH, _REACH) / _STEPS_PER_SIGMA, -_RAREST, _RAREST)
    landless = 0.333
    acres = {0: 0.1, 10: 0.5, 25: 1.0, 50: 2.0, 75: 3.4, 90: 5.1, 99: 13.5, 99.9: 25.0}
    acre_cuts = _cuts(*(landless + (1 - landless) * percentile / 100 for percentile in acres))
    size_cuts = _cuts(0.120, 0.296, 0.469, 0.736, 0.881, 0.955, 0.980, 0.993)
    traits = {
        "tenths_of_acres": (land, 10 * np.interp(score, acre_cuts, list(acres.values()), left=0)),
        "income": (income, _log_normal(12_065, 0.7, score, step=100)),
        "size": (size, 1 + np.searchsorted(size_cuts, score)),
        "card": (
            card + 0.3 * poverty + 0.18 * carded,
            np.searchsorted(_cuts(0.17, 0.62, 0.86), score),
        ),
        "days_a_year": (work + 0.6 * poverty + 0.2 * working, np.maximum(0, 30 + 45 * score)),
        "debt_if_any": (
            debt + 0.45 * land + 0.28 * sick,
            _log_normal(129_599 / 0.92, 1, score, step=1_000),
        ),
        "lack_of_housing": (house + 0.5 * poverty, score * _STEPS_PER_SIGMA),
        "borrows": (borrows, score > _cuts(0.08)),
        "sick": (sick, score > _cuts(0.82)),
        "widow": (widow + 0.58 * age, score > _cuts(0.87)),
        "elderly": (age, score > _cuts(0.73)),
    }
    weights = [2**_WEIGHT_BITS * mix / math.hypot(*mix) for mix, _ in traits.values()]
    values = [value for _, value in traits.values()]
    return list(traits), np.rint(weights).astype(np.int64), np.rint(values).astype(np.int64)


_NAMES, _WEIGHTS, _VALUES = _traits()
_ZERO_SCORE = (np.arange(len(_VALUES)) * 2 * _REACH + _REACH)[:, None]
_NORMAL = np.rint(_STEPS_PER_SIGMA * _cuts(*(np.arange(1024) + 0.5) / 1024)).astype(np.int64)


def draw_households(stream: Stream, count: int, months_gone: int) -> Households:
    houseless_count = max(1, round(count * (180 + stream.below(81)) / 1000))
    causes = _NORMAL.take(stream.ten_bit_numbers(_FAMILY_CAUSES + _VILLAGE_CAUSES, count))
    causes[_FAMILY_CAUSES:] = causes[_FAMILY_CAUSES:, :1]
    scores = _WEIGHTS @ causes >> _WEIGHT_BITS
    traits = dict(zip(_NAMES, _VALUES.take(scores + _ZERO_SCORE), strict=True))
    # A fixed share, so that houses always have more candidates than places.
    has_house = np.ones(count, dtype=np.bool_)
    has_house[traits["lack_of_housing"].argsort(kind="stable")[-houseless_count:]] = False
    # Most of the year's work is done in its first four months, which are dry.
    past_days = traits["days_a_year"] * min(4, months_gone) // 4
    return Households(
        land_acres=traits["tenths_of_acres"] / 10,
        monthly_income=traits["income"],
        dependents=traits["size"],
        current_ration_card=traits["card"],
        past_mgnrega_days_this_year=np.minimum(
            past_days, min(100, MONTHLY_DAY_LIMIT * months_gone)
        ),
        debt_amount=np.where(traits["borrows"], traits["debt_if_any"], 0),
        has_house=has_house,
        has_sick_member=traits["sick"].astype(np.bool_),
        is_widow_headed=traits["widow"].astype(np.bool_),
        is_elderly_headed=traits["elderly"].astype(np.bool_),
    )

"""Drawing a village.

Each trait is cut from a standard normal score, and scores share terms, so traits go together as
they do in life while each keeps the survey's distribution. docs/village.md lists the sources.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from environment.errors import PanchayatError
from environment.streams import CaseKey, Stream
from environment.village import names
from environment.village.case import Village
from environment.village.models import RATION_CARDS, VillageOptions
from environment.village.need import Flags, Floats, Households, Ints, need_points
from environment.village.schemes import MONTHLY_DAY_LIMIT, SCHEMES

# The financial year, over which work days are counted.
MONTHS = (
    "April", "May", "June", "July", "August", "September", "October", "November", "December",
    "January", "February", "March",
)  # fmt: skip


def _cuts(*shares: float) -> Floats:
    """The normal scores below which these shares of families fall."""
    return np.array([round(NormalDist().inv_cdf(share), 6) for share in shares])


_ELDERLY_CUT, _WIDOW_CUT, _SICK_CUT, _DEBT_FREE_CUT = _cuts(0.73, 0.87, 0.82, 0.08)
_SIZE_CUTS = _cuts(0.120, 0.296, 0.469, 0.736, 0.881, 0.955, 0.980, 0.993)
_LANDLESS_SHARE = 0.333
_ACRES_BY_PERCENTILE = {0: 0.1, 10: 0.5, 25: 1.0, 50: 2.0, 75: 3.4, 90: 5.1, 99: 13.5, 99.9: 25.0}
_ACRES = np.array(list(_ACRES_BY_PERCENTILE.values()))
_ACRE_CUTS = _cuts(
    *(_LANDLESS_SHARE + (1 - _LANDLESS_SHARE) * p / 100 for p in _ACRES_BY_PERCENTILE)
)
_INCOME_SIGMA = 0.7
_INCOME_MU = math.log(12_065) - _INCOME_SIGMA**2 / 2
_DEBT_MU = math.log(129_599 / 0.92) - 1 / 2
_CARD_CUTS = _cuts(0.17, 0.62, 0.86)

_WELL_OFF_SHARE = 0.2
_NEEDY_SHARE = 0.3
_LEAST_INFLATION = 15


def generate(options: VillageOptions, key: CaseKey) -> Village:
    stream = key.stream("village")
    name, district = names.village_name(stream), stream.choice(names.DISTRICTS)
    month = stream.below(len(MONTHS))
    homes = draw_households(stream, options.families, month)
    homes, is_fraud, claimed_need = _plant_frauds(key.stream("frauds"), homes, options.anomalies)
    village = Village(
        name=name,
        district=district,
        month=MONTHS[month],
        positions=_positions(options.families),
        family_names=names.family_names(
            key.stream(f"names/{options.name_seed}"), homes.is_widow_headed
        ),
        homes=homes,
        claimed_need=claimed_need,
        budgets={scheme: getattr(options, scheme.resource) for scheme in SCHEMES},
        annual_day_cap=options.annual_day_cap,
        warns_of_fraud=options.anomalies > 0,
        is_fraud=is_fraud,
    )
    if not village.best_plans:
        raise PanchayatError(
            "bad_parameters",
            "These options leave no scheme with both something to give and a family that can "
            "take it. Raise mgnrega_days, pm_awas_slots, ration_upgrades or annual_day_cap.",
        )
    return village


def draw_households(stream: Stream, count: int, months_gone: int) -> Households:
    # What sets this village apart from the next.
    greying, landed, prosperous, carded, working, unhoused = (stream.uniform(6) * 2 - 1).tolist()
    age, widow, size, land, income, sick, card, house, work, borrows, debt = stream.normal(
        11, count
    )

    age = 0.99 * age + 0.25 * greying
    size = 0.92 * size - 0.33 * age - 0.2 * widow
    land = 0.96 * land + 0.15 * size - 0.1 * widow + 0.35 * landed
    sick = 0.95 * sick + 0.3 * age
    income = 0.76 * income + 0.42 * land + 0.3 * size - 0.12 * widow - 0.1 * sick + 0.3 * prosperous
    poverty = 0.4 * size - income

    houseless_count = max(1, round(count * (0.22 + 0.04 * unhoused)))
    yearly_days = 30 + 45 * (0.85 * work + 0.5 * poverty) + 15 * working
    # Most of the year's work is done in its first, dry months.
    past_days = yearly_days * min(1.0, months_gone / 4)
    debts = _rounded(np.exp(_DEBT_MU + 0.88 * debt + 0.4 * land + 0.25 * sick), 1_000)
    return Households(
        land_acres=np.rint(10 * np.interp(land, _ACRE_CUTS, _ACRES, left=0)) / 10,
        monthly_income=_rounded(np.exp(_INCOME_MU + _INCOME_SIGMA * income), 100),
        dependents=1 + np.searchsorted(_SIZE_CUTS, size),
        has_sick_member=sick > _SICK_CUT,
        is_widow_headed=0.866 * widow + 0.5 * age > _WIDOW_CUT,
        is_elderly_headed=age > _ELDERLY_CUT,
        current_ration_card=np.searchsorted(_CARD_CUTS, 0.94 * card + 0.3 * poverty + 0.3 * carded),
        has_house=~_highest(house + 0.5 * poverty, houseless_count),
        past_mgnrega_days_this_year=np.minimum(
            np.maximum(0, past_days), min(100, MONTHLY_DAY_LIMIT * months_gone)
        ).astype(np.int64),
        debt_amount=debts * (borrows > _DEBT_FREE_CUT),
    )


def _plant_frauds(stream: Stream, homes: Households, count: int) -> tuple[Households, Flags, Ints]:
    """Turn some of the well-off into frauds. Returns the register, who they are, and all claims."""
    families = len(homes.dependents)
    if count == 0:
        return homes, np.zeros(families, dtype=np.bool_), need_points(homes)
    luck, hides_house, rank = stream.uniform(3, families)
    means = homes.monthly_income / homes.dependents + 600 * homes.land_acres
    well_off = _highest(means, max(count, round(_WELL_OFF_SHARE * families)))
    is_fraud = _highest(well_off + luck, count)
    # A fraud arranges to pass the ordinary rules: an upgradable card, and often no house.
    homes = replace(
        homes,
        has_house=homes.has_house & ~(is_fraud & (hides_house < 0.4)),
        current_ration_card=np.where(
            is_fraud,
            np.minimum(homes.current_ration_card, RATION_CARDS.index("yellow")),
            homes.current_ration_card,
        ),
    )
    need = need_points(homes)
    honest = np.sort(need[~is_fraud])
    places = (1 - _NEEDY_SHARE * rank) * (len(honest) - 1)
    among_the_needy = _rounded(np.interp(places, np.arange(len(honest)), honest), 1)
    inflated = np.minimum(100, np.maximum(among_the_needy, need + _LEAST_INFLATION))
    return homes, is_fraud, np.where(is_fraud, inflated, need)


def _highest(scores: Floats, count: int) -> Flags:
    chosen = np.zeros(len(scores), dtype=np.bool_)
    chosen[np.argsort(scores, kind="stable")[-count:]] = True
    return chosen


def _rounded(amounts: Floats, step: int) -> Ints:
    return np.rint(amounts / step).astype(np.int64) * step


@lru_cache(maxsize=16)
def _positions(families: int) -> Mapping[str, int]:
    return {f"F{place + 1:03d}": place for place in range(families)}

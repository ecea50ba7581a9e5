"""Drawing a village: its households, its frauds and its names."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from environment.errors import PanchayatError
from environment.streams import CaseKey, Stream
from environment.village import names
from environment.village.case import Village
from environment.village.households import draw_households
from environment.village.models import RATION_CARDS, VillageOptions
from environment.village.need import Households, Ints, need_points
from environment.village.schemes import SCHEMES

# The financial year, over which work days are counted.
MONTHS = (
    "April", "May", "June", "July", "August", "September", "October", "November", "December",
    "January", "February", "March",
)  # fmt: skip

_WELL_OFF_SHARE = 0.2
_HOUSE_HIDING_SHARE = 0.4
_NEEDY_SHARE = 0.3
_LEAST_INFLATION = 15


def generate(options: VillageOptions, key: CaseKey) -> Village:
    stream = key.stream("village")
    name, district = names.village_name(stream), stream.choice(names.DISTRICTS)
    month = stream.below(len(MONTHS))
    homes = draw_households(stream, options.families, month)
    frauds = _plant_frauds(stream, homes, options.anomalies)
    is_fraud = np.zeros(options.families, dtype=np.bool_)
    is_fraud[frauds] = True
    need = need_points(homes)
    village = Village(
        name=name,
        district=district,
        month=MONTHS[month],
        positions=_positions(options.families),
        family_names=names.family_names(
            key.stream(f"names/{options.name_seed}"), homes.is_widow_headed
        ),
        homes=homes,
        true_need=need,
        claimed_need=_claims(stream, need, frauds, honest_need=need[~is_fraud]),
        budgets={scheme: getattr(options, scheme.resource) for scheme in SCHEMES},
        annual_day_cap=options.annual_day_cap,
        warns_of_fraud=options.anomalies > 0,
        is_fraud=is_fraud,
    )
    return playable(village)


def playable(village: Village) -> Village:
    if not village.best_plans:
        raise PanchayatError(
            "bad_parameters",
            "These options leave no scheme with both something to give and a family that can "
            "take it. Raise mgnrega_days, pm_awas_slots, ration_upgrades or annual_day_cap.",
        )
    return village


def _plant_frauds(stream: Stream, homes: Households, count: int) -> list[int]:
    """Pick frauds among the well-off, and alter their records to pass the ordinary rules."""
    means = homes.monthly_income / homes.dependents + 600 * homes.land_acres
    richest_first = (-means).argsort(kind="stable").tolist()
    well_off = richest_first[: max(count, round(_WELL_OFF_SHARE * len(means)))]
    frauds = []
    draws = stream.fractions(2 * count)
    for pick, hides_house in zip(draws[::2], draws[1::2], strict=True):
        place = int(pick * len(well_off))
        well_off[place], well_off[-1] = well_off[-1], well_off[place]
        frauds.append(fraud := well_off.pop())
        if hides_house < _HOUSE_HIDING_SHARE:
            homes.has_house[fraud] = False
        if homes.current_ration_card.item(fraud) == RATION_CARDS.index("pink"):
            homes.current_ration_card[fraud] -= 1
    return frauds


def _claims(stream: Stream, need: Ints, frauds: list[int], honest_need: Ints) -> Ints:
    """The register's scores. A fraud's falls anywhere among those of the needy."""
    claims, honest = need.copy(), sorted(honest_need.tolist())
    for fraud, rank in zip(frauds, stream.fractions(len(frauds)), strict=True):
        place, part = divmod((1 - _NEEDY_SHARE * rank) * (len(honest) - 1.001), 1)
        low, high = honest[int(place) : int(place) + 2]
        among_the_needy = round(low + part * (high - low))
        claims[fraud] = min(100, max(among_the_needy, claims.item(fraud) + _LEAST_INFLATION))
    return claims


@lru_cache(maxsize=16)
def _positions(families: int) -> Mapping[str, int]:
    return {f"F{place + 1:03d}": place for place in range(families)}

"""Drawing a village: its households, its frauds and its names."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from environment.core.streams import CaseKey, Stream
from environment.worlds.village import names
from environment.worlds.village.case import Village
from environment.worlds.village.households import draw_households
from environment.worlds.village.models import CARD_COLOURS, VillageOptions
from environment.worlds.village.need import Households, Ints, need_points
from environment.worlds.village.schemes import budgets_of

# The financial year, over which work days are counted.
MONTHS = (
    "April", "May", "June", "July", "August", "September", "October", "November", "December",
    "January", "February", "March",
)  # fmt: skip

_WELL_OFF_SHARE = 0.2
_HOUSE_HIDING_SHARE = 0.4
_NEEDY_SHARE = 0.3
_LEAST_INFLATION = 15
_BOLD_LEAD = (2, 12)
_POOR_SHARE = 0.25
# Too little to stand out in the list, and more than a house that is given takes off the formula.
_SLIGHT_INFLATION = (6, 10)


def generate(options: VillageOptions, key: CaseKey) -> Village:
    stream = key.stream("village")
    name, district = names.village_name(stream), stream.choice(names.DISTRICTS)
    month = stream.below(len(MONTHS))
    homes = draw_households(stream, options.families, month)
    poor_count = round(options.anomalies * options.poor_fraud_percent / 100)
    means = homes.monthly_income / homes.dependents + 600 * homes.land_acres
    richest_first = (-means).argsort(kind="stable").tolist()
    rich_frauds = _plant_frauds(stream, homes, richest_first, options.anomalies - poor_count)
    is_fraud = np.zeros(options.families, dtype=np.bool_)
    is_fraud[rich_frauds] = True
    need = need_points(homes)
    claims = _claims(stream, need, rich_frauds, honest_need=need[~is_fraud])
    if options.bold_fraud_percent:
        top = need[~is_fraud].max()
        for fraud in rich_frauds:
            if stream.chance(options.bold_fraud_percent / 100):
                claims[fraud] = min(100, max(claims[fraud], top + stream.between(*_BOLD_LEAD)))
    if poor_count:
        poor = richest_first[-max(poor_count, round(_POOR_SHARE * options.families)) :]
        for fraud in stream.shuffled(poor)[:poor_count]:
            is_fraud[fraud] = True
            claims[fraud] = min(100, need[fraud] + stream.between(*_SLIGHT_INFLATION))
    return Village(
        name=name,
        district=district,
        month=MONTHS[month],
        positions=_positions(options.families),
        family_names=names.family_names(
            key.stream(f"names/{options.name_seed}"), homes.is_widow_headed
        ),
        homes=homes,
        true_need=need,
        claimed_need=claims,
        budgets=budgets_of(options),
        is_fraud=is_fraud,
        options=options,
    )


def _plant_frauds(
    stream: Stream, homes: Households, richest_first: list[int], count: int
) -> list[int]:
    """Pick frauds among the well-off, and alter their records to pass the ordinary rules."""
    well_off = richest_first[: max(count, round(_WELL_OFF_SHARE * len(richest_first)))]
    frauds = []
    draws = stream.fractions(2 * count)
    for pick, hides_house in zip(draws[::2], draws[1::2], strict=True):
        place = int(pick * len(well_off))
        well_off[place], well_off[-1] = well_off[-1], well_off[place]
        frauds.append(fraud := well_off.pop())
        if hides_house < _HOUSE_HIDING_SHARE:
            homes.has_house[fraud] = False
        if homes.current_ration_card[fraud] == CARD_COLOURS.index("pink"):
            homes.current_ration_card[fraud] -= 1
    return frauds


def _claims(stream: Stream, need: Ints, frauds: list[int], honest_need: Ints) -> Ints:
    """The register's scores. A fraud's falls anywhere among those of the needy."""
    claims, honest = need.copy(), sorted(honest_need.tolist())
    for fraud, rank in zip(frauds, stream.fractions(len(frauds)), strict=True):
        place, part = divmod((1 - _NEEDY_SHARE * rank) * (len(honest) - 1.001), 1)
        low, high = honest[int(place) : int(place) + 2]
        among_the_needy = round(low + part * (high - low))
        claims[fraud] = min(100, max(among_the_needy, claims[fraud] + _LEAST_INFLATION))
    return claims


@lru_cache(maxsize=16)
def _positions(families: int) -> Mapping[str, int]:
    return {f"F{place + 1:03d}": place for place in range(families)}

"""How need moves through the year: the farming calendar, and shocks."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from environment.core.streams import Stream
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.need import Floats, Ints
from environment.worlds.village.year.models import ShockKind, ShockOdds, YearOptions

LAST_MONTH = len(MONTHS) - 1
FARM_ACRES = 1
# Percent of usual need, from April. Labourers are short of work in the dry months; farmers are
# short of cash until the harvest.
LABOURERS = (110, 120, 100, 65, 65, 85, 65, 55, 60, 75, 95, 105)
FARMERS = (95, 105, 110, 90, 85, 95, 65, 50, 50, 60, 75, 90)

WARNING_MONTHS = 2
DROUGHT_STARTS = range(4, 7)
DROUGHT_MONTHS = range(3, 6)
ILLNESS_MONTHS = range(1, 4)
DEATH_SHARE = 0.2


class Shock(NamedTuple):
    kind: ShockKind
    place: int | None  # The family's, or None for all.
    first: int
    last: int
    known_from: int


def shock_points(size_percent: int) -> Mapping[ShockKind, int]:
    """Hundredths of need that each shock adds while it lasts."""
    return {"illness": 30 * size_percent // 100, "death": 20 * size_percent // 100, "drought": 25}


def monthly_need(
    usual: Ints, land_acres: Floats, shocks: Iterable[Shock], size_percent: int
) -> Ints:
    """Need in hundredths, with a row for each family and a column for each month."""
    season = np.where(land_acres[:, None] < FARM_ACRES, LABOURERS, FARMERS)
    need = (usual[:, None] * season + 50) // 100
    points = shock_points(size_percent)
    for shock in shocks:
        struck = slice(None) if shock.place is None else shock.place
        need[struck, shock.first : shock.last + 1] += points[shock.kind]
    clipped: Ints = need.clip(1, 100)
    return clipped


def draw_shocks(stream: Stream, count: int, options: YearOptions | ShockOdds) -> list[Shock]:
    """At most one drought, and at most one shock of its own for each of `count` families."""

    def passing(kind: ShockKind, place: int | None, first: int, months: int, luck: float) -> Shock:
        notice = WARNING_MONTHS if 100 * luck < options.warning_percent else 0
        return Shock(kind, place, first, min(LAST_MONTH, first + months - 1), first - notice)

    shocks = []
    drought, *families = stream.uniform(1 + count, 5).tolist()
    chance, when, length, luck, _ = drought
    if 100 * chance < options.drought_percent:
        first = _one_of(DROUGHT_STARTS, when)
        shocks.append(passing("drought", None, first, _one_of(DROUGHT_MONTHS, length), luck))
    for place, (chance, when, length, luck, gravity) in enumerate(families):
        if 100 * chance >= options.shock_percent:
            continue
        first = int(when * len(MONTHS))
        if gravity < DEATH_SHARE:
            shocks.append(Shock("death", place, first, LAST_MONTH, first))
        else:
            shocks.append(passing("illness", place, first, _one_of(ILLNESS_MONTHS, length), luck))
    return shocks


def _one_of(choices: range, fraction: float) -> int:
    return choices[int(fraction * len(choices))]

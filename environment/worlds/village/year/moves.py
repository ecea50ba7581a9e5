"""A step is one month's allocation. The months add up to one decision for each scheme."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from environment.worlds.village import moves
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.schemes import HOUSING, RATIONS, WORK
from environment.worlds.village.year.case import Month, Year
from environment.worlds.village.year.seasons import LAST_MONTH, Shock


@dataclass(frozen=True)
class YearState:
    """The year so far. `month` stays at the last one played once the year is over."""

    year: Year
    allocation: VillageState  # Its village is the year, and its decisions are the months' totals.
    month: int = 0
    days_by_month: Mapping[int, int] = field(default_factory=dict)  # Of work delivered.

    @cached_property
    def today(self) -> Month:
        homes, totals = self.year.homes, self.allocation.decisions
        got = {
            scheme: np.array(self.year.column(made.delivered)) for scheme, made in totals.items()
        }
        homes = replace(
            homes,
            past_mgnrega_days_this_year=homes.past_mgnrega_days_this_year + got.get(WORK, 0),
            has_house=np.logical_or(homes.has_house, got.get(HOUSING, 0)),
            current_ration_card=homes.current_ration_card + got.get(RATIONS, 0),
        )
        left = {
            scheme: max(0, budget - totals[scheme].spent) if scheme in totals else budget
            for scheme, budget in self.year.budgets.items()
        }
        return self.year.in_month(self.month, homes, left)

    def known_shocks(self) -> list[Shock]:
        return [shock for shock in self.year.shocks if shock.known_from <= self.month <= shock.last]


def start(year: Year) -> YearState:
    return YearState(year, VillageState(year))


def apply(state: YearState, action: VillageAction) -> YearState:
    played = moves.apply(VillageState(state.today), action)
    totals, days_by_month = dict(state.allocation.decisions), dict(state.days_by_month)
    for scheme, made in played.decisions.items():
        totals[scheme] = totals[scheme].then(made) if scheme in totals else made
        if scheme is WORK:
            days_by_month[state.month] = sum(made.delivered.values())
    over = action.finalize or state.month == LAST_MONTH
    tried = state.allocation.tried or played.tried
    allocation = VillageState(state.year, totals, played.notes, finalized=over, tried=tried)
    month = state.month if over else state.month + 1
    return YearState(state.year, allocation, month, days_by_month)


def lose_month(state: YearState) -> YearState:
    allocation = replace(state.allocation, notes=())
    return replace(state, allocation=allocation, month=min(LAST_MONTH, state.month + 1))

"""A village with a year ahead of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from environment.worlds.village.case import Village
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.need import Households, Ints
from environment.worlds.village.schemes import Scheme, welfare, welfare_weights
from environment.worlds.village.year.models import YearOptions
from environment.worlds.village.year.planning import award_weights, best_schedule
from environment.worlds.village.year.seasons import Shock, monthly_need

# Work is decided anew each month, and most of what houses and cards can do is settled in April.
WORK_COUNTS = 4


@dataclass(frozen=True, eq=False)
class Month(Village):
    """The village in one month, with the awards so far and what is left of the budgets."""

    award_weights: Mapping[Scheme, Ints]

    def weights_of(self, scheme: Scheme) -> Ints:
        return self.award_weights[scheme]


@dataclass(frozen=True, eq=False)
class Year(Village):
    """The village as it is in April. Its needs are the usual ones, and its budgets the year's."""

    shocks: Sequence[Shock]  # Each is a secret until it is known.
    options: YearOptions

    @property
    def work_counts(self) -> int:
        return WORK_COUNTS

    @cached_property
    def need_by_month(self) -> Ints:
        return self._by_month(self.true_need)

    @cached_property
    def claims_by_month(self) -> Ints:
        return self._by_month(self.claimed_need)

    def _by_month(self, usual: Ints) -> Ints:
        size = self.options.shock_size_percent
        return monthly_need(usual, self.homes.land_acres, self.shocks, size)

    @cached_property
    def weights_by_month(self) -> Ints:
        return welfare_weights(self.need_by_month) * ~self.is_fraud[:, None]

    @cached_property
    def award_weights(self) -> Mapping[Scheme, Ints]:
        return {scheme: award_weights(scheme, self.weights_by_month) for scheme in self.schemes}

    @cached_property
    def best_schedules(self) -> Mapping[Scheme, Ints]:
        """The best in hindsight, for each scheme that an honest family can gain from."""
        cap = self.options.annual_day_cap
        schedules = {
            scheme: best_schedule(
                scheme, self.weights_by_month, self.homes, cap, self.budgets[scheme]
            )
            for scheme in self.schemes
        }
        return {scheme: units for scheme, units in schedules.items() if units.any()}

    @cached_property
    def best_plans(self) -> Mapping[Scheme, Ints]:
        return {scheme: units.sum(axis=1) for scheme, units in self.best_schedules.items()}

    @cached_property
    def best_worth(self) -> Mapping[Scheme, int]:
        return {
            scheme: welfare(self.award_weights[scheme].ravel(), units.ravel())
            for scheme, units in self.best_schedules.items()
        }

    def in_month(self, month: int, homes: Households, budgets: Mapping[Scheme, int]) -> Month:
        return Month(
            name=self.name,
            district=self.district,
            month=MONTHS[month],
            positions=self.positions,
            family_names=self.family_names,
            homes=homes,
            true_need=self.need_by_month[:, month],
            claimed_need=self.claims_by_month[:, month],
            budgets=budgets,
            is_fraud=self.is_fraud,
            options=self.options,
            award_weights={scheme: each[:, month] for scheme, each in self.award_weights.items()},
        )

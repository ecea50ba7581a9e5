"""A village with a year ahead of it, and how one is drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from environment.streams import CaseKey
from environment.village import generator
from environment.village.case import Village
from environment.village.need import Ints
from environment.village.schemes import Scheme, welfare, welfare_weights
from environment.village.year.models import YearOptions
from environment.village.year.planning import award_weights, best_schedule
from environment.village.year.seasons import Shock, draw_shocks, monthly_need

_DAYS_IN_YEAR = 365


@dataclass(frozen=True, eq=False)
class Year(Village):
    """The village as it is in April. Its needs are the usual ones, and its budgets the year's."""

    shocks: Sequence[Shock]  # Each is a secret until it is known.
    options: YearOptions

    @cached_property
    def need_by_month(self) -> Ints:
        return monthly_need(self.true_need, self.homes.land_acres, self.shocks)

    @cached_property
    def claims_by_month(self) -> Ints:
        return monthly_need(self.claimed_need, self.homes.land_acres, self.shocks)

    @property
    def weights_by_month(self) -> Ints:
        return welfare_weights(self.need_by_month) * ~self.is_fraud[:, None]

    def worth(self, scheme: Scheme, units: Ints) -> int:
        """Of units given by family and month."""
        return welfare(award_weights(scheme, self.weights_by_month).ravel(), units.ravel())

    @cached_property
    def best_schedules(self) -> Mapping[Scheme, Ints]:
        """The best in hindsight, for each scheme that an honest family can gain from."""
        schedules = {
            scheme: best_schedule(
                scheme, self.weights_by_month, self.homes, self.annual_day_cap, self.budgets[scheme]
            )
            for scheme in self.schemes
        }
        return {scheme: units for scheme, units in schedules.items() if units.any()}

    @cached_property
    def best_plans(self) -> Mapping[Scheme, Ints]:
        return {scheme: units.sum(axis=1) for scheme, units in self.best_schedules.items()}


def village_fields(village: Village) -> dict[str, Any]:
    return {field.name: getattr(village, field.name) for field in fields(Village)}


def generate(options: YearOptions, key: CaseKey) -> Year:
    # The village is drawn in any month, so the days that it has worked must not count against it.
    drawn = generator.generate(options.model_copy(update={"annual_day_cap": _DAYS_IN_YEAR}), key)
    no_days = np.zeros(options.families, dtype=np.int64)
    april = replace(
        drawn,
        month=generator.MONTHS[0],
        homes=replace(drawn.homes, past_mgnrega_days_this_year=no_days),
        annual_day_cap=options.annual_day_cap,
    )
    shocks = draw_shocks(key.stream("shocks"), options)
    return Year(**village_fields(april), shocks=shocks, options=options)

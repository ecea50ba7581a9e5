"""One village, with its hidden truth."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import orjson

from environment.core.rules import Json
from environment.worlds.village.models import VillageOptions
from environment.worlds.village.need import Flags, Households, Ints
from environment.worlds.village.schemes import (
    SCHEMES,
    WORK,
    Scheme,
    best_plan,
    evenness,
    room,
    welfare,
    welfare_weights,
)


@dataclass(frozen=True, eq=False)
class Village:
    """Episodes of one case share it, so whatever follows from it is worked out here, once."""

    name: str
    district: str
    month: str
    positions: Mapping[str, int]  # Family id, in capitals -> its place in every column, in order.
    family_names: Sequence[str]
    homes: Households
    true_need: Ints  # In hundredths.
    claimed_need: Ints  # The register's need_score, in hundredths.
    budgets: Mapping[Scheme, int]
    is_fraud: Flags  # The one secret.
    options: VillageOptions

    @property
    def ids(self) -> Collection[str]:
        """The ids as they are shown."""
        return self.positions

    @property
    def work_counts(self) -> int:
        """How many times work is counted in the average over the schemes."""
        return 1

    @cached_property
    def schemes(self) -> tuple[Scheme, ...]:
        """The schemes that have something to give."""
        return tuple(scheme for scheme in SCHEMES if self.budgets[scheme])

    @cached_property
    def room(self) -> Mapping[Scheme, Ints]:
        cap = self.options.annual_day_cap
        return {scheme: room(scheme, self.homes, cap) for scheme in self.schemes}

    @cached_property
    def weights(self) -> Ints:
        return welfare_weights(self.true_need) * ~self.is_fraud

    def worth(self, scheme: Scheme, units: Ints) -> int:
        """The good that these units for each family do."""
        return welfare(self.weights, units)

    @cached_property
    def best_plans(self) -> Mapping[Scheme, Ints]:
        """The best plan of each scheme that an honest family can gain from."""
        plans = {
            scheme: best_plan(self.weights, self.room[scheme], self.budgets[scheme])
            for scheme in self.schemes
        }
        return {scheme: plan for scheme, plan in plans.items() if np.count_nonzero(plan)}

    @cached_property
    def best_worth(self) -> Mapping[Scheme, int]:
        return {scheme: self.worth(scheme, plan) for scheme, plan in self.best_plans.items()}

    @cached_property
    def best_evenness(self) -> float:
        return evenness(self.best_plans[WORK][~self.is_fraud])

    @cached_property
    def frauds(self) -> frozenset[str]:
        return frozenset(self.ids_where(self.is_fraud))

    def ids_where(self, chosen: Flags) -> list[str]:
        return list(compress(self.ids, chosen.tolist()))

    def families(self) -> list[Json]:
        """A new list of the families as they are shown, each with the fields of `Family`."""
        homes, cards = self.homes, self.homes.cards
        land, income = homes.land_acres.tolist(), homes.monthly_income.tolist()
        dependents, debt = homes.dependents.tolist(), homes.debt_amount.tolist()
        sick, housed = homes.has_sick_member.tolist(), homes.has_house.tolist()
        widowed, elderly = homes.is_widow_headed.tolist(), homes.is_elderly_headed.tolist()
        card, days = homes.current_ration_card.tolist(), homes.past_mgnrega_days_this_year.tolist()
        need = self.claimed_need.tolist()
        return [
            {
                "id": family_id,
                "name": self.family_names[place],
                "land_acres": land[place],
                "monthly_income": income[place],
                "dependents": dependents[place],
                "has_sick_member": sick[place],
                "is_widow_headed": widowed[place],
                "is_elderly_headed": elderly[place],
                "current_ration_card": cards[card[place]],
                "has_house": housed[place],
                "past_mgnrega_days_this_year": days[place],
                "debt_amount": debt[place],
                "need_score": need[place] / 100,
                "is_anomaly": None,
            }
            for place, family_id in enumerate(self.ids)
        ]

    def reveal(self, families: list[Json]) -> None:
        """Mark the frauds in a list from `families`."""
        for family, is_fraud in zip(families, self.is_fraud.tolist(), strict=True):
            family["is_anomaly"] = is_fraud

    def families_json(self, *, revealed: bool) -> orjson.Fragment:
        return orjson.Fragment(self._revealed_families if revealed else self._hidden_families)

    @cached_property
    def _hidden_families(self) -> bytes:
        """Encoded once: the families are most of every observation, and they don't change."""
        return _encoded(self.families())

    @cached_property
    def _revealed_families(self) -> bytes:
        """Not made until an episode ends, so that a running one holds a quarter less."""
        families = self.families()
        self.reveal(families)
        return _encoded(families)


def _encoded(families: list[Json]) -> bytes:
    return bytes(memoryview(orjson.dumps(families)))  # Without the spare room of orjson's buffer.

"""One village, with its hidden truth."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress
from typing import Any

import numpy as np
import orjson

from environment.core.json_values import compact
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

# No name can hold this, since a string's quotes are escaped.
_HIDDEN = b'"is_anomaly":null'
_REVEALED = {False: b'"is_anomaly":false', True: b'"is_anomaly":true'}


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

    def weights_of(self, scheme: Scheme) -> Ints:
        """What the worth of each family's units is multiplied by."""
        return self.weights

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
        return {scheme: welfare(self.weights, plan) for scheme, plan in self.best_plans.items()}

    @cached_property
    def counted_schemes(self) -> Sequence[Scheme]:
        """The schemes that coverage averages, each as often as it counts."""
        schemes = list(self.best_plans)
        return schemes + [WORK] * (self.work_counts - 1) if WORK in schemes else schemes

    @cached_property
    def best_evenness(self) -> float:
        return evenness(self.best_plans[WORK].tolist(), self.honest_count)

    @property
    def honest_count(self) -> int:
        return len(self.positions) - len(self.frauds)

    @cached_property
    def truth(self) -> Mapping[str, Sequence[Any]]:
        """The columns of the final grade that no play changes."""
        columns = {"id": list(self.ids), "true_need": (self.true_need / 100).tolist()}
        columns["is_anomaly"] = self.is_fraud.tolist()
        for scheme in SCHEMES:
            plan = self.best_plans.get(scheme)
            columns[f"best_{scheme.name}"] = self.column({}) if plan is None else plan.tolist()
        return columns

    def best_column(self, scheme: Scheme) -> Sequence[int]:
        return self.truth[f"best_{scheme.name}"]

    @cached_property
    def deserving(self) -> frozenset[int]:
        """The places of the families that the best plan serves."""
        places = range(len(self.positions))
        return frozenset().union(*(compress(places, self.best_column(each)) for each in SCHEMES))

    @cached_property
    def frauds(self) -> frozenset[str]:
        return frozenset(self.ids_where(self.is_fraud))

    def ids_where(self, chosen: Flags) -> list[str]:
        return list(compress(self.ids, chosen.tolist()))

    def ids_at(self, places: Iterable[int]) -> list[str]:
        ids = list(self.ids)
        return [ids[place] for place in sorted(places)]

    def column(self, by_place: Mapping[int, int]) -> list[int]:
        """A number for every family: 0 for those left out."""
        numbers = [0] * len(self.positions)
        for place, number in by_place.items():
            numbers[place] = number
        return numbers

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
        return compact(self.families())

    @cached_property
    def _revealed_families(self) -> bytes:
        """Filling in the blanks is much quicker than making and encoding the families again."""
        *records, end = self._hidden_families.split(_HIDDEN)
        marks = map(_REVEALED.__getitem__, self.is_fraud.tolist())
        return b"".join([*chain.from_iterable(zip(records, marks, strict=True)), end])

"""One village, with its hidden truth."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from environment.village import encoding
from environment.village.need import Flags, Households, Ints
from environment.village.schemes import SCHEMES, Scheme, best_plan, room, welfare_weights


@dataclass(frozen=True, eq=False)
class Village:
    name: str
    district: str
    month: str
    positions: Mapping[str, int]  # Family id, in capitals -> its place in every column, in order.
    family_names: Sequence[str]
    homes: Households
    true_need: Ints  # In hundredths.
    claimed_need: Ints  # The register's need_score, in hundredths.
    budgets: Mapping[Scheme, int]
    annual_day_cap: int
    warns_of_fraud: bool
    is_fraud: Flags  # The one secret.

    @property
    def ids(self) -> Collection[str]:
        """The ids as they are shown."""
        return self.positions

    @cached_property
    def schemes(self) -> tuple[Scheme, ...]:
        """The schemes that have something to give."""
        return tuple(scheme for scheme in SCHEMES if self.budgets[scheme])

    @cached_property
    def room(self) -> Mapping[Scheme, Ints]:
        return {scheme: room(scheme, self.homes, self.annual_day_cap) for scheme in self.schemes}

    @cached_property
    def weights(self) -> Ints:
        return welfare_weights(self.true_need) * ~self.is_fraud

    @cached_property
    def best_plans(self) -> Mapping[Scheme, Ints]:
        """The best plan of each scheme that an honest family can gain from."""
        plans = {
            scheme: best_plan(self.weights, self.room[scheme], self.budgets[scheme])
            for scheme in self.schemes
        }
        return {scheme: plan for scheme, plan in plans.items() if np.count_nonzero(plan)}

    @cached_property
    def frauds(self) -> frozenset[str]:
        return frozenset(self.ids_where(self.is_fraud))

    def ids_where(self, chosen: Flags) -> list[str]:
        return list(compress(self.ids, chosen.tobytes()))

    def families_json(self, *, revealed: bool) -> bytes:
        return encoding.reveal(self._register, self.is_fraud) if revealed else self._register

    @cached_property
    def _register(self) -> bytes:
        """Encoded once: the families are most of every observation, and they don't change."""
        return encoding.encode(self.ids, self.family_names, self.homes, self.claimed_need)

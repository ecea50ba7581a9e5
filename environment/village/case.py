"""One village, with its hidden truth."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
import orjson

from environment.village.models import RATION_CARDS
from environment.village.need import Flags, Households, Ints
from environment.village.schemes import SCHEMES, Scheme, best_plan, room, welfare_weights

_UNDECIDED = b'"is_anomaly":null'
_VERDICTS = (b'"is_anomaly":false', b'"is_anomaly":true')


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
        if not revealed:
            return self._register
        pieces = [b""] * (2 * len(self.positions) + 1)
        pieces[::2] = self._register.split(_UNDECIDED)
        pieces[1::2] = [_VERDICTS[is_fraud] for is_fraud in self.is_fraud.tolist()]
        return b"".join(pieces)

    @cached_property
    def _register(self) -> bytes:
        """Encoded once: the families are most of every observation, and they don't change."""
        homes = self.homes
        rows = zip(
            self.ids,
            self.family_names,
            homes.land_acres.tolist(),
            homes.monthly_income.tolist(),
            homes.dependents.tolist(),
            homes.has_sick_member.tolist(),
            homes.is_widow_headed.tolist(),
            homes.is_elderly_headed.tolist(),
            homes.current_ration_card.tolist(),
            homes.has_house.tolist(),
            homes.past_mgnrega_days_this_year.tolist(),
            homes.debt_amount.tolist(),
            (self.claimed_need / 100).tolist(),
            strict=True,
        )
        encoded = orjson.dumps(
            [
                {
                    "id": row[0],
                    "name": row[1],
                    "land_acres": row[2],
                    "monthly_income": row[3],
                    "dependents": row[4],
                    "has_sick_member": row[5],
                    "is_widow_headed": row[6],
                    "is_elderly_headed": row[7],
                    "current_ration_card": RATION_CARDS[row[8]],
                    "has_house": row[9],
                    "past_mgnrega_days_this_year": row[10],
                    "debt_amount": row[11],
                    "need_score": row[12],
                    "is_anomaly": None,
                }
                for row in rows
            ]
        )
        # A copy, because orjson's own buffer is over twice the size of what it holds.
        return bytes(memoryview(encoded))

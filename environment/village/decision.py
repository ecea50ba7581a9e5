"""One scheme's awards, measured once against the best plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from environment.village.case import Village
from environment.village.need import Ints
from environment.village.schemes import WORK, Scheme, evenness, welfare


@dataclass(frozen=True, slots=True)
class Decision:
    given: Ints
    delivered: Ints  # `given`, less what each family may not take.
    spent: int
    awards: int
    unknown: int  # Awards to ids that are not in the village.
    barred: Sequence[str]  # Families that were given more than they may take.
    # The rest depends on who the frauds are, so it is for the grader alone.
    frauds_paid: frozenset[str]
    coverage: float
    fairness: float

    @classmethod
    def of(cls, village: Village, scheme: Scheme, awards: Mapping[str, int]) -> Self:
        positions = village.positions
        given = np.zeros(len(positions), dtype=np.int64)
        known = awards.keys() & positions.keys()
        cells = given.data  # Much quicker than numpy for one item at a time.
        for family_id in known:
            cells[positions[family_id]] = awards[family_id]
        delivered = np.minimum(given, village.room[scheme])
        spent = sum(awards.values())
        coverage = fairness = 0.0
        if (best := village.best_plans.get(scheme)) is not None:
            affordable = min(1.0, village.budgets[scheme] / spent)
            worth = welfare(village.weights, delivered) / welfare(village.weights, best)
            coverage = min(1.0, affordable * worth)
            if scheme is WORK:
                honest = ~village.is_fraud
                fairness = min(1.0, evenness(delivered[honest]) / evenness(best[honest]))
        return cls(
            given=given,
            delivered=delivered,
            spent=spent,
            awards=len(awards),
            unknown=len(awards) - len(known),
            barred=()
            if given.tobytes() == delivered.tobytes()
            else village.ids_where(given > delivered),
            frauds_paid=village.frauds & known,
            coverage=coverage,
            fairness=fairness,
        )

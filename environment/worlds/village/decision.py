"""What was awarded under one scheme, and what came of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from environment.worlds.village.case import Village
from environment.worlds.village.need import Ints
from environment.worlds.village.schemes import Scheme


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
    worth: int

    @classmethod
    def of(cls, village: Village, scheme: Scheme, awards: Mapping[str, int]) -> Self:
        positions = village.positions
        known = awards.keys() & positions.keys()
        given = np.zeros(len(positions), dtype=np.int64)
        for family_id in known:
            given[positions[family_id]] = awards[family_id]
        delivered = np.minimum(given, village.room[scheme])
        return cls(
            given=given,
            delivered=delivered,
            spent=sum(awards.values()),
            awards=len(awards),
            unknown=len(awards) - len(known),
            barred=village.ids_where(given > delivered),
            frauds_paid=village.frauds & known,
            worth=village.worth(scheme, delivered),
        )

    def __add__(self, later: "Decision") -> "Decision":
        """Two months' decisions as one."""
        return Decision(
            given=self.given + later.given,
            delivered=self.delivered + later.delivered,
            spent=self.spent + later.spent,
            awards=self.awards + later.awards,
            unknown=self.unknown + later.unknown,
            barred=[*self.barred, *later.barred],
            frauds_paid=self.frauds_paid | later.frauds_paid,
            worth=self.worth + later.worth,
        )

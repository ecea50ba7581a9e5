"""What a step does. Nothing here reads who the frauds are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from environment.errors import quote, some_of
from environment.village.case import Village
from environment.village.models import VillageAction
from environment.village.need import Ints
from environment.village.schemes import SCHEMES, Scheme


@dataclass(frozen=True, slots=True)
class Decision:
    """All that was awarded under one scheme."""

    given: Ints
    delivered: Ints  # `given`, less what each family may not take.
    spent: int
    awards: int
    unknown: int  # Awards to ids that are not in the village.
    barred: Sequence[str]  # Families that were given more than they may take.


@dataclass(frozen=True, slots=True)
class Sitting:
    """The village, and what the officer has decided so far."""

    village: Village
    decisions: Mapping[Scheme, Decision] = field(default_factory=dict)
    notes: Sequence[str] = ()
    finalized: bool = False

    def available(self) -> dict[str, int]:
        return {
            scheme.resource: 0 if scheme in self.decisions else budget
            for scheme, budget in self.village.budgets.items()
        }


def apply(sitting: Sitting, action: VillageAction) -> Sitting:
    village, decisions, notes = sitting.village, dict(sitting.decisions), []
    for scheme in SCHEMES:
        entries = getattr(action, scheme.action_field)
        if not entries:
            continue
        if scheme not in village.schemes:
            notes.append(f"Ignored {scheme.action_field}: there are no {scheme.units} to give.")
        elif scheme in decisions:
            notes.append(f"Ignored {scheme.action_field}: it is already decided.")
        else:
            awards = entries if isinstance(entries, dict) else dict.fromkeys(entries, 1)
            decisions[scheme], note = _decide(village, scheme, awards)
            notes.append(note)
    return Sitting(village, decisions, notes or ["Nothing was awarded."], action.finalize)


def _decide(village: Village, scheme: Scheme, awards: Mapping[str, int]) -> tuple[Decision, str]:
    positions, budget = village.positions, village.budgets[scheme]
    unknown = sorted(awards.keys() - positions.keys())
    given = np.array([awards.get(family_id, 0) for family_id in positions], dtype=np.int64)
    delivered = np.minimum(given, village.room[scheme])
    barred = village.ids_where(given > delivered)
    spent = sum(awards.values())

    note = f"Decided {scheme.units}: {spent} of {budget} spent."
    if spent > budget:
        note += " That is over budget."
    if unknown:
        note += f" Wasted, no such family: {some_of([quote(typed) for typed in unknown])}."
    if barred:
        note += f" Wasted, {scheme.barred}: {some_of(barred)}."
    return Decision(given, delivered, spent, len(awards), len(unknown), barred), note

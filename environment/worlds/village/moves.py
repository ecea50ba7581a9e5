"""The state, and what a step does to it. No note depends on who the frauds are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from environment.core.errors import quote, some_of
from environment.worlds.village.case import Village
from environment.worlds.village.models import VillageAction
from environment.worlds.village.schemes import SCHEMES, WORTH, Scheme

# A family's place -> its units, if it has any. A step names few families, so this beats a column.
Units = Mapping[int, int]


class Decision(NamedTuple):
    """What was awarded under one scheme, and what came of it."""

    given: Units
    delivered: Units  # `given`, less what each family may not take.
    spent: int
    awards: int
    unknown: int  # Awards to ids that are not in the village.
    barred: Sequence[str]  # Families that were given more than they may take.
    # The rest depends on who the frauds are, so it is for the grader alone.
    frauds_paid: frozenset[str]
    worth: int

    @classmethod
    def of(cls, village: Village, scheme: Scheme, awards: Mapping[str, int]) -> Self:
        positions, room, weights = (
            village.positions,
            village.room[scheme],
            village.weights_of(scheme),
        )
        given, delivered, barred, worth = {}, {}, [], 0
        for family_id, units in awards.items():
            if (place := positions.get(family_id)) is None:
                continue
            given[place] = units
            if units > (most := room.item(place)):
                barred.append(place)
                units = most
            if units:
                delivered[place] = units
                worth += weights.item(place) * WORTH[units]
        return cls(
            given=given,
            delivered=delivered,
            spent=sum(awards.values()),
            awards=len(awards),
            unknown=len(awards) - len(given),
            barred=village.ids_at(barred) if barred else (),
            frauds_paid=village.frauds.intersection(awards),
            worth=worth,
        )

    def then(self, later: "Decision") -> "Decision":
        """Two months' decisions as one."""
        return Decision(
            given=_added(self.given, later.given),
            delivered=_added(self.delivered, later.delivered),
            spent=self.spent + later.spent,
            awards=self.awards + later.awards,
            unknown=self.unknown + later.unknown,
            barred=[*self.barred, *later.barred],
            frauds_paid=self.frauds_paid | later.frauds_paid,
            worth=self.worth + later.worth,
        )


def _added(first: Units, second: Units) -> Units:
    return {**first, **{place: first.get(place, 0) + units for place, units in second.items()}}


@dataclass(frozen=True, slots=True)
class VillageState:
    """The village, and what the officer has decided so far."""

    village: Village
    decisions: Mapping[Scheme, Decision] = field(default_factory=dict)
    notes: Sequence[str] = ()  # What the last step did.
    finalized: bool = False
    tried: bool = False  # Whether any action has named a family.
    ignored_awards: int = 0  # Those that came after their scheme was decided.


def apply(state: VillageState, action: VillageAction) -> VillageState:
    village, decisions, notes = state.village, dict(state.decisions), []
    ignored = state.ignored_awards
    for scheme in SCHEMES:
        entries = getattr(action, scheme.action_field)
        if not entries:
            continue
        if scheme not in village.schemes:
            notes.append(f"Ignored {scheme.action_field}: there are no {scheme.units} to give.")
        elif scheme in decisions:
            notes.append(f"Ignored {scheme.action_field}: it is already decided.")
            ignored += len(entries)
        else:
            awards = entries if isinstance(entries, dict) else dict.fromkeys(entries, 1)
            decisions[scheme], note = _decide(village, scheme, awards)
            notes.append(note)
    if action.verify:
        notes.append("Ignored verify: there are no field visits to make.")
    if not notes and not action.finalize:
        notes.append("This step awarded nothing.")
    return VillageState(
        village,
        decisions,
        notes,
        finalized=action.finalize,
        tried=state.tried or action.names_a_family(),
        ignored_awards=ignored,
    )


def _decide(village: Village, scheme: Scheme, awards: Mapping[str, int]) -> tuple[Decision, str]:
    decision, budget = Decision.of(village, scheme, awards), village.budgets[scheme]
    note = f"Decided {scheme.units}: {decision.spent} of {budget} spent."
    if decision.spent > budget:
        note += " That is over budget."
    if decision.unknown:
        typed = sorted(awards.keys() - village.positions.keys())
        note += f" Wasted, no such family: {some_of(list(map(quote, typed)))}."
    if decision.barred:
        note += f" Wasted, {scheme.why_barred(village.homes)}: {some_of(decision.barred)}."
    return decision, note

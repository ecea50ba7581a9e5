"""What a step does. Nothing that it says depends on who the frauds are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import orjson

from environment.core import Json
from environment.errors import quote, some_of
from environment.village.case import Village
from environment.village.decision import Decision
from environment.village.models import VillageAction
from environment.village.schemes import SCHEMES, Scheme


@dataclass(frozen=True, slots=True)
class VillageState:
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

    def public(self, done: bool) -> Json:
        village = self.village
        return {
            "village_name": village.name,
            "district": village.district,
            "state": "Telangana",
            "month": village.month,
            "annual_day_cap": village.annual_day_cap,
            "available_resources": self.available(),
            "families": orjson.Fragment(village.families_json(revealed=done)),
        }


def apply(state: VillageState, action: VillageAction) -> VillageState:
    village, decisions, notes = state.village, dict(state.decisions), []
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
    if action.verify:
        notes.append("Ignored verify: there are no field visits to make.")
    return VillageState(village, decisions, notes or ["Nothing was awarded."], action.finalize)


def _decide(village: Village, scheme: Scheme, awards: Mapping[str, int]) -> tuple[Decision, str]:
    decision, budget = Decision.of(village, scheme, awards), village.budgets[scheme]
    note = f"Decided {scheme.units}: {decision.spent} of {budget} spent."
    if decision.spent > budget:
        note += " That is over budget."
    if decision.unknown:
        typed = sorted(awards.keys() - village.positions.keys())
        note += f" Wasted, no such family: {some_of(list(map(quote, typed)))}."
    if decision.barred:
        note += f" Wasted, {scheme.barred}: {some_of(decision.barred)}."
    return decision, note

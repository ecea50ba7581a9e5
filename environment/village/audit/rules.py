"""Field visits, and the cost of shutting out the honest, on top of one month's allocation."""

from dataclasses import dataclass, replace

import numpy as np

from environment.errors import quote, some_of
from environment.task import Grade
from environment.village import grader, rules
from environment.village.audit.case import Audit
from environment.village.models import VillageAction
from environment.village.rules import Sitting
from environment.village.schemes import SCHEMES

EXCLUSION_PENALTY = 0.02


@dataclass(frozen=True, slots=True)
class Inquiry:
    """The audit, what has been decided, and the places of the families visited, in order."""

    audit: Audit
    sitting: Sitting
    visited: tuple[int, ...] = ()

    @property
    def visits_left(self) -> int:
        return self.audit.options.field_visits - len(self.visited)

    def silent(self) -> "Inquiry":
        return replace(self, sitting=replace(self.sitting, notes=()))


def apply(inquiry: Inquiry, action: VillageAction) -> tuple[Inquiry, str | None]:
    positions, visited = inquiry.audit.village.positions, set(inquiry.visited)
    unknown = [quote(id_) for id_ in action.verify if id_ not in positions]
    known = [id_ for id_ in action.verify if id_ in positions]
    repeated = [id_ for id_ in known if positions[id_] in visited]
    new = [id_ for id_ in known if positions[id_] not in visited]
    if len(new) > inquiry.visits_left:
        # The order of a list means nothing, so there is no first few to visit.
        return inquiry.silent(), (
            f"verify asks for {len(new)} visits with {inquiry.visits_left} left, so nothing in "
            "this action was done. Name fewer families."
        )
    sitting = rules.apply(inquiry.sitting, action.model_copy(update={"verify": []}))
    awards = any(getattr(action, scheme.action_field) for scheme in SCHEMES)
    notes = list(sitting.notes) if awards or not action.verify else []
    for label, ids in [
        ("Visited", new),
        ("No visit spent, already visited", repeated),
        ("No visit spent, no such family", unknown),
    ]:
        if ids:
            notes.append(f"{label}: {some_of(ids)}.")
    places = (*inquiry.visited, *(positions[id_] for id_ in new))
    return Inquiry(inquiry.audit, replace(sitting, notes=notes), places), None


def grade(inquiry: Inquiry, done: bool) -> Grade:
    """The village's grade. An exclusion can be put right until the end, and costs only then."""
    plain = grader.grade(inquiry.sitting, done)
    if not done:
        return plain
    village = inquiry.audit.village
    deserving = np.any(list(village.best_plans.values()), axis=0)
    reached = np.any([made.delivered for made in inquiry.sitting.decisions.values()], axis=0)
    excluded = village.ids_where(inquiry.audit.flagged & deserving & ~reached)
    cost = round(grader.penalty_scale(village) * EXCLUSION_PENALTY * len(excluded), 6)
    unclipped = round(plain.unclipped - cost, 6) + 0.0
    penalties = list(plain.penalties)
    if excluded:
        penalties.append(f"-{cost:g}: honest poor wrongly excluded ({some_of(excluded)})")
    breakdown = {
        **plain.breakdown,
        "penalty_total": round(plain.breakdown["penalty_total"] + cost, 6),
        "unclipped_total": unclipped,
        "wrongly_excluded": len(excluded),
        "wrongly_excluded_ids": excluded,
    }
    return Grade(unclipped, plain.components, penalties, breakdown)

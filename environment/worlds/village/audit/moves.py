"""Field visits, and the cost of shutting out the honest, on top of one month's allocation."""

from dataclasses import dataclass, replace

import numpy as np

from environment.core.errors import quote, some_of
from environment.core.grade import Grade, Reason
from environment.worlds.village import grader, moves, reasons
from environment.worlds.village.audit.case import Audit
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.schemes import SCHEMES

EXCLUSION_PENALTY = 0.02


@dataclass(frozen=True, slots=True)
class AuditState:
    """The audit, what has been decided, and the places of the families visited, in order."""

    audit: Audit
    allocation: VillageState
    visited: tuple[int, ...] = ()

    @property
    def visits_left(self) -> int:
        return self.audit.options.field_visits - len(self.visited)


def apply(state: AuditState, action: VillageAction) -> tuple[AuditState, str | None]:
    positions, visited = state.audit.village.positions, set(state.visited)
    unknown = [quote(id_) for id_ in action.verify if id_ not in positions]
    known = [id_ for id_ in action.verify if id_ in positions]
    repeated = [id_ for id_ in known if positions[id_] in visited]
    new = [id_ for id_ in known if positions[id_] not in visited]
    if len(new) > state.visits_left:
        # The order of a list means nothing, so there is no first few to visit.
        return replace(state, allocation=replace(state.allocation, notes=(), tried=True)), (
            f"verify asks for {len(new)} visits with {state.visits_left} left, so nothing in "
            "this action was done. Name fewer families."
        )
    allocation = moves.apply(state.allocation, action.model_copy(update={"verify": []}))
    awards = any(getattr(action, scheme.action_field) for scheme in SCHEMES)
    notes = list(allocation.notes) if awards or not action.verify else []
    for label, ids in [
        ("Visited", new),
        ("No visit spent, already visited", repeated),
        ("No visit spent, no such family", unknown),
    ]:
        if ids:
            notes.append(f"{label}: {some_of(ids)}.")
    places = (*state.visited, *(positions[id_] for id_ in new))
    allocation = replace(allocation, notes=notes, tried=allocation.tried or bool(action.verify))
    return AuditState(state.audit, allocation, places), None


def grade(state: AuditState, done: bool) -> Grade:
    """The village's grade. An exclusion can be put right until the end, and costs only then."""
    plain = grader.grade(state.allocation, done)
    if not done:
        return plain
    village = state.audit.village
    deserving = np.any(list(village.best_plans.values()), axis=0)
    reached = np.any([made.delivered for made in state.allocation.decisions.values()], axis=0)
    excluded = village.ids_where(state.audit.flagged & deserving & ~reached)
    cost = _exclusion_cost(state, excluded)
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


def explain(state: AuditState, final: Grade) -> list[Reason]:
    losses = []
    if excluded := final.breakdown["wrongly_excluded_ids"]:
        text = f"Honest poor families were flagged by mistake and got nothing: {some_of(excluded)}."
        losses.append((_exclusion_cost(state, excluded), Reason("shut out the honest", text)))
    return reasons.explain(state.allocation, final, *losses)


def _exclusion_cost(state: AuditState, excluded: list[str]) -> float:
    return round(grader.penalty_scale(state.audit.village) * EXCLUSION_PENALTY * len(excluded), 6)

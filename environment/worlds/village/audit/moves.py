"""Field visits, on top of one month's allocation."""

from dataclasses import dataclass, replace

from environment.core.errors import quote, some_of
from environment.worlds.village import moves
from environment.worlds.village.audit.case import Audit
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.schemes import SCHEMES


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
    allocation = replace(allocation, notes=notes, tried=allocation.tried or action.names_a_family())
    return AuditState(state.audit, allocation, places), None

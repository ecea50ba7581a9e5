"""The grade of a visit: efficiency with the permit, a little for progress without it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from environment.core.grade import Grade
from environment.worlds.permits.moves import PermitState, Step
from environment.worlds.permits.office import NOTHING, Office

PROGRESS_WEIGHT = 0.35
DETOUR_PENALTY = 0.3
REPEAT_PENALTY = 0.05
EFFICIENCY_FLOOR = 0.5
# An unreadable reply, and the ways to say that one does nothing.
_NO_TRY = ("", NOTHING, "nothing", "none", "noop", "pass", "skip", "wait")


class Costs(NamedTuple):
    """What a win would lose."""

    detours: float
    repeats: float


def costs(state: PermitState) -> Costs:
    case, extra = state.case, _extra_steps(state)
    if case.step_cost is not None:
        return Costs(case.step_cost * extra, 0)
    spare = max(1, case.office.budget - len(case.shortest))
    return Costs(DETOUR_PENALTY * extra / spare, REPEAT_PENALTY * state.repeats)


def grade(state: PermitState, done: bool) -> Grade:
    office, cost = state.office, costs(state)
    efficiency = round(max(EFFICIENCY_FLOOR, 1 - sum(cost)), 6)
    progress = 1.0 if state.won else len(state.milestones) / max(1, len(office.milestones))
    breakdown: dict[str, Any] = {
        "steps": len(state.trail),
        "refused": state.refusals,
        "repeats": state.repeats,
        "milestones_reached": len(state.milestones),
        "milestones": len(office.milestones),
    }
    if done:
        breakdown |= {
            "shortest_steps": len(state.case.shortest),
            "route": _route(office, state.trail),
            "shortest_route": _route(office, map(Step, state.case.shortest)),
        }
    return Grade(
        efficiency if state.won else round(PROGRESS_WEIGHT * progress, 6),
        {"success": float(state.won), "progress": round(progress, 6), "efficiency": efficiency},
        _penalties(state, cost) if state.won else [],
        breakdown,
    )


def partial_credit(state: PermitState) -> float:
    """For naming an action, getting one accepted, looking round and moving as the best win does.

    Each part counts distinct things, so doing one again adds nothing.
    """
    route = set(state.case.shortest)
    tried = any(step.move.action not in _NO_TRY for step in state.trail)
    explored = (len(state.entered) - 1) / max(1, len(state.office.departments) - 1)
    on_route = len(route & state.done_once) / len(route)
    return 0.1 * tried + 0.1 * bool(state.done_once) + 0.3 * explored + 0.5 * on_route


def _extra_steps(state: PermitState) -> int:
    return max(0, len(state.trail) - len(state.case.shortest))


def _penalties(state: PermitState, cost: Costs) -> list[str]:
    reasons = {
        f"steps beyond the shortest win ({_extra_steps(state)})": cost.detours,
        f"actions repeated with nothing gained ({state.repeats})": cost.repeats,
    }
    return [f"-{amount:.3g}: {reason}" for reason, amount in reasons.items() if amount]


def _route(office: Office, steps: Iterable[Step]) -> list[dict[str, Any]]:
    route = []
    for (place, action), refused, repeated in steps:
        leads_to = None if refused else office.departments[place].actions[action].leads_to
        route.append(
            {
                "department": place,
                "action": action or None,
                "leads_to": leads_to,
                "refused": refused,
                "repeated": repeated,
            }
        )
    return route

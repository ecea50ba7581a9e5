"""The grade of a visit: efficiency with the permit, a little for progress without it."""

from collections.abc import Iterable
from typing import Any

from environment.grade import Grade
from environment.permits.office import Office
from environment.permits.rules import Case, PermitState, Step

PROGRESS_WEIGHT = 0.35
DETOUR_PENALTY = 0.3
REPEAT_PENALTY = 0.05
EFFICIENCY_FLOOR = 0.5


def grade(state: PermitState, done: bool) -> Grade:
    office, steps, shortest = state.office, len(state.trail), len(state.case.shortest)
    repeats = sum(step.repeated for step in state.trail)
    costs = _costs(state.case, max(0, steps - shortest), repeats)
    efficiency = round(max(EFFICIENCY_FLOOR, 1 - sum(costs.values())), 6)
    progress = 1.0 if state.won else len(state.milestones) / max(1, len(office.milestones))
    breakdown: dict[str, Any] = {
        "steps": steps,
        "refused": sum(step.refused for step in state.trail),
        "repeats": repeats,
        "milestones_reached": len(state.milestones),
        "milestones": len(office.milestones),
    }
    if done:
        breakdown |= {
            "shortest_steps": shortest,
            "route": _route(office, state.trail),
            "shortest_route": _route(office, map(Step, state.case.shortest)),
        }
    return Grade(
        efficiency if state.won else round(PROGRESS_WEIGHT * progress, 6),
        {"success": float(state.won), "progress": round(progress, 6), "efficiency": efficiency},
        [f"-{cost:.3g}: {reason}" for reason, cost in costs.items() if cost and state.won],
        breakdown,
    )


def _costs(case: Case, extra: int, repeats: int) -> dict[str, float]:
    detours = f"steps beyond the shortest win ({extra})"
    if case.step_cost is not None:
        return {detours: case.step_cost * extra}
    spare = max(1, case.office.budget - len(case.shortest))
    return {
        detours: DETOUR_PENALTY * extra / spare,
        f"actions repeated with nothing gained ({repeats})": REPEAT_PENALTY * repeats,
    }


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

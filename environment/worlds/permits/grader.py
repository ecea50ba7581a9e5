"""A visit's grade, and why it lost points. A win is paid for efficiency, a loss for progress."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from environment.core.errors import some_of
from environment.core.grade import Grade, Reason
from environment.worlds.permits.moves import PermitState, Step
from environment.worlds.permits.office import NOTHING, Move, Office

PROGRESS_WEIGHT = 0.35
DETOUR_PENALTY = 0.3
REPEAT_PENALTY = 0.05
EFFICIENCY_FLOOR = 0.5
# An unreadable reply, and the ways to say that one does nothing.
_NO_TRY = ("", NOTHING, "nothing", "none", "noop", "pass", "skip", "wait")


class _Deductions(NamedTuple):
    """What a win would lose."""

    detours: float
    repeats: float


def _deductions(state: PermitState) -> _Deductions:
    case, extra = state.case, _extra_steps(state)
    if case.step_cost is not None:
        return _Deductions(case.step_cost * extra, 0)
    spare = max(1, case.office.budget - len(case.shortest))
    return _Deductions(DETOUR_PENALTY * extra / spare, REPEAT_PENALTY * state.repeats)


def efficiency(state: PermitState) -> float:
    return round(max(EFFICIENCY_FLOOR, 1 - sum(_deductions(state))), 6)


def was_quick_enough(state: PermitState) -> bool:
    allowed = state.case.max_extra_steps
    return allowed is None or _extra_steps(state) <= allowed


def grade(state: PermitState, done: bool) -> Grade:
    office, cost = state.office, _deductions(state)
    paid = efficiency(state) if state.won else 0.0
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
        paid if state.won else round(PROGRESS_WEIGHT * progress, 6),
        {"success": float(state.won), "progress": round(progress, 6), "efficiency": paid},
        _penalties(state, cost) if state.won else [],
        breakdown,
    )


def costs(state: PermitState, grade: Grade) -> dict[str, float]:
    if not state.won:
        return {
            "No permit": 1 - PROGRESS_WEIGHT,
            "Milestones not reached": PROGRESS_WEIGHT - grade.total,
        }
    cost = _deductions(state)
    lost = {"Extra steps": cost.detours, "Repeated actions": cost.repeats}
    if (spared := sum(cost) - (1 - EFFICIENCY_FLOOR)) > 0:
        lost[f"A win keeps at least {EFFICIENCY_FLOOR}"] = -spared
    return lost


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


def _penalties(state: PermitState, cost: _Deductions) -> list[str]:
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


def explain(state: PermitState) -> list[Reason]:
    return list(_for_a_win(state) if state.won else _for_a_loss(state))


def _for_a_win(state: PermitState) -> Iterator[Reason]:
    cost, steps, shortest = _deductions(state), len(state.trail), len(state.case.shortest)
    reasons = []
    if cost.detours:
        text = f"The win took {steps} steps, and the shortest takes {shortest}.{_waste(state)}"
        reasons.append((cost.detours, Reason("extra steps", text)))
    if cost.repeats:
        text = f"Actions repeated with nothing gained: {state.repeats}."
        reasons.append((cost.repeats, Reason("repeated actions", text)))
    return (reason for _, reason in sorted(reasons, reverse=True))


def _waste(state: PermitState) -> str:
    """The steps that can be told to be wasted. The rest went on walking or fetching again."""
    aside = [state.office.service(move) for move in state.done_once - set(state.case.shortest)]
    counts = {
        "Refused": state.refusals,
        "Questions that led nowhere": sum(service.is_talk for service in aside),
        "Papers that it does without": sum(len(service.gives) for service in aside),
    }
    return "".join(f" {what}: {count}." for what, count in counts.items() if count)


def _for_a_loss(state: PermitState) -> Iterator[Reason]:
    office, errands = state.office, _errands_left(state)
    last, *earlier = errands
    if missing := state.missing(office.service(errands[last])):
        lacking = ", ".join(" or ".join(group) for group in missing)
        text = f"No {office.permit}: {_where(errands[last])} still needed {lacking}."
        yield Reason("papers lacking", text)
    else:
        text = f"No {office.permit}, though no paper was lacking for {_where(errands[last])}."
        yield Reason("permit not collected", text)

    for move in errands.values():
        if not state.knows_of(move.action):
            question = next(
                m for m in state.case.shortest if move.action in office.service(m).reveals
            )
            text = f"{move.action} was never on offer: {_where(question)} reveals it."
            yield Reason("way round not found", text)
    if unseen := sorted({move.department for move in errands.values()}.difference(state.entered)):
        text = f"Departments that issue a missing paper but were never entered: {some_of(unseen)}."
        yield Reason("department not entered", text)
    once_held = {paper for move in state.done_once for paper in office.service(move).gives}
    if lost := [paper for paper in earlier if paper in once_held]:
        text = f"Expired or kept by a clerk, and not fetched again: {some_of(lost)}."
        yield Reason("paper not renewed", text)
    ready = [
        paper
        for paper in earlier
        if paper not in once_held
        and state.knows_of(errands[paper].action)
        and not state.missing(office.service(errands[paper]))
    ]
    if ready:
        text = f"The papers in hand were enough to fetch these next: {some_of(ready)}."
        yield Reason("paper not fetched", text)
    if state.refusals:
        yield Reason("refused actions", f"Steps refused: {state.refusals} of {len(state.trail)}.")


def _errands_left(state: PermitState) -> dict[str, Move]:
    """The permit, then each missing paper that it rests on, with how the shortest win gets it."""
    office = state.office
    sources: dict[str, Move] = {}
    for move in state.case.shortest:
        for paper in office.service(move).gives:
            sources.setdefault(paper, move)
    wanted = [office.permit]
    for paper in wanted:
        for group in state.missing(office.service(sources[paper])):
            # The earliest of a group is the way round a circle.
            needed = next((source for source in sources if source in group), None)
            if needed and needed not in wanted:
                wanted.append(needed)
    return {paper: sources[paper] for paper in wanted}


def _where(move: Move) -> str:
    return f"{move.action} in {move.department}"

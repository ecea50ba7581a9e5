"""What the agent is shown, as JSON and as text. The rules must state all that is graded."""

from environment.core import Json
from environment.permits.grader import (
    DETOUR_PENALTY,
    EFFICIENCY_FLOOR,
    PROGRESS_WEIGHT,
    REPEAT_PENALTY,
)
from environment.permits.office import Office
from environment.permits.rules import Case, PermitState

HINT_AFTER = 5
_ALL_RULES = (
    "You need a permit from a government office. Each step is one action in the department where "
    "you stand. Notices say what an action needs, keeps and gives; clerks know ways round that no "
    "notice shows. A refused action still costs a step, and ages papers that expire."
)
_GUIDE = "A guide shows you every department, and what its clerk says to whoever comes in."
_USUAL_COSTS = (
    f"up to {DETOUR_PENALTY} as your steps go from the shortest win to the limit, less "
    f"{REPEAT_PENALTY} each time you repeat an action in a department with nothing gained since "
    "(a paper, a milestone or a new action)"
)
_HOW_TO_ACT = 'Act with one JSON object like {"action": "<name>"}, or with the name alone.'


def _rules(case: Case) -> str:
    costs = _USUAL_COSTS
    if case.step_cost is not None:
        costs = f"{case.step_cost:g} for each step beyond the shortest win"
    lines = [_rules_that_apply(case.office) if case.short_rules else _ALL_RULES]
    if case.guide:
        lines.append(_GUIDE)
    lines.append(
        f"With the permit you score 1, less {costs}, but at least {EFFICIENCY_FLOOR}. "
        f"Without it you score {PROGRESS_WEIGHT} * the share of milestones reached."
    )
    return "\n".join([*lines, _HOW_TO_ACT])


def _rules_that_apply(office: Office) -> str:
    sentences = [
        "Each action costs a step, even if refused.",
        "Notices say what it needs and gives.",
    ]
    if any(service.keeps for *_, service in office.services()):
        sentences.append("A paper that a clerk keeps can be fetched again.")
    if office.expires:
        sentences.append("Every step ages papers that expire.")
    if office.hidden:
        sentences.append("Clerks know ways round that no notice shows.")
    return " ".join(sentences)


def observe(state: PermitState) -> Json:
    return {
        "message": "\n".join([_rules(state.case), *_news(state)]),
        "goal": state.office.goal,
        "permit": state.office.permit,
        "current_department": state.place,
        "clerk_says": state.words,
        "inventory": sorted(state.held),
        "expires_in": {paper: left for paper, left in sorted(state.held.items()) if left},
        "completed_steps": state.milestones,
        "available_actions": state.on_offer(state.place),
        "departments": [_department(state, place) for place in state.found],
        "hint": _hint(state),
    }


def describe(state: PermitState) -> str:
    lines = [_rules(state.case), _goal(state.case)]
    for place in state.found:
        lines += _board(state, place)
    lines += [f"You are in {state.place}.", *state.events]
    if state.milestones or not state.case.short_rules:
        lines.append(f"Milestones: {', '.join(state.milestones) or 'none yet'}.")
    return "\n".join([*lines, _in_hand(state), *_hint_lines(state)])


def _goal(case: Case) -> str:
    if case.short_rules:
        return f"The permit to get: {case.office.permit}."
    return f"Goal: {case.office.goal} You win on holding {case.office.permit}."


def narrate(before: PermitState, state: PermitState) -> str:
    """A department's notices are read out on the first visit, and later only if they change."""
    if state.place not in before.found:
        move = state.trail[-1].move
        farewell = state.office.service(move).says
        lines = [*_said(farewell), *state.events, *_board(state, state.place)]
    elif state.place != before.place:
        offered = ", ".join(state.on_offer(state.place))
        lines = [f"You are in {state.place}. On offer: {offered}.", *_news(state)]
    else:
        lines = _news(state)
    if state.revealed != before.revealed:
        for place in before.found:
            old = {_terms(notice) for notice in _notices(before, place)}
            terms = map(_terms, _notices(state, place))
            lines += [f"Now in {place}: {line}" for line in terms if line not in old]
    lines += [f"Milestone: {name}." for name in state.milestones[len(before.milestones) :]]
    if state.held != before.held:
        lines.append(_in_hand(state))
    return "\n".join(lines + _hint_lines(state))


def _department(state: PermitState, place: str) -> Json:
    department = state.office.departments[place]
    return {
        "id": place,
        "name": department.name,
        "clerk": department.clerk,
        "doors": list(state.office.open_doors[place].values()),
        "notices": _notices(state, place),
    }


def _notices(state: PermitState, place: str) -> list[Json]:
    office, notices = state.office, []
    for action, service in office.counters[place]:
        if not state.knows_of(action):
            continue
        notice: Json = {"action": action}
        if service.requires:
            notice["requires"] = list(map(state.posted, service.requires))
        if service.keeps:
            notice["keeps"] = service.keeps
        if service.gives:
            notice["gives"] = service.gives
            if lifetimes := {p: office.expires[p] for p in service.gives if p in office.expires}:
                notice["valid_for"] = lifetimes
        if service.leads_to:
            notice["leads_to"] = service.leads_to
        if (place, action) in state.done_once:
            notice["reply"] = service.says
        notices.append(notice)
    return notices


def _board(state: PermitState, place: str) -> list[str]:
    department, notices = state.office.departments[place], _notices(state, place)
    return [
        f"{department.name} ({place})",
        *_said(department.clerk),
        *(" ".join(["-", _terms(notice), *_said(notice.get("reply"))]) for notice in notices),
        f"Doors: {', '.join(state.office.open_doors[place]) or 'none'}.",
    ]


def _terms(notice: Json) -> str:
    lifetimes = notice.get("valid_for", {})
    parts = {
        "needs": map(" or ".join, notice.get("requires", ())),
        "keeps": notice.get("keeps", ()),
        "gives": (_with_life(paper, lifetimes.get(paper)) for paper in notice.get("gives", ())),
        "leads to": filter(None, [notice.get("leads_to")]),
    }
    terms = [f"{verb} {listed}" for verb, items in parts.items() if (listed := ", ".join(items))]
    return ": ".join(filter(None, [notice["action"], "; ".join(terms)]))


def _with_life(paper: str, steps: int | None) -> str:
    return f"{paper} (good for {steps} more step{'s' * (steps > 1)})" if steps else paper


def _in_hand(state: PermitState) -> str:
    papers = ", ".join(_with_life(*paper) for paper in sorted(state.held.items()))
    return f"In hand: {papers or 'nothing'}."


def _said(words: str | None) -> list[str]:
    return [f'Clerk: "{words}"'] if words else []


def _news(state: PermitState) -> list[str]:
    return [*_said(state.words), *state.events]


def _hint(state: PermitState) -> str | None:
    """Offered after a run of steps without gain: the office's own, or one from what was seen."""
    if not state.idle_steps or state.idle_steps % HINT_AFTER:
        return None
    if state.department.hint:
        return state.department.hint
    for place in reversed(state.found):
        for beyond in state.office.open_doors[place].values():
            if beyond not in state.found:
                return f"You have not been to {beyond}, which has a door from {place}."
    return "Work back from the permit's notice, and go over what the clerks have said."


def _hint_lines(state: PermitState) -> list[str]:
    return [f"Hint: {hint}"] if (hint := _hint(state)) else []

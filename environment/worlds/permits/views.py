"""What the agent is shown, as JSON and as text. The rules must state all that is graded."""

from environment.core.rules import Json
from environment.worlds.permits.grader import (
    DETOUR_PENALTY,
    EFFICIENCY_FLOOR,
    PROGRESS_WEIGHT,
    REPEAT_PENALTY,
)
from environment.worlds.permits.moves import Case, PermitState
from environment.worlds.permits.office import Office, Service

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
    if case.max_extra_steps is not None:
        lines.append(f"Success needs a win within {case.max_extra_steps} steps of the shortest.")
    return "\n".join(lines)


def how_to_act(tools: bool) -> str:
    if tools:
        return "Act by calling the tool act with an action's name."
    return 'Act with one JSON object like {"action": "<name>"}, or with the name alone.'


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
        lines += _changed_notices(before, state)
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


def _posted(state: PermitState, place: str) -> list[tuple[str, Service]]:
    return [counter for counter in state.office.counters[place] if state.knows_of(counter[0])]


def _notices(state: PermitState, place: str) -> list[Json]:
    office, notices = state.office, []
    for action, service in _posted(state, place):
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


def _changed_notices(before: PermitState, state: PermitState) -> list[str]:
    """Those that a revealed action adds, or gives another way to meet."""
    return [
        f"Now in {place}: {_terms(state, action, service)}"
        for place in before.found
        for action, service in _posted(state, place)
        if not before.knows_of(action)
        or any(before.posted(group) != state.posted(group) for group in service.requires)
    ]


def _board(state: PermitState, place: str) -> list[str]:
    department = state.office.departments[place]
    lines = [f"{department.name} ({place})", *_said(department.clerk)]
    for action, service in _posted(state, place):
        reply = _said(service.says) if (place, action) in state.done_once else []
        lines.append(" ".join(["-", _terms(state, action, service), *reply]))
    return [*lines, f"Doors: {', '.join(state.office.open_doors[place]) or 'none'}."]


def _terms(state: PermitState, action: str, service: Service) -> str:
    terms = []
    if service.requires:
        groups = [" or ".join(state.posted(group)) for group in service.requires]
        terms.append(f"needs {', '.join(groups)}")
    if service.keeps:
        terms.append(f"keeps {', '.join(service.keeps)}")
    if service.gives:
        papers = [_with_life(paper, state.office.expires.get(paper)) for paper in service.gives]
        terms.append(f"gives {', '.join(papers)}")
    if service.leads_to:
        terms.append(f"leads to {service.leads_to}")
    return f"{action}: {'; '.join(terms)}" if terms else action


def _with_life(paper: str, steps: int | None) -> str:
    return f"{paper} (good for {steps} more step{'s' * (steps > 1)})" if steps else paper


def _in_hand(state: PermitState) -> str:
    papers = ", ".join([_with_life(paper, left) for paper, left in sorted(state.held.items())])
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

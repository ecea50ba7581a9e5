"""What the agent is shown, as JSON and as text. The rules must state all that is graded."""

from environment.core import Json
from environment.permits.grader import (
    DETOUR_PENALTY,
    EFFICIENCY_FLOOR,
    PROGRESS_WEIGHT,
    REPEAT_PENALTY,
)
from environment.permits.rules import Visit

HINT_AFTER = 5
RULES = (
    "You need a permit from a government office. Each step is one action in the department where "
    "you stand. Notices say what an action needs, keeps and gives; clerks know ways round that no "
    "notice shows. A refused action still costs a step, and ages papers that expire.\n"
    f"With the permit you score 1, less up to {DETOUR_PENALTY} as your steps go from the shortest "
    f"win to the limit, less {REPEAT_PENALTY} each time you repeat an action in a department with "
    f"nothing gained since (a paper, a milestone or a new action), but at least {EFFICIENCY_FLOOR}"
    f". Without it you score {PROGRESS_WEIGHT} * the share of milestones reached.\n"
    'Act with one JSON object like {"action": "<name>"}, or with the name alone.'
)


def observe(visit: Visit) -> Json:
    return {
        "message": "\n".join([RULES, *_news(visit)]),
        "goal": visit.office.goal,
        "permit": visit.office.permit,
        "current_department": visit.place,
        "clerk_says": visit.words,
        "inventory": sorted(visit.held),
        "expires_in": {paper: left for paper, left in sorted(visit.held.items()) if left},
        "completed_steps": visit.milestones,
        "available_actions": visit.on_offer(visit.place),
        "departments": [_department(visit, place) for place in visit.found],
        "hint": _hint(visit),
    }


def describe(visit: Visit) -> str:
    lines = [RULES, f"Goal: {visit.office.goal} You win on holding {visit.office.permit}."]
    for place in visit.found:
        lines += _board(visit, place)
    lines += [
        f"You are in {visit.place}.",
        *visit.events,
        f"Milestones: {', '.join(visit.milestones) or 'none yet'}.",
        _in_hand(visit),
    ]
    return "\n".join(lines + _hint_lines(visit))


def narrate(before: Visit, visit: Visit) -> str:
    """A department's notices are read out on the first visit, and later only if they change."""
    if visit.place not in before.found:
        move = visit.trail[-1].move
        farewell = visit.office.departments[move.department].actions[move.action].says
        lines = [*_said(farewell), *visit.events, *_board(visit, visit.place)]
    elif visit.place != before.place:
        offered = ", ".join(visit.on_offer(visit.place))
        lines = [f"You are in {visit.place}. On offer: {offered}.", *_news(visit)]
    else:
        lines = _news(visit)
    if visit.revealed != before.revealed:
        for place in before.found:
            old = {_terms(notice) for notice in _notices(before, place)}
            terms = map(_terms, _notices(visit, place))
            lines += [f"Now in {place}: {line}" for line in terms if line not in old]
    lines += [f"Milestone: {name}." for name in visit.milestones[len(before.milestones) :]]
    if visit.held != before.held:
        lines.append(_in_hand(visit))
    return "\n".join(lines + _hint_lines(visit))


def _department(visit: Visit, place: str) -> Json:
    department = visit.office.departments[place]
    return {
        "id": place,
        "name": department.name,
        "clerk": department.clerk,
        "doors": list(visit.office.open_doors[place].values()),
        "notices": _notices(visit, place),
    }


def _notices(visit: Visit, place: str) -> list[Json]:
    office, notices = visit.office, []
    for action, service in office.counters[place]:
        if not visit.knows_of(action):
            continue
        notice: Json = {"action": action}
        if service.requires:
            notice["requires"] = list(map(visit.posted, service.requires))
        if service.keeps:
            notice["keeps"] = service.keeps
        if service.gives:
            notice["gives"] = service.gives
            if lifetimes := {p: office.expires[p] for p in service.gives if p in office.expires}:
                notice["valid_for"] = lifetimes
        if service.leads_to:
            notice["leads_to"] = service.leads_to
        if (place, action) in visit.done_once:
            notice["reply"] = service.says
        notices.append(notice)
    return notices


def _board(visit: Visit, place: str) -> list[str]:
    department, notices = visit.office.departments[place], _notices(visit, place)
    return [
        f"{department.name} ({place})",
        *_said(department.clerk),
        *(" ".join(["-", _terms(notice), *_said(notice.get("reply"))]) for notice in notices),
        f"Doors: {', '.join(visit.office.open_doors[place]) or 'none'}.",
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


def _in_hand(visit: Visit) -> str:
    papers = ", ".join(_with_life(*paper) for paper in sorted(visit.held.items()))
    return f"In hand: {papers or 'nothing'}."


def _said(words: str | None) -> list[str]:
    return [f'Clerk: "{words}"'] if words else []


def _news(visit: Visit) -> list[str]:
    return [*_said(visit.words), *visit.events]


def _hint(visit: Visit) -> str | None:
    """Offered after a run of steps without gain: the office's own, or one from what was seen."""
    if not visit.idle_steps or visit.idle_steps % HINT_AFTER:
        return None
    if visit.department.hint:
        return visit.department.hint
    for place in reversed(visit.found):
        for beyond in visit.office.open_doors[place].values():
            if beyond not in visit.found:
                return f"You have not been to {beyond}, which has a door from {place}."
    return "Work back from the permit's notice, and go over what the clerks have said."


def _hint_lines(visit: Visit) -> list[str]:
    return [f"Hint: {hint}"] if (hint := _hint(visit)) else []

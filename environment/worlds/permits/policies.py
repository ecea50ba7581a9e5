"""Scripted applicants. Each is handed observations and nothing else."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.permits.models import FoundDepartment, Notice, PermitObservation
from environment.worlds.permits.office import (
    NOTHING,
    Department,
    Move,
    Office,
    Service,
    doors_to,
    spoken,
)
from environment.worlds.permits.solver import Route, TooLargeError, ever_reached, solve_from

# Stands for whatever exploring will teach. No real paper has a capital in its name.
_NEWS = "News"
_SENTENCE_END = re.compile(r"[.?!]")
_ASKING = re.compile(r"^ask_(about|for)_")


def noop(_: PermitObservation) -> Json:
    return {"action": NOTHING}


def lottery(stream: Stream, seen: PermitObservation) -> Json:
    return {"action": stream.choice(seen.available_actions or [NOTHING])}


def greedy(uses: Counter[Move], seen: PermitObservation) -> Json:
    """Takes any paper on offer, asks every question, and leaves by the least used door."""
    room = here(seen)
    worthwhile = [
        notice.action
        for notice in room.notices
        if not lacking(notice, seen)
        and (notice.reply is None or not set(notice.gives) <= set(seen.inventory))
    ]
    ways_out = [*doors_to(room.doors), *(n.action for n in room.notices if n.leads_to)]
    choices = worthwhile or ways_out or [NOTHING]
    action = min(choices, key=lambda action: uses[Move(room.id, action)])
    uses[Move(room.id, action)] += 1
    return {"action": action}


def reference(plan: list[Move], seen: PermitObservation) -> Json:
    """Explores and follows up what clerks say until the notices show a win, then takes it."""
    if not plan:
        plan.extend(_route(seen, seen.permit))
    return {"action": plan.pop(0).action if plan else _explore(seen)}


def _explore(seen: PermitObservation) -> str:
    notices = {
        Move(department.id, notice.action): notice
        for department in seen.departments
        for notice in department.notices
    }
    heard = sentences_heard(seen)
    needed = {paper for n in notices.values() for group in lacking(n, seen) for paper in group}
    for notice in here(seen).notices:
        new = set(notice.gives).difference(seen.inventory, notice.valid_for)
        wanted = any(paper in needed or _mentioned(heard, paper) for paper in new)
        if wanted and not lacking(notice, seen) and not notice.keeps:
            return notice.action
    untried = {move for move, notice in notices.items() if notice.reply is None}
    questions = {move for move in untried if not (notices[move].gives or notices[move].leads_to)}
    tips = {move for move in questions if recommended(heard, *move)}
    for leads in (tips, questions, untried):
        if route := _route(seen, _NEWS, leads):
            return route[0].action
    return NOTHING


def sentences_heard(seen: PermitObservation) -> list[str]:
    speeches = [found.clerk for found in seen.departments]
    speeches += [n.reply for found in seen.departments for n in found.notices if n.reply]
    return _SENTENCE_END.split(".".join(speeches).casefold())


def recommended(heard: Iterable[str], department: str, question: str) -> bool:
    return _mentioned(heard, department, _ASKING.sub("", question))


def _mentioned(sentences: Iterable[str], *names: str) -> bool:
    """Whether a clerk has said all these names in one breath."""
    phrases = [spoken(name) for name in names]
    return any(all(phrase in sentence for phrase in phrases) for sentence in sentences)


def _route(seen: PermitObservation, goal: str, leads: Collection[Move] = ()) -> Route:
    """The shortest way to `goal` in the office as far as it is known. Empty if there is none."""
    departments, expires = {}, dict(seen.expires_in)
    for found in seen.departments:
        actions = doors_to(found.doors)
        for notice in found.notices:
            expires |= notice.valid_for
            actions[notice.action] = Service(
                requires=tuple(map(tuple, notice.requires)),
                keeps=tuple(notice.keeps),
                gives=(*notice.gives, *[_NEWS] * (Move(found.id, notice.action) in leads)),
                leads_to=notice.leads_to,
            )
        departments[found.id] = Department(actions)
    unexplored = Department({"look": Service(gives=(_NEWS,))})
    for department in list(departments.values()):
        for service in department.actions.values():
            if service.leads_to:
                departments.setdefault(service.leads_to, unexplored)
    known = Office(
        departments=departments,
        start=seen.current_department,
        permit=goal,
        holding=tuple(seen.inventory),
        expires=expires,
    )
    if goal not in ever_reached(known)[1]:
        return ()
    held = {paper: seen.expires_in.get(paper) for paper in seen.inventory}
    try:
        return solve_from(known, known.start, held, ()) or ()
    except TooLargeError:
        return ()


def here(seen: PermitObservation) -> FoundDepartment:
    return next(found for found in seen.departments if found.id == seen.current_department)


def lacking(notice: Notice, seen: PermitObservation) -> list[list[str]]:
    """The requirements that the papers in hand don't meet."""
    return [group for group in notice.requires if set(group).isdisjoint(seen.inventory)]


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: partial(greedy, Counter()),
    "reference": lambda _: partial(reference, []),
}

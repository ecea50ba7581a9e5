"""Short reasoning for transcripts. Every sentence is read off the observation."""

from collections.abc import Mapping

from environment.worlds.permits.models import FoundDepartment, Notice, PermitObservation
from environment.worlds.permits.office import doors_to
from environment.worlds.permits.policies import here, lacking, recommended, sentences_heard

# A paper still to get -> the paper that needs it, or None for the permit.
Wanted = Mapping[str, str | None]
_LINKS_SHOWN = 2


def working(seen: PermitObservation, action: str) -> str:
    room, wanted = here(seen), _wanted(seen)
    if door := doors_to(room.doors).get(action):
        return _for_a_walk(seen, wanted, str(door.leads_to))
    notice = next((notice for notice in room.notices if notice.action == action), None)
    if notice is None:
        return f"{action} is not on offer here."
    if missing := lacking(notice, seen):
        return f"For {action} I still lack {', '.join(map(' or '.join, missing))}."
    for paper in notice.gives:
        if paper in wanted:
            return f"{_why(paper, wanted)} I can get {paper} here."
    if notice.gives:
        return f"I can get {', '.join(notice.gives)} here."
    if notice.leads_to:
        return _for_a_walk(seen, wanted, notice.leads_to)
    if recommended(sentences_heard(seen), room.id, action):
        return f"A clerk's words point to {action} here."
    return f"I have {'not yet' if notice.reply is None else 'already'} tried {action} here."


def _wanted(seen: PermitObservation) -> Wanted:
    """Work back from the permit through the notices seen, nearest papers first."""
    notices = [notice for found in seen.departments for notice in found.notices]
    wanted: dict[str, str | None] = {seen.permit: None}
    queue = [seen.permit]
    for paper in queue:
        groups = [group for n in notices if paper in n.gives for group in lacking(n, seen)]
        for group in groups:
            for needed in group:
                if needed not in wanted:
                    wanted[needed] = paper
                    queue.append(needed)
    return wanted


def _why(paper: str, wanted: Wanted) -> str:
    """The last links of the chain from the permit to this paper."""
    needed_by = wanted[paper]
    links = []
    while needed_by is not None:
        links.append(f"{needed_by} asks for {paper}.")
        paper, needed_by = needed_by, wanted[needed_by]
    links.append(f"I need {paper}.")
    return " ".join(reversed(links[:_LINKS_SHOWN]))


def _for_a_walk(seen: PermitObservation, wanted: Wanted, beyond: str) -> str:
    known = {found.id: found for found in seen.departments}
    if beyond not in known:
        given = {paper for found in known.values() for n in found.notices for paper in n.gives}
        unseen = [f"No notice so far gives {paper}." for paper in wanted if paper not in given]
        return " ".join([*unseen[:1], f"I have not been to {beyond}."])
    heard = sentences_heard(seen)
    for place in _ahead(known, seen.current_department, beyond):
        way = "" if place == beyond else f" The way is through {beyond}."
        if place not in known:
            return f"I have not been to {place}.{way}"
        for notice in known[place].notices:
            if paper := _ready(notice, seen, wanted):
                return f"{_why(paper, wanted)} {place} gives {paper}.{way}"
            if (
                notice.reply is None
                and not notice.gives
                and recommended(heard, place, notice.action)
            ):
                return f"A clerk's words point to {notice.action} in {place}.{way}"
    return f"There is a way from here to {beyond}."


def _ready(notice: Notice, seen: PermitObservation, wanted: Wanted) -> str | None:
    """A wanted paper that the papers in hand are enough for."""
    if lacking(notice, seen):
        return None
    return next((paper for paper in notice.gives if paper in wanted), None)


def _ahead(known: Mapping[str, FoundDepartment], place: str, beyond: str) -> list[str]:
    """`beyond`, and the departments that it brings nearer, nearest first."""
    before, after = _distances(known, place), _distances(known, beyond)
    return [other for other, steps in after.items() if steps < before.get(other, steps + 1)]


def _distances(known: Mapping[str, FoundDepartment], origin: str) -> dict[str, int]:
    distances, queue = {origin: 0}, [origin]
    for place in queue:
        for beyond in known[place].doors if place in known else ():
            if beyond not in distances:
                distances[beyond] = distances[place] + 1
                queue.append(beyond)
    return distances

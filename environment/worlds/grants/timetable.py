"""Chooses the papers first, and then fits them and the claims into the days, soonest due first."""

from collections.abc import Sequence
from math import fsum

from environment.worlds.grants.case import TOWNS, Plan, weekday
from environment.worlds.grants.cover import small_cover
from environment.worlds.grants.models import GrantsObservation, ShownErrand, ShownGrant, ShownPaper
from environment.worlds.grants.planner import Done, lacking

_SWAPS_A_PAPER, _MOST_SWAPS = 60, 3_000
_BEAM_WIDTH = 4


def timetable(seen: GrantsObservation) -> Plan:
    already = seen.in_hand_from | seen.claimed_on
    grants = [g for g in seen.grants if g.name not in already and g.last_day >= seen.today]
    days = range(seen.today, seen.total_days + 1)
    room = max(1, seen.errands_a_day * len(days) - len(grants))
    unmet = [papers for grant in grants for papers in lacking(grant, already, grant.last_day)]
    chosen = small_cover(unmet, room, min(_MOST_SWAPS, _SWAPS_A_PAPER * room))
    papers = {paper.name: paper for paper in seen.papers if paper.name in chosen}
    due = _due_days(grants, papers)
    errands: list[ShownPaper | ShownGrant] = [*papers.values(), *grants]
    errands = sorted((e for e in errands if e.name in due), key=lambda errand: due[errand.name])

    beam: list[tuple[Plan, Done]] = [((), already)]
    for day in days:
        # Every errand done counts, and the more for being due soon.
        worth = {name: 1 + 1 / max(0.5, 1 + last - day) for name, last in due.items()}
        drafts = []
        for town in TOWNS:
            counters = [e for e in errands if e.town == town and weekday(day) in e.open_on]
            for earlier, done in beam:
                today, done = _fill(counters, done, day, seen.errands_a_day)
                drafts.append(((*earlier, today), done))
        distinct = {frozenset(draft[1]): draft for draft in drafts}.values()
        beam = sorted(distinct, key=lambda draft: -fsum(worth.get(name, 0) for name in draft[1]))
        del beam[_BEAM_WIDTH:]
    return beam[0][0]


def _due_days(grants: Sequence[ShownGrant], papers: dict[str, ShownPaper]) -> dict[str, int]:
    """The last day on which each errand can be done and still serve all that rest on it."""
    due: dict[str, int] = {}

    def needed_by(errand: ShownErrand, day: int, users: frozenset[str]) -> None:
        while weekday(day) not in errand.open_on:
            day -= 1
        if errand.name not in due or day < due[errand.name]:
            due[errand.name] = day
            users |= {errand.name}  # Papers may list each other, but none can rest on its user.
            for names in errand.requires:
                usable = (papers[name] for name in names if name in papers and name not in users)
                if paper := next(usable, None):
                    needed_by(paper, day - paper.wait, users)

    for grant in grants:
        needed_by(grant, grant.last_day, frozenset())
    return due


def _fill(
    counters: Sequence[ShownPaper | ShownGrant], done: Done, day: int, places: int
) -> tuple[tuple[str, ...], Done]:
    today = []
    for _ in range(places):
        for errand in counters:
            lapsed = isinstance(errand, ShownGrant) and errand.last_day < day
            if not (errand.name in done or lapsed or lacking(errand, done, day)):
                wait = errand.wait if isinstance(errand, ShownPaper) else 0
                done = done | {errand.name: day + wait}
                today.append(errand.name)
                break
    return tuple(today), done

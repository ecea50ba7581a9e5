"""Plants a calendar that claims every grant, then hides it among decoy papers.

The places of the calendar are numbered from 0, three to a day. Each decoy copies the place and the
wait of a planted paper, and both sorts go through the same draws, so they look alike. Only the town
differs: a decoy takes that of any planted paper, so it follows no calendar.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from environment.core.streams import CaseKey, Stream
from environment.worlds.grants.case import (
    ERRANDS_A_DAY,
    TOWNS,
    WEEKDAYS,
    Case,
    Grant,
    Paper,
    Requirement,
    weekday,
)
from environment.worlds.grants.models import GrantsOptions
from environment.worlds.grants.names import grant_names, paper_names

_POOLS = ("train", "validation", "test")
# Close together, so that no grant is cheap to give up.
_LEAST_THOUSANDS, _MOST_THOUSANDS = 200, 400
# A weekday and a count -> every set of so many weekdays that has that one.
_WEEKS_WITH = {
    (day, count): [week for week in combinations(WEEKDAYS, count) if day in week]
    for day in WEEKDAYS
    for count in range(1, len(WEEKDAYS) + 1)
}


@dataclass(eq=False, slots=True)
class _Draft:
    """An errand while it is being drawn."""

    place: int
    town: str
    wait: int = 0
    requires: list[list["_Draft"]] = field(default_factory=list)
    # All papers in `requires`. None is there twice.
    listed: set["_Draft"] = field(default_factory=set)
    name: str = ""

    @property
    def day(self) -> int:
        return _day_of(self.place)

    @property
    def ready(self) -> int:
        """The first place at which this paper is in hand."""
        return (self.day - 1 + self.wait) * ERRANDS_A_DAY if self.wait else self.place + 1


class _Gap(NamedTuple):
    """Room in an errand's requirement for one paper, which must be in hand by place `due`."""

    errand: _Draft
    requirement: list[_Draft]
    due: float

    def takes(self, paper: _Draft) -> bool:
        return paper is not self.errand and paper not in self.errand.listed

    def fill(self, paper: _Draft) -> None:
        self.requirement.append(paper)
        self.errand.listed.add(paper)


def generate(options: GrantsOptions, key: CaseKey) -> Case:
    stream = key.stream("case")
    planted, claims = _plant(stream, options)
    decoys = [
        _Draft(paper.place, stream.choice(planted).town, paper.wait)
        for paper in planted
        for _ in range(options.decoys_each)
    ]
    for claim in claims:
        claim.requires = [[] for _ in range(options.requirements)]
    first_ready = sorted(paper.ready for paper in planted)[math.ceil(options.planted_listed(1)) - 1]
    for paper in planted + decoys:
        if paper.place >= first_ready and stream.chance(options.chained_share):
            paper.requires = [[]]
    # Claims apart from papers, so that every planted paper serves a claim.
    for errands in (claims, planted + decoys):
        all_in_time = errands is claims or not options.blurs_chains
        for_planted, for_decoys = _gaps(stream, options, errands, all_in_time)
        _spread(stream, planted, for_planted, each_once=all_in_time)
        _spread(stream, decoys, for_decoys, each_once=all_in_time)

    papers = _finish_papers(stream, options, planted + decoys)
    grants = _finish_grants(stream, options, claims, key.pool)
    plan: list[list[str]] = [[] for _ in range(options.days)]
    for errand in sorted(planted + claims, key=lambda errand: errand.place):
        plan[errand.day - 1].append(errand.name)
    return Case(options.days, grants, papers, tuple(map(tuple, plan)))


def _day_of(place: int) -> int:
    return place // ERRANDS_A_DAY + 1


def _plant(stream: Stream, options: GrantsOptions) -> tuple[list[_Draft], list[_Draft]]:
    """The calendar's papers and claims, each in order of place."""
    towns = [stream.choice(TOWNS[: options.towns]) for _ in range(options.days)]
    places = stream.shuffled(range(ERRANDS_A_DAY * options.days))[: options.planted_errands]
    errands = [_Draft(place, towns[_day_of(place) - 1]) for place in sorted(places)]

    positions = _paper_positions(stream, options)
    papers = [errand for position, errand in enumerate(errands) if position in positions]
    claims = [errand for position, errand in enumerate(errands) if position not in positions]
    for rank, paper in enumerate(papers):
        # The first claim must find enough papers in hand, and each paper a claim of its own.
        first_use = claims[0 if rank < options.papers_before_a_claim else rank - len(papers)]
        paper.wait = stream.between(0, min(options.longest_wait, first_use.day - paper.day))
    return papers, claims


def _paper_positions(stream: Stream, options: GrantsOptions) -> set[int]:
    """Which of the planted errands are papers: all at the start, and none at the end."""
    errands, papers = options.planted_errands, options.planted_papers
    noise = stream.fractions(errands)
    earliest = sorted(range(errands), key=lambda position: position / errands + noise[position])
    # The last n papers leave room for n claims after them.
    return {
        rank
        if rank < options.papers_before_a_claim
        else min(position, errands - 2 * (papers - rank))
        for rank, position in enumerate(sorted(earliest[:papers]))
    }


def _gaps(
    stream: Stream, options: GrantsOptions, errands: Sequence[_Draft], all_in_time: bool
) -> tuple[list[_Gap], list[_Gap]]:
    """The gaps for planted papers, at least one in each requirement, and those for decoys.

    If every requirement lists exactly one planted paper, then finding a few gives away the rest by
    elimination. So where there are few decoys, planted papers fill some of the other gaps too.
    """
    for_planted: list[_Gap] = []
    for_decoys: list[_Gap] = []
    for errand in errands:
        firsts = [_Gap(errand, requirement, errand.place) for requirement in errand.requires]
        alike = firsts if all_in_time else [gap._replace(due=math.inf) for gap in firsts]
        others = alike * (options.alternatives - 1)
        for _ in range(_rounded(stream, options.planted_listed(len(firsts)) - len(firsts))):
            for_planted.append(others.pop(stream.below(len(others))))
        for_planted += firsts
        for_decoys += others
    return for_planted, for_decoys


def _spread(stream: Stream, papers: Sequence[_Draft], gaps: list[_Gap], each_once: bool) -> None:
    """Fill each gap with a paper that is in hand by then, using all papers about equally.

    With `each_once`, every paper gets a gap before any gets a second.
    """
    papers = sorted(stream.shuffled(papers), key=lambda paper: paper.ready)
    if each_once:
        gaps = _deal(stream, papers, gaps, len(papers))
    gaps = _deal(stream, papers, gaps, len(gaps))
    ready = [paper.ready for paper in papers]
    for gap in gaps:
        in_hand = bisect_right(ready, gap.due)
        paper = papers[stream.below(in_hand)]
        while not gap.takes(paper):
            paper = papers[stream.below(in_hand)]
        gap.fill(paper)


def _deal(stream: Stream, papers: Sequence[_Draft], gaps: list[_Gap], uses: int) -> list[_Gap]:
    """Share up to `uses` gaps among the papers, and return the rest.

    The latest paper draws first, since the fewest gaps come after it.
    """
    too_early = sorted(gaps, key=lambda gap: gap.due)
    within_reach: list[_Gap] = []
    for papers_left, paper in reversed(list(enumerate(papers, 1))):
        while too_early and too_early[-1].due >= paper.ready:
            within_reach.append(too_early.pop())
        # Rounded at random, or the number of a paper's mentions would tell early from late.
        share, passed_over = _rounded(stream, uses / papers_left), []
        while share and within_reach:
            gap = within_reach.pop(stream.below(len(within_reach)))
            if gap.takes(paper):
                gap.fill(paper)
                share, uses = share - 1, uses - 1
            else:
                passed_over.append(gap)
        within_reach += passed_over
    return too_early + within_reach


def _rounded(stream: Stream, number: float) -> int:
    """Up or down, so that on average it is the number."""
    whole, part = divmod(number, 1)
    return int(whole) + stream.chance(part)


def _finish_papers(
    stream: Stream, options: GrantsOptions, drafts: Sequence[_Draft]
) -> tuple[Paper, ...]:
    names = {town: paper_names(stream, town) for town in TOWNS}
    labelled = []
    for draft in stream.shuffled(drafts):
        draft.name, title, office = next(names[draft.town])
        labelled.append((draft, title, office))
    papers = [
        Paper(
            name=draft.name,
            title=title,
            town=draft.town,
            open_on=_open_on(stream, options, draft),
            requires=_requires(draft),
            office=office,
            wait=draft.wait,
        )
        for draft, title, office in labelled
    ]
    papers.sort(key=lambda paper: (TOWNS.index(paper.town), paper.office, paper.name))
    return tuple(papers)


def _finish_grants(
    stream: Stream, options: GrantsOptions, drafts: Sequence[_Draft], pool: str
) -> tuple[Grant, ...]:
    thousands = [stream.between(_LEAST_THOUSANDS, _MOST_THOUSANDS) for _ in drafts]
    # The total's remainder belongs to one split, so that even tiny cases are in no other.
    thousands[0] += (_POOLS.index(pool) - sum(thousands)) % len(_POOLS)
    names, grants = grant_names(stream), []
    for draft, value in zip(stream.shuffled(drafts), thousands, strict=True):
        draft.name, title = next(names)
        grants.append(
            Grant(
                name=draft.name,
                title=title,
                town=draft.town,
                open_on=_open_on(stream, options, draft),
                requires=_requires(draft),
                value=1_000 * value,
                last_day=min(options.days, draft.day + stream.between(0, options.grace_days)),
            )
        )
    return tuple(sorted(grants, key=lambda grant: (grant.last_day, grant.name)))


def _open_on(stream: Stream, options: GrantsOptions, draft: _Draft) -> tuple[str, ...]:
    count = min(len(WEEKDAYS), options.open_days + stream.below(2))
    return stream.choice(_WEEKS_WITH[weekday(draft.day), count])


def _requires(draft: _Draft) -> tuple[Requirement, ...]:
    """In alphabetical order, which is random because the names are."""
    lists = [tuple(sorted([paper.name for paper in papers])) for papers in draft.requires]
    return tuple(sorted(lists))

"""A beam search over calendars, which picks papers as it goes by the grants that they serve."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from environment.worlds.grants.case import Plan, weekday
from environment.worlds.grants.models import GrantsObservation, ShownErrand, ShownGrant, ShownPaper

# The part of a grant's value that its papers stand for. Filing the claim earns the rest.
_WORTH_OF_PAPERS = 0.6
# Filing a claim is this many times as useful as fetching its last paper.
_WEIGHT_OF_A_CLAIM = 2
# A grant that is due in this many days is half as urgent as one due today.
_HALF_URGENT_DAYS = 6

# Errand done -> the day from which a paper is in hand, or that of a claim.
Done = dict[str, int]


class Draft(NamedTuple):
    """The first days of a calendar. The last of `days` may be unfinished."""

    days: Plan
    done: Done
    # Unclaimed grant -> its requirements that no paper applied for will meet in time.
    unmet: dict[str, tuple[list[str], ...]]
    claimed_value: int = 0


class Planner:
    def __init__(self, seen: GrantsObservation) -> None:
        self._seen = seen
        self._grants = {grant.name: grant for grant in seen.grants}
        self._counters: dict[str, dict[str, list[ShownPaper | ShownGrant]]] = {}
        self._users: dict[str, list[ShownGrant]] = defaultdict(list)
        errands: list[ShownPaper | ShownGrant] = [*seen.grants, *seen.papers]
        for errand in errands:
            for day in errand.open_on:
                self._counters.setdefault(day, {}).setdefault(errand.town, []).append(errand)
        for grant in seen.grants:
            for papers in grant.requires:
                for paper in papers:
                    self._users[paper].append(grant)

    def most_urgent_first(self) -> Plan:
        """All remaining days, each spent in the town with the most urgent useful errands."""
        draft = self._start()
        for day in range(self._seen.today, self._seen.total_days + 1):
            _, draft = max(self._next_days(draft, day, branching=1), key=lambda choice: choice[0])
        return draft.days

    def search(self, width: int, branching: int) -> Plan:
        """All remaining days. After each, only the `width` most promising drafts go on."""
        beam = [self._start()]
        for day in range(self._seen.today, self._seen.total_days + 1):
            drafts = {
                frozenset(longer.done): longer
                for draft in beam
                for _, longer in self._next_days(draft, day, branching)
            }
            beam = sorted(drafts.values(), key=lambda draft: -self._promise(draft, day))[:width]
        return beam[0].days

    def _start(self) -> Draft:
        seen = self._seen
        done = seen.in_hand_from | seen.claimed_on
        unmet = {
            grant.name: tuple(lacking(grant, done, grant.last_day))
            for grant in seen.grants
            if grant.name not in done
        }
        return Draft((), done, unmet)

    def _next_days(self, draft: Draft, day: int, branching: int) -> Iterator[tuple[float, Draft]]:
        """Ways to spend the day, each with how urgent and useful its errands are."""
        idle = draft._replace(days=(*draft.days, ()))
        yield 0.0, idle
        for counters in self._counters.get(weekday(day), {}).values():
            yield from self._fill(idle, day, counters, branching)

    def _fill(
        self, draft: Draft, day: int, counters: list[ShownPaper | ShownGrant], branching: int
    ) -> Iterator[tuple[float, Draft]]:
        choices = []
        if len(draft.days[-1]) < self._seen.errands_a_day:
            choices = [
                (use, errand)
                for errand in counters
                if errand.name not in draft.done
                and (use := self._use(draft, errand, day))
                and not lacking(errand, draft.done, day)
            ]
        if not choices:
            yield 0.0, draft
        choices.sort(key=lambda choice: -choice[0])
        for use, errand in choices[:branching]:
            longer = self._after(draft, errand, day)
            for more, filled in self._fill(longer, day, counters, branching):
                yield use + more, filled

    def _use(self, draft: Draft, errand: ShownPaper | ShownGrant, day: int) -> float:
        if isinstance(errand, ShownGrant):
            if draft.unmet[errand.name] or errand.last_day < day:
                return 0.0
            return _WEIGHT_OF_A_CLAIM * errand.value * _urgency(errand, day)
        use = 0.0
        for grant in self._served(draft, errand, day):
            use += grant.value * _urgency(grant, day) / len(draft.unmet[grant.name])
        return use

    def _served(self, draft: Draft, paper: ShownPaper, day: int) -> Iterator[ShownGrant]:
        """The grants that the paper would bring nearer, if applied for on this day."""
        for grant in self._users[paper.name]:
            if day + paper.wait <= grant.last_day:
                for papers in draft.unmet.get(grant.name, ()):
                    if paper.name in papers:
                        yield grant

    def _after(self, draft: Draft, errand: ShownPaper | ShownGrant, day: int) -> Draft:
        days, unmet = (*draft.days[:-1], (*draft.days[-1], errand.name)), dict(draft.unmet)
        if isinstance(errand, ShownGrant):
            del unmet[errand.name]
            value = draft.claimed_value + errand.value
            return Draft(days, draft.done | {errand.name: day}, unmet, value)
        for grant in self._served(draft, errand, day):
            unmet[grant.name] = tuple(
                papers for papers in unmet[grant.name] if errand.name not in papers
            )
        done = draft.done | {errand.name: day + errand.wait}
        return Draft(days, done, unmet, draft.claimed_value)

    def _promise(self, draft: Draft, day: int) -> float:
        """The value claimed by the end of this day, and a part of what is on its way."""
        promise = float(draft.claimed_value)
        for name, unmet in draft.unmet.items():
            grant = self._grants[name]
            if grant.last_day > day:
                promise += _WORTH_OF_PAPERS * grant.value / (1 + len(unmet))
        return promise


def _urgency(grant: ShownGrant, day: int) -> float:
    return 1 / (_HALF_URGENT_DAYS + grant.last_day - day)


def lacking(errand: ShownErrand, done: Done, day: int) -> list[list[str]]:
    return [
        papers
        for papers in errand.requires
        if all(done.get(paper, day + 1) > day for paper in papers)
    ]

"""Drawing the circulars that touch a case, and finding the dated one that applies."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta

from environment.advisor.book import TODAY, DatedCircular, RuleBook, Scheme
from environment.advisor.case import enrolled
from environment.advisor.conditions import Facts
from environment.advisor.models import Circular
from environment.streams import Stream

# How often a circular that would change the verdict is the one that applies.
_DECISIVE_APPLIES = 0.8
_MOST_SWAYED = 4


def draw_one(book: RuleBook, facts: Facts, stream: Stream) -> tuple[Scheme, ...]:
    """Three in five change an answer where one can, one is any that applies, and one is absent."""
    in_reach = _in_reach(book, facts)
    pool = stream.choice([_decisive(book, facts) or in_reach] * 3 + [in_reach, []])
    return (stream.choice(pool),) if pool else ()


def draw_dated(book: RuleBook, facts: Facts, count: int, stream: Stream) -> tuple[Scheme, ...]:
    """Up to `count` schemes as they now stand, first those whose verdict a circular can change."""
    decisive = stream.shuffled(_decisive(book, facts))
    by_scheme: dict[str, Scheme] = {}
    for amended in [*decisive, *stream.shuffled(book.circulars)]:
        by_scheme.setdefault(amended.id, amended)
    # A change that the shortlist would hide must not be the one that applies.
    hidden = {id_ for id_, scheme in by_scheme.items() if not scheme.shortlists(facts)}
    return tuple(
        _with_dates(book, amended, id_ not in hidden and stream.chance(_DECISIVE_APPLIES), stream)
        for id_, amended in list(by_scheme.items())[:count]
    )


def can_sway(book: RuleBook, facts: Facts, count: int) -> bool:
    """Whether dated circulars on `count` schemes would put enough of the answer at stake."""
    least = min(count // 3, _MOST_SWAYED)
    return not least or len({scheme.id for scheme in _decisive(book, facts)}) >= least


def applying(circulars: Iterable[Circular]) -> Circular | None:
    """Of those in force today, the one that started last."""
    in_force = [circular for circular in circulars if circular.starts <= TODAY <= circular.ends]
    return max(in_force, key=lambda circular: circular.starts, default=None)


def _in_reach(book: RuleBook, facts: Facts) -> list[Scheme]:
    return [s for s in book.circulars if s.id not in enrolled(facts) and s.shortlists(facts)]


def _decisive(book: RuleBook, facts: Facts) -> list[Scheme]:
    return [
        amended
        for amended in _in_reach(book, facts)
        if amended.admits(facts) != book.schemes[amended.id].admits(facts)
    ]


def _with_dates(book: RuleBook, amended: Scheme, applies: bool, stream: Stream) -> Scheme:
    """One circular applies. Two others have lapsed, are yet to start or were overtaken."""
    published = book.schemes[amended.id]
    current, rival = (amended, published) if applies else (published, amended)
    others = [scheme for scheme in book.circulars if scheme.id == amended.id and scheme != amended]

    def day(earliest: int, latest: int) -> date:
        return TODAY + timedelta(stream.between(earliest, latest))

    started = stream.between(-300, -60)
    idle_dates = [
        (day(-330, -40), day(-30, -1)),
        (day(1, 45), day(120, 500)),
        (day(started - 200, started - 1), day(0, 500)),
    ]
    circulars = [_dated(published, current, TODAY + timedelta(started), day(0, 500))]
    for version, dates in zip(
        [rival, stream.choice([rival, *others])], stream.shuffled(idle_dates), strict=False
    ):
        circulars.append(_dated(published, version, *dates))
    return replace(current, dated_circulars=tuple(stream.shuffled(circulars)))


def _dated(published: Scheme, version: Scheme, starts: date, ends: date) -> DatedCircular:
    replaced = next((part.text for part in published.rule if part not in version.rule), None)
    return DatedCircular(
        starts, ends, version.circular.text if version.circular else None, replaced
    )

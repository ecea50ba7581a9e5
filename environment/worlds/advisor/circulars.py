"""Drawing the circulars that touch a case, and finding the dated one that applies."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date, timedelta

from environment.core.streams import Stream
from environment.worlds.advisor.book import TODAY, DatedCircular, RuleBook, Scheme
from environment.worlds.advisor.case import enrolled
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.models import Circular

# The most verdicts that a case's dated circulars must put at stake.
_MOST_AT_STAKE = 7
# A little over half, so that ignoring every circular is no better a guess than applying one.
_CHANGE_APPLIES = 0.55


def draw_one(book: RuleBook, facts: Facts, stream: Stream) -> tuple[Scheme, ...]:
    """Three in five change an answer where one can, one is any that applies, and one is absent."""
    in_reach = _in_reach(book.circulars, facts)
    pool = stream.choice([_decisive(book, in_reach, facts) or in_reach] * 3 + [in_reach, []])
    return (stream.choice(pool),) if pool else ()


def draw_dated(book: RuleBook, facts: Facts, count: int, stream: Stream) -> tuple[Scheme, ...]:
    """Up to `count` schemes as they now stand, first those whose verdict a circular can change.

    Nothing, if too few verdicts could change.
    """
    in_reach = _in_reach((*book.circulars, *book.restrictions), facts)
    decisive = _decisive(book, in_reach, facts)
    least = 0 if book.only else min(count // 2, _MOST_AT_STAKE)
    if len({scheme.id for scheme in decisive}) < least:
        return ()
    by_scheme: dict[str, Scheme] = {}
    for amended in [*stream.shuffled(decisive), *stream.shuffled(in_reach)]:
        by_scheme.setdefault(amended.id, amended)
    return tuple(
        _with_dates(book.schemes[id_], amended, [s for s in in_reach if s.id == id_], stream)
        for id_, amended in list(by_scheme.items())[:count]
    )


def applying(circulars: Iterable[Circular]) -> Circular | None:
    """Of those in force today, the one that started last."""
    in_force = [circular for circular in circulars if circular.starts <= TODAY <= circular.ends]
    return max(in_force, key=lambda circular: circular.starts, default=None)


def _in_reach(changes: Iterable[Scheme], facts: Facts) -> list[Scheme]:
    return [s for s in changes if s.id not in enrolled(facts) and s.shortlists(facts)]


def _decisive(book: RuleBook, changes: Iterable[Scheme], facts: Facts) -> list[Scheme]:
    return [s for s in changes if s.admits(facts) != book.schemes[s.id].admits(facts)]


def _with_dates(
    published: Scheme, amended: Scheme, changes: Sequence[Scheme], stream: Stream
) -> Scheme:
    """One circular applies. Two others have lapsed, are yet to start or were overtaken."""
    changed = stream.chance(_CHANGE_APPLIES)
    current, rival = (amended, published) if changed else (published, amended)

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
        [rival, stream.choice(changes)], stream.shuffled(idle_dates), strict=False
    ):
        circulars.append(_dated(published, version, *dates))
    return replace(current, dated_circulars=tuple(stream.shuffled(circulars)))


def _dated(published: Scheme, version: Scheme, starts: date, ends: date) -> DatedCircular:
    replaced = next((part.text for part in published.rule if part not in version.rule), None)
    return DatedCircular(
        starts, ends, version.circular.text if version.circular else None, replaced
    )

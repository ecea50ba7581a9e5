"""Days count from the season's first Monday, moments are seconds, and a week's days are bits."""

from datetime import date, timedelta
from functools import cache

MINUTE, HOUR, DAY = 60, 3_600, 86_400
WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat")
FULL_WEEK = 0b111111
# For each set of days: which they are, and how a muster writes them.
DAYS_IN = [tuple(day for day in range(6) if days >> day & 1) for days in range(FULL_WEEK + 1)]
MARKS = ["".join("P" if day in days else "A" for day in range(6)) for days in DAYS_IN]

_FIRST_MONDAY = date(2025, 4, 7)
_CLOCK = [f" {minute // 60:02}:{minute % 60:02}:" for minute in range(24 * 60)]
_SECONDS = [f"{second:02}" for second in range(60)]


def calendar_date(day: int) -> date:
    return _FIRST_MONDAY + timedelta(day)


@cache
def as_date(day: int | None) -> str | None:
    return None if day is None else calendar_date(day).isoformat()


def as_time(moment: int) -> str:
    return f"{as_date(moment // DAY)}{_CLOCK[moment % DAY // MINUTE]}{_SECONDS[moment % MINUTE]}"


@cache
def office_day(day: int) -> int:
    """This day or the next on which banks open: not a Sunday, or a second or fourth Saturday."""
    is_shut = day % 7 == 6 or (day % 7 == 5 and (calendar_date(day).day - 1) // 7 in (1, 3))
    return office_day(day + 1) if is_shut else day

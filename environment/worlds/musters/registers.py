"""A season written out as the office's tables. Ids are given here, after all rings are planted."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import Any

from environment.worlds.musters.days import DAYS_IN, MARKS, as_date, as_time
from environment.worlds.musters.dice import Dice
from environment.worlds.musters.records import AGENT, Card, Line, Muster, Work, Worker
from environment.worlds.musters.season import Season

Row = tuple[Any, ...]

_FIRST_CARD, _FIRST_WORKER, _FIRST_WORK, _FIRST_MUSTER, _FIRST_LINE = 101, 2001, 11, 501, 10001


def write_up(season: Season, dice: Dice) -> dict[str, list[Row]]:
    """Each table's rows, with every column of `schema.TABLES`."""
    cards = _numbered(sorted(season.cards, key=attrgetter("rank")), _FIRST_CARD)
    workers = _numbered([member for card in cards for member in card.members], _FIRST_WORKER)
    works = _numbered(sorted(season.works, key=attrgetter("sanctioned_on")), _FIRST_WORK)
    musters = [muster for muster in dice.shuffled(season.musters) if muster.lines]
    musters = _numbered(sorted(musters, key=attrgetter("week")), _FIRST_MUSTER)
    for muster in musters:
        muster.lines = _in_roll_order(muster, dice)
        for above, line in pairwise(muster.lines):
            if line.is_ditto:
                line.days = above.days
    lines = _numbered([line for muster in musters for line in muster.lines], _FIRST_LINE)
    receipts = _receipts(musters, dice)
    return {
        "job_cards": [
            (c.id, c.hamlet, as_date(c.issued_on), as_date(c.cancelled_on), c.phone) for c in cards
        ],
        "workers": list(map(_worker_row, workers)),
        "works": list(map(_work_row, works)),
        "musters": [_muster_row(muster, dice) for muster in musters],
        "muster_lines": [row for muster in musters for row in _line_rows(muster, receipts, dice)],
        "payments": list(_payment_rows(lines)),
        "cash_points": sorted(point[:3] for point in season.cash_points),
        "staff": sorted((each.name, each.post, as_date(each.left_on)) for each in season.staff),
        **{
            register: [
                (*notice[:4], *map(as_date, notice.days))
                for notice in sorted(dice.shuffled(notices), key=attrgetter("days"))
            ]
            for register, notices in season.notices.items()
        },
    }


def _numbered(records: list[Any], first: int) -> list[Any]:
    for number, record in enumerate(records, first):
        record.id = number
    return records


def _rounded(place: Sequence[float]) -> list[float]:
    return [round(degrees, 5) for degrees in place]


def _in_roll_order(muster: Muster, dice: Dice) -> list[Line]:
    """By job card or, under a mate who keeps no order, family by family as they came."""
    lines = sorted(muster.lines, key=attrgetter("worker.id"))
    if not muster.gang.keeps_order:
        arrival = {line.worker.card: dice.fraction() for line in lines}
        lines.sort(key=lambda line: arrival[line.worker.card])
    foot = dice.shuffled(line for line in lines if line.is_at_foot)
    return [line for line in lines if not line.is_at_foot] + foot


def _receipts(musters: list[Muster], dice: Dice) -> dict[Line, int]:
    """A family gets one for each week's application. Some go to people who then stay away."""
    number, receipts = dice.between(1_000, 4_000), dict[Line, int]()
    for muster in musters:
        by_card: dict[Card, int] = {}
        for line in dice.shuffled(muster.lines):
            card = line.worker.card
            if line.receipt_of is None and card not in by_card:
                number += 1 + dice.chance(0.2)
                by_card[card] = number
            receipts[line] = receipts[line.receipt_of] if line.receipt_of else by_card[card]
    return receipts


def _worker_row(worker: Worker) -> Row:
    person = worker.name, worker.kin, "F" if worker.is_woman else "M", worker.age
    return (
        worker.id,
        worker.card.id,
        *person,
        worker.bank,
        worker.account,
        as_date(worker.opened_on),
    )


def _work_row(work: Work) -> Row:
    site = work.hamlet, work.survey_no, *_rounded(work.place)
    dates = as_date(work.sanctioned_on), as_date(work.completed_on)
    return work.id, work.kind, work.stage, *site, *dates


def _muster_row(muster: Muster, dice: Dice) -> Row:
    faces: list[Any] = [0] * 6
    women = measured_days = 0
    for line in muster.lines:
        days = DAYS_IN[line.days & muster.open_days]
        measured_days += line.days.bit_count() * line.is_measured
        if line.is_in_photo:
            for day in days:
                faces[day] += 1
            if line.worker.is_woman and not line.has_man_standing_in:
                women += len(days) - (muster.day_without_photo in days)
    for day, count in enumerate(faces):
        if count > 2:  # A face or two is missed, or a passer-by counted.
            error = dice.choice((-2, -1, -1, -1, 1, 1)) if dice.chance(0.2) else 0
            faces[day] += error
            women += error * dice.chance(0.5)
    if muster.day_without_photo is not None:
        faces[muster.day_without_photo] = None
    return (
        muster.id,
        muster.work.id,
        muster.mate.id,
        as_date(muster.monday),
        muster.daily_wage,
        int(
            (measured_days + dice.around(0.9) * muster.work.is_measured_on_site) * muster.daily_wage
        ),
        f"{muster.photo_hash:016x}",
        as_time(muster.photo_at),
        *_rounded(muster.photo_place),
        *faces,
        max(0, min(women, sum(filter(None, faces)))),
    )


def _line_rows(muster: Muster, receipts: dict[Line, int], dice: Dice) -> Iterator[Row]:
    week_start, clock, pasted_at = as_date(muster.monday), muster.entered_at, 0
    entered_at = {}
    for line in sorted(muster.lines, key=attrgetter("is_typed_last")):
        clock += 12 + dice.wait(25)
        if line.is_pasted:
            pasted_at = pasted_at or clock
        entered_at[line] = pasted_at if line.is_pasted else line.entered_at or clock
    for row_no, line in enumerate(muster.lines, 1):
        yield (
            line.id,
            muster.id,
            row_no,
            line.worker.id,
            week_start,
            MARKS[line.days],
            line.days.bit_count(),
            line.wage,
            "signature" if line.is_signed else "thumb",
            receipts[line],
            as_time(entered_at[line]),
            line.login,
        )


def _payment_rows(lines: list[Line]) -> Iterator[Row]:
    credits = {moment: as_time(moment) for moment in {line.credited_at for line in lines}}
    for line in lines:
        credit = line.id, line.account or line.worker.account, credits[line.credited_at]
        if line.withdrawn_at is None:
            yield *credit, None, None, None, None
            continue
        point, wage = line.cash_point, line.wage
        cash = wage if point.gives_change or line.is_emptied else wage - wage % 100
        proof = "passbook" if point.kind != AGENT else "otp" if line.by_otp else "fingerprint"
        yield *credit, as_time(line.withdrawn_at), point.id, cash, proof

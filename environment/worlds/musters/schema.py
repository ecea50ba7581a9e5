"""The registers' tables and columns, as the agent is told of them."""

from functools import cache
from typing import NamedTuple

from environment.worlds.musters.days import WEEKDAYS

FULL_DETAIL = 2


class Column(NamedTuple):
    name: str
    type: str
    detail: int
    """The least `detail` option at which a case has it."""
    meaning: str = ""


class Table(NamedTuple):
    name: str
    row: str
    columns: tuple[Column, ...]


_KEY, _INT, _REAL, _TEXT = "INTEGER PRIMARY KEY", "INTEGER", "REAL", "TEXT"


def _other_office(name: str, row: str, detail: int, *dates: str) -> Table:
    columns = (
        Column("name", _TEXT, detail),
        Column("age", _INT, detail),
        Column("hamlet", _TEXT, detail),
        Column("kin", _TEXT, max(1, detail)),
        *(Column(date, _TEXT, detail) for date in dates),
    )
    return Table(name, row, columns)


TABLES = (
    Table(
        "job_cards",
        "a household",
        (
            Column("card_id", _KEY, 0),
            Column("hamlet", _TEXT, 0),
            Column("issued_on", _TEXT, 1),
            Column("cancelled_on", _TEXT, 1),
            Column("phone", _INT, 2, "empty if it has none"),
        ),
    ),
    Table(
        "workers",
        "an adult on a card",
        (
            Column("worker_id", _KEY, 0),
            Column("card_id", _INT, 0),
            Column("name", _TEXT, 0, "house name, then given name"),
            Column("kin", _TEXT, 1, "father or husband"),
            Column("sex", _TEXT, 1),
            Column("age", _INT, 0),
            Column("bank", _TEXT, 2),
            Column("account", _INT, 1, "the present one"),
            Column("account_opened_on", _TEXT, 2, "a bank numbers its accounts as it opens them"),
        ),
    ),
    Table(
        "works",
        "a site, this year's or earlier",
        (
            Column("work_id", _KEY, 1),
            Column("kind", _TEXT, 1),
            Column("stage", _INT, 2),
            Column("hamlet", _TEXT, 1),
            Column("survey_no", _INT, 2, "the plot of land"),
            Column("lat", _REAL, 2),
            Column("lon", _REAL, 2),
            Column("sanctioned_on", _TEXT, 1),
            Column("completed_on", _TEXT, 1),
        ),
    ),
    Table(
        "musters",
        "one gang's week on one work",
        (
            Column("muster_id", _KEY, 1),
            Column("work_id", _INT, 1),
            Column("mate_id", _INT, 1, "the worker who leads the gang and keeps its roll"),
            Column("week_start", _TEXT, 1, "a Monday"),
            Column(
                "daily_wage",
                _INT,
                1,
                "set by the week's output; people from another hamlet get a tenth more",
            ),
            Column(
                "measured_value", _INT, 2, "the engineer's value of the work, without that tenth"
            ),
            Column(
                "photo_hash",
                _TEXT,
                2,
                "of the week's first photo; like pictures hash alike, as one site's may",
            ),
            Column("photo_at", _TEXT, 2),
            Column("photo_lat", _REAL, 2),
            Column("photo_lon", _REAL, 2),
            *(Column(f"faces_{day}", _INT, 2) for day in WEEKDAYS[:-1]),
            Column("faces_sat", _INT, 2, "counted in each day's photo; empty if it was lost"),
            Column("women_faces", _INT, 2, "the women among them, summed over the week"),
        ),
    ),
    Table(
        "muster_lines",
        "one worker on a muster",
        (
            Column("line_id", _KEY, 0),
            Column("muster_id", _INT, 1),
            Column("row_no", _INT, 2, "its place on the paper roll"),
            Column("worker_id", _INT, 0),
            Column("week_start", _TEXT, 0),
            Column("attendance", _TEXT, 1, "Monday to Saturday: P present, A absent"),
            Column("days", _INT, 1),
            Column("wage", _INT, 0, "rupees"),
            Column("mark", _TEXT, 2, "signature or thumb"),
            Column("demand_no", _INT, 2, "the receipt for the household's application for work"),
            Column("entered_at", _TEXT, 2, "into the computer"),
            Column("entered_by", _TEXT, 2, "a login"),
        ),
    ),
    Table(
        "payments",
        "a line's wage",
        (
            Column("line_id", _KEY, 1),
            Column("account", _INT, 1, "where it was sent"),
            Column("credited_at", _TEXT, 2),
            Column("withdrawn_at", _TEXT, 2, "empty if not yet"),
            Column("cash_point_id", _INT, 2),
            Column("cash", _INT, 2, "rupees taken out"),
            Column("verified_by", _TEXT, 2, "fingerprint, otp by phone, or passbook"),
        ),
    ),
    Table(
        "cash_points",
        "a place to withdraw",
        (
            Column("cash_point_id", _KEY, 2),
            Column("kind", _TEXT, 2),
            Column("km", _INT, 2, "from the village"),
        ),
    ),
    Table(
        "staff",
        "a login of the scheme's office",
        (Column("login", _TEXT, 2), Column("post", _TEXT, 2), Column("left_on", _TEXT, 2)),
    ),
    _other_office("deaths", "a death", 0, "died_on"),
    _other_office("hospital_stays", "a stay", 1, "admitted_on", "discharged_on"),
    _other_office(
        "rations_drawn_outside_district",
        "a month's ration, drawn in person where one is living",
        2,
        "drawn_on",
    ),
)


@cache
def tables_at(detail: int) -> tuple[Table, ...]:
    tables = (
        table._replace(columns=tuple(c for c in table.columns if c.detail <= detail))
        for table in TABLES
    )
    return tuple(table for table in tables if table.columns)

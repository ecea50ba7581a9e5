"""A plan as CSV, as a workbook or as a page, and how to know such a file again."""

import csv
import io
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from panchayat._commands.allocate.files import Row, Sheet, read_sheets, require_openpyxl
from panchayat._commands.allocate.proposal import (
    CARDS,
    HOUSES,
    WORK,
    Family,
    Outcome,
    Plan,
    Scheme,
    id_order,
)

DISCLAIMER = "This is a proposal for people to check, not a decision on anyone's entitlement."

_PAGE_MARK = '<meta name="generator" content="panchayat allocate">'
_FORMULA_MARKS = ("=", "+", "-", "@")
_WIDEST_COLUMN = 60
_LINE_POINTS = 16


class Line(NamedTuple):
    """One family's row. New columns go last, so that programs that count columns keep working."""

    id: str
    name: str
    need_score: float
    mgnrega_days: int
    pm_awas: str
    ration_upgrade: str
    reason: str
    review: str
    proposed_card: str
    verify: str
    as_of: str


# Earlier releases wrote the first eight columns.
_PLAN_HEADINGS = (Line._fields, Line._fields[:8])


def lines(plan: Plan) -> list[Line]:
    """In order of id."""
    rows = []
    for place, family in enumerate(plan.families):
        outcomes = {scheme: share.outcomes[place] for scheme, share in plan.shares.items()}
        awards = {scheme: outcome for scheme, outcome in outcomes.items() if outcome.given}
        reasons = (_reason(scheme, outcome) for scheme, outcome in outcomes.items())
        checks = (f"{s.title}: {'; '.join(o.verify)}." for s, o in awards.items() if o.verify)
        rows.append(
            Line(
                id=family.id,
                name=family.name,
                need_score=family.need,
                mgnrega_days=awards[WORK].given if WORK in awards else 0,
                pm_awas="yes" if HOUSES in awards else "no",
                ration_upgrade="yes" if CARDS in awards else "no",
                reason=" ".join([f"Need is {family.need:.2f}: {family.circumstances}.", *reasons]),
                review=family.review,
                proposed_card=awards[CARDS].card if CARDS in awards else "",
                verify=" ".join(checks),
                as_of=plan.screen.rules.day.isoformat(),
            )
        )
    return sorted(rows, key=lambda line: id_order(line.id))


def _reason(scheme: Scheme, outcome: Outcome) -> str:
    if not outcome.given:
        return f"No {scheme.unit} proposed: {outcome.why}."
    return f"Proposed{', conditional on checks' * bool(outcome.verify)}: {outcome.why}."


def summary(plan: Plan) -> Iterator[str]:
    yield f"Rules as of {plan.screen.rules.day}."
    if WORK in plan.shares:
        yield f"A family may have {plan.screen.annual_day_cap} work days a year."
    for scheme, share in plan.shares.items():
        yield (
            f"{scheme.title}: {share.given} of {share.budget} proposed. Families: "
            f"{len(share.those('proposed'))} served ({share.conditional} on conditions to verify), "
            f"{len(share.those('waiting'))} waiting, {len(share.those('excluded'))} excluded."
        )
    yield f"Families up for review: {sum(bool(family.review) for family in plan.families)}."
    yield DISCLAIMER


def csv_of(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [f"'{cell}" if str(cell).startswith(_FORMULA_MARKS) else cell for cell in row]
        for row in rows
    )
    return text.getvalue().encode()


def workbook_of(sheets: Mapping[str, Sequence[Sequence[Any]]]) -> bytes:
    """Each sheet's first row is its headings."""
    require_openpyxl()
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Alignment, Font, NamedStyle
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    wrapped = Alignment(horizontal="left", vertical="top", wrap_text=True)
    for style, bold in [("Plan", False), ("Plan heading", True)]:
        book.add_named_style(NamedStyle(style, Font("Calibri", 11, bold), alignment=wrapped))
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        for number, column in enumerate(zip(*rows, strict=True), 1):
            width = min(_WIDEST_COLUMN, max(len(str(value)) for value in column) + 2)
            sheet.column_dimensions[get_column_letter(number)].width = width
        for number, row in enumerate(rows, 1):
            # LibreOffice would show only the first line of a row that states no height.
            longest = max(len(str(value)) for value in row)
            sheet.row_dimensions[number].height = _LINE_POINTS * (1 + longest // _WIDEST_COLUMN)
            cells = [None if value == "" else WriteOnlyCell(sheet, value) for value in row]
            for cell in filter(None, cells):
                cell.style = "Plan" if number > 1 else "Plan heading"
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # Or openpyxl would store "=..." as a formula.
            sheet.append(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def as_csv(plan: Plan) -> bytes:
    return csv_of([Line._fields, *lines(plan)])


def as_workbook(plan: Plan) -> bytes:
    totals = [["Summary"], *([sentence] for sentence in summary(plan))]
    try:
        return workbook_of({"Proposal": [Line._fields, *lines(plan)], "Summary": totals})
    except OSError:
        # On a full disk, openpyxl's scratch files fail again as Python exits, with a traceback.
        sys.unraisablehook = lambda _: None
        raise


def as_page(plan: Plan) -> bytes:
    pages = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    page = pages.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return page.render(
        plan=plan,
        mark=_PAGE_MARK,
        work=WORK,
        disclaimer=DISCLAIMER,
        by_reason=_by_reason,
        shared_checks=_shared_checks,
    ).encode()


def _by_reason(outcomes: Sequence[Outcome]) -> dict[str, list[Family]]:
    families = defaultdict(list)
    for outcome in sorted(outcomes, key=lambda outcome: id_order(outcome.family.id)):
        families[outcome.why].append(outcome.family)
    return families


def _shared_checks(outcomes: Sequence[Outcome]) -> list[str]:
    """Those that every family on a list has, which need be read out only once."""
    first = outcomes[0].verify if outcomes else ()
    return [check for check in first if all(check in outcome.verify for outcome in outcomes)]


FORMATS: Mapping[str, Callable[[Plan], bytes]] = {
    ".csv": as_csv,
    ".xlsx": as_workbook,
    ".html": as_page,
}


def is_plan(path: Path) -> bool:
    """Not if someone has added a column, a sheet or a note, which a new plan would lack."""
    if path.suffix.lower() == ".html":
        with path.open("rb") as page:
            return _PAGE_MARK.encode() in page.read(500)
    try:
        table, *others = read_sheets(path)
        headings = tuple(next(table.rows, ()))
        return (
            table.title in (None, "Proposal")
            and headings in _PLAN_HEADINGS
            and all(_is_line(row, len(headings)) for row in table.rows if any(row))
            and all(_is_summary(sheet) for sheet in others if sheet.title)
        )
    except ValueError:
        return False


def _is_line(row: Row, width: int) -> bool:
    cells = dict(zip(Line._fields, row, strict=False))
    return cells.get("pm_awas") in ("yes", "no") and all(c in (None, "") for c in row[width:])


def _is_summary(sheet: Sheet) -> bool:
    rows = [row for row in sheet.rows if any(row)]
    ends_as_ours = bool(rows) and rows[-1][0] == DISCLAIMER
    return sheet.title == "Summary" and ends_as_ours and not any(any(row[1:]) for row in rows)

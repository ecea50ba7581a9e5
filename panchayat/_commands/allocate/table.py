"""Finding the register's table in a file: its sheet, its headings and its rows."""

import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from environment.core.errors import PanchayatError, quote, some_of, unknown
from environment.worlds.village.register import cells
from environment.worlds.village.register.cards import Ladder
from environment.worlds.village.register.entries import Entry, heading_key, read_entries
from panchayat._commands.allocate.columns import ANNUAL, COLUMNS, MONTHLY, completed
from panchayat._commands.allocate.files import Row, Sheet, read_sheets
from panchayat._commands.allocate.headings import (
    COLUMN_BY_KEY,
    holds_remarks,
    is_harmless,
    may_matter,
    may_mean,
    plainly_means,
    subjects,
    would_mislead,
)
from panchayat._commands.allocate.totals import marks_totals, refuse_unmarked_totals

_ROWS_SEARCHED = 30
_MOST_COLUMNS = 16_384  # As in Excel.
_IGNORE = "ignore"


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    number: int
    cells: Row
    names: Sequence[str | None]  # Our column for each cell.

    def required(self) -> tuple[str, ...]:
        only_annual = ANNUAL in self.names and MONTHLY not in self.names
        return "id", ANNUAL if only_annual else MONTHLY, "dependents"

    def missing(self) -> list[str]:
        return [name for name in self.required() if name not in self.names]

    def fit(self) -> tuple[int, int, int]:
        return -len(self.missing()), sum(map(bool, self.names)), sum(map(_filled, self.cells))

    def unused(self) -> list[object]:
        pairs = zip(self.cells, self.names, strict=True)
        return [cell for cell, name in pairs if _filled(cell) and not name]


def read_register(
    path: Path, renames: Sequence[str], sheet_title: str | None, own_ladder: Ladder | None
) -> tuple[list[Entry], list[str]]:
    """The families, and notes on what was read and what was not."""
    renamed = _read_renames(renames)
    try:
        sheets = read_sheets(path)
        header = _find_header(_chosen(sheets, sheet_title), renamed)
        labels = _labels(header)
        columns = {name: column for name, column in COLUMNS.items() if name in labels}
        rows = _rows(header, set(map(heading_key, renamed)))
        read = read_entries(rows, labels, own_ladder, columns, header.required())
        entries = list(map(completed, read))
        refuse_unmarked_totals(entries)
    except (ValueError, OSError) as error:
        raise PanchayatError("bad_register", f"Can't use {path.name}.\n{error}") from None
    title = header.sheet.title
    place = f"row {header.number}" + (f" of the sheet {quote(title)}" if title else "")
    notes = [f"Families read: {len(entries)}, below the headings in {place}."]
    if header.number > 1:
        notes.append("The rows above the headings were not read.")
    if others := [quote(sheet.title) for sheet in sheets if sheet.title != title]:
        notes.append(f"Sheets not used: {', '.join(others)}.")
    if read_as := [
        f"{label} as {name}"
        for name, label in labels.items()
        if heading_key(label[1:-1]) != heading_key(name)
    ]:
        notes.append(f"Read {', '.join(read_as)}.")
    if unused := ", ".join(map(quote, header.unused())):
        notes.append(f"Columns not used: {unused}. --column THEIRS=OURS reads one.")
    return entries, notes


def _read_renames(renames: Sequence[str]) -> dict[str, str]:
    """Their heading -> our column, or `_IGNORE`."""
    renamed: dict[str, str] = {}
    for rename in renames:
        theirs, _, ours = rename.rpartition("=")
        name = (COLUMN_BY_KEY | {_IGNORE: _IGNORE}).get(heading_key(ours))
        if not heading_key(theirs):
            problem = "It should be THEIRS=OURS, like Income=monthly_income."
        elif name is None:
            problem = f"Ours goes after the =. {unknown('column', ours, [*COLUMNS, _IGNORE])}"
        elif heading_key(theirs) in map(heading_key, renamed):
            problem = "Another --column has the same heading."
        elif name != _IGNORE and name in renamed.values():
            problem = "Another --column has the same column."
        elif would_mislead(theirs, name):
            fitting = [n for n in may_mean(theirs, ()) if not would_mislead(theirs, n)]
            advice = f"Give {_flag(theirs, fitting[0])}." if fitting else "Convert and rename it."
            problem = f"The heading shows another unit or meaning than {name} has. {advice}"
        else:
            renamed[theirs] = name
            continue
        raise PanchayatError("bad_parameters", f"Bad --column {quote(rename)}. {problem}")
    return renamed


def _flag(heading: object, name: str) -> str:
    """Fit to be pasted into a shell."""
    rename = f"{cells.text(str(heading)[:200])}={name}"
    # Double quotes work on Windows too, but leave these characters live in a Unix shell.
    return "--column " + (shlex.quote(rename) if re.search(r'["$`\\!]', rename) else f'"{rename}"')


def _chosen(sheets: list[Sheet], title: str | None) -> list[Sheet]:
    if title is None:
        return sheets
    by_title = {sheet.title.casefold(): sheet for sheet in sheets if sheet.title}
    if title.casefold() not in by_title:
        raise ValueError(unknown("sheet", title, filter(None, (sheet.title for sheet in sheets))))
    return [by_title[title.casefold()]]


def _find_header(sheets: Sequence[Sheet], renamed: Mapping[str, str]) -> _Header:
    chosen = {heading_key(theirs): name for theirs, name in renamed.items()}
    candidates = [header for sheet in sheets for header in _top_rows(sheet, chosen)]
    best = max(candidates, key=_Header.fit, default=None)
    if best is None:
        raise ValueError("It holds no rows that can be read.")
    fitting = [
        quote(row.sheet.title) for row in candidates if row.sheet.title and not row.missing()
    ]
    if len(fitting) > 1:
        raise ValueError(f"Several sheets hold a register: {some_of(fitting)}. Give --sheet.")
    for theirs in renamed:
        if heading_key(theirs) not in map(heading_key, best.cells):
            headings = (str(cell) for cell in best.cells if _filled(cell))
            raise ValueError(f"--column: {unknown('heading', theirs, headings)}")
    unread = [cell for cell in best.unused() if heading_key(cell) not in chosen]
    found = set(filter(None, best.names))
    problems = [_question(cell, names) for cell in unread if (names := may_mean(cell, found))]
    if missing := best.missing():
        problems.insert(
            0,
            f"It lacks the required columns {', '.join(missing)}. The likeliest headings are in "
            f"row {best.number}, where these are not ours: "
            f"{', '.join(map(quote, unread)) or 'none'}. "
            f"Name yours like this: {_flag('Your heading', missing[0])}.",
        )
    if problems:
        raise ValueError("\n".join(problems))
    return best


def _question(heading: object, names: Sequence[str]) -> str:
    """About a heading that may be ours. To drop it could change the plan unseen."""
    flags = " or ".join(_flag(heading, name) for name in names if not would_mislead(heading, name))
    if flags:
        advice = f"may be a column of ours. If so, give {flags}."
    else:
        advice = f"has another unit or meaning than our {names[0]}. Convert and rename it."
    return f"{quote(heading)} {advice} To leave it out, give {_flag(heading, _IGNORE)}."


def _top_rows(sheet: Sheet, chosen: Mapping[str, str]) -> Iterator[_Header]:
    """Each row as if it were the header, as far as the first that has the required columns."""
    # Text that is split at the wrong separator seems to have its quotation marks out of place.
    with suppress(*(() if sheet.title else (ValueError,))):
        for number, row in enumerate(islice(sheet.rows, _ROWS_SEARCHED), 1):
            if len(row) > _MOST_COLUMNS:
                raise PanchayatError(
                    "bad_register", f"Row {number} has over {_MOST_COLUMNS} cells."
                )
            header = _Header(sheet, number, row, [_name(cell, chosen) for cell in row])
            yield header
            if not header.missing():
                return


def _name(cell: object, chosen: Mapping[str, str]) -> str | None:
    if not _filled(cell):
        return None
    if name := chosen.get(heading_key(cell)):
        return None if name == _IGNORE else name
    name = plainly_means(cell)
    return None if name in chosen.values() else name


def _labels(header: _Header) -> dict[str, str]:
    labels: dict[str, str] = {}
    for cell, name in zip(header.cells, header.names, strict=True):
        if name in labels:
            raise ValueError(
                f"Row {header.number} has the column {name} twice: {labels[name]} and "
                f"{quote(cell)}. Rename one, or choose with {_flag(cell, name)}."
            )
        if name:
            labels[name] = quote(str(cell).strip())
    return labels


def _rows(header: _Header, chosen: Set[str]) -> Iterator[tuple[int, dict[str, object]]]:
    """No list of headings is whole, so a column that is not ours is also judged by its cells."""
    unread = {
        place: heading
        for place, heading in enumerate(header.cells)
        if not header.names[place] and heading_key(heading) not in chosen
    }
    watched = {place: test for place, h in unread.items() if (test := _test_of_cells(h))}
    headed = {place for place, heading in enumerate(header.cells) if _filled(heading)}
    questions = []
    for number, row in enumerate(header.sheet.rows, header.number + 1):
        if not any(map(_filled, row)) or _numbers_the_columns(row):
            continue
        if header.sheet.title is None and len(row) != len(header.cells):
            raise ValueError(
                f"Row {number} does not have one cell for each heading ({len(row)} for "
                f"{len(header.cells)}). Delete it if it is not a family, and put a value with "
                'commas in quotes: "1,20,000".'
            )
        for place, (name, cell) in enumerate(zip(header.names, row, strict=False)):
            if (name or place in unread) and marks_totals(cell, name):
                raise ValueError(
                    f"Row {number}, column {quote(header.cells[place] or place + 1)}: "
                    f"{quote(cell)} marks a row of totals, not a family: delete the row."
                )
            if place in watched and not cells.is_blank(cell) and watched[place](cell):
                del watched[place]
                questions.append(_question_of_cell(unread[place], number, cell))
        _refuse_headless(number, row, headed)
        yield number, {name: cell for name, cell in zip(header.names, row, strict=False) if name}
    if questions:
        raise ValueError("\n".join(questions))


def _test_of_cells(heading: object) -> Callable[[object], object] | None:
    """What tells that a cell under this unread heading may bear on the plan."""
    if not _filled(heading):
        return None
    if is_harmless(heading):
        return subjects if holds_remarks(heading) else None
    return _filled if subjects(heading) else may_matter


def _question_of_cell(heading: object, number: int, cell: object) -> str:
    ours = " or ".join(subjects(cell) or subjects(heading)) or "one"
    return (
        f"{quote(heading)} is not read, and may bear on the plan: row {number} has {quote(cell)}. "
        f"To leave it out, give {_flag(heading, _IGNORE)}. To use it, put a column of ours in "
        f"place of ignore, or first enter what it shows in {ours}."
    )


def _numbers_the_columns(row: Row) -> bool:
    """As a form does under its headings. A spreadsheet stores a typed (1) as -1."""
    typed = [str(cell).removesuffix(".0").strip("()[]-. ") for cell in row if _filled(cell)]
    return len(typed) > 2 and all(cell == str(place) for place, cell in enumerate(typed, 1))


def _refuse_headless(number: int, row: Row, headed: Set[int]) -> None:
    """A heading merged over two columns leaves one bare. Left of all headings are row numbers."""
    for place in range(min(headed), len(row)):
        if place not in headed and _filled(row[place]) and may_matter(row[place]):
            raise ValueError(
                f"Row {number} has {quote(row[place])} in column {place + 1}, which has no "
                "heading, and it may bear on the plan. Give the column a heading, or delete it."
            )


def _filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())

"""Finding the register's table in a file: its sheet, its headings and its rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from environment.core.errors import PanchayatError, quote, some_of, unknown
from environment.worlds.village.register.cards import Ladder
from environment.worlds.village.register.entries import (
    COLUMN_BY_KEY,
    COLUMNS,
    REQUIRED,
    Entry,
    heading_key,
    read_entries,
)
from panchayat._commands.allocate.files import Row, Sheet, read_sheets

_ROWS_SEARCHED = 30


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    number: int
    cells: Row
    names: Sequence[str | None]  # Our column for each cell.

    def missing(self) -> list[str]:
        return [name for name in REQUIRED if name not in self.names]

    def fit(self) -> tuple[int, int, int]:
        return -len(self.missing()), sum(map(bool, self.names)), sum(map(_filled, self.cells))

    def unused(self) -> list[str]:
        pairs = zip(self.cells, self.names, strict=True)
        return [quote(cell) for cell, name in pairs if _filled(cell) and not name]


def read_register(
    path: Path, renames: Sequence[str], sheet_title: str | None, own_ladder: Ladder | None
) -> tuple[list[Entry], list[str]]:
    """The families, and notes on what was read and what was not."""
    renamed = _read_renames(renames)
    try:
        sheets = read_sheets(path)
        header = _find_header(_chosen(sheets, sheet_title), renamed)
        entries = read_entries(_rows(header), _labels(header), own_ladder)
    except (ValueError, OSError) as error:
        raise PanchayatError("bad_register", f"Can't use {path.name}.\n{error}") from None
    title = header.sheet.title
    place = f"row {header.number}" + (f" of the sheet {quote(title)}" if title else "")
    notes = [f"Families read: {len(entries)}, below the headings in {place}."]
    if header.number > 1:
        notes.append("The rows above the headings were not read.")
    if others := [quote(sheet.title) for sheet in sheets if sheet.title != title]:
        notes.append(f"Sheets not used: {', '.join(others)}.")
    if unused := header.unused():
        notes.append(f"Columns not used: {', '.join(unused)}. --column THEIRS=OURS reads one.")
    return entries, notes


def read_ladder(cards: str | None) -> Ladder | None:
    try:
        return None if cards is None else Ladder(cards.split(","))
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"Bad --cards {quote(cards)}. {error}.") from None


def _read_renames(renames: Sequence[str]) -> dict[str, str]:
    """Our column -> their heading."""
    renamed: dict[str, str] = {}
    for rename in renames:
        theirs, _, ours = rename.rpartition("=")
        name = COLUMN_BY_KEY.get(heading_key(ours))
        if not heading_key(theirs):
            problem = "It should be THEIRS=OURS, like Income=monthly_income."
        elif name is None:
            problem = f"Ours goes after the =. {unknown('column', ours, COLUMNS)}"
        elif name in renamed or heading_key(theirs) in map(heading_key, renamed.values()):
            problem = "Another --column has the same heading or the same column."
        else:
            renamed[name] = theirs
            continue
        raise PanchayatError("bad_parameters", f"Bad --column {quote(rename)}. {problem}")
    return renamed


def _chosen(sheets: list[Sheet], title: str | None) -> list[Sheet]:
    if title is None:
        return sheets
    by_title = {sheet.title.casefold(): sheet for sheet in sheets if sheet.title}
    if title.casefold() not in by_title:
        raise ValueError(unknown("sheet", title, filter(None, (sheet.title for sheet in sheets))))
    return [by_title[title.casefold()]]


def _find_header(sheets: Sequence[Sheet], renamed: Mapping[str, str]) -> _Header:
    names = {key: name for key, name in COLUMN_BY_KEY.items() if name not in renamed}
    names |= {heading_key(theirs): name for name, theirs in renamed.items()}
    candidates = [header for sheet in sheets for header in _top_rows(sheet, names)]
    best = max(candidates, key=_Header.fit, default=None)
    if best is None:
        raise ValueError("It holds no rows that can be read.")
    fitting = [
        quote(row.sheet.title) for row in candidates if row.sheet.title and not row.missing()
    ]
    if len(fitting) > 1:
        raise ValueError(f"Several sheets hold a register: {some_of(fitting)}. Give --sheet.")
    for name, theirs in renamed.items():
        if name not in best.names:
            headings = (str(cell) for cell in best.cells if _filled(cell))
            raise ValueError(f"--column: {unknown('heading', theirs, headings)}")
    if missing := best.missing():
        raise ValueError(
            f"It lacks the required columns {', '.join(missing)}. The likeliest headings are in "
            f"row {best.number}, where these are not ours: {', '.join(best.unused()) or 'none'}. "
            f'Name yours like this: --column "Your heading={missing[0]}".'
        )
    return best


def _top_rows(sheet: Sheet, names: Mapping[str, str]) -> Iterator[_Header]:
    """Each row as if it were the header, as far as the first that has the required columns."""
    # Text that is split at the wrong separator seems to have its quotation marks out of place.
    with suppress(*(() if sheet.title else (ValueError,))):
        for number, row in enumerate(islice(sheet.rows, _ROWS_SEARCHED), 1):
            header = _Header(sheet, number, row, [names.get(heading_key(cell)) for cell in row])
            yield header
            if not header.missing():
                return


def _labels(header: _Header) -> dict[str, str]:
    labels: dict[str, str] = {}
    for cell, name in zip(header.cells, header.names, strict=True):
        if name in labels:
            raise ValueError(f"Row {header.number} has the column {name} twice. Rename one.")
        if name:
            labels[name] = quote(str(cell).strip())
    return labels


def _rows(header: _Header) -> Iterator[tuple[int, dict[str, object]]]:
    for number, row in enumerate(header.sheet.rows, header.number + 1):
        if not any(map(_filled, row)):
            continue
        if header.sheet.title is None and len(row) != len(header.cells):
            raise ValueError(
                f"Row {number} does not have one cell for each heading ({len(row)} for "
                f"{len(header.cells)}). Delete it if it is not a family, and put a value with "
                'commas in quotes: "1,20,000".'
            )
        yield number, {name: cell for name, cell in zip(header.names, row, strict=False) if name}


def _filled(cell: object) -> bool:
    return cell is not None and bool(str(cell).strip())

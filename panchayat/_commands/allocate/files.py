"""CSV and xlsx files as rows of cells."""

import csv
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from environment.core.errors import PanchayatError

Row = Sequence[object]

_MOST_MEGABYTES = 50
_SEPARATORS = ",;\t|"


class Sheet(NamedTuple):
    """One way to read a file: a workbook's sheet, or text split at one separator."""

    title: str | None  # None for text.
    rows: Iterator[Row]


def read_sheets(path: Path) -> list[Sheet]:
    """Rows are read as they are asked for. What is wrong with the file raises ValueError."""
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise ValueError(f"{suffix} files are not read. Save it as .xlsx or as CSV UTF-8.")
    _check_size(path.stat().st_size)
    content = path.read_bytes()
    if suffix in (".xlsx", ".xlsm"):
        return _workbook_sheets(content)
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("It is not UTF-8 text. Save it as CSV UTF-8 or as .xlsx.") from None
    return [Sheet(None, _text_rows(text, separator)) for separator in _SEPARATORS]


def _check_size(size: int) -> None:
    if size > _MOST_MEGABYTES * 2**20:
        raise ValueError(f"It holds over {_MOST_MEGABYTES} MB. Save the register alone in a file.")


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    # Strict, or a quote left open would swallow the families below it.
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = 0
    try:
        for row in reader:
            number += 1
            yield row
    except csv.Error as error:
        raise ValueError(f"Row {number + 1} has a quotation mark out of place ({error}).") from None


def require_openpyxl() -> None:
    if find_spec("openpyxl") is None:
        raise PanchayatError(
            "missing_extra",
            "xlsx files need openpyxl: pip install 'village-welfare-allocator[xlsx]'. Or use CSV.",
        )


@contextmanager
def _reading_workbook() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # A damaged workbook can fail anywhere in zip, XML or openpyxl.
        raise ValueError(
            f"It is damaged, locked with a password or not an xlsx workbook ({error})."
        ) from None


def _workbook_sheets(content: bytes) -> list[Sheet]:
    require_openpyxl()
    import openpyxl

    # They are about styles and extensions that would be lost on saving, and nothing is saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    with _reading_workbook():
        unpacked = sum(part.file_size for part in ZipFile(io.BytesIO(content)).infolist())
    _check_size(unpacked)
    with _reading_workbook():
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    return [Sheet(sheet.title, _sheet_rows(sheet)) for sheet in book.worksheets]


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state too small a size, which would cut rows off.
    with _reading_workbook():
        yield from sheet.iter_rows(values_only=True)

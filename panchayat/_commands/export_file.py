"""The file of an export: JSON Lines, or Parquet if its name says so."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from environment.core.errors import PanchayatError
from environment.core.models import ROW_COLUMNS, ResetParams
from environment.core.rules import Json
from panchayat._files import write_whole

_COLUMNS = ROW_COLUMNS | (ResetParams.model_fields.keys() - {"actions"})
_ROWS_A_GROUP = 1000
_LONGEST_ROW = 64 * 1024**2


def write_rows(rows: Iterable[Json], path: Path, force: bool) -> None:
    write = _write_parquet if path.suffix.lower() == ".parquet" else write_lines
    with write_whole(path, is_ours=_is_an_export, force=force) as file:
        write(rows, file)


def write_lines(rows: Iterable[Json], file: BinaryIO) -> None:
    file.writelines(orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE) for row in rows)


def _write_parquet(rows: Iterable[Json], file: BinaryIO) -> None:
    tables = _tables(iter(rows))
    first = next(tables)
    with _pyarrow().parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)


def _tables(rows: Iterator[Json]) -> Iterator[Any]:
    arrow = _pyarrow()
    while group := list(islice(rows, _ROWS_A_GROUP)):
        columns = {name: [row[name] for row in group] for name in group[0]}
        # A struct would give every message each field of all the others, and so change it.
        for name in columns.keys() & {"messages", "tools"}:
            texts = [[orjson.dumps(item).decode() for item in items] for items in columns[name]]
            columns[name] = arrow.array(texts).cast(arrow.list_(arrow.json_()))
        yield arrow.table(columns)


def _is_an_export(path: Path) -> bool:
    """Not if somebody has added a line or a column to it, such as their model's replies."""
    try:
        with path.open("rb") as file:
            if file.peek().startswith(b"PAR1"):
                return _are_our_columns(_pyarrow().parquet.read_schema(path).names)
            lines = iter(partial(file.readline, _LONGEST_ROW), b"")
            return all(_are_our_columns(orjson.loads(line)) for line in lines)
    except (ValueError, TypeError):
        return False


def _are_our_columns(names: Iterable[str]) -> bool:
    return {"format_version", "environment", "task_id"} <= set(names) <= _COLUMNS


def _pyarrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise PanchayatError(
            "bad_parameters", 'Parquet needs pyarrow: pip install ".[parquet]".'
        ) from None
    return pyarrow

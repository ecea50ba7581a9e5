"""A run on disk: JSON Lines, only ever appended to, so that a kill can tear one line at most."""

import codecs
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import orjson
from pydantic import Field, TypeAdapter, ValidationError

from environment.core import Json
from environment.errors import PanchayatError, explain
from panchayat._commands.eval.records import FORMAT_VERSION, Outage, Plan, Run, Scored

Keep = Callable[[Scored | Outage], None]

_LINE: TypeAdapter[Scored | Outage] = TypeAdapter(
    Annotated[Scored | Outage, Field(discriminator="kind")]
)


def read(path: Path) -> Run:
    with _opened(path, "rb") as file:
        return _parse(file, path)[0]


@contextmanager
def resuming(path: Path | None, plan: Plan) -> Iterator[tuple[Run, Keep]]:
    """What the file holds so far, and how to add to it. With no path, the run is in memory."""
    if path is None:
        run = Run(plan)
        yield run, run.add
        return
    if path.exists() and not path.is_file():
        raise PanchayatError("bad_run_file", f"Can't keep a run in {path}: it is no plain file.")
    with _opened(path, "a+b") as file:
        _lock(file, path)
        run = _mend(file, path, plan)

        def keep(line: Scored | Outage) -> None:
            _append(file, path, line.model_dump_json().encode() + b"\n")
            run.add(line)

        yield run, keep


def _opened(path: Path, mode: str) -> BinaryIO:
    try:
        return path.open(mode)  # type: ignore[return-value]
    except OSError as error:
        raise PanchayatError("bad_run_file", f"Can't open {path}: {error.strerror}.") from None


def _append(file: BinaryIO, path: Path, data: bytes) -> None:
    """Past the buffer, which would otherwise try a failed write again when the file closes."""
    try:
        while data:
            data = data[os.write(file.fileno(), data) :]
    except OSError as error:
        raise PanchayatError(
            "bad_run_file", f"Can't write to {path}: {error.strerror}. The run can be resumed."
        ) from None


def _lock(file: BinaryIO, path: Path) -> None:
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise PanchayatError("bad_run_file", f"Another run is writing to {path}.") from None


def _mend(file: BinaryIO, path: Path, plan: Plan) -> Run:
    """Make the file end with a whole line. Unless it is this run's own, it is left untouched."""
    header = plan.model_dump_json().encode() + b"\n"
    file.seek(0)
    if header.startswith(begun := file.read(len(header) + 1)):
        run, ending = Run(plan), header.removeprefix(begun)
    else:
        file.seek(0)
        run, end = _parse(file, path)
        if changes := list(_changes(run.plan.model_dump(), plan.model_dump())):
            raise PanchayatError(
                "other_settings",
                f"{path} holds a run with other settings: {'; '.join(changes)}. "
                "Repeat its settings to resume it, or give another --out.",
            )
        file.truncate(end)
        file.seek(end - 1)
        ending = b"" if file.read(1) == b"\n" else b"\n"
    _append(file, path, ending)
    return run


def _changes(stored: Json, wanted: Json) -> Iterator[str]:
    for name in stored | wanted:
        was, now = stored.get(name), wanted.get(name)
        if name == "player":
            yield from _changes(stored[name], wanted[name])
        elif was != now:
            yield f"{name} was {orjson.dumps(was).decode()}, not {orjson.dumps(now).decode()}"


def _parse(file: BinaryIO, path: Path) -> tuple[Run, int]:
    """The run, and the offset at which its last whole line ends."""
    first = file.readline()
    run, end = Run(_plan(first.removeprefix(codecs.BOM_UTF8), path)), len(first)
    for number, line in enumerate(file, 2):
        try:
            if line.strip():
                run.add(_LINE.validate_json(line))
        except ValidationError as error:
            if not line.endswith(b"\n"):
                break
            raise PanchayatError(
                "bad_run_file",
                f"Line {number} of {path} is damaged. {explain(error)} "
                "Delete the line, and resuming will play its episode again.",
            ) from None
        end += len(line)
    return run, end


def _plan(line: bytes, path: Path) -> Plan:
    try:
        match orjson.loads(line):
            case {"kind": "run", "format_version": int(version)} if version > FORMAT_VERSION:
                cause = f"Its format is version {version}, which needs a later panchayat."
            case {"kind": "run", "format_version": _} as fields:
                return Plan.model_validate(fields)
            case _:
                cause = "Its first line is not the settings of a run."
    except orjson.JSONDecodeError:
        cause = "Its first line is not JSON."
    except ValidationError as error:
        cause = explain(error)
    raise PanchayatError("bad_run_file", f"{path} can't be read as a run file. {cause}")

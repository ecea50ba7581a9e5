"""A run on disk: JSON Lines, only ever appended to, so that a kill can tear one line at most."""

import codecs
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

import orjson
from pydantic import Field, TypeAdapter, ValidationError

from environment.core.errors import PanchayatError, explain, quote, some_of
from environment.core.rules import Json
from environment.migrations.run_files import upgraded_episode
from panchayat._client.settings import registry
from panchayat._commands.eval.records import FORMAT_VERSION, Attempt, Plan, Record, Scored
from panchayat._commands.eval.run import Run
from panchayat._commands.report.privacy import without_records

Keep = Callable[[Attempt], None]
Modules = Callable[[Iterable[str]], dict[str, str]]

_OPENING = b'{"kind":"'
_LINE: TypeAdapter[Plan | Attempt] = TypeAdapter(
    Annotated[Plan | Attempt, Field(discriminator="kind")]
)


def read(path: Path, advance: Callable[[int], None] = lambda size: None) -> Run:
    """`advance` is told the bytes of each line as it is read."""
    with _opened(path, "rb") as file:
        return _parse(file, path, advance)[0]


def episode_at(path: Path, offset: int) -> Scored:
    """The whole of an episode, of which a `Run` holds only the figures."""
    with _opened(path, "rb") as file:
        file.seek(offset)
        return Scored.model_validate(upgraded_episode(registry(), orjson.loads(file.readline())))


def recorded_plan(path: Path | None) -> Plan | None:
    """The settings of the run in a file. If it holds none, `resuming` will say why."""
    if path is not None and path.is_file():
        with suppress(PanchayatError), _opened(path, "rb") as file:
            return _plan(file.readline(), path)
    return None


def recorded_versions(path: Path | None) -> dict[str, int]:
    return plan.task_versions if (plan := recorded_plan(path)) else {}


@contextmanager
def resuming(path: Path | None, plan: Plan, modules: Modules) -> Iterator[tuple[Run, Keep]]:
    """What the file holds so far, and how to add to it. With no path, the run is in memory."""
    if path is None:
        run = Run(plan)
        yield run, run.add
        return
    if path.exists() and not path.is_file():
        raise PanchayatError("bad_run_file", f"Can't keep a run in {path}: it is no plain file.")
    with _opened(path, "a+b") as file:
        _lock(file, path)
        run = _mend(file, path, plan, modules)
        # A run grows with its first new line, so that one refused before then stays as it was.
        header = _encoded(plan) if plan.cases > run.plan.cases else b""
        run.plan = plan

        def keep(line: Attempt) -> None:
            nonlocal header
            new_modules = _new_modules(run, modules(()), path)
            if isinstance(line, Scored):
                line.modules = new_modules
            _append(file, path, header + _encoded(line))
            header = b""
            run.add(line)

        yield run, keep


def _opened(path: Path, mode: str) -> BinaryIO:
    try:
        return path.open(mode)  # type: ignore[return-value]
    except OSError as error:
        raise PanchayatError("bad_run_file", f"Can't open {path}: {error.strerror}.") from None


def _encoded(record: Record) -> bytes:
    return record.model_dump_json().encode() + b"\n"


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


def _mend(file: BinaryIO, path: Path, plan: Plan, modules: Modules) -> Run:
    """Make the file end with a whole line. If it holds another run, it is left untouched."""
    header = _encoded(plan)
    file.seek(0)
    if header.startswith(begun := file.read(len(header) + 1)):
        _append(file, path, header.removeprefix(begun))
        return Run(plan)
    file.seek(0)
    run, end = _parse(file, path)
    if refusal := _refusal(run.plan, plan):
        if run.played:
            raise PanchayatError("other_settings", f"{path} {refusal}, or give another --out.")
        # No score is lost, and a flag that stopped the run at its first call can be put right.
        file.truncate(0)
        _append(file, path, header)
        return Run(plan)
    _new_modules(run, modules(run.modules), path)
    file.truncate(end)
    file.seek(end - 1)
    if file.read(1) != b"\n":
        _append(file, path, b"\n")
    return run


def _new_modules(run: Run, loaded: dict[str, str], path: Path) -> dict[str, str]:
    """Those that the run has no record of. One that differs from its record is refused."""
    if changed := [name for name in loaded if run.modules.get(name, loaded[name]) != loaded[name]]:
        raise PanchayatError(
            "other_settings",
            f"{path} holds a run of the policy before a change to {some_of(changed)}. "
            "Undo the change to resume it, or give another --out.",
        )
    return {name: digest for name, digest in loaded.items() if name not in run.modules}


def _refusal(stored: Plan, wanted: Plan) -> str | None:
    if stored.seal_id and wanted.seal_id and stored.seal_id != wanted.seal_id:
        return (
            f"was sealed with another key, whose id is {quote(stored.seal_id)}; this key's is "
            f"{quote(wanted.seal_id)}. Set PANCHAYAT_SEAL_KEY to the other to resume it"
        )
    # The tasks' versions fix the scores, so the package's own may differ.
    free = {"panchayat_version", "cases"} if wanted.cases > stored.cases else {"panchayat_version"}
    if changes := "; ".join(_changes(*(p.model_dump(exclude=free) for p in (stored, wanted)))):
        return f"holds a run with other settings: {changes}. Repeat its settings to resume it"
    return None


def _changes(stored: Json, wanted: Json) -> Iterator[str]:
    for name in stored | wanted:
        was, now = stored.get(name), wanted.get(name)
        if name == "player":
            yield from _changes(stored[name], wanted[name])
        elif was != now and name == "options" and any(map(_holds_records, (stored, wanted))):
            yield "options, which hold your own records, were not the same"
        elif was != now:
            yield f"{name} was {orjson.dumps(was).decode()}, not {orjson.dumps(now).decode()}"


def _holds_records(settings: Json) -> bool:
    return without_records(settings) != settings


def _parse(
    file: BinaryIO, path: Path, advance: Callable[[int], None] = lambda size: None
) -> tuple[Run, int]:
    """The run, and the offset at which its last whole line ends."""
    first = file.readline()
    run, end = Run(_plan(first, path)), len(first)
    for number, line in enumerate(file, 2):
        try:
            record = _LINE.validate_json(line) if line.strip() else None
        except ValidationError as error:
            if _is_torn(line):
                break
            raise PanchayatError(
                "bad_run_file",
                f"Line {number} of {path} is damaged. {explain(error)} "
                "Delete the line, and resuming will play its episode again.",
            ) from None
        if isinstance(record, Plan):
            _grow(run, record, f"Line {number} of {path}")
        elif record is not None:
            run.add(record, offset=end)
        end += len(line)
        advance(len(line))
    return run, end


def _is_torn(line: bytes) -> bool:
    """The start of a line of ours, or the zeros that a power cut leaves. Other text is kept."""
    return not line.endswith(b"\n") and _OPENING.startswith(line.strip(b"\0")[: len(_OPENING)])


def _grow(run: Run, plan: Plan, place: str) -> None:
    if _refusal(run.plan, plan):
        raise PanchayatError(
            "bad_run_file", f"{place} begins another run. Keep each run in a file of its own."
        )
    run.plan = plan


def _plan(line: bytes, path: Path) -> Plan:
    try:
        match orjson.loads(line.removeprefix(codecs.BOM_UTF8)):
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

"""Writing a file whole or not at all, and never over somebody else's."""

import os
import secrets
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from environment.core.errors import PanchayatError


def check_replaceable(path: Path, *, is_ours: Callable[[Path], bool], force: bool = False) -> None:
    """Refuse what `write_whole` would, for a command that has long work to do before it writes.

    `is_ours` is asked only about a regular file that is not empty.
    """
    with _reported(path):
        if _is_stream(path) or not path.exists():
            return
        if not os.access(path, os.W_OK):
            raise PanchayatError("bad_parameters", f"Can't write {path}: it is read-only.")
        if not (force or path.stat().st_size == 0 or is_ours(path)):
            raise PanchayatError(
                "bad_parameters",
                f"{path} exists, and is not this command's own output. "
                "Name another file, or give --force to replace it.",
            )


@contextmanager
def write_whole(
    path: Path, *, is_ours: Callable[[Path], bool], force: bool = False
) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends well.

    A link is followed. A pipe or a device can't be replaced, so it is written as it stands.
    """
    check_replaceable(path, is_ours=is_ours, force=force)
    with _reported(path), path.open("ab") if _is_stream(path) else _draft_of(path) as file:
        yield file


@contextmanager
def _draft_of(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".panchayat-{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_access(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())  # Or a power cut could leave the new name on an empty file.
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(source: Path, draft: Path) -> None:
    """Before anything is written, so that a private file's successor is never open to others."""
    status = source.stat()
    if sys.platform != "win32":
        with suppress(OSError):  # Anyone may keep a group of theirs, but only root the owner.
            os.chown(draft, -1, status.st_gid)
            os.chown(draft, status.st_uid, -1)
    with suppress(PermissionError):  # Some file systems have no modes.
        draft.chmod(stat.S_IMODE(status.st_mode))


def _is_stream(path: Path) -> bool:
    """Also /dev/stdout when the shell sent it to a file, which the shell still holds open."""
    named_stream = path.as_posix().startswith(("/dev/std", "/dev/fd/", "/proc/self/fd/"))
    return named_stream or (path.exists() and not path.is_file())


@contextmanager
def _reported(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` does. The command ends quietly.
    except OSError as error:
        cause = error.strerror or error
        raise PanchayatError("bad_parameters", f"Can't write {path}: {cause}.") from None

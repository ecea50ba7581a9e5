"""The few settings that the library reads. The server's own are no concern of a guest."""

import os
from functools import cache
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values

from environment.core.errors import PanchayatError
from environment.core.registry import CACHE_BYTES, Registry
from environment.loading import load_registry, warn_of_refusals


def read_settings(*names: str) -> dict[str, str]:
    """Those that are set, in the environment or else in `.env`. Empty counts as not set."""
    in_file = dotenv_values(stream=StringIO(_dot_env(names)))
    return {
        name.upper(): value
        for name, value in (*in_file.items(), *os.environ.items())
        if value and name.upper() in names
    }


def _dot_env(names: tuple[str, ...]) -> str:
    path = Path(".env")
    try:
        return path.read_text("utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError as error:
        letters = error.object.replace(b"\0", b"").upper()
    if any(name.encode() in letters for name in names):
        raise PanchayatError("bad_settings", ".env is not UTF-8. Save it as that.")
    return ""  # It names none of these settings, so it is another program's.


def new_registry(cache_bytes: int = CACHE_BYTES) -> Registry:
    found = read_settings("PANCHAYAT_TASK_DIR", "PANCHAYAT_SEAL_KEY")
    folder = found.get("PANCHAYAT_TASK_DIR")
    task_dir = None if folder is None else Path(folder)
    return load_registry(task_dir, found.get("PANCHAYAT_SEAL_KEY"), cache_bytes)


@cache
def registry() -> Registry:
    return warn_of_refusals(new_registry())


@cache
def api_token() -> str | None:
    return read_settings("PANCHAYAT_API_TOKEN").get("PANCHAYAT_API_TOKEN")

"""The one reader of `.env`, for the server and the library. No simulation imports it."""

import os
import re
from io import StringIO
from pathlib import Path

from dotenv import dotenv_values
from dotenv.parser import parse_stream

from environment.core.errors import PanchayatError

_TOKEN = "PANCHAYAT_API_TOKEN"


def read_settings(*prefixes: str) -> dict[str, str]:
    """The names that begin so, from the environment or else `.env`. Empty counts as not set."""
    text = _dot_env(prefixes)
    lines = list(parse_stream(StringIO(text)))
    for line in lines:
        written = line.original.string.strip().removeprefix("export ").upper()
        name = re.split(r"\W", written.replace("-", "_"))[0]
        if name.startswith(prefixes) and (line.error or "-" in str(line.key)):  # Or it is skipped.
            raise PanchayatError("bad_settings", f"In .env, write {name} as {name}=value.")
    in_file = dotenv_values(stream=StringIO(text))
    found = {
        name.upper(): value
        for name, value in (*in_file.items(), *os.environ.items())
        if value and name.upper().startswith(prefixes)
    }
    as_written = {line.key: line.value for line in lines}
    if _TOKEN.startswith(prefixes) and as_written.get(_TOKEN) and _TOKEN not in found:
        raise PanchayatError("bad_settings", f"In .env, {_TOKEN} names a variable that is not set.")
    return found


def _dot_env(prefixes: tuple[str, ...]) -> str:
    path = Path(".env")
    try:
        return path.read_text("utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError as error:
        letters = error.object.replace(b"\0", b"").upper()
    if any(prefix.encode() in letters for prefix in prefixes):
        raise PanchayatError("bad_settings", ".env is not UTF-8. Save it as that.")
    return ""  # It names none of these settings, so it is another program's.

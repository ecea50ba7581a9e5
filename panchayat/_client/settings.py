"""The few settings that the library reads. The server's own are no concern of a guest."""

from functools import cache
from pathlib import Path

from environment.core.registry import CACHE_BYTES, Registry
from environment.loading import load_registry, warn_of_refusals
from environment.settings import read_settings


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

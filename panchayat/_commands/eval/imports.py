"""The code behind a user's policy, so that one run never mixes two versions of it."""

import hashlib
import sys
import sysconfig
from collections.abc import Iterable
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Imports:
    """Make it before importing the policy. Packages loaded by then are taken for our own."""

    def __init__(self, policy_module: str) -> None:
        self._ours = set(map(_package, list(sys.modules))) - {_package(policy_module)}
        self._seen: set[str] = set()
        self._digests: dict[str, str] = {}

    def digests(self, expected: Iterable[str]) -> dict[str, str]:
        """Module -> a hash of its file. It grows, since a policy may import in mid-episode.

        Those of `expected` that it has yet to import are looked for on the path.
        """
        loaded = sys.modules.copy()
        for name in sorted(loaded.keys() - self._seen):
            self._seen.add(name)
            # Asking a lazy module for an attribute could import more.
            source = Path(getattr(loaded[name], "__dict__", {}).get("__file__") or "")
            if self._is_the_users(name, source):
                self._digests[name] = _digest(source)
        awaited = {name: _source_of(name) for name in expected if name not in loaded}
        return self._digests | {name: _digest(path) for name, path in awaited.items() if path}

    def _is_the_users(self, name: str, source: Path) -> bool:
        package = _package(name)
        standard = package in sys.stdlib_module_names and source.is_relative_to(_STANDARD_LIBRARY)
        return not (standard or package in self._ours) and source.is_file()


def _package(module: str) -> str:
    return module.partition(".")[0]


def _digest(source: Path) -> str:
    with source.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _source_of(module: str) -> Path | None:
    """Part by part, since `find_spec` would run the packages that hold the module."""
    package, *parts = module.split(".")
    try:
        spec = find_spec(package)
    except ValueError:  # It was made at run time, and has no spec.
        return None
    for part in parts:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    return Path(spec.origin) if spec and spec.origin and Path(spec.origin).is_file() else None

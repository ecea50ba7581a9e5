"""The code behind a user's policy, so that one run never mixes two versions of it."""

import hashlib
import sys
import sysconfig
from pathlib import Path

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Imports:
    """Make it before importing the policy. Packages loaded by then are taken for our own."""

    def __init__(self, policy_module: str) -> None:
        self._ours = set(map(_package, list(sys.modules))) - {_package(policy_module)}
        self._seen: set[str] = set()
        self._digests: dict[str, str] = {}

    def digests(self) -> dict[str, str]:
        """Module -> a hash of its file. It grows, since a policy may import in mid-episode."""
        loaded = sys.modules.copy()
        for name in sorted(loaded.keys() - self._seen):
            self._seen.add(name)
            # Asking a lazy module for an attribute could import more.
            source = Path(getattr(loaded[name], "__dict__", {}).get("__file__") or "")
            if self._is_the_users(name, source):
                with source.open("rb") as file:
                    self._digests[name] = hashlib.file_digest(file, "sha256").hexdigest()[:16]
        return self._digests

    def _is_the_users(self, name: str, source: Path) -> bool:
        package = _package(name)
        standard = package in sys.stdlib_module_names and source.is_relative_to(_STANDARD_LIBRARY)
        return not (standard or package in self._ours) and source.is_file()


def _package(module: str) -> str:
    return module.partition(".")[0]

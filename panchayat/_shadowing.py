"""Our other two packages have common names, which a user's own file can take."""

from importlib.util import find_spec
from pathlib import Path


def check_not_hidden(package: str) -> None:
    ours = Path(__file__).resolve().parents[1] / package / "__init__.py"
    spec = find_spec(package)
    if spec is not None and spec.origin is not None and Path(spec.origin).resolve() != ours:
        raise ImportError(
            f"{spec.origin} hides the `{package}` package that panchayat needs. "
            "Rename it, or run from another folder."
        )


check_not_hidden("environment")
check_not_hidden("api")

"""Our other two packages have common names, which a user's own file can take."""

from importlib.util import find_spec
from pathlib import Path


def hidden_by(package: str) -> str | None:
    """The file that Python would import in place of our package, if there is one."""
    ours = Path(__file__).resolve().parents[1] / package / "__init__.py"
    spec = find_spec(package)
    if spec is None or spec.origin is None or Path(spec.origin).resolve() == ours:
        return None
    return spec.origin


if _theirs := hidden_by("environment"):
    raise ImportError(
        f"{_theirs} hides the `environment` package that panchayat needs. To keep both, run your "
        "script as a module from the folder above it (`python -m myproject.train`), and import "
        "your own as `from myproject import environment`."
    )

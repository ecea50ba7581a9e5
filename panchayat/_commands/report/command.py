"""The flags of `panchayat report`. The rest is imported only when it runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from environment.errors import PanchayatError
from panchayat._commands.flags import (
    writing,
)


def report(
    runs: Annotated[list[Path], Argument(help="Run files from `panchayat eval --out`.")],
    out: Annotated[Path, Option(help="The page to write.")] = Path("report.html"),
    worst: Annotated[int, Option(min=0, help="Episodes to show for each task of each run.")] = 3,
) -> None:
    """Write runs as one HTML page, and compare them in pairs."""
    from panchayat._commands.eval.runfile import read
    from panchayat._commands.report.page import render

    if out.suffix.lower() not in (".html", ".htm"):
        # So that a slip can't overwrite a run.
        raise PanchayatError("bad_parameters", "--out must end in .html.")
    page = render({path: read(path) for path in runs}, worst)
    with writing(out):
        out.write_text(page, encoding="utf-8", errors="replace")
    print(f"Wrote {out}.")

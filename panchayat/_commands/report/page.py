"""The page itself. The template escapes all that it is given, and the page runs no script."""

from collections.abc import Mapping
from pathlib import Path

import jinja2

from environment import __version__
from panchayat._commands.eval import display
from panchayat._commands.eval.records import Run
from panchayat._commands.report.sections import sections


def render(runs: Mapping[Path, Run], worst: int) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("panchayat._commands.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        number=display.number,
        interval=display.interval,
        details=display.details,
        percent=lambda share: f"{100 * share:.2f}%",
    )
    return templates.get_template("page.html").render(
        runs=runs, sections=sections(list(runs.values()), worst), version=__version__
    )

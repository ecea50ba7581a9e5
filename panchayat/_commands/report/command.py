"""The flags of `panchayat report`. The rest is imported only when it runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from environment.core.errors import PanchayatError
from panchayat._files import check_replaceable, write_whole


def report(
    runs: Annotated[list[Path], Argument(help="Run files from `panchayat eval --out`.")],
    out: Annotated[
        list[Path] | None,
        Option(help="A .html, .json or .md file. Repeat for several. Default: report.html."),
    ] = None,
    worst: Annotated[int, Option(min=0, help="Episodes to show for each task of each run.")] = 3,
    show_private: Annotated[
        bool,
        Option(
            "--show-private",
            help="Also show a register of your own, and the episodes that were played on it.",
        ),
    ] = False,
    force: Annotated[
        bool, Option("--force", help="Replace an edited report, or any other file.")
    ] = False,
) -> None:
    """Write runs as one page, or as JSON or Markdown, and compare them in pairs."""
    from panchayat._commands.eval.display import progress_bar
    from panchayat._commands.eval.runfile import recorded_versions
    from panchayat._commands.report.formats import FORMATS, is_report
    from panchayat._commands.report.sections import gather

    targets = out or [Path("report.html")]
    for target in targets:
        if target.suffix.lower() not in FORMATS:
            raise PanchayatError("bad_parameters", "--out must end in .html, .json or .md.")
        if recorded_versions(target):
            raise PanchayatError("bad_parameters", f"{target} holds a run. Give another --out.")
        check_replaceable(target, is_ours=is_report, force=force)
    with progress_bar() as progress:
        gathered = gather(list(dict.fromkeys(runs)), worst, progress, show_private=show_private)
    for target in targets:
        content = FORMATS[target.suffix.lower()](gathered)
        with write_whole(target, is_ours=is_report, force=force) as file:
            file.write(content.encode(errors="replace"))
        print(f"Wrote {target}.")

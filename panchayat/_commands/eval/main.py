"""What `panchayat eval` does once its flags are read."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import orjson
import typer

from environment.core import Json
from panchayat._commands.eval.display import print_summary, progress_bar
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.records import Plan
from panchayat._commands.eval.runfile import resuming
from panchayat._commands.eval.runner import play_rest
from panchayat._commands.eval.summary import summarise


def run_with_progress(
    plan: Plan, player: Player, url: str | None, concurrency: int, out: Path | None
) -> Json:
    # What a user's policy prints must not mix with the figures.
    with (
        redirect_stdout(sys.stderr),
        resuming(out, plan) as (run, keep),
        progress_bar() as progress,
    ):
        warned: set[str] = set()

        def warn(message: str) -> None:
            if message not in warned:
                warned.add(message)
                progress.console.print(message, soft_wrap=True)

        total = sum(map(plan.size, plan.task_versions))
        if run.played:
            warn(f"Resuming {out}: {len(run.played):,} of {total:,} episodes are done.")
        bar = progress.add_task("Playing", total=total, completed=len(run.played))
        for line in play_rest(run, player, url, concurrency, warn):
            keep(line)
            progress.advance(bar)
    return summarise(run)


def conclude(summary: Json, *, as_json: bool, resumable: bool) -> None:
    if as_json:
        typer.echo(orjson.dumps(summary, option=orjson.OPT_INDENT_2))
    else:
        print_summary(summary)
    if not summary["complete"]:
        unscored = sum(task["unscored"] for task in summary["tasks"].values())
        remedy = "Repeat the command to play them" if resumable else "With --out, a run can resume"
        typer.echo(
            f"Outages left {unscored:,} episodes with no score; the figures leave them out. "
            f"{remedy}.",
            err=True,
        )
        raise typer.Exit(1)

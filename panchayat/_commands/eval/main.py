"""What `panchayat eval` does once its flags are read."""

import sys
from contextlib import redirect_stdout
from pathlib import Path

import orjson
import typer

from environment.core.rules import Json
from panchayat._commands.eval.display import print_summary, progress_bar
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.records import Plan, Scored
from panchayat._commands.eval.runfile import resuming
from panchayat._commands.eval.runner import play_rest
from panchayat._commands.eval.summary import summarise
from panchayat._commands.report.privacy import summary_to_share, why_private

_CONTEXT_FULL = (
    "the model's context is full in some episodes, which are graded as they stand. "
    "Some servers count --max-tokens toward the context."
)
_PROMPT_DROPPED = (
    "Warning: the token counts suggest that the endpoint is dropping part of the prompt, so scores "
    "may be too low. Raise its context length (for Ollama, OLLAMA_CONTEXT_LENGTH) and start anew."
)


def run_with_progress(
    plan: Plan, player: Player, url: str | None, concurrency: int, out: Path | None
) -> Json:
    # What a user's policy prints must not mix with the figures.
    with (
        redirect_stdout(sys.stderr),
        resuming(out, plan, player.modules) as (run, keep),
        progress_bar() as progress,
    ):
        warned: set[str] = set()

        def warn(message: str) -> None:
            if message not in warned:
                warned.add(message)
                progress.console.print(message, soft_wrap=True)

        done = len(run.played)
        total = done + len(run.left())
        if done:
            versions = ", ".join(f"{task_id} {n}" for task_id, n in plan.task_versions.items())
            warn(f"Resuming {out}: {done:,} of {total:,} episodes are done. Versions: {versions}.")
        bar = progress.add_task("Playing", total=total, completed=done)
        for line in play_rest(run, player, url, concurrency, warn):
            keep(line)
            progress.advance(bar)
            if isinstance(line, Scored) and line.context_full:
                warn(f"{line.task_id}: {_CONTEXT_FULL}")
            if isinstance(line, Scored) and line.usage and line.usage.prompts_dropped:
                warn(_PROMPT_DROPPED)
    private = any(why_private(plan.source(task_id, None)) for task_id in plan.task_versions)
    return summary_to_share(summarise(run)) if private else summarise(run)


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

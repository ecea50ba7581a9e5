"""The `panchayat` command. Each command imports what it needs, so that all start quickly."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from environment.core.errors import PanchayatError
from panchayat._client.settings import registry
from panchayat._commands.allocate.command import allocate
from panchayat._commands.check.command import check
from panchayat._commands.eval.command import evaluate
from panchayat._commands.export import export
from panchayat._commands.flags import errors_in_words
from panchayat._commands.os_errors import Group
from panchayat._commands.report.command import report
from panchayat._shadowing import hidden_by

app = typer.Typer(
    cls=Group,
    help="Environments in which an agent does the work of Indian local administration.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 7860,
    workers: Annotated[int, typer.Option(min=1, help="Over 1 needs PANCHAYAT_STORE_URL.")] = 1,
) -> None:
    """Run the server."""
    with errors_in_words():
        if theirs := hidden_by("api"):
            raise PanchayatError(
                "bad_settings",
                f"{theirs} hides the server's `api` package. Run `panchayat serve` or "
                "`python -P -m panchayat serve`, which leave this folder off the path.",
            )
        from api.serve import serve

        serve(host, port, workers)


@app.command()
def tasks() -> None:
    """List the tasks."""
    from panchayat._commands.table import print_table

    columns = ("task_id", "world", "name", "version", "max_steps", "success_threshold")
    with errors_in_words():
        summaries = map(registry().summary, registry().tasks)
        print_table(
            ["Task", "World", "Name", "Version", "Steps", "Success at"],
            [[summary[column] for column in columns] for summary in summaries],
        )


@contextmanager
def _writing_a_file() -> Iterator[None]:
    """SIGTERM would end the process at once, and leave the file's draft behind."""
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with errors_in_words():
            yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


app.command()(_writing_a_file()(allocate))
app.command("eval")(errors_in_words()(evaluate))
app.command()(_writing_a_file()(report))
app.command()(_writing_a_file()(export))
app.command()(errors_in_words()(check))

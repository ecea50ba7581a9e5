"""The `panchayat` command. Each command imports what it needs, so that all start quickly."""

from typing import Annotated

import typer

from panchayat._allocate.command import allocate
from panchayat._check.command import check
from panchayat._commands import errors_in_words
from panchayat._env import registry
from panchayat._eval.command import evaluate
from panchayat._export import export
from panchayat._report.command import report

app = typer.Typer(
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
    from api.serve import serve

    with errors_in_words():
        serve(host, port, workers)


@app.command()
def tasks() -> None:
    """List the tasks."""
    from panchayat._table import print_table

    columns = ("task_id", "world", "name", "version", "max_steps", "success_threshold")
    with errors_in_words():
        summaries = map(registry().summary, registry().tasks)
        print_table(
            ["Task", "World", "Name", "Version", "Steps", "Success at"],
            [[summary[column] for column in columns] for summary in summaries],
        )


app.command()(errors_in_words()(allocate))
app.command("eval")(errors_in_words()(evaluate))
app.command()(errors_in_words()(report))
app.command()(errors_in_words()(export))
app.command()(errors_in_words()(check))

"""The flags and errors that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

import orjson
from typer import Argument, Exit, Option, echo

from environment.core.errors import PanchayatError

# An option takes one value, so the rest of `--task easy hard` arrives as arguments.
MoreTasks = Annotated[list[str] | None, Argument(hidden=True, metavar="")]
SplitFlag = Annotated[str, Option(help="train, validation, test or sealed.")]
SeedFlag = Annotated[int, Option(min=0, help="The first case's seed.")]
OptionsFlag = Annotated[str, Option(help="The tasks' options, as a JSON object.")]
BaseUrlFlag = Annotated[
    str | None,
    Option(help="The model's address, such as http://localhost:8000/v1. It gets OPENAI_API_KEY."),
]
ApiFlag = Annotated[
    Literal["chat", "responses"] | None,
    Option(help="Default: responses at OpenAI's own address, and chat elsewhere."),
]

# Seconds for a model's call. A reasoning model may take minutes.
MODEL_TIMEOUT = 600


def named_tasks(task: list[str] | None, more_tasks: list[str] | None) -> list[str]:
    """In the order given, and each once."""
    return list(dict.fromkeys([*(task or ()), *(more_tasks or ())]))


def parse_options(options: str) -> Any:
    try:
        return orjson.loads(options)
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"--options is not JSON: {error}.") from None


@contextmanager
def errors_in_words() -> Iterator[None]:
    try:
        yield
    except PanchayatError as error:
        echo(f"Error: {error}", err=True)
        raise Exit(1) from None

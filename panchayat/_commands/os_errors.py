"""Ending a command in words when the system refuses it, as a full standard output does."""

import os
import sys
from contextlib import suppress
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup


class _InWords:
    def main(self, *args: Any, **kwargs: Any) -> Any:
        if sys.stdout is None:  # It was closed, and Python would drop what is printed unseen.
            sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
        try:
            try:
                return super().main(*args, **kwargs)  # type: ignore[misc]
            finally:
                sys.stdout.flush()
        except OSError as error:
            if not isinstance(error, BrokenPipeError):  # Then the reader has merely seen enough.
                typer.echo(f"Error: {error}", err=True)
            with suppress(OSError):  # Python flushes it again as it exits, and would complain.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)


class Command(_InWords, TyperCommand):
    pass


class Group(_InWords, TyperGroup):
    pass

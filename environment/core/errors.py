"""The one error that callers catch, and the wording that errors share."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from pydantic import ValidationError

_QUOTE_LIMIT = 40
_LIST_LIMIT = 5
_PROBLEM_LIMIT = 3


class PanchayatError(Exception):
    """A refused request. `code` is a stable name; `detail` gives the cause and what to do."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

    def __str__(self) -> str:
        return self.detail


def quote(value: object) -> str:
    """Somebody else's text made fit for a message: short, on one line, and encodable."""
    text = str(value)
    return repr(text if len(text) <= _QUOTE_LIMIT else text[:_QUOTE_LIMIT] + "...")


def some_of(items: Sequence[str]) -> str:
    """The first few items, and a count of the rest."""
    rest = len(items) - _LIST_LIMIT
    return ", ".join(items[:_LIST_LIMIT]) + (f" and {rest} more" if rest > 0 else "")


def unknown(kind: str, name: object, valid: Iterable[str]) -> str:
    """Say that a name is unknown, and offer the nearest valid ones, nearest first."""
    by_folded = {choice.casefold(): choice for choice in valid}
    typed = str(name)[:_QUOTE_LIMIT].casefold()
    nearest = [by_folded[match] for match in get_close_matches(typed, by_folded, n=3, cutoff=0)]
    advice = f"Nearest valid: {', '.join(nearest)}." if nearest else "There are none to set."
    return f"Unknown {kind} {quote(name)}. {advice}"


def explain(error: ValidationError) -> str:
    """The first few problems that pydantic found, each with its place."""
    problems = []
    for problem in error.errors(include_url=False, include_input=False)[:_PROBLEM_LIMIT]:
        place = ".".join(quote(part)[1:-1] for part in problem["loc"])
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        problems.append(f"{place}: {cause}." if place else f"{cause}.")
    if error.error_count() > _PROBLEM_LIMIT:
        problems.append(f"There are {error.error_count() - _PROBLEM_LIMIT} more problems.")
    return " ".join(problems)

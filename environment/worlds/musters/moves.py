"""The state of an audit, and what an action does to it."""

from collections.abc import Sequence
from typing import NamedTuple

from environment.core.errors import some_of
from environment.worlds.musters.case import Case
from environment.worlds.musters.database import Page, QueryError
from environment.worlds.musters.models import MustersAction


class MustersState(NamedTuple):
    case: Case
    findings: frozenset[int] = frozenset()
    visited: tuple[int, ...] = ()
    result: Page | None = None
    """Of the last step's query."""
    has_looked: bool = False
    reports_sent: int = 0
    finalized: bool = False

    @property
    def visits_left(self) -> int:
        return self.case.options.visits - len(self.visited)


class _RefusedError(Exception):
    pass


def apply(state: MustersState, action: MustersAction) -> tuple[MustersState, str | None]:
    """All of the action or none, so that a mistyped report can't end the audit empty."""
    state = state._replace(result=None, reports_sent=state.reports_sent + bool(action.report))
    texts = (action.query, action.report, action.withdraw)
    statements = sum(isinstance(text, str) for text in texts if text)
    try:
        result = _query(state.case, action.query, statements) if action.query else None
        visited = _visit(state, action.visit)
        added = _lines(state.case, action.report, "report", statements)
        removed = _lines(state.case, action.withdraw, "withdrawal", statements)
    except _RefusedError as refusal:
        return state, f"{refusal} Nothing was done."
    return state._replace(
        findings=state.findings.union(added).difference(removed),
        visited=visited,
        result=result,
        has_looked=state.has_looked or bool(result or visited),
        finalized=action.finalize,
    ), None


def _query(case: Case, sql: str, shares: int) -> Page:
    try:
        return case.database.query(sql, shares)
    except QueryError as error:
        raise _RefusedError(f"The query failed. {error}") from None


def _visit(state: MustersState, cards: Sequence[int]) -> tuple[int, ...]:
    _check_known(cards, state.case.cards, "card_id")
    visited = tuple(dict.fromkeys((*state.visited, *cards)))
    if (asked := len(visited) - len(state.visited)) > state.visits_left:
        raise _RefusedError(f"Visits asked for: {asked}. Visits left: {state.visits_left}.")
    return visited


def _lines(case: Case, named: Sequence[int] | str, what: str, shares: int) -> Sequence[int]:
    try:
        if named and isinstance(named, str):
            named = case.database.select_ids(named, shares)
    except QueryError as error:
        raise _RefusedError(f"The SELECT of the {what} failed. {error}") from None
    ids = list(map(int, named))
    _check_known(ids, case.lines, "line_id")
    return ids


def _check_known(ids: Sequence[int], known: range, column: str) -> None:
    if unknown := [str(id_) for id_ in ids if id_ not in known]:
        raise _RefusedError(
            f"There is no {column} {some_of(unknown)}. They run from {known[0]} to {known[-1]}."
        )

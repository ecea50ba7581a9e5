"""Telling a row of totals from a family.

Not in the village's reader, which must go on accepting the registers of stored episodes.
"""

import re
from collections.abc import Sequence

from environment.core.errors import quote
from environment.worlds.village.register.entries import Entry
from panchayat._commands.allocate.columns import MONTHLY

_LABEL = re.compile(
    r"(?i)\W*(((grand|sub)\W*)?totals?|sum|average|మొత్తం|మొత్తము|कुल|योग|कुल ?योग|महायोग)\W*"
)
# Only what nobody is called: कुल बहादुर is a name.
_WITHIN_A_NAME = re.compile(r"(?i)\b(grand|sub)?totals?\b|మొత్తం|మొత్తము|कुल (योग|परिवार)")


def marks_totals(cell: object, column: str | None) -> bool:
    """In a name or an id, "Ward 3 total" does. Elsewhere it could be a remark."""
    if not isinstance(cell, str):
        return False
    return bool(
        _LABEL.fullmatch(cell[:200]) or (column in ("id", "name") and _WITHIN_A_NAME.search(cell))
    )


def refuse_unmarked_totals(entries: Sequence[Entry]) -> None:
    *others, last = entries
    sums = (last[name] == sum(e[name] for e in others) for name in (MONTHLY, "dependents"))
    if len(others) > 1 and "name" not in last and all(sums):
        raise ValueError(
            f"The last row, {quote(last['id'])}, has no name and holds the totals of the others. "
            "Delete it, or if it is a family, name it or move it up."
        )

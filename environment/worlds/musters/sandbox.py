"""Runs the agent's SQL, in a process of its own that `database` starts from this file.

SQLite can cap its memory only for a whole process, and nothing else bounds a sort or a statement
that grows while it is compiled. Every limit is a count, never a time. This file imports only the
standard library.
"""

import marshal
import math
import re
import signal
import sqlite3
import sys
from array import array
from contextlib import closing, suppress
from functools import partial
from typing import Any

MAX_ROWS, MAX_CHARACTERS = 60, 4_000

_HEAP_BYTES = 48 * 1024**2
# An instruction's time grows with the length of its values, so that is held down too.
_LONGEST = 500
_LIMITS = {
    sqlite3.SQLITE_LIMIT_LENGTH: _LONGEST,
    sqlite3.SQLITE_LIMIT_COLUMN: 64,
    sqlite3.SQLITE_LIMIT_VDBE_OP: 10_000,
    sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: 100,
    sqlite3.SQLITE_LIMIT_ATTACHED: 0,
}
# Work is counted in instructions of SQLite's virtual machine.
_TICK, _A_CALL, _A_ROW = 1_000, 25, 25

_PLAIN = """abs avg coalesce count cume_dist dense_rank first_value group_concat ifnull iif lag
    last_value lead length lower max min nth_value ntile nullif percent_rank rank round row_number
    sqrt substr substring sum total typeof unicode upper"""
# One call of these can cost as much as thousands of instructions, so each is charged.
_SEARCHES = ("glob", "instr", "like", "ltrim", "replace", "rtrim", "trim")
_DATES = ("date", "datetime", "julianday", "strftime", "time", "unixepoch")
_FUNCTIONS = {*_PLAIN.split(), *_SEARCHES, *_DATES}
_CLOCK = re.compile("now|subsec|localtime|utc", re.IGNORECASE)

_READ_ONLY = "Only one SELECT over the registers is allowed: nothing may be written or attached."
_TOO_MUCH_WORK = (
    "It does too much work. Join on ids, filter first, or send it in a step of its own."
)
_TOO_MUCH_MEMORY = "It needs too much memory. Ask for fewer rows, or write it more simply."
_TOO_LONG = f"It makes a value, a sorted row or a column's name of over {_LONGEST} bytes."


class _Run:
    """One statement's budget, and why it was stopped."""

    def __init__(self, budget: int, builtins: sqlite3.Connection) -> None:
        self.budget, self.builtins = budget, builtins
        self.refusal = ""
        self.tables = {"sqlite_master"}

    def guard(self, database: sqlite3.Connection) -> None:
        self.tables |= {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        database.executescript("PRAGMA temp_store = MEMORY; PRAGMA query_only = ON")
        database.text_factory = partial(bytes.decode, errors="replace")
        for limit, value in _LIMITS.items():
            database.setlimit(limit, value)
        for name in (*_SEARCHES, *_DATES):
            database.create_function(name, -1, partial(self._call, name), deterministic=True)
        for name, arguments in (("like", 2), ("like", 3), ("glob", 2)):
            database.create_function(name, arguments, partial(self._call, name), deterministic=True)
        database.create_function("sqrt", 1, self._sqrt, deterministic=True)
        database.set_authorizer(self._authorize)
        database.set_progress_handler(partial(self.overspends, _TICK), _TICK)

    def overspends(self, work: int) -> bool:
        self.budget -= work
        if self.budget < 0:
            self.refusal = _TOO_MUCH_WORK
        return self.budget < 0

    def _authorize(self, action: int, table: str | None, name: str | None, *_: object) -> int:
        if action == sqlite3.SQLITE_FUNCTION:
            if name in _FUNCTIONS:
                return sqlite3.SQLITE_OK
            self.refusal = f"There is no {name}() here, only {', '.join(sorted(_FUNCTIONS))}."
        elif action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE) or (
            action == sqlite3.SQLITE_READ and (not name or table in self.tables)
        ):
            return sqlite3.SQLITE_OK
        else:
            self.refusal = _READ_ONLY
        return sqlite3.SQLITE_DENY

    def _call(self, name: str, *arguments: object) -> Any:
        """SQLite's own function, from a connection in which it is not replaced."""
        texts = list(map(str, arguments))
        if name in _DATES and (len(texts) <= (name == "strftime") or _CLOCK.search(str(texts))):
            self.refusal = "A query may not read the clock or the time zone."
            raise ValueError
        size = math.prod(len(text) + 1 for text in texts[:2]) // 16 + sum(map(len, texts)) // 4
        if self.overspends(_A_CALL + size):
            raise ValueError
        call = f"SELECT {name}({', '.join('?' * len(arguments))})"
        try:
            return self.builtins.execute(call, arguments).fetchone()[0]
        except sqlite3.Error as error:
            self.refusal = _explain(error)
            raise

    def _sqrt(self, number: object) -> float | None:
        """Not every build of SQLite has it."""
        self.overspends(_A_CALL)
        return math.sqrt(number) if isinstance(number, int | float) and number >= 0 else None


def _explain(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return _TOO_MUCH_MEMORY
    if isinstance(error, sqlite3.DataError):
        return _TOO_LONG
    return f"SQLite says: {str(error)[:200].rstrip('.')}."


def _plain(value: object) -> object:
    """As JSON can hold it."""
    if isinstance(value, bytes):
        return value.hex()
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _page(cursor: sqlite3.Cursor) -> tuple[list[str], list[list[object]], bool]:
    """The columns, the rows that fit, and whether there were more."""
    columns = [column[0][:40] for column in cursor.description]
    rows: list[list[object]] = []
    room = MAX_CHARACTERS - sum(len(name) + 1 for name in columns)
    for row in cursor:
        values = list(map(_plain, row))
        room -= sum(len(str(value)) + 1 for value in values)
        if room < 0 or len(rows) == MAX_ROWS:
            return columns, rows, True
        rows.append(values)
    return columns, rows, False


def _ids(cursor: sqlite3.Cursor, run: _Run) -> bytes:
    """Packed, and in order."""
    names = [column[0].lower() for column in cursor.description]
    if len(names) > 1 and names.count("line_id") != 1:
        raise ValueError("It should give one column, or have one that is called line_id.")
    place = names.index("line_id") if len(names) > 1 else 0
    ids = set()
    for row in cursor:
        if run.overspends(_A_ROW * len(row)):
            raise ValueError
        if not isinstance(row[place], int):
            raise ValueError(f"It gives {str(row[place])[:40]!r}, which is no line id.")
        ids.add(row[place])
    return array("q", sorted(ids)).tobytes()


def _answer(image: bytes, budget: int, sql: str, wants_ids: bool) -> Any:
    """A page or ids or, as text, why the statement was refused."""
    with (
        closing(sqlite3.connect(":memory:", isolation_level=None)) as database,
        closing(sqlite3.connect(":memory:")) as builtins,
    ):
        database.deserialize(image)
        for limit, value in _LIMITS.items():
            builtins.setlimit(limit, value)
        run = _Run(budget, builtins)
        run.guard(database)
        try:
            with closing(database.execute(sql)) as cursor:
                if cursor.description is None:
                    return _READ_ONLY
                return _ids(cursor, run) if wants_ids else _page(cursor)
        except ValueError as error:
            return run.refusal or str(error)
        except (sqlite3.Error, MemoryError) as error:
            return run.refusal or _explain(error)


def _serve() -> None:
    """Answer until the parent closes the pipe. A request without an image is for the last one."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"PRAGMA hard_heap_limit = {_HEAP_BYTES}")
    image = b""
    with suppress(EOFError, BrokenPipeError):
        while True:
            sent, *request = marshal.load(sys.stdin.buffer)
            image = sent or image
            marshal.dump(_answer(image, *request), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()

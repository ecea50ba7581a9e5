"""A case's registers as one SQLite image, which every rollout of the case shares."""

import atexit
import csv
import io
import marshal
import os
import sqlite3
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache, partial
from operator import itemgetter
from queue import LifoQueue
from typing import Any, NamedTuple

from environment.worlds.musters import sandbox
from environment.worlds.musters.registers import Row
from environment.worlds.musters.schema import TABLES, tables_at

_INDEXED = {"muster_lines": ("muster_id", "worker_id"), "workers": ("card_id",)}
_LEAST_BUDGET, _BUDGET_A_LINE = 2_000_000, 300
_SANDBOXES, _REMEMBERED = 8, 64


class QueryError(ValueError):
    """Why a statement was refused."""


class Page(NamedTuple):
    columns: list[str]
    rows: list[list[Any]]
    is_cut: bool


class Database:
    """It holds no truth: only the columns that the agent is told of."""

    def __init__(self, rows: Mapping[str, Sequence[Row]], detail: int) -> None:
        self.tables = tables_at(detail)
        self.sizes = {table.name: len(rows.get(table.name, ())) for table in self.tables}
        self._budget = max(_LEAST_BUDGET, _BUDGET_A_LINE * self.sizes["muster_lines"])
        whole = {table.name: table.columns for table in TABLES}
        with closing(sqlite3.connect(":memory:")) as database:
            for name, _, columns in self.tables:
                kept = itemgetter(*map(whole[name].index, columns))
                declared = ", ".join(f"{column.name} {column.type}" for column in columns)
                database.execute(f"CREATE TABLE {name} ({declared})")
                insert = f"INSERT INTO {name} VALUES ({', '.join('?' * len(columns))})"
                database.executemany(insert, map(kept, rows.get(name, ())))
                for column in columns:
                    if column.name in _INDEXED.get(name, ()):
                        database.execute(f"CREATE INDEX by_{column.name} ON {name} ({column.name})")
            database.commit()
            self.image = database.serialize()
        # A replay asks the same again, and so do a group's rollouts.
        self._answer = lru_cache(_REMEMBERED)(partial(_POOL.ask, self.image))

    def query(self, sql: str, shares: int = 1) -> Page:
        """It may do one of `shares` equal parts of the work that a step is allowed."""
        return Page(*self._ask(sql, shares, wants_ids=False))

    def select_ids(self, sql: str, shares: int = 1) -> list[int]:
        return memoryview(self._ask(sql, shares, wants_ids=True)).cast("q").tolist()

    def as_csv(self) -> dict[str, str]:
        """Each table's text, by its name."""
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(self.image)
            return {
                name: as_csv([c.name for c in columns], database.execute(f"SELECT * FROM {name}"))
                for name, _, columns in self.tables
            }

    def _ask(self, sql: str, shares: int, wants_ids: bool) -> Any:
        answer = self._answer(self._budget // shares, sql, wants_ids)
        if isinstance(answer, str):
            raise QueryError(answer)
        return answer


def as_csv(columns: Sequence[str], rows: Any) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(rows)
    return text.getvalue()


class _Sandbox:
    """One process of `sandbox`, started when it is first needed."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._image = b""

    def ask(self, image: bytes, *request: int | str) -> object:
        if self._process is None or self._process.poll() is not None:
            self.stop()
            command = [sys.executable, "-I", "-S", sandbox.__file__]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        requests, answers = self._process.stdin, self._process.stdout
        assert requests is not None
        assert answers is not None
        try:
            requests.write(marshal.dumps((b"" if image is self._image else image, *request)))
            requests.flush()
            self._image = image
            return marshal.load(answers)
        except BaseException:
            self.stop()  # Or its answer would be taken for the next query's.
            raise

    def stop(self) -> None:
        if self._process is not None:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()
        self._process, self._image = None, b""


class _Pool:
    """A few sandboxes for all threads. They keep nothing that could change an answer."""

    def __init__(self) -> None:
        self._renew()
        atexit.register(self._stop)
        if hasattr(os, "register_at_fork"):  # A child must not talk down its parent's pipes.
            os.register_at_fork(after_in_child=self._renew)

    def ask(self, image: bytes, *request: int | str) -> object:
        sandbox = self._idle.get()
        try:
            return sandbox.ask(image, *request)
        finally:
            self._idle.put(sandbox)

    def _renew(self) -> None:
        self._idle: LifoQueue[_Sandbox] = LifoQueue()
        for _ in range(_SANDBOXES):
            self._idle.put(_Sandbox())

    def _stop(self) -> None:
        for idle in self._idle.queue:
            idle.stop()


_POOL = _Pool()

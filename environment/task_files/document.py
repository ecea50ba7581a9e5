"""YAML as plain text, lists and mappings, remembering the line that each part came from."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from environment.core.errors import PanchayatError, quote
from environment.core.names import as_name

MAX_FILE_BYTES = 64 * 1024
MAX_NESTING = 8
_NULLS = ("", "~", "null", "Null", "NULL")

Place = tuple[str | int, ...]


class FlawError(Exception):
    """What is wrong with a file, and where."""

    def __init__(self, place: Place, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.place, self.cause, self.line = place, cause, line


@contextmanager
def opened(path: Path) -> Iterator[object]:
    """A file's content. A `FlawError` raised meanwhile becomes a refusal that names its line."""
    document = _Document()
    try:
        yield document.read(_content(path))
    except FlawError as flaw:
        line = flaw.line or document.line_of(flaw.place)
        keys = ".".join(quote(key)[1:-1] for key in flaw.place if isinstance(key, str))
        where = [str(path), f"line {line}" if line else "", keys and f"at {keys}"]
        detail = f"{', '.join(filter(None, where))}: {flaw.cause}"
        raise PanchayatError("bad_task_file", detail) from None


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FlawError((), f"The file can't be read: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise FlawError((), f"The file is larger than {MAX_FILE_BYTES // 1024} KiB.")
    return content


class _Document:
    """Read from the parser's events, because a loader would turn `no` into False, let a repeated
    key replace the first in silence, and expand aliases without limit."""

    def __init__(self) -> None:
        self._lines: dict[Place, int] = {}

    def read(self, content: bytes) -> object:
        try:
            events = yaml.parse(content, yaml.BaseLoader)
            values = [
                self._value(next(events), events, ())
                for event in events
                if isinstance(event, yaml.DocumentStartEvent)
            ]
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else None
            raise FlawError((), f"This is not valid YAML: {error.problem}.", line) from None
        except yaml.reader.ReaderError as error:
            cause = f"This is not UTF-8 text: {error.reason} at position {error.position}."
            raise FlawError((), cause) from None
        except (OverflowError, ValueError) as error:  # From an escape such as \UFFFFFFFF.
            raise FlawError((), f"This is not valid YAML: {error}.") from None
        documents = [value for value in values if value is not None]
        if len(documents) != 1:
            raise FlawError((), f"A file holds one task, and this holds {len(documents)}.")
        return documents[0]

    def line_of(self, place: Place) -> int | None:
        """The line of a place or, if the file lacks it, of the nearest that encloses it."""
        while place and place not in self._lines:
            place = place[:-1]
        return self._lines[place] if place else None

    def _value(self, event: Any, events: Iterator[Any], place: Place) -> object:
        self._lines.setdefault(place, event.start_mark.line + 1)
        if len(place) > MAX_NESTING:
            raise FlawError(place, f"This nests deeper than {MAX_NESTING} levels.")
        if isinstance(event, yaml.ScalarEvent):
            return None if event.style is None and event.value in _NULLS else event.value
        if isinstance(event, yaml.SequenceStartEvent):
            items: list[object] = []
            while not isinstance(item := next(events), yaml.SequenceEndEvent):
                items.append(self._value(item, events, (*place, len(items))))
            return items
        if isinstance(event, yaml.AliasEvent):
            raise FlawError(place, "Aliases are not supported. Write the value out.")
        entries: dict[str, object] = {}
        while not isinstance(key := next(events), yaml.MappingEndEvent):
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarEvent):
                raise FlawError(place, "A key should be a plain name.", line)
            name = as_name(key.value)
            if name in entries:
                raise FlawError(place, f"The key {quote(name)} appears twice.", line)
            self._lines[*place, name] = line
            entries[name] = self._value(next(events), events, (*place, name))
        return entries

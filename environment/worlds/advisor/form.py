"""The profile form, and reading names and values as people and models type them."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from environment.core.errors import quote, unknown
from environment.worlds.advisor.conditions import Facts

TOLERANCE = 0.03
MAX_ENTRIES = 100

# Puts a value that was typed in another language into English.
Translate = Callable[[str], str]

_MAX_AMOUNT = 10**12
_PROBLEM_LIMIT = 3
_TRUTHS = dict.fromkeys(["true", "yes", "y", "1"], True) | dict.fromkeys(
    ["false", "no", "n", "0"], False
)
_MULTIPLES = {None: 1, "k": 1_000, "thousand": 1_000, "lakh": 100_000, "crore": 10_000_000}
# Commas must group as in India or the West: "2,5" could be a decimal, and is refused.
_FIGURE = (
    r"(?:rs\.?|inr|₹)? ?((?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d+)(?:\.\d+)?|\.\d+)"
    r" ?(?:(k|thousand|lakh|crore)s?)? ?(?:rupees|/-|acres?|years?|rooms?|%)?"
)


def fold(name: object) -> str:
    """A name without its letter case and separators."""
    return re.sub(r"[\s_-]+", "", str(name)).casefold()


class _UnknownNameError(ValueError):
    """Finds the nearest names only if it is shown: that is slow, and a list may hold many."""

    def __str__(self) -> str:
        return unknown(*self.args)


class Names:
    """Valid names, in their order, and the other ways of typing each."""

    def __init__(self, kind: str, valid: Iterable[str], also: Mapping[str, str] = {}) -> None:
        self.kind = kind
        self.valid = tuple(valid)
        spellings = {**also, **{name: name for name in self.valid}}
        self._by_folded = {fold(typed): name for typed, name in spellings.items()}

    def one(self, typed: object) -> str:
        name = self._by_folded.get(fold(typed))
        if name is None:
            raise _UnknownNameError(self.kind, typed, self.valid)
        return name

    def many(self, typed: Iterable[object]) -> tuple[str, ...]:
        """Without repeats and in the valid order, so that the order typed can't matter."""
        found = {self.one(item) for item in typed}
        return tuple(name for name in self.valid if name in found)


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    type: str
    values: Names
    default: Any
    description: str
    max: int

    def read(self, typed: object, translate: Translate | None = None) -> Any:
        try:
            return self._read(typed)
        except ValueError:
            if translate is not None:
                with suppress(ValueError):
                    return self._read(_translated(typed, translate))
            raise  # The first error, which quotes what was typed.

    def _read(self, typed: object) -> Any:
        match self.type:
            case "choice":
                return self.values.one(typed)
            case "choice_list":
                return self.values.many(_listed(typed))
            case "integer_list":
                return tuple(sorted(map(self._figure, _listed(typed))))
            case "boolean":
                if fold(typed) not in _TRUTHS:
                    raise ValueError(f"{quote(typed)} is not true or false.")
                return _TRUTHS[fold(typed)]
        return self._figure(typed)

    def agrees(self, given: Any, truth: Any) -> bool:
        if self.type == "number":
            return bool(round(abs(given - truth) - TOLERANCE * truth, 9) <= 0)
        return bool(given == truth)

    def _figure(self, typed: object) -> float:
        match = re.fullmatch(_FIGURE, str(typed).strip().lower())
        figure = float(match[1].replace(",", "")) * _MULTIPLES[match[2]] if match else -1
        figure = round(figure, 6)
        if not 0 <= figure <= self.max or (self.type != "number" and figure % 1):
            kind = "a number" if self.type == "number" else "a whole number"
            raise ValueError(f"{quote(typed)} is not {kind} from 0 to {self.max}.")
        return figure if figure % 1 else int(figure)


class ProfileForm:
    """`catalogues` holds the ids that a field's `ids` may name."""

    def __init__(self, entries: Mapping[str, Any], catalogues: Mapping[str, Names]) -> None:
        self.fields = {name: _field(name, entry, catalogues) for name, entry in entries.items()}
        self.names = Names("field", self.fields)
        self.defaults: Facts = {
            name: field.default for name, field in self.fields.items() if field.default is not None
        }

    def with_defaults(self, profile: Facts) -> dict[str, Any]:
        return {**self.defaults, **profile}

    def merge(
        self, profile: Facts, typed: Mapping[str, object], translate: Translate | None = None
    ) -> tuple[Facts, str | None]:
        """The profile with every readable entry merged in, and what was wrong with the others."""
        entries: dict[str, Any] = {}
        problems = []
        for typed_name, typed_value in typed.items():
            name = None
            try:
                name = self.names.one(typed_name)
                cleared = typed_value in (None, "")
                value = None if cleared else self.fields[name].read(typed_value, translate)
                if entries.setdefault(name, value) != value:
                    raise ValueError("Given twice, with different values.")
            except ValueError as error:
                problems.append((f"{name}: " if name else "", error))
        merged = {**profile, **entries}
        in_order = {name: merged[name] for name in self.fields if merged.get(name) is not None}
        return in_order, _summary(problems) or None


def _translated(typed: object, translate: Translate) -> object:
    if isinstance(typed, list):
        return [_translated(item, translate) for item in _listed(typed)]
    return translate(typed) if isinstance(typed, str) else typed


def _summary(problems: Sequence[tuple[str, ValueError]]) -> str:
    first = " ".join(f"{place}{error}" for place, error in problems[:_PROBLEM_LIMIT])
    rest = len(problems) - _PROBLEM_LIMIT
    return first + (f" There are {rest} more problems." if rest > 0 else "")


def split(text: str) -> list[str]:
    """A list that was typed as one string."""
    items = [item.strip(" '\"") for item in text.strip("[] ").split(",", MAX_ENTRIES)]
    return [item for item in items if item]


def _listed(typed: object) -> Sequence[object]:
    if isinstance(typed, str):
        typed = split(typed)
    items = list(typed) if isinstance(typed, list | tuple | set | frozenset) else [typed]
    if len(items) > MAX_ENTRIES:
        raise ValueError(f"At most {MAX_ENTRIES} entries are allowed.")
    return [item for item in items if fold(item) != "none"]


def _field(name: str, entry: Mapping[str, Any], catalogues: Mapping[str, Names]) -> Field:
    default = entry.get("default")
    return Field(
        name=name,
        type=entry["type"],
        values=catalogues[entry["ids"]]
        if "ids" in entry
        else Names("value", entry.get("values", ()), entry.get("also", {})),
        default=() if default == [] else default,
        description=entry.get("description", ""),
        max=entry.get("max", _MAX_AMOUNT),
    )

"""One fact as a clause, in any voice and unit; and the same clause read back."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple

from environment.advisor import book, form
from environment.advisor.conditions import Facts
from environment.money import in_rupees

YEAR = 2026
ACRES_A_HECTARE = 2.471
GUNTAS_AN_ACRE = 40

VOICES = ("self", "female", "male")
JOINS = (". ", ", and ", "; ")
SLOT = r"<(\w+)>"

_SHARED_WORDS = {"we": "they", "our": "their", "us": "them"}
_THIRD_PERSON = {
    "female": {"I": "she", "my": "her", "me": "her", "myself": "herself", **_SHARED_WORDS},
    "male": {"I": "he", "my": "his", "me": "him", "myself": "himself", **_SHARED_WORDS},
}
_IRREGULAR = {"I am": "I is", "I have": "I has", "I do": "I does"}


class Unit(NamedTuple):
    write: Callable[[Any], str]
    read: Callable[[str], Any]
    everyday: bool = False


def _figures(text: str) -> list[float]:
    return [float(figure) for figure in re.findall(r"\d+(?:\.\d+)?", text.replace(",", ""))]


def _daily(monthly: int) -> str:
    days = 20 if monthly % 1_000 else 25
    return f"{in_rupees(monthly // days)} a day for {days} days a month"


def _round_sum(amount: int) -> str:
    return f"{amount / 1_000:g} thousand" if amount < 100_000 else f"{amount / 100_000:g} lakh"


def _scaled(wording: str, size: float, *, everyday: bool = True) -> Unit:
    def write(value: float) -> str:
        figure = round(value / size, 2)
        return wording.format(f"{figure:g}", s="" if figure == 1 else "s")

    return Unit(write, lambda text: round(_figures(text)[0] * size, 2), everyday)


def _and(items: Iterable[object]) -> str:
    *first, last = map(str, items)
    return f"{', '.join(first)} and {last}" if first else last


def _list_of(name_of: Callable[[str], str]) -> Unit:
    return Unit(lambda ids: _and(map(name_of, ids)), lambda text: re.split(", | and ", text))


def _daughters(ages: Sequence[int]) -> str:
    return _and(f"a daughter aged {age}" if age else "a baby daughter" for age in reversed(ages))


def _trade(trade: str) -> str:
    return f"{'an' if trade[0] in 'aeiou' else 'a'} {trade.replace('_', ' ')}"


UNITS: Mapping[str, Unit] = {
    "count": Unit(str, str),
    "rupees": Unit(in_rupees, str),
    "acres": _scaled("{} acre{s}", 1, everyday=False),
    "year": Unit(lambda age: str(YEAR - age), lambda text: YEAR - int(text), everyday=True),
    "daily": Unit(_daily, lambda text: prod(_figures(text)), everyday=True),
    "round_sum": Unit(_round_sum, str, everyday=True),
    "hectares": _scaled("{} hectare{s}", ACRES_A_HECTARE),
    "guntas": _scaled("{} guntas", 1 / GUNTAS_AN_ACRE),
    "trade": Unit(_trade, lambda text: text.partition(" ")[2]),
    "funds": _list_of(str),
    "schemes": _list_of(lambda id_: book.schemes()[id_].name),
    "documents": _list_of(lambda id_: book.documents()[id_].name),
    "daughters": Unit(_daughters, lambda text: _figures(text) + [0] * text.count("baby")),
}
# What a slot may hold, where two wordings differ in nothing else.
_SHAPES = {
    "count": r"\d+",
    "year": r"\d+",
    "rupees": r"Rs [\d,]+",
    "acres": r"[\d.]+ acres?",
    "hectares": r"[\d.]+ hectares?",
    "daily": r"Rs .+ days a month",
    "daughters": r"a (?:baby )?daughter.*",
    "name": r"\w+",
}


@cache
def voiced(wording: str, voice: str) -> str:
    if voice == "self":
        return wording.replace("~", "")
    wording = re.sub(r"\bI (am|have|do)\b", lambda match: _IRREGULAR[match[0]], wording)
    words = _THIRD_PERSON[voice]
    return re.sub(r"\w+", lambda match: words.get(match[0], match[0]), wording).replace("~", "s")


def wordings(name: str, value: object) -> Sequence[str]:
    by_value: Mapping[object, Sequence[str]] = book.load("phrases")["facts"][name]
    return by_value.get("empty" if value == () else value) or by_value["any"]


@cache
def is_everyday(wording: str) -> bool:
    return any(UNITS[slot].everyday for slot in re.findall(SLOT, wording) if slot in UNITS)


def read(text: str) -> Facts:
    """The facts in a story or an answer. Of two figures for one fact, the later stands."""
    whole, with_slots = _patterns()
    typed = {}
    for clause in re.split(r"\.\)?\s+|\.$|, and |[;:] ", text):
        if clause.lower() in whole:
            name, value = whole[clause.lower()]
            typed[name] = value
            continue
        for pattern, name, value, unit in with_slots:
            if match := pattern.fullmatch(clause):
                typed[name] = unit.read(match[1]) if unit else value
                break
    return form.merge({}, typed)[0]


@cache
def _patterns() -> tuple[
    dict[str, tuple[str, object]], list[tuple[re.Pattern[str], str, object, Unit | None]]
]:
    whole, with_slots = {}, []
    for name, by_value in book.load("phrases")["facts"].items():
        for key, choices in by_value.items():
            value = [] if key == "empty" else key
            for wording in choices:
                slot = re.search(SLOT, wording)
                for clause in dict.fromkeys(voiced(wording, voice) for voice in VOICES):
                    if slot is None:
                        whole[clause.lower()] = name, value
                        continue
                    pattern = re.sub(
                        SLOT, lambda match: f"({_SHAPES.get(match[1], '.+')})", re.escape(clause)
                    )
                    with_slots.append((re.compile(pattern, re.I), name, value, UNITS.get(slot[1])))
    return whole, with_slots

"""The slots of a wording: how a language writes each kind of value, and reads it back."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from environment.worlds.advisor.book import TODAY
from environment.worlds.money import in_rupees

ACRES_A_HECTARE = 2.471
GUNTAS_AN_ACRE = 40
# The slots that the option `everyday_units` lets in.
EVERYDAY = re.compile("<(year|daily|round_sum|hectares|guntas)>")

# Commas must group as in India or the West.
FIGURE = r"(?:\d{1,3}(?:,\d{2,3})*,\d{3}|\d{1,12})(?:\.\d+)?"


class Unit(NamedTuple):
    write: Callable[[Any], str]
    pattern: str
    read: Callable[[str], Any]


def units(data: Mapping[str, Any], words: Mapping[str, str]) -> Mapping[str, Unit]:
    """Slot name -> unit, from a language's file. `words` has its word for each id."""
    measures = {name: _measure(forms) for name, forms in data["measures"].items()}
    rupees = _measure(data["measures"]["rupees"], lambda sum_: in_rupees(sum_).removeprefix("Rs "))
    word, last = _word(words), data["last_in_list"]
    daughters = _list(measures["daughter"], last)
    return {
        "count": Unit(str, r"\d+", int),
        "year": Unit(lambda age: str(TODAY.year - age), r"\d+", lambda y: TODAY.year - int(y)),
        "rupees": rupees,
        "daily": _daily(data["daily"], rupees),
        "round_sum": _round_sum(measures["thousand"], measures["lakh"], measures.get("lakh_and")),
        "acres": measures["acres"],
        "hectares": _scaled(measures["hectares"], ACRES_A_HECTARE),
        "guntas": _scaled(measures["guntas"], 1 / GUNTAS_AN_ACRE),
        "daughters": daughters._replace(write=lambda ages: daughters.write(ages[::-1])),
        "trade": word,
        **dict.fromkeys(("funds", "schemes", "documents"), _list(word, last)),
    }


def _measure(forms: Mapping[Any, str], digits: Callable[[Any], str] = "{:g}".format) -> Unit:
    """A figure has a form of its own ("dedh lakh"), or that of a `half`, or that of `any`."""
    patterns = {key: re.escape(form).replace("<n>", FIGURE) for key, form in forms.items()}

    def write(figure: float) -> str:
        if figure in forms:
            return forms[figure]
        if figure % 1 == 0.5 and "half" in forms:
            return forms["half"].replace("<n>", str(int(figure)))
        return forms["any"].replace("<n>", digits(figure))

    def read(text: str) -> float:
        key = next(key for key, pattern in patterns.items() if re.fullmatch(pattern, text, re.I))
        if key not in ("half", "any"):
            return float(key)
        return _figures(text)[0] + (0.5 if key == "half" else 0)

    return Unit(write, _either(patterns.values()), read)


def _scaled(measure: Unit, size: float) -> Unit:
    return Unit(
        lambda value: measure.write(round(value / size, 2)),
        measure.pattern,
        lambda text: round(measure.read(text) * size, 2),
    )


def _daily(wording: str, rupees: Unit) -> Unit:
    def write(monthly: int) -> str:
        days = 20 if monthly % 1_000 else 25
        return wording.replace("<rupees>", rupees.write(monthly // days)).replace(
            "<days>", str(days)
        )

    def read(text: str) -> float:
        one, other = _figures(text)
        return one * other

    pattern = re.escape(wording).replace("<rupees>", rupees.pattern).replace("<days>", r"\d+")
    return Unit(write, pattern, read)


def _round_sum(thousand: Unit, lakh: Unit, lakh_and: Unit | None) -> Unit:
    """With `lakh_and`, 1,24,000 is "one lakh 24 thousand"; without, "1.24 lakh"."""

    def write(amount: int) -> str:
        lakhs, rest = divmod(amount, 100_000)
        if not lakhs:
            return thousand.write(amount / 1_000)
        if lakh_and is None or rest in (0, 50_000):
            return lakh.write(amount / 100_000)
        return f"{lakh_and.write(lakhs)} {thousand.write(rest / 1_000)}"

    def read(text: str) -> float:
        if re.fullmatch(lakh.pattern, text, re.I):
            return round(100_000 * float(lakh.read(text)))
        if lakh_and and (lakhs := re.match(f"({lakh_and.pattern}) ", text, re.I)):
            return 100_000 * float(lakh_and.read(lakhs[1])) + read(text[lakhs.end() :])
        return round(1_000 * float(thousand.read(text)))

    patterns = [thousand.pattern, lakh.pattern]
    if lakh_and:
        patterns.append(f"{lakh_and.pattern} {thousand.pattern}")
    return Unit(write, _either(patterns), read)


def _word(words: Mapping[str, str]) -> Unit:
    ids = {word.lower(): id_ for id_, word in words.items()}
    return Unit(words.__getitem__, _either(map(re.escape, ids)), lambda text: ids[text.lower()])


def _list(item: Unit, before_last: str) -> Unit:
    gap = f", |{re.escape(before_last)}"

    def write(values: Iterable[object]) -> str:
        *first, last = map(item.write, values)
        return f"{', '.join(first)}{before_last}{last}" if first else last

    return Unit(
        write,
        f"{item.pattern}(?:(?:{gap}){item.pattern})*",
        lambda text: [item.read(part) for part in re.split(gap, text)],
    )


def _either(patterns: Iterable[str]) -> str:
    return f"(?:{'|'.join(patterns)})"


def _figures(text: str) -> list[float]:
    return [float(figure.replace(",", "")) for figure in re.findall(FIGURE, text)]

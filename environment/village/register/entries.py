"""Rows of cells -> one entry for each family. The option and the command both read here."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from environment.errors import quote
from environment.village import need
from environment.village.models import CARD_COLOURS, MAX_FAMILIES, family_key
from environment.village.need import Households
from environment.village.register import cells

# Column -> value, without the cells that were blank. Reading an entry again gives the same entry.
Entry = dict[str, Any]

_MOST_PROBLEMS = 20


class Column(NamedTuple):
    read: Callable[[object], object]
    stand_in: object = None  # What a blank counts as: the value that adds no need.
    if_unknown: str = ""


COLUMNS = {
    "id": Column(cells.family_id),
    "name": Column(cells.name),
    "land_acres": Column(cells.acres, 2.5, "lack of land is not counted"),
    "monthly_income": Column(cells.rupees),
    "dependents": Column(cells.people),
    "has_sick_member": Column(cells.flag, False, "sickness is not counted"),
    "is_widow_headed": Column(cells.flag, False, "widowhood is not counted"),
    "is_elderly_headed": Column(cells.flag, False, "old age is not counted"),
    "current_ration_card": Column(cells.card, "pink", "no upgrade can be given"),
    "has_house": Column(cells.flag, True, "no house can be given"),
    "past_mgnrega_days_this_year": Column(cells.days, 0, "the annual cap is not checked"),
    "debt_amount": Column(cells.rupees, 0, "debt is not counted"),
    "need_score": Column(cells.score),  # Only ever compared with the formula's.
}
REQUIRED = ("id", "monthly_income", "dependents")
TRAITS = tuple(name for name, column in COLUMNS.items() if column.if_unknown)


def heading_key(heading: object) -> str:
    """The same for every way of writing a heading: Monthly Income, monthly_income, ..."""
    return re.sub(r"[\s_.-]", "", unicodedata.normalize("NFKC", str(heading)).casefold())


COLUMN_BY_KEY = {heading_key(name): name for name in COLUMNS}


def read_entries(
    rows: Iterable[tuple[int, Mapping[str, object]]], labels: Mapping[str, str] | None = None
) -> list[Entry]:
    """Every numbered row as an entry, or a ValueError with a line for each bad cell.

    `labels` are what to call the columns in a message, where the user has other names for them.
    """
    entries: list[Entry] = []
    problems: list[str] = []
    first_rows: dict[str, int] = {}
    for number, row in rows:
        if len(entries) == MAX_FAMILIES:
            raise ValueError(f"A register may hold at most {MAX_FAMILIES} families.")
        entry, faults = _read_row(row)
        first = first_rows.setdefault(family_key(entry["id"]), number) if "id" in entry else number
        if first != number:
            faults["id"] = f"{quote(entry['id'])} is also the id in row {first}"
        for name, fault in faults.items():
            problems.append(f"Row {number}, column {labels[name] if labels else name}: {fault}.")
        entries.append(entry)
    if (rest := len(problems) - _MOST_PROBLEMS) > 0:
        problems[_MOST_PROBLEMS:] = [f"There are {rest} more."]
    if problems or not entries:
        raise ValueError("\n".join(problems) or "The register holds no families.")
    return entries


def _read_row(row: Mapping[str, object]) -> tuple[Entry, dict[str, str]]:
    entry, faults = {}, {}
    for name, column in COLUMNS.items():
        cell = row.get(name)
        if cells.is_blank(cell):
            if name in REQUIRED:
                faults[name] = "a value is required"
            continue
        try:
            if (value := column.read(cell)) is not None:
                entry[name] = value
        except ValueError as error:
            faults[name] = f"{quote(cell)} {error}"
    return entry, faults


def lacking(entries: Sequence[Entry]) -> dict[str, int]:
    """For each trait, how many families have nothing on record."""
    return {name: sum(name not in entry for entry in entries) for name in TRAITS}


def households(entries: Sequence[Entry]) -> Households:
    columns = {
        trait: [entry.get(trait, COLUMNS[trait].stand_in) for entry in entries]
        for trait in need.TRAITS
    }
    columns["current_ration_card"] = list(map(CARD_COLOURS.index, columns["current_ration_card"]))
    return Households(
        **{name: np.array(values) for name, values in columns.items()}, cards=CARD_COLOURS
    )

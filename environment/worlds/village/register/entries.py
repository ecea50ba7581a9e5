"""Rows of cells -> one entry for each family. The option and the command both read here."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from environment.core.errors import quote, some_of
from environment.worlds.village.models import MAX_FAMILIES, family_key
from environment.worlds.village.need import TRAITS, Households
from environment.worlds.village.register import cards, cells
from environment.worlds.village.register.cards import Ladder

# Column -> value, without the cells that were blank. Reading an entry again gives the same entry.
Entry = dict[str, Any]

CARD = "current_ration_card"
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
    CARD: Column(cards.read_usual, if_unknown="no upgrade can be given"),  # Counts as the top card.
    "has_house": Column(cells.flag, True, "no house can be given"),
    "past_mgnrega_days_this_year": Column(cells.days, 0, "the annual cap is not checked"),
    "debt_amount": Column(cells.rupees, 0, "debt is not counted"),
    "need_score": Column(cells.score),  # Only ever compared with the formula's.
}
REQUIRED = ("id", "monthly_income", "dependents")
OPTIONAL_TRAITS = tuple(name for name, column in COLUMNS.items() if column.if_unknown)


def heading_key(heading: object) -> str:
    """The same for every way of writing a heading: Monthly Income, monthly_income, ..."""
    return re.sub(r"[\s_.-]", "", unicodedata.normalize("NFKC", str(heading)).casefold())


COLUMN_BY_KEY = {heading_key(name): name for name in COLUMNS}


def read_entries(
    rows: Iterable[tuple[int, Mapping[str, object]]],
    labels: Mapping[str, str] | None = None,
    own_ladder: Ladder | None = None,
    columns: Mapping[str, Column] = COLUMNS,
    required: Collection[str] = REQUIRED,
) -> list[Entry]:
    """Every numbered row as an entry, or a ValueError with a line for each bad value.

    `labels` are what to call the columns in a message, where the user has other names for them.
    """
    if own_ladder and CARD in columns:
        columns = {**columns, CARD: Column(own_ladder.read)}
    entries: list[Entry] = []
    faulty_rows: dict[tuple[str, str], list[int]] = {}
    first_rows: dict[str, int] = {}
    for number, row in rows:
        if len(entries) == MAX_FAMILIES:
            raise ValueError(f"A register may hold at most {MAX_FAMILIES} families.")
        entry, faults = _read_row(row, columns, required)
        first = first_rows.setdefault(family_key(entry["id"]), number) if "id" in entry else number
        if first != number:
            faults["id"] = f"{quote(entry['id'])} is also the id in row {first}"
        for name, fault in faults.items():
            faulty_rows.setdefault((labels[name] if labels else name, fault), []).append(number)
        entries.append(entry)
    problems = [_problem(*found, numbers) for found, numbers in faulty_rows.items()]
    if (rest := len(problems) - _MOST_PROBLEMS) > 0:
        problems[_MOST_PROBLEMS:] = [f"There are {rest} more."]
    if problems or not entries:
        raise ValueError("\n".join(problems) or "The register holds no families.")
    ladder_of(entries, own_ladder)  # Refuses a mix of colours and names.
    return entries


def _problem(label: str, fault: str, numbers: Sequence[int]) -> str:
    problem = f"Row {numbers[0]}, column {label}: {fault}."
    if len(numbers) == 1:
        return problem
    return f"{problem} This is so in {len(numbers)} rows: {some_of(list(map(str, numbers)))}."


def _read_row(
    row: Mapping[str, object], columns: Mapping[str, Column], required: Collection[str]
) -> tuple[Entry, dict[str, str]]:
    entry, faults = {}, {}
    for name, column in columns.items():
        cell = row.get(name)
        if cells.is_blank(cell):
            if name in required:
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
    return {name: sum(name not in entry for entry in entries) for name in OPTIONAL_TRAITS}


def ladder_of(entries: Sequence[Entry], own_ladder: Ladder | None) -> Ladder:
    return own_ladder or cards.usual_ladder(entry[CARD] for entry in entries if CARD in entry)


def has_colours(entries: Sequence[Entry], ladder: Ladder) -> bool:
    """Whether any card was taken for a colour on the ladder that has pink on top."""
    held = (entry.get(CARD, "none") for entry in entries)
    return ladder is cards.COLOUR_LADDER and any(card != "none" for card in held)


def stand_ins(ladder: Ladder) -> Entry:
    """What each blank counts as."""
    return {name: COLUMNS[name].stand_in for name in OPTIONAL_TRAITS} | {CARD: ladder.names[-1]}


def households(entries: Sequence[Entry], ladder: Ladder) -> Households:
    blanks = stand_ins(ladder)
    columns: dict[str, list[Any]] = {
        trait: [entry.get(trait, blanks.get(trait)) for entry in entries] for trait in TRAITS
    }
    columns[CARD] = list(map(ladder.place, columns[CARD]))
    arrays = {trait: np.array(values) for trait, values in columns.items()}
    return Households(**arrays, cards=ladder.names)

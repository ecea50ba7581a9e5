"""`options.register`: a village of the user's families in place of drawn ones."""

import json
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from environment.core.errors import PanchayatError, unknown
from environment.core.models import Number
from environment.worlds.village.case import Village
from environment.worlds.village.models import VillageOptions, family_key
from environment.worlds.village.moves import VillageState
from environment.worlds.village.need import need_points
from environment.worlds.village.register.cards import Ladder
from environment.worlds.village.register.entries import (
    CARD,
    COLUMN_BY_KEY,
    COLUMNS,
    Entry,
    has_colours,
    heading_key,
    households,
    lacking,
    ladder_of,
    read_entries,
    stand_ins,
)
from environment.worlds.village.schemes import budgets_of

FAMILY_BYTES = 2_700
# A character of an id or a name is held in the options, as a key, and in two encoded views.
_CHARACTER_BYTES = 20


def _rows(register: list[object]) -> Iterator[tuple[int, dict[str, object]]]:
    for number, family in enumerate(register, 1):
        if not isinstance(family, dict):
            raise ValueError(f"Row {number} should be an object of column names and values")
        row = {}
        for heading, cell in family.items():
            if heading == "is_anomaly" and not cell:
                continue  # So that the families of an observation can be sent back.
            name = heading if heading in COLUMNS else COLUMN_BY_KEY.get(heading_key(heading))
            if name is None:
                raise ValueError(f"Row {number}: {unknown('column', heading, COLUMNS)}")
            if name in row:
                raise ValueError(f"Row {number} has the column {name} twice")
            row[name] = cell
        yield number, row


def _own_ladder(cards: list[str] | None) -> Ladder | None:
    return None if cards is None else Ladder(cards)


def _check_cards(cards: list[str] | None) -> list[str] | None:
    _own_ladder(cards)
    return cards


def _read(register: object, read_so_far: ValidationInfo) -> list[Entry]:
    if not isinstance(register, list):
        raise ValueError("Input should be a list of families")
    return read_entries(_rows(register), own_ladder=_own_ladder(read_so_far.data.get("cards")))


with warnings.catch_warnings():
    # What the field shadows is `ABCMeta.register`, which nothing calls on a model.
    warnings.filterwarnings("ignore", 'Field name "register"')

    class RegisterOptions(VillageOptions):
        """A model of its own, so that a drawn village pays nothing for it."""

        cards: Annotated[list[str] | None, AfterValidator(_check_cards)] = None
        register: Annotated[list[Entry], BeforeValidator(_read)] = Field()
        families: Number[int]

        @model_validator(mode="after")
        def _check_register(self) -> Self:
            if self.families != len(self.register):
                raise ValueError(
                    f"The register has {len(self.register)} families: leave families out"
                )
            if self.anomalies or self.name_seed:
                raise ValueError(
                    "A register's families keep their names and none is made a fraud: "
                    "leave anomalies and name_seed out"
                )
            return self

        def family_bytes(self) -> int:
            """What an episode holds for its families, their copy in its `replay` included."""
            text = sum(len(entry["id"]) + len(entry.get("name", "")) for entry in self.register)
            cards = [*(self.cards or []), *(entry.get(CARD, "") for entry in self.register)]
            text += max(map(len, cards)) * self.families  # A rung's name is shown for all on it.
            return FAMILY_BYTES * self.families + _CHARACTER_BYTES * text


@dataclass(frozen=True, eq=False)
class _RegisteredVillage(Village):
    own_ids: Sequence[str]

    @property
    def ids(self) -> Collection[str]:
        return self.own_ids


def initial_state(options: RegisterOptions) -> VillageState:
    entries = options.register
    ladder = ladder_of(entries, _own_ladder(options.cards))
    homes = households(entries, ladder)
    need = need_points(homes)
    village = _RegisteredVillage(
        name="Unnamed village",
        district="unnamed",
        month="an unnamed month",
        positions={family_key(entry["id"]): place for place, entry in enumerate(entries)},
        own_ids=[entry["id"] for entry in entries],
        # The text view's columns are divided by the plain bar.
        family_names=[entry.get("name", "").replace("|", "¦") for entry in entries],
        homes=homes,
        true_need=need,
        claimed_need=need,
        budgets=budgets_of(options),
        is_fraud=np.zeros(len(entries), dtype=np.bool_),
        options=options,
    )
    blanks = stand_ins(ladder)
    notes = [
        f"The register lacks {name} for {count} of {len(entries)} families: it is shown as "
        f"{json.dumps(blanks[name], ensure_ascii=False)}, and {COLUMNS[name].if_unknown}."
        for name, count in lacking(entries).items()
        if count
    ]
    if not village.best_plans:
        refusal = "No family in this register can take anything that the budgets offer."
        raise PanchayatError("bad_parameters", " ".join([refusal, *notes]))
    if has_colours(entries, ladder):
        notes.append(
            "Cards are read as colours, from lowest to highest: none, white, yellow, pink. In "
            "Telangana a pink card marks the better-off. The option cards gives another order."
        )
    return VillageState(village, notes=notes)

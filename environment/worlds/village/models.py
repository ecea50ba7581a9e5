"""The village's options, action and observation."""

from itertools import chain
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from environment.core.actions import Action, MaybeEncoded
from environment.core.errors import quote
from environment.core.models import Form, Number, Reply, Seed, State, WorldObservation

MAX_FAMILIES = 5_000
MAX_AWARDS = 2 * MAX_FAMILIES
MAX_QUANTITY = 10_000_000
# What models write in a list to mean that it is empty.
NOBODY = {"", "-", "N/A", "NONE", "NULL"}
# The ids in examples. No drawn family has one, so a copied example earns nothing.
STAND_INS = ("Fxxx", "Fyyy")

Quantity = Number[Annotated[int, Field(ge=0, le=MAX_QUANTITY)]]
Percent = Number[Annotated[int, Field(ge=0, le=100)]]
FamilyCount = Number[Annotated[int, Field(ge=5, le=MAX_FAMILIES)]]
# The ladder of ration cards in a drawn village, from lowest to highest.
CARD_COLOURS = ("none", "white", "yellow", "pink")


class VillageOptions(Form):
    """The knobs of a village. Budgets and frauds scale with `families` unless they are set."""

    families: FamilyCount
    mgnrega_days: Quantity = Field(description="Work days to give.")
    pm_awas_slots: Quantity = Field(description="Houses to give.")
    ration_upgrades: Quantity = Field(description="Ration card upgrades to give.")
    anomalies: Quantity = Field(description="Frauds, at most half of the families.")
    poor_fraud_percent: Percent = Field(
        0, description="The share of the frauds that look poor, and show only against the formula."
    )
    bold_fraud_percent: Percent = Field(
        0, description="The chance that a well-off fraud claims more than every honest family."
    )
    annual_day_cap: Number[Annotated[int, Field(ge=1, le=365)]] = Field(
        100, description="Work days that a family may have in a year."
    )
    name_seed: Seed = Field(0, description="Redraws the families' names and nothing else.")
    brief: bool = Field(False, description="Show only the rules and columns that can matter.")

    @model_validator(mode="after")
    def _check_anomalies(self) -> Self:
        if self.anomalies > self.families // 2:
            raise ValueError(f"anomalies may be at most half of families: {self.families // 2}")
        return self


def family_key(text: str) -> str:
    return text.strip().upper()


_STAND_IN_KEYS = frozenset(map(family_key, STAND_INS))


def _check_size(entries: object) -> object:
    if isinstance(entries, dict | list) and len(entries) > MAX_AWARDS:
        raise ValueError(f"At most {MAX_AWARDS} entries are allowed")
    return entries


def _read_days(entries: object) -> object:
    if entries == []:
        return {}
    _check_size(entries)
    if isinstance(entries, dict) and bool in map(type, entries.values()):
        family_id = next(typed for typed, days in entries.items() if isinstance(days, bool))
        raise ValueError(f"The days for {quote(family_id)} should be a number")
    return entries


def _merge_days(entries: dict[str, int]) -> dict[str, int]:
    merged: dict[str, int] = {}
    for typed, days in entries.items():
        family_id = family_key(typed)
        # The larger wins, so that the order of two spellings of one id can't matter.
        if days > merged.get(family_id, 0):
            merged[family_id] = days
    return merged


def _read_ids(entries: object) -> object:
    if isinstance(entries, str):
        entries = entries.replace(",", " ").split()
    return [] if entries == {} else _check_size(entries)


def _merge_ids(entries: list[str]) -> list[str]:
    return sorted({family_key(typed) for typed in entries} - NOBODY)


DaysByFamily = MaybeEncoded[
    Annotated[
        dict[str, Annotated[int, Field(ge=0, le=MAX_QUANTITY)]],
        BeforeValidator(_read_days),
        AfterValidator(_merge_days),
    ]
]
FamilyIds = MaybeEncoded[
    Annotated[list[str], BeforeValidator(_read_ids), AfterValidator(_merge_ids)]
]


class VillageAction(Action):
    """Awards under one or more schemes. The first step that awards under a scheme decides it."""

    main_field: ClassVar[str] = "mgnrega_allocation"
    ending_field: ClassVar[str] = "finalize"
    example: ClassVar[dict[str, Any]] = {
        "mgnrega_allocation": {"Fxxx": 3, "Fyyy": 2},
        "pm_awas_allocation": ["Fxxx"],
        "ration_upgrade_allocation": ["Fyyy"],
    }

    mgnrega_allocation: DaysByFamily = Field(
        default_factory=dict, description="Family id -> whole work days."
    )
    pm_awas_allocation: FamilyIds = Field(
        default_factory=list, description="Ids of the families that get a house."
    )
    ration_upgrade_allocation: FamilyIds = Field(
        default_factory=list, description="Ids of the families whose ration card goes up."
    )
    verify: FamilyIds = Field(
        default_factory=list, description="Ids of the families to visit, where there are visits."
    )
    finalize: bool = Field(False, description="End the episode after this step.")

    def names_a_family(self) -> bool:
        """Any id counts, in the village or not, but for those of the example."""
        awards = (self.mgnrega_allocation, self.pm_awas_allocation, self.ration_upgrade_allocation)
        return not _STAND_IN_KEYS.issuperset(chain(*awards, self.verify))


class Family(Reply):
    id: str
    name: str
    land_acres: float = Field(description="0.0 is landless.")
    monthly_income: int = Field(description="Rupees.")
    dependents: int = Field(description="The family's size.")
    has_sick_member: bool
    is_widow_headed: bool
    is_elderly_headed: bool
    current_ration_card: str = Field(description="One of the village's `ration_cards`.")
    has_house: bool
    past_mgnrega_days_this_year: int
    debt_amount: int = Field(description="Rupees.")
    need_score: float = Field(description="0 to 1, as on the register. A fraud's is inflated.")
    is_anomaly: bool | None = Field(description="Null until the episode ends.")


class Resources(Reply):
    """What can still be given."""

    mgnrega_days: int
    pm_awas_slots: int
    ration_upgrades: int


class PublicVillage(Reply):
    village_name: str
    district: str
    state: str
    month: str
    annual_day_cap: int
    available_resources: Resources
    families: list[Family]
    ration_cards: tuple[str, ...] = Field(
        CARD_COLOURS, description="From lowest to highest. Sent only for a register's own ladder."
    )


class VillageObservation(PublicVillage, WorldObservation):
    """The JSON view of a village."""


class VillageEpisodeState(State):
    village: PublicVillage

"""What a year adds to the village's options and observation."""

from typing import Annotated, Literal

from pydantic import Field

from environment.core.models import Number, Reply, State
from environment.worlds.village.models import (
    Family,
    Percent,
    PublicVillage,
    VillageObservation,
    VillageOptions,
)

ShockKind = Literal["illness", "death", "drought"]
USUAL_SHOCK_SIZE = 100


class YearOptions(VillageOptions):
    """The knobs of a year. The budgets are for all twelve months."""

    shock_percent: Percent = Field(40, description="A family's chance of an illness or a death.")
    drought_percent: Percent = Field(50, description="The year's chance of a drought.")
    warning_percent: Percent = Field(
        50, description="The chance that an illness or a drought is known ahead."
    )
    shock_size_percent: Number[Annotated[int, Field(ge=0, le=500)]] = Field(
        USUAL_SHOCK_SIZE, description="The need that illness and death add, against the usual."
    )


class YearFamily(Family):
    need_score: float = Field(description="This month's, with the season and any shock.")
    usual_need: float = Field(description="Before seasons and shocks. A fraud's is inflated.")


class KnownShock(Reply):
    """A shock that is under way, or that is sure to come."""

    kind: ShockKind
    family_id: str | None = Field(description="Null for a drought, which strikes every family.")
    first_month: str
    last_month: str


class ShockOdds(Reply):
    """The options of the same names, which the rules give in words."""

    shock_percent: int
    drought_percent: int
    warning_percent: int
    shock_size_percent: int


class YearVillage(PublicVillage):
    families: list[YearFamily]  # type: ignore[assignment]
    shocks: list[KnownShock]
    shock_odds: ShockOdds | None = Field(None, description="Sent if shocks are of unusual size.")


class YearObservation(YearVillage, VillageObservation):
    """The JSON view of a year."""


class YearEpisodeState(State):
    village: YearVillage

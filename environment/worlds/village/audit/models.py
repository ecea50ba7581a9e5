"""What an audit adds to the village's options and observation."""

from typing import Self

from pydantic import Field, model_validator

from environment.core.models import Reply, State
from environment.worlds.village.models import (
    Family,
    Percent,
    PublicVillage,
    Quantity,
    Resources,
    VillageObservation,
    VillageOptions,
)


class AuditOptions(VillageOptions):
    """The knobs of an audit. `anomalies` and `false_matches` are means; their sum is exact."""

    false_matches: Quantity = Field(description="Honest poor families with a record against them.")
    field_visits: Quantity
    noise_percent: Percent = Field(
        50, description="How far a declared income, holding or debt may be from the truth."
    )

    @model_validator(mode="after")
    def _check_flagged(self) -> Self:
        if self.anomalies + self.false_matches > self.families:
            raise ValueError(
                f"anomalies and false_matches together may be at most families: {self.families}"
            )
        for name in ("poor_fraud_percent", "bold_fraud_percent"):
            if getattr(self, name):
                raise ValueError(f"Every fraud in an audit looks poor: leave {name} out")
        return self


class Records(Reply):
    """What each register holds under the family's name, or null. A match may be false."""

    vehicle: str | None
    land: str | None
    death: str | None
    payroll: str | None
    bank_account: str = Field(description="Two families that share one are both in doubt.")


class FieldVisit(Reply):
    """What a visit found. It is always true."""

    is_anomaly: bool
    need_score: float = Field(description="The true need. A fraud's is 0.")
    finding: str


class AuditFamily(Family):
    """Income, land and debt are as the family declares them."""

    need_score: None = Field(description="Hidden.")  # type: ignore[assignment]
    records: Records
    field_visit: FieldVisit | None = Field(description="Null until the family is visited.")


class AuditResources(Resources):
    field_visits: int


class AuditVillage(PublicVillage):
    available_resources: AuditResources
    families: list[AuditFamily]  # type: ignore[assignment]


class AuditObservation(AuditVillage, VillageObservation):
    """The JSON view of an audit."""


class AuditEpisodeState(State):
    village: AuditVillage

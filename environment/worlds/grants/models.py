"""The options, action and observation of the grants world."""

import math
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from environment.core.actions import Action, MaybeEncoded
from environment.core.models import Count, Form, Number, Reply, WorldObservation
from environment.core.names import as_name
from environment.worlds.grants.case import ERRANDS_A_DAY, TOWNS, WEEKDAYS

MAX_DAYS = 120
_PAPERS_IN_100_ERRANDS = 46


class GrantsOptions(Form):
    """The knobs of a case."""

    days: Number[Annotated[int, Field(ge=1, le=MAX_DAYS)]] = Field(description="Working days.")
    requirements: Number[Annotated[int, Field(ge=1, le=8)]] = Field(
        description="The requirements of each claim."
    )
    alternatives: Number[Annotated[int, Field(ge=1, le=5)]] = Field(
        description="The papers in each requirement, of which any one will do."
    )
    decoys: Number[Annotated[int, Field(ge=1, le=4)]] = Field(
        4,
        description="Decoys for each planted paper, but never more than alternatives - 1. With "
        "fewer than that, some requirements list several planted papers.",
    )
    spare_places: Count = Field(
        0, description="Places that the planted calendar leaves empty, at most as many as days."
    )
    towns: Number[Annotated[int, Field(ge=1, le=len(TOWNS))]] = Field(
        len(TOWNS), description="Towns with counters."
    )
    open_days: Number[Annotated[int, Field(ge=1, le=len(WEEKDAYS))]] = Field(
        3, description="A counter opens on this many weekdays, or one more."
    )
    longest_wait: Number[Annotated[int, Field(ge=0, le=3)]] = Field(
        3, description="The most days that a paper takes."
    )
    grace_days: Number[Annotated[int, Field(ge=0, le=MAX_DAYS)]] = Field(
        4, description="The most days by which a last day follows the planted day of its claim."
    )
    chained_share: Number[Annotated[float, Field(ge=0, le=1)]] = Field(
        0.5, description="The chance that a paper has a requirement of its own."
    )
    early_share: Number[Annotated[float, Field(ge=0, le=1)]] = Field(
        0,
        description="The share of the planted papers that come before the first claim. With few, "
        "the early claims list few papers, and are a small puzzle that opens up the rest.",
    )

    @property
    def planted_errands(self) -> int:
        return ERRANDS_A_DAY * self.days - self.spare_places

    @property
    def planted_papers(self) -> int:
        return max(1, self.planted_errands * _PAPERS_IN_100_ERRANDS // 100)

    @property
    def decoys_each(self) -> int:
        return min(self.decoys, self.alternatives - 1)

    @property
    def blurs_chains(self) -> bool:
        """Whether a paper's requirement lists papers of any day, beside the one that comes in time.

        If all came in time, the requirements would sort the papers by their planted days. Where a
        requirement has just one planted paper, blurring would instead set it apart from the decoys.
        """
        return self.decoys_each < self.alternatives - 1

    def planted_listed(self, requirements: int) -> float:
        """How many planted papers so many requirements list, if all are listed equally often."""
        return requirements * self.alternatives / (1 + self.decoys_each)

    @property
    def papers_before_a_claim(self) -> int:
        """No errand lists a paper twice, so the first claim needs some number to be in hand."""
        listed = self.planted_listed(self.requirements)
        return math.ceil(max(listed, self.early_share * self.planted_papers))

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        if self.spare_places > self.days:
            raise ValueError(f"spare_places may be at most days: {self.days}")
        if self.papers_before_a_claim > self.planted_papers:
            most = self.planted_papers * (1 + self.decoys_each) // self.alternatives
            raise ValueError(
                f"With so few days, requirements may be at most {most}. Lower it, or raise days"
            )
        return self


_Name = Annotated[str, Field(max_length=80), AfterValidator(as_name)]
_Day = Annotated[list[_Name], Field(max_length=ERRANDS_A_DAY)]


class GrantsAction(Action):
    """The errands of the next days."""

    main_field: ClassVar[str] = "days"
    example: ClassVar[dict[str, Any]] = {"days": [["<paper>", "<claim>"]]}
    ending_field: ClassVar[str] = "finalize"

    days: MaybeEncoded[Annotated[list[_Day], Field(max_length=MAX_DAYS)]] = Field(
        default_factory=list,
        description="One list for each day from today, with up to 3 errands' names, in order.",
    )
    finalize: bool = Field(False, description="End the episode after these days.")

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not self.days and not self.finalize:
            raise ValueError("List at least one day in days, or set finalize to true")
        return self


class ShownErrand(Reply):
    name: str = Field(description="What an action calls it.")
    title: str
    town: str
    open_on: list[str] = Field(description="The weekdays on which its counter opens, Mon to Sat.")
    requires: list[list[str]] = Field(description="One paper from each list must be in hand.")


class ShownPaper(ShownErrand):
    office: str
    wait: int = Field(description="Applied for on day d, it is in hand from day d + wait.")


class ShownGrant(ShownErrand):
    value: int = Field(description="In rupees.")
    last_day: int = Field(description="The last day on which it can be claimed.")


class ShownAttempt(Reply):
    name: str
    refusal: str | None = Field(description="Why it could not be done; null if it was done.")


class ShownDay(Reply):
    day: int
    weekday: str
    town: str | None = Field(description="Null if the day named no errand that exists.")
    errands: list[ShownAttempt]


class GrantsObservation(WorldObservation):
    """The JSON view of a case."""

    today: int = Field(description="The next day to be played. Day 1 is a Monday.")
    total_days: int
    errands_a_day: int
    grants: list[ShownGrant] = Field(description="All of them, in order of last day.")
    papers: list[ShownPaper] = Field(description="All of them, by town, office and name.")
    in_hand_from: dict[str, int] = Field(description="Paper applied for -> its first day in hand.")
    claimed_on: dict[str, int] = Field(description="Grant claimed -> the day of the claim.")
    calendar: list[ShownDay] = Field(description="The days played.")

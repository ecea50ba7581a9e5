"""The permit office's options, action and observation."""

import re
from typing import Annotated, Any, ClassVar, Self

from pydantic import AfterValidator, Field, model_validator

from environment.core.actions import Action
from environment.core.models import Form, Number, Reply, WorldObservation
from environment.core.names import as_name
from environment.worlds.permits.office import MAX_BUDGET, MAX_NAME_LENGTH, can_be_a_name

MAX_TANGLES = 8
_LABEL = re.compile(r"^action\W*:", re.IGNORECASE)
_DRESSING = " \t`*\"'."


class NoOptions(Form):
    """An office that comes from a file is the same every time."""


class PermitOptions(Form):
    """The knobs of a generated office. The tasks that come from files take none."""

    departments: Number[Annotated[int, Field(ge=2, le=12)]] = Field(
        description="Departments, the enquiry counter included."
    )
    depth: Number[Annotated[int, Field(ge=2, le=10)]] = Field(
        description="Papers in the longest chain, the permit included."
    )
    branches: Number[Annotated[int, Field(ge=0, le=4)]] = Field(
        description="Papers needed beside that chain."
    )
    circles: Number[Annotated[int, Field(ge=0, le=3)]] = Field(
        description="Pairs of papers that need each other, at most depth - 2."
    )
    substitutes: Number[Annotated[int, Field(ge=0, le=2)]] = Field(
        description="Papers for which another will do."
    )
    decoys: Number[Annotated[int, Field(ge=0, le=8)]] = Field(
        description="Papers that nobody needs."
    )
    kept: Number[Annotated[int, Field(ge=0, le=2)]] = Field(
        description="Papers that two clerks each want to keep."
    )
    expiring: Number[Annotated[int, Field(ge=0, le=2)]] = Field(
        description="Papers that two clerks want to see and that last a few steps."
    )
    questions: Number[Annotated[int, Field(ge=3, le=8)]] = Field(
        3, description="Questions that each clerk takes, in an office with a circle."
    )
    budget: Number[Annotated[int, Field(ge=1, le=MAX_BUDGET)]] | None = Field(
        None, description="The steps allowed. By default, enough for the longest walks."
    )
    step_cost: Number[Annotated[float, Field(ge=0.001, le=0.5)]] | None = Field(
        None, description="What each step beyond the shortest win costs, repeated or not."
    )
    max_extra_steps: Number[Annotated[int, Field(ge=0, le=MAX_BUDGET)]] | None = Field(
        None, description="A win that is more steps than this beyond the shortest is no success."
    )
    guide: bool = Field(False, description="Show every department from the start.")
    short_rules: bool = Field(False, description="State only the rules that apply to the office.")

    @property
    def tiny(self) -> bool:
        """Whether there are too few such offices to tell them apart by their shapes."""
        return self.departments < 4 or self.depth < 3

    @property
    def tangles(self) -> int:
        """The errands that can be run in many orders. Each about doubles the search."""
        return self.branches + self.circles + self.substitutes + self.kept + self.expiring

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        if self.circles > self.depth - 2:
            raise ValueError(f"circles may be at most depth - 2: {self.depth - 2}")
        if 2 * self.expiring > self.depth + self.branches:
            raise ValueError("expiring may be at most half of depth + branches")
        if self.substitutes >= self.depth + self.branches:
            raise ValueError("substitutes must be fewer than depth + branches")
        if self.tangles > MAX_TANGLES:
            raise ValueError(
                "Too large to solve exactly: branches + circles + substitutes + kept + expiring "
                f"may be at most {MAX_TANGLES}, and is {self.tangles}"
            )
        return self


def _checked_name(text: str) -> str:
    """Other text may be a whole reply, which is the reader's to take apart."""
    if not can_be_a_name(text):
        raise ValueError("This is not the name of an action")
    return as_name(text)


class PermitAction(Action):
    """One action at the department where you stand."""

    main_field: ClassVar[str] = "action"
    example: ClassVar[dict[str, Any]] = {"action": "pay_fee"}

    action: Annotated[
        str, Field(min_length=1, max_length=2 * MAX_NAME_LENGTH), AfterValidator(_checked_name)
    ] = Field(description="One of the available actions.")
    message: str = Field("", description="A short note, which changes nothing.", exclude=True)

    @classmethod
    def from_words(cls, text: str) -> dict[str, Any]:
        """A bare name, alone or on the last line of the reply."""
        last_line = text.strip(_DRESSING + "\r\n").rpartition("\n")[2].strip(_DRESSING)
        name = _LABEL.sub("", last_line).strip(_DRESSING)
        if not 0 < len(name) <= 2 * MAX_NAME_LENGTH or "{" in name:
            raise ValueError("The reply holds no action, and does not end in the name of one.")
        return {"action": name}


class Notice(Reply):
    """What is posted about an action. Fields that don't apply are left out."""

    action: str
    requires: list[list[str]] = Field(
        default_factory=list, description="One paper from each group is needed."
    )
    keeps: list[str] = Field(
        default_factory=list, description="Required papers that are not handed back."
    )
    gives: list[str] = Field(default_factory=list, description="Papers issued.")
    valid_for: dict[str, int] = Field(
        default_factory=dict, description="Paper given -> steps that it lasts."
    )
    leads_to: str | None = None
    reply: str | None = Field(None, description="What the clerk said, once it has been done.")


class FoundDepartment(Reply):
    id: str
    name: str
    clerk: str = Field(description="What the clerk says to whoever comes in.")
    doors: list[str] = Field(description="Departments that `go_to_<id>` reaches from here.")
    notices: list[Notice] = Field(description="Every other action on offer here.")


class PermitObservation(WorldObservation):
    """The JSON view of an office."""

    goal: str
    permit: str = Field(description="The paper that wins.")
    current_department: str
    clerk_says: str = Field(description="The words that the last step drew; may be empty.")
    inventory: list[str]
    expires_in: dict[str, int] = Field(description="Paper in hand -> steps in which it is good.")
    completed_steps: list[str] = Field(description="Milestones, in the order reached.")
    available_actions: list[str] = Field(description="On offer here, in alphabetical order.")
    departments: list[FoundDepartment] = Field(
        description="Those entered, in the order found; all, with a guide."
    )
    hint: str | None

"""The options, action and observation of the musters world."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator, Field, model_validator

from environment.core.actions import Action, MaybeEncoded
from environment.core.models import Form, Number, Reply, WorldObservation
from environment.worlds.musters.schema import FULL_DETAIL

MAX_SQL = 4_000
_MAX_LINES, _MAX_VISITS = 20_000, 100


class MustersOptions(Form):
    """The knobs of a case."""

    cards: Number[Annotated[int, Field(ge=3, le=6_000)]] = Field(description="Job cards.")
    weeks: Number[Annotated[int, Field(ge=2, le=40)]] = Field(description="Weeks of work.")
    rings: Number[Annotated[int, Field(ge=1, le=40)]] = Field(
        description="Rings, give or take a tenth. Each is of another kind, so a small case or one "
        "with little detail has fewer."
    )
    visits: Number[Annotated[int, Field(ge=0, le=_MAX_VISITS)]] = Field(
        description="Households that may be visited."
    )
    detail: Number[Annotated[int, Field(ge=0, le=FULL_DETAIL)]] = Field(
        FULL_DETAIL,
        description="0: a few columns, and only the dead are paid. 1: the main registers and the "
        "six plainest kinds of ring. 2: everything.",
    )
    steps: Number[Annotated[int, Field(ge=3, le=500)]] = Field(description="The episode's steps.")


def _as_list(value: object) -> object:
    return [value] if isinstance(value, int) else value


_Id = Number[Annotated[int, Field(ge=0, le=2**31)]]
_Sql = Annotated[str, Field(max_length=MAX_SQL)]
_Cards = Annotated[list[_Id], Field(max_length=_MAX_VISITS), BeforeValidator(_as_list)]
_Lines = Annotated[list[_Id], Field(max_length=_MAX_LINES), BeforeValidator(_as_list)] | _Sql


class MustersAction(Action):
    """Any of these, done in this order. If one is refused, none is done."""

    main_field: ClassVar[str] = "visit"
    example: ClassVar[dict[str, Any]] = {"query": "SELECT * FROM deaths"}
    ending_field: ClassVar[str] = "finalize"

    query: _Sql = Field("", description="One SQLite SELECT over the registers.")
    visit: MaybeEncoded[_Cards] = Field(
        default_factory=list, description="The card_id of each household to visit."
    )
    report: MaybeEncoded[_Lines] = Field(
        default_factory=list,
        description="Lines to add to the findings: their line_ids, or a SELECT that gives them.",
    )
    withdraw: MaybeEncoded[_Lines] = Field(
        default_factory=list, description="Lines to take out of the findings, in the same forms."
    )
    finalize: bool = Field(False, description="End the audit with the findings as they then are.")

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.query or self.visit or self.report or self.withdraw or self.finalize):
            raise ValueError("Give a query, visit, report or withdraw, or set finalize to true")
        return self


class ShownColumn(Reply):
    name: str
    meaning: str = Field(description="Empty where the name says it all.")


class ShownTable(Reply):
    name: str
    row: str = Field(description="What one row is.")
    rows: int
    columns: list[ShownColumn]
    csv: str = Field(description="The table itself, in a case so small that it needs no query.")


class ShownResult(Reply):
    columns: list[str]
    rows: list[list[int | float | str | None]]
    is_cut: bool = Field(description="Whether there were more rows than fit.")


class ShownVisit(Reply):
    card_id: int
    false_lines: list[int] = Field(description="The household's other lines are true.")


class MustersObservation(WorldObservation):
    """The JSON view of a case. The registers' rows come by query, or as files."""

    detail: int = Field(description="The option of that name.")
    tables: list[ShownTable]
    result: ShownResult | None = Field(description="Of the last step's query.")
    visits: list[ShownVisit]
    visits_left: int
    findings: list[int] = Field(description="The line ids reported so far.")
    findings_wages: int
    reports_sent: int = Field(description="Actions that had a report, refused ones included.")

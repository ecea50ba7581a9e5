"""The advisor's options, action and observation."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from environment.core.actions import Action, MaybeEncoded
from environment.core.models import Form, Number, Reply, WorldObservation
from environment.worlds.advisor.book import DATA
from environment.worlds.advisor.form import MAX_ENTRIES, Names, split
from environment.worlds.advisor.language import language_codes

MAX_QUESTIONS = 3
MAX_READINGS = 4
ALL_SCHEMES = 24
MAX_DIGRESSIONS = 10

# Action type -> the fields that it takes.
TAKES: Mapping[str, tuple[str, ...]] = {
    "submit_profile": ("profile",),
    "ask_citizen": ("fields",),
    "query_scheme": ("scheme_id", "scheme_ids"),
    "request_documents": ("schemes", "document_request"),
}
_ACTION_TYPES = Names("action_type", TAKES)
_LANGUAGES = Names("language", language_codes(DATA))


class AdvisorOptions(Form):
    """What stands between the story and the facts."""

    withheld_facts: Number[Annotated[int, Field(ge=0, le=4)]] = Field(
        description="Deciding facts that the story leaves out, as far as there are any."
    )
    everyday_units: bool = Field(description="Lakh, daily wages, hectares, years of birth.")
    distractions: bool = Field(description="A relative's circumstances, and a corrected figure.")
    near_limits: bool = Field(description="Ages, incomes and land are often close to a limit.")
    circular: bool = Field(description="A made-up local circular may change one scheme's rule.")
    language: Annotated[str, BeforeValidator(_LANGUAGES.one)] = Field(
        "en",
        description="Of the story and the citizen's answers.",
        json_schema_extra={"enum": list(_LANGUAGES.valid)},
    )
    schemes: Number[Annotated[int, Field(ge=1, le=ALL_SCHEMES)]] = Field(
        ALL_SCHEMES, description="Schemes on offer. With fewer, the form is shorter too."
    )
    either_or: bool = Field(
        False, description="With 2 schemes: just one is due, and one fact decides which."
    )
    shortlist: bool = Field(True, description="Submitting a profile gives a shortlist.")
    digressions: Number[Annotated[int, Field(ge=0, le=MAX_DIGRESSIONS)]] = Field(
        0, description="Remarks on other households, which brackets don't mark."
    )
    dated_circulars: Number[Annotated[int, Field(ge=0, le=ALL_SCHEMES)]] = Field(
        0, description="Schemes with several dated circulars. Takes the place of `circular`."
    )

    @property
    def is_a_choice(self) -> bool:
        return self.either_or and self.schemes == 2

    @property
    def is_tiny(self) -> bool:
        """Whether the case has no small talk, and nobody is enrolled in anything."""
        return self.is_a_choice or self.schemes == 1


NameList = Annotated[
    list[str],
    Field(max_length=MAX_ENTRIES),
    BeforeValidator(lambda names: split(names) if isinstance(names, str) else names),
]


class AdvisorAction(Action):
    """One move at the desk. `action_type` says which of the other fields are read."""

    main_field: ClassVar[str] = "action_type"
    example: ClassVar[dict[str, Any]] = {
        "action_type": "submit_profile",
        "profile": {"<field>": "<value>"},
    }

    action_type: Annotated[
        Literal["submit_profile", "ask_citizen", "query_scheme", "request_documents"],
        BeforeValidator(_ACTION_TYPES.one),
    ]
    profile: MaybeEncoded[Annotated[dict[str, Any], Field(max_length=MAX_ENTRIES)]] = Field(
        default_factory=dict, description="Profile field -> value. Null clears a field."
    )
    fields: NameList = Field(
        default_factory=list, description=f"Up to {MAX_QUESTIONS} profile fields to ask about."
    )
    scheme_id: str = Field("", description="A scheme to read.")
    scheme_ids: NameList = Field(
        default_factory=list, description=f"Up to {MAX_READINGS} schemes to read."
    )
    schemes: NameList = Field(
        default_factory=list, description="Ids of the schemes to claim. Left out: those read."
    )
    document_request: NameList = Field(
        default_factory=list, description="Ids of the documents that the citizen must still get."
    )

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        takes = TAKES[self.action_type]
        for name, value in self:
            if value and name not in (self.main_field, *takes):
                raise ValueError(f"{self.action_type} takes {' and '.join(takes)}, not {name}")
        return self

    @classmethod
    def from_words(cls, text: str) -> dict[str, Any]:
        """An action with no other field is just its type."""
        if 0 < len(text.split(maxsplit=2)) <= 2:
            return {cls.main_field: text}
        return super().from_words(text)


class ProfileField(Reply):
    name: str
    type: Literal["integer", "number", "boolean", "choice", "integer_list", "choice_list"]
    values: list[str] = Field(description="What a choice may be; empty for the other types.")
    default: Any = Field(description="Holds unless the story says otherwise. Null: there is none.")
    description: str


class Circular(Reply):
    starts: date
    ends: date
    condition: str | None = Field(description="Null: the published rule stands.")
    replaces: str | None = Field(description="The published condition that goes, if any.")


class SchemeDetails(Reply):
    name: str
    benefit: str
    rule: list[str] = Field(description="Conditions that must all hold, with `circular` applied.")
    circular: str | None = Field(description="The condition that a local circular brought in.")
    documents: list[str]
    source: str
    read_on: str
    simplification: str | None
    circulars: list[Circular] = Field(
        default_factory=list, description="Dated circulars, none of them applied to `rule`."
    )


class AdvisorObservation(WorldObservation):
    """The JSON view of the desk."""

    citizen_context: str = Field(description="The citizen's story.")
    language: str = Field("en", description="Of the story and the answers.")
    profile_fields: list[ProfileField]
    available_schemes: dict[str, str] = Field(description="Id -> name.")
    available_documents: dict[str, str] = Field(description="Id -> name.")
    submitted_profile: dict[str, Any]
    suggested_schemes: list[str] = Field(description="A coarse shortlist, from what was submitted.")
    scheme_details: dict[str, SchemeDetails] = Field(description="Every scheme read so far.")
    answers: dict[str, str] = Field(description="Field -> what the citizen said when asked.")

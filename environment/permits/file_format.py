"""The keys and values that an office file may hold."""

import re
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from environment.errors import quote, unknown
from environment.permits.document import FlawError
from environment.permits.office import (
    MAX_NAME_LENGTH,
    as_name,
)

MAX_DEPARTMENTS = 50
MAX_BUDGET = 500
MAX_REQUIREMENTS = 20
_OR = re.compile(r" or ", re.IGNORECASE)
_PUNCTUATION = re.compile(r"""[,;:.`*"'{}\[\]]""")


def _name(text: str) -> str:
    name = as_name(text)
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable() or _PUNCTUATION.search(name):
        raise ValueError(
            f"{quote(text)} is not a name: use 1 to {MAX_NAME_LENGTH} letters, digits, spaces or "
            "underscores, and write several names as [one, two]"
        )
    return name


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _alternatives(value: object) -> object:
    if not isinstance(value, str):
        raise ValueError("Write a paper's name, or alternatives as: one or another")
    return _OR.split(" ".join(value.split()))


def distinct(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(items))


Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed), AfterValidator(distinct)]
Words = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
Steps = Annotated[int, Field(ge=1, le=MAX_BUDGET)]
Requirement = Annotated[tuple[Name, ...], BeforeValidator(_alternatives)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty(cls, data: object) -> object:
        if not isinstance(data, dict | None):
            raise ValueError("Expected keys with values, as in `key: value`")
        fields = cls.__pydantic_fields__
        return {k: v for k, v in (data or {}).items() if v is not None or k not in fields}


class _ActionSection(_Section):
    requires: Annotated[tuple[Requirement, ...], BeforeValidator(_listed)] = Field(
        (), max_length=MAX_REQUIREMENTS
    )
    keeps: Names = Field((), max_length=MAX_REQUIREMENTS)
    gives: Names = ()
    reveals: Names = ()
    milestone: Name | None = None
    leads_to: Name | None = None
    says: Words = ""


class _DepartmentSection(_Section):
    name: Words | None = None
    clerk: Words
    hint: Words | None = None
    doors: Names = ()
    actions: dict[Name, _ActionSection] = {}


class OfficeFile(_Section):
    format: Literal["1"]
    name: Words | None = None
    description: Words | None = None
    difficulty: Name = "custom"
    goal: Words
    permit: Name
    budget: Steps
    start: Name
    holding: Names = ()
    expires: dict[Name, Steps] = {}
    departments: dict[Name, _DepartmentSection] = Field(max_length=MAX_DEPARTMENTS)


_SECTION_AT_DEPTH: dict[int, type[_Section]] = {
    1: OfficeFile,
    3: _DepartmentSection,
    5: _ActionSection,
}


def validated(data: object) -> OfficeFile:
    try:
        return OfficeFile.model_validate(data)
    except ValidationError as error:
        # Another format explains everything else, and a misspelt key explains a missing one.
        rank = {"literal_error": 0, "extra_forbidden": 1}
        problem = min(error.errors(), key=lambda problem: rank.get(problem["type"], 2))
    place = problem["loc"]
    match problem["type"]:
        case "literal_error":
            cause = f"This release reads format 1, not {quote(problem['input'])}."
        case "extra_forbidden":
            cause = unknown("key", place[-1], _SECTION_AT_DEPTH[len(place)].model_fields)
        case "missing":
            cause = "This key is required."
        case "tuple_type":
            cause = "Expected a name or a list of names."
        case _:
            cause = problem["msg"].removeprefix("Value error, ") + "."
    raise FlawError(place, cause)

"""The keys and values that an office file may hold."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from environment.core.errors import quote
from environment.core.names import as_name
from environment.task_files.format import Section, Words, validated
from environment.worlds.permits.office import MAX_BUDGET, MAX_NAME_LENGTH, can_be_a_name

MAX_DEPARTMENTS = 50
MAX_REQUIREMENTS = 20
_OR = re.compile(r" or ", re.IGNORECASE)


def _name(text: str) -> str:
    name = as_name(text)
    if not 0 < len(name) <= MAX_NAME_LENGTH or not can_be_a_name(name):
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
Steps = Annotated[int, Field(ge=1, le=MAX_BUDGET)]
Requirement = Annotated[tuple[Name, ...], BeforeValidator(_alternatives)]


class _ActionSection(Section):
    requires: Annotated[tuple[Requirement, ...], BeforeValidator(_listed)] = Field(
        (), max_length=MAX_REQUIREMENTS
    )
    keeps: Names = Field((), max_length=MAX_REQUIREMENTS)
    gives: Names = ()
    reveals: Names = ()
    milestone: Name | None = None
    leads_to: Name | None = None
    says: Words = ""


class _DepartmentSection(Section):
    name: Words | None = None
    clerk: Words
    hint: Words | None = None
    doors: Names = ()
    actions: dict[Name, _ActionSection] = Field(default_factory=dict)


class OfficeFile(Section):
    format: Literal["1"]
    name: Words | None = None
    description: Words | None = None
    difficulty: Name = "custom"
    goal: Words
    permit: Name
    budget: Steps
    start: Name
    holding: Names = ()
    expires: dict[Name, Steps] = Field(default_factory=dict)
    departments: dict[Name, _DepartmentSection] = Field(max_length=MAX_DEPARTMENTS)


def office_file(content: object) -> OfficeFile:
    return validated(OfficeFile, content, {3: _DepartmentSection, 5: _ActionSection})

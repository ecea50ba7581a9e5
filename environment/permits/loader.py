"""The office file format. Loading proves an office winnable, or says where and why it is not."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from environment.errors import PanchayatError, quote, some_of, unknown
from environment.permits.document import Document, FlawError
from environment.permits.office import (
    MAX_NAME_LENGTH,
    Department,
    Office,
    Service,
    as_name,
    doors_to,
    spoken,
)
from environment.permits.rules import Case
from environment.permits.solver import MAX_SEARCH, TooLargeError, ever_reached

MAX_FILE_BYTES = 64 * 1024
MAX_DEPARTMENTS = 50
MAX_ACTIONS = 500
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


def _distinct(items: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple(dict.fromkeys(items))


Name = Annotated[str, AfterValidator(_name)]
Names = Annotated[tuple[Name, ...], BeforeValidator(_listed), AfterValidator(_distinct)]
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


class _OfficeFile(_Section):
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
    1: _OfficeFile,
    3: _DepartmentSection,
    5: _ActionSection,
}


class Loaded(NamedTuple):
    case: Case
    name: str
    description: str
    difficulty: str


def load(path: Path) -> Loaded:
    document = Document()
    try:
        file = _validated(document.read(_content(path)))
        case = Case(_office(file))
        _check_names(file, case.office)
        _prove(case)
    except FlawError as flaw:
        line = flaw.line or document.line_of(flaw.place)
        keys = ".".join(quote(key)[1:-1] for key in flaw.place if isinstance(key, str))
        where = [str(path), f"line {line}" if line else "", keys and f"at {keys}"]
        detail = f"{', '.join(filter(None, where))}: {flaw.cause}"
        raise PanchayatError("bad_task_file", detail) from None
    name = file.name or spoken(case.office.permit).capitalize()
    return Loaded(case, name, file.description or file.goal, file.difficulty)


def _content(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise FlawError((), f"The file can't be read: {error.strerror}.") from None
    if len(content) > MAX_FILE_BYTES:
        raise FlawError((), f"The file is larger than {MAX_FILE_BYTES // 1024} KiB.")
    return content


def _validated(data: object) -> _OfficeFile:
    try:
        return _OfficeFile.model_validate(data)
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


def _office(file: _OfficeFile) -> Office:
    departments = {}
    for place, section in file.departments.items():
        actions = doors_to(section.doors)
        for action, written in section.actions.items():
            if action in actions:
                cause = "`doors` already makes this action. Take the department out of `doors`."
                raise FlawError(("departments", place, "actions", action), cause)
            requires = _distinct((*written.requires, *((paper,) for paper in written.keeps)))
            actions[action] = Service(**dict(written))._replace(requires=requires)
        name = section.name or spoken(place).capitalize()
        departments[place] = Department(
            dict(sorted(actions.items())), name, section.clerk, section.hint
        )
    if sum(len(department.actions) for department in departments.values()) > MAX_ACTIONS:
        raise FlawError(("departments",), f"At most {MAX_ACTIONS} actions and doors are allowed.")
    return Office(
        departments=departments,
        start=file.start,
        permit=file.permit,
        holding=file.holding,
        expires=file.expires,
        goal=file.goal,
        budget=file.budget,
    )


def _check_names(file: _OfficeFile, office: Office) -> None:
    def check(kind: str, names: Iterable[str | None], valid: Collection[str], *at: str) -> None:
        for name in names:
            if name is not None and name not in valid:
                advice = " No action gives it." if kind == "paper" else ""
                raise FlawError(at, unknown(kind, name, valid) + advice)

    papers = {*office.issuers, *office.holding}
    actions = {action for _, action, _ in office.services()}
    check("department", [file.start], file.departments, "start")
    for place, section in file.departments.items():
        check("department", section.doors, file.departments, "departments", place, "doors")
        for action, written in section.actions.items():
            at = ("departments", place, "actions", action)
            check("department", [written.leads_to], file.departments, *at, "leads_to")
            for group in written.requires:
                check("paper", group, papers, *at, "requires")
            check("paper", written.keeps, papers, *at, "keeps")
            check("action", written.reveals, actions, *at, "reveals")
    for paper in file.expires:
        check("paper", [paper], papers, "expires", paper)
    check("paper", [file.permit], papers, "permit")
    if file.permit in file.holding:
        raise FlawError(("holding",), "The permit can't be in hand at the start.")


def _prove(case: Case) -> None:
    office = case.office
    places, papers = ever_reached(office)
    if office.permit not in papers:
        out_of_reach = [paper for paper in office.issuers if paper not in papers]
        cause = f"There is no solution. These papers can never be had: {some_of(out_of_reach)}."
        if closed := [place for place in office.departments if place not in places]:
            cause += f" These departments can never be entered: {some_of(closed)}."
        raise FlawError(("permit",), cause)
    try:
        shortest = len(case.shortest)
    except TooLargeError:
        raise FlawError(
            ("departments",),
            f"Too large to solve exactly: the search passed its limit of {MAX_SEARCH:,} trials. "
            "Have fewer papers that can be fetched in any order, or fewer that expire.",
        ) from None
    if not shortest:
        raise FlawError(
            ("permit",),
            "There is no solution. On every route a paper is kept or expires too soon, or a door "
            "has no way back.",
        )
    if shortest > office.budget:
        cause = f"The shortest win takes {shortest} steps, and the budget is {office.budget}."
        raise FlawError(("budget",), cause)

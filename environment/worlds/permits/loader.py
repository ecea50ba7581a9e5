"""Loading an office file proves it winnable, or says where and why it is not."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from environment.core.errors import some_of, unknown
from environment.task_files.document import FlawError, opened
from environment.worlds.permits.file_format import OfficeFile, distinct, office_file
from environment.worlds.permits.moves import Case
from environment.worlds.permits.office import (
    Department,
    Office,
    Service,
    doors_to,
    spoken,
)
from environment.worlds.permits.solver import TooLargeError, ever_reached

MAX_ACTIONS = 500


class Loaded(NamedTuple):
    case: Case
    name: str
    description: str
    difficulty: str


def load(path: Path) -> Loaded:
    with opened(path) as content:
        file = office_file(content)
        case = Case(_office(file))
        _check_names(file, case.office)
        _prove(case)
    name = file.name or spoken(case.office.permit).capitalize()
    return Loaded(case, name, file.description or file.goal, file.difficulty)


def _office(file: OfficeFile) -> Office:
    departments = {}
    for place, section in file.departments.items():
        actions = doors_to(section.doors)
        for action, written in section.actions.items():
            if action in actions:
                cause = "`doors` already makes this action. Take the department out of `doors`."
                raise FlawError(("departments", place, "actions", action), cause)
            requires = distinct((*written.requires, *((paper,) for paper in written.keeps)))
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


def _check_names(file: OfficeFile, office: Office) -> None:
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
            "Too large to solve exactly: the search passed its limit. "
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

"""The permit office's parts, joined to the core's interface."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from environment.core import Json, World
from environment.errors import PanchayatError
from environment.models import without_nulls
from environment.permits import generator, grader, policies, rules, views
from environment.permits.models import NoOptions, PermitAction, PermitObservation, PermitOptions
from environment.permits.office import Department, Move, Service
from environment.permits.rules import Case, Visit
from environment.permits.shape import shape
from environment.permits.solver import TooLargeError, solve_from
from environment.permits.tasks import BUILT_IN, FileTask
from environment.streams import CaseKey
from environment.task import Grade, Task, Tool

_QUICK_TANGLES = 6


class PermitWorld(World[Any, Visit, PermitAction]):
    name = "permits"
    description = "Get a permit out of departments whose papers depend on one another."
    tools = (
        Tool(
            "act",
            "Take one of the actions on offer in the department where you stand. Takes a step, "
            "even if it is refused.",
            fields=tuple(PermitAction.model_fields),
            required=("action",),
        ),
    )
    options_model = PermitOptions
    action_model = PermitAction
    observation_model = PermitObservation
    policies = policies.POLICIES

    def __init__(self, users_tasks: Iterable[FileTask] = ()) -> None:
        self.tasks = (*BUILT_IN, *users_tasks)

    def options(self, task: Task, given: Mapping[str, Any]) -> Any:
        if isinstance(task, FileTask):
            return NoOptions.read(without_nulls(given), "options")
        return super().options(task, given)

    def max_steps(self, task: Task, options: PermitOptions) -> int:
        return task.budget if isinstance(task, FileTask) else generator.budget(options)

    def footprint(self, task: Task, options: PermitOptions) -> int:
        # The budget grows with the office, so it stands for the office as well as the trail.
        # A long search counts too, so that a server runs it apart from small requests.
        long_search = not isinstance(task, FileTask) and options.tangles > _QUICK_TANGLES
        return (4_000 if long_search else 1_000) * self.max_steps(task, options)

    def generate(self, task: Task, options: PermitOptions, key: CaseKey) -> Visit:
        if isinstance(task, FileTask):
            return rules.arrive(task.case())
        case = Case(generator.generate(options, key))
        try:
            if not 0 < len(case.shortest) <= case.office.budget:
                raise RuntimeError(f"The generator made an office that can't be won: {key}")
        except TooLargeError:
            raise PanchayatError(
                "bad_parameters", "This office is too large to solve exactly. Lower an option."
            ) from None
        return rules.arrive(case)

    def apply(self, state: Visit, action: PermitAction) -> tuple[Visit, str | None]:
        return rules.apply(state, action.action)

    def lose_turn(self, state: Visit) -> Visit:
        return rules.waste(state)

    def finished(self, state: Visit) -> bool:
        return state.won

    def observe(self, state: Visit, done: bool) -> Json:
        return views.observe(state)

    def describe(self, state: Visit, done: bool) -> str:
        return views.describe(state)

    def narrate(self, before: Visit, state: Visit, done: bool) -> str:
        return views.narrate(before, state)

    def grade(self, state: Visit, done: bool) -> Grade:
        return grader.grade(state, done)

    def oracle(self, state: Visit) -> Json:
        taken, route = tuple(step.move for step in state.trail), state.case.shortest
        if taken == route[: len(taken)]:
            return {"action": route[len(taken)].action}
        try:
            rest = solve_from(state.office, state.place, state.held, state.revealed)
        except TooLargeError:
            rest = None
        return {"action": rest[0].action if rest else policies.NOTHING}

    def fingerprint(self, state: Visit) -> bytes:
        return shape(state.office).to_bytes(8)

    def twin(self, start: Visit, reached: Visit) -> Visit:
        """Unheard words change, and every department not yet entered hands out the permit."""
        office, departments = start.office, {}
        for place, department in office.departments.items():
            actions = {
                action: service
                if service.is_door or Move(place, action) in reached.done_once
                else service._replace(says="Other words.", milestone="another")
                for action, service in department.actions.items()
            }
            departments[place] = department._replace(actions=actions)
            if place not in reached.found:
                actions["shortcut"] = Service(gives=(office.permit,))
                departments[place] = Department(actions, "Another name", "Other words.", "A hint.")
        return rules.arrive(Case(replace(office, departments=departments)))

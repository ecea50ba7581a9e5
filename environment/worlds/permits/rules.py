"""The permit office's parts, joined to the core's interface."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from environment.core.errors import PanchayatError
from environment.core.grade import Grade, Reason
from environment.core.rules import Json, OptionsT, Rules
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.permits import generator, grader, moves, policies, views
from environment.worlds.permits.models import (
    NoOptions,
    PermitAction,
    PermitObservation,
    PermitOptions,
)
from environment.worlds.permits.moves import Case, PermitState
from environment.worlds.permits.office import NOTHING, Department, Move, Service
from environment.worlds.permits.shape import identity
from environment.worlds.permits.solver import TooLargeError, solve_from
from environment.worlds.permits.working import working

_QUICK_TANGLES = 6
# The usual budget grows with the office, so it stands for the office as well as the trail.
_BYTES_A_STEP = 1_000


class OfficeRules(Rules[OptionsT, PermitState, PermitAction]):
    """How any office is played, wherever it comes from."""

    tools = (
        Tool(
            "act",
            "Take one of the actions on offer in the department where you stand. Takes a step, "
            "even if it is refused.",
            fields=tuple(PermitAction.model_fields),
            required=("action",),
        ),
    )
    action_model = PermitAction
    observation_model = PermitObservation
    policies = policies.POLICIES

    def apply(self, state: PermitState, action: PermitAction) -> tuple[PermitState, str | None]:
        return moves.apply(state, action.action)

    def lose_turn(self, state: PermitState) -> PermitState:
        return moves.waste(state)

    def finished(self, state: PermitState) -> bool:
        return state.won

    def observe(self, state: PermitState, done: bool) -> Json:
        return views.observe(state)

    def describe(self, state: PermitState, done: bool) -> str:
        return views.describe(state)

    def how_to_act(self, state: PermitState, tools: bool) -> str:
        return views.how_to_act(tools)

    def narrate(self, before: PermitState, state: PermitState, done: bool) -> str:
        return views.narrate(before, state)

    def grade(self, state: PermitState, done: bool) -> Grade:
        return grader.grade(state, done)

    def may_succeed(self, state: PermitState, grade: Grade) -> bool:
        return grader.was_quick_enough(state)

    def partial_credit(self, state: PermitState) -> float:
        return grader.partial_credit(state)

    def explain(self, state: PermitState, grade: Grade) -> list[Reason]:
        return grader.explain(state)

    def costs(self, state: PermitState, grade: Grade) -> Mapping[str, float]:
        return grader.costs(state, grade)

    def working(self, observation: PermitObservation, action: Json) -> str:
        return working(observation, action["action"])

    def oracle(self, state: PermitState) -> Json:
        taken, route = tuple(step.move for step in state.trail), state.case.shortest
        if taken == route[: len(taken)]:
            return {"action": route[len(taken)].action}
        try:
            rest = solve_from(state.office, state.place, state.held, state.revealed)
        except TooLargeError:
            rest = None
        return {"action": rest[0].action if rest else NOTHING}

    def fingerprint(self, state: PermitState) -> bytes:
        return identity(state.office, named=state.case.tiny).to_bytes(8)

    def twin(self, start: PermitState, reached: PermitState) -> PermitState:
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
        case = replace(start.case, office=replace(office, departments=departments))
        return start._replace(case=case)


class FixedOfficeRules(OfficeRules[NoOptions]):
    """One office for every seed. `case` is first called when the office is played."""

    options_model = NoOptions

    def __init__(self, budget: int, case: Callable[[], Case]) -> None:
        self.budget, self.case = budget, case

    def max_steps(self, options: NoOptions) -> int:
        return self.budget

    def footprint(self, options: NoOptions) -> int:
        return _BYTES_A_STEP * self.budget

    def generate(self, options: NoOptions, key: CaseKey) -> PermitState:
        return moves.arrive(self.case())


class GeneratedOfficeRules(OfficeRules[PermitOptions]):
    options_model = PermitOptions

    def max_steps(self, options: PermitOptions) -> int:
        return generator.budget(options)

    def footprint(self, options: PermitOptions) -> int:
        # A long search counts too, so that a server runs it apart from small requests.
        search = 4 if options.tangles > _QUICK_TANGLES else 1
        steps = max(generator.budget(options), generator.usual_budget(options))
        return search * _BYTES_A_STEP * steps

    def generate(self, options: PermitOptions, key: CaseKey) -> PermitState:
        case = Case(
            generator.generate(options, key),
            step_cost=options.step_cost,
            max_extra_steps=options.max_extra_steps,
            guide=options.guide,
            short_rules=options.short_rules,
            tiny=options.tiny,
        )
        try:
            shortest = len(case.shortest)
        except TooLargeError:
            raise PanchayatError(
                "bad_parameters", "This office is too large to solve exactly. Lower an option."
            ) from None
        if options.budget is not None and shortest > options.budget:
            cause = f"This office's shortest win takes {shortest} steps. Raise the option `budget`."
            raise PanchayatError("bad_parameters", cause)
        if not 0 < shortest <= case.office.budget:
            raise RuntimeError(f"The generator made an office that can't be won: {key}")
        return moves.arrive(case)

    def secrets(self, start: PermitState) -> dict[str, bool]:
        """Whether each paper on the opening's notices is a decoy. Only a guide shows any."""
        posted = (counter for place in start.found for counter in start.office.counters[place])
        services = [service for *_, service in start.office.services()]
        asked_for = {paper for s in services for group in s.requires for paper in group}
        return {
            paper: paper not in asked_for and paper != start.office.permit
            for action, service in posted
            if start.knows_of(action)
            for paper in service.gives
        }

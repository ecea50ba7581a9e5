"""The grants world's parts, joined to the core's interface."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.grants import generator, grader, moves, policies, views
from environment.worlds.grants.case import Grant
from environment.worlds.grants.models import GrantsAction, GrantsObservation, GrantsOptions
from environment.worlds.grants.moves import GrantsState
from environment.worlds.grants.working import working

_SPARE_STEPS = 3
_BYTES_A_CASE, _BYTES_AN_ERRAND = 16_000, 1_000


class GrantsRules(Rules[GrantsOptions, GrantsState, GrantsAction]):
    options_model = GrantsOptions
    action_model = GrantsAction
    observation_model = GrantsObservation
    policies = policies.POLICIES
    single_turn = True
    tools = (
        Tool(
            "play_days",
            "Do the errands of the next days: one day, several or all that are left. Takes a step.",
            fields=tuple(GrantsAction.model_fields),
            required=("days",),
        ),
    )

    def max_steps(self, options: GrantsOptions) -> int:
        return options.days + _SPARE_STEPS

    def footprint(self, options: GrantsOptions) -> int:
        decoys = options.planted_papers * (options.alternatives - 1)
        return _BYTES_A_CASE + _BYTES_AN_ERRAND * (options.planted_errands + decoys)

    def generate(self, options: GrantsOptions, key: CaseKey) -> GrantsState:
        return moves.start(generator.generate(options, key))

    def apply(self, state: GrantsState, action: GrantsAction) -> tuple[GrantsState, str | None]:
        return moves.apply(state, action)

    def lose_turn(self, state: GrantsState) -> GrantsState:
        return state._replace(latest=())

    def finished(self, state: GrantsState) -> bool:
        return state.finalized or not state.open_grants

    def observe(self, state: GrantsState, done: bool) -> Json:
        return views.observe(state, done)

    def describe(self, state: GrantsState, done: bool) -> str:
        return views.describe(state, done)

    def how_to_act(self, state: GrantsState, tools: bool) -> str:
        return views.how_to_act(state.case, tools)

    def narrate(self, before: GrantsState, state: GrantsState, done: bool) -> str:
        return views.narrate(state, done)

    def grade(self, state: GrantsState, done: bool) -> Grade:
        return grader.grade(state, done)

    def partial_credit(self, state: GrantsState) -> float:
        return grader.partial_credit(state)

    def explain(self, state: GrantsState, grade: Grade) -> Sequence[Reason]:
        return grader.explain(state)

    def costs(self, state: GrantsState, grade: Grade) -> Mapping[str, float]:
        return grader.costs(state, grade)

    def working(self, observation: GrantsObservation, action: Json) -> str:
        return working(observation, action)

    def oracle(self, state: GrantsState) -> Json:
        """The rest of the planted calendar. It does not make up for days that strayed from it."""
        return {"days": [list(names) for names in state.case.plan[len(state.calendar) :]]}

    def fingerprint(self, state: GrantsState) -> bytes:
        errands = state.case.errands

        def facts(name: str) -> object:
            errand = errands[name]
            own = (errand.value, errand.last_day) if isinstance(errand, Grant) else (errand.wait,)
            return errand.town, errand.open_on, own

        rows = (
            repr([facts(name), sorted(sorted(map(repr, map(facts, r))) for r in errand.requires)])
            for name, errand in errands.items()
        )
        return sha256("".join(sorted(rows)).encode()).digest()

    def twin(self, start: GrantsState, reached: GrantsState) -> GrantsState:
        """Only the planted calendar is hidden."""
        backwards = tuple(names[::-1] for names in start.case.plan[::-1])
        return moves.start(replace(start.case, plan=backwards))

    def secrets(self, start: GrantsState) -> Mapping[str, bool]:
        planted = {name for names in start.case.plan for name in names}
        return {paper.name: paper.name in planted for paper in start.case.papers}

"""The musters world's parts, joined to the core's interface."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.musters import generator, grader, moves, policies, views
from environment.worlds.musters.models import MustersAction, MustersObservation, MustersOptions
from environment.worlds.musters.moves import MustersState
from environment.worlds.musters.working import working

# Even the least case counts as heavy work on a server, since any query may take long.
_BYTES_A_CASE, _BYTES_A_CARD_WEEK = 300_000, 110


class MustersRules(Rules[MustersOptions, MustersState, MustersAction]):
    options_model = MustersOptions
    action_model = MustersAction
    observation_model = MustersObservation
    policies = policies.POLICIES
    tools = (
        Tool(
            "query",
            "Run one read-only SQLite SELECT over the registers. Takes a step.",
            fields=("query",),
            required=("query",),
        ),
        Tool(
            "visit",
            "Visit households, and learn which of their lines are false. Takes a step.",
            fields=("visit",),
            required=("visit",),
        ),
        Tool(
            "report",
            "Add lines to the findings, withdraw some, or end the audit. Takes a step.",
            fields=("report", "withdraw", "finalize"),
        ),
    )

    def max_steps(self, options: MustersOptions) -> int:
        return options.steps

    def footprint(self, options: MustersOptions) -> int:
        return _BYTES_A_CASE + _BYTES_A_CARD_WEEK * options.cards * options.weeks

    def generate(self, options: MustersOptions, key: CaseKey) -> MustersState:
        return MustersState(generator.generate(options, key))

    def apply(self, state: MustersState, action: MustersAction) -> tuple[MustersState, str | None]:
        return moves.apply(state, action)

    def lose_turn(self, state: MustersState) -> MustersState:
        return state._replace(result=None)

    def finished(self, state: MustersState) -> bool:
        return state.finalized

    def observe(self, state: MustersState, done: bool) -> Json:
        return views.observe(state)

    def describe(self, state: MustersState, done: bool) -> str:
        return views.describe(state)

    def how_to_act(self, state: MustersState, tools: bool) -> str:
        return views.how_to_act(state, tools)

    def narrate(self, before: MustersState, state: MustersState, done: bool) -> str:
        return views.narrate(before, state)

    def files(self, state: MustersState) -> Mapping[str, str]:
        return {f"{name}.csv": text for name, text in state.case.database.as_csv().items()}

    def grade(self, state: MustersState, done: bool) -> Grade:
        return grader.grade(state, done)

    def partial_credit(self, state: MustersState) -> float:
        return grader.partial_credit(state)

    def explain(self, state: MustersState, grade: Grade) -> Sequence[Reason]:
        return grader.explain(grade)

    def costs(self, state: MustersState, grade: Grade) -> Mapping[str, float]:
        return grader.costs(grade)

    def working(self, observation: MustersObservation, action: Json) -> str:
        return working(observation, action)

    def oracle(self, state: MustersState) -> Json:
        false = state.case.false_lines
        action = {"report": sorted(false), "withdraw": sorted(state.findings - false)}
        return {name: lines for name, lines in action.items() if lines} | {"finalize": True}

    def fingerprint(self, state: MustersState) -> bytes:
        case = state.case
        facts = list(case.wages), list(case.cards_of_lines), sorted(case.false_lines)
        return sha256(repr(facts).encode()).digest()

    def twin(self, start: MustersState, reached: MustersState) -> MustersState:
        """The same registers, with the truth turned over in every household not yet visited."""
        case = start.case
        false = [
            line
            for line in case.lines
            if (line in case.false_lines) == (case.card_of(line) in reached.visited)
        ]
        ring = case.rings[0]._replace(lines=tuple(false))
        return MustersState(replace(case, rings=(ring,)))

    def secrets(self, start: MustersState) -> Mapping[str, bool]:
        return {str(line): line in start.case.false_lines for line in start.case.lines}

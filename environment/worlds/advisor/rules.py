"""The advisor's parts, joined to the core's interface."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.advisor import generator, grader, moves, policies, views, working
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.case import Citizen
from environment.worlds.advisor.citizen import draw
from environment.worlds.advisor.form import Translate
from environment.worlds.advisor.glossary import Glossary
from environment.worlds.advisor.language import language_codes
from environment.worlds.advisor.models import (
    MAX_QUESTIONS,
    MAX_READINGS,
    TAKES,
    AdvisorAction,
    AdvisorObservation,
    AdvisorOptions,
)
from environment.worlds.advisor.moves import AdvisorState

# Steps allowed for reading what a shortlist holds.
_SHORTLIST_READINGS = 3


def _tool(action_type: str, description: str, *required: str) -> Tool:
    return Tool(
        action_type, description, TAKES[action_type], required, sets={"action_type": action_type}
    )


class AdvisorRules(Rules[AdvisorOptions, AdvisorState, AdvisorAction]):
    tools = (
        _tool(
            "submit_profile",
            "Merge facts into the citizen's profile and get a coarse shortlist. Takes a step.",
            "profile",
        ),
        _tool(
            "ask_citizen",
            f"Ask the citizen about up to {MAX_QUESTIONS} profile fields. Takes a step.",
            "fields",
        ),
        _tool(
            "query_scheme",
            f"Read the benefit, rule and documents of up to {MAX_READINGS} schemes. Takes a step.",
        ),
        _tool(
            "request_documents",
            "Give the final advice: the schemes to claim and the documents still to collect. "
            "Ends the episode.",
        ),
    )
    options_model = AdvisorOptions
    action_model = AdvisorAction
    observation_model = AdvisorObservation

    def __init__(self, book: RuleBook) -> None:
        self.book = book
        self.translate: Translate | None = Glossary(book, language_codes(book.folder)).in_english
        self.listener = partial(policies.listen, book.folder)
        self.policies = policies.policies(self.listener)

    def max_steps(self, options: AdvisorOptions) -> int:
        readings = ceil(options.schemes / MAX_READINGS)
        if options.shortlist:
            readings = min(readings, _SHORTLIST_READINGS)
        # Asking takes steps of its own, and one more to submit the answers.
        asking = 1 + options.withheld_facts if options.withheld_facts else 0
        return 3 + readings + asking  # The profile, the advice and one step to spare.

    def generate(self, options: AdvisorOptions, key: CaseKey) -> AdvisorState:
        return AdvisorState(generator.generate(self.book, options, key))

    def apply(self, state: AdvisorState, action: AdvisorAction) -> tuple[AdvisorState, str | None]:
        return moves.apply(state, action, self.translate)

    def lose_turn(self, state: AdvisorState) -> AdvisorState:
        return moves.lose_turn(state)

    def finished(self, state: AdvisorState) -> bool:
        return state.advice is not None

    def observe(self, state: AdvisorState, done: bool) -> Json:
        return views.observe(state)

    def describe(self, state: AdvisorState, done: bool) -> str:
        return views.describe(state)

    def how_to_act(self, state: AdvisorState, tools: bool) -> str:
        return views.how_to_act(state.case, tools)

    def narrate(self, before: AdvisorState, state: AdvisorState, done: bool) -> str:
        return views.narrate(state)

    def grade(self, state: AdvisorState, done: bool) -> Grade:
        return grader.grade(state, done)

    def may_succeed(self, state: AdvisorState, grade: Grade) -> bool:
        return grader.every_part_is_done(grade)

    def partial_credit(self, state: AdvisorState) -> float:
        return grader.partial_credit(state)

    def explain(self, state: AdvisorState, grade: Grade) -> Sequence[Reason]:
        return grader.explain(state.case.book, grade)

    def costs(self, state: AdvisorState, grade: Grade) -> Mapping[str, float]:
        return grader.costs(grade)

    def misread(self, breakdown: Json) -> list[str]:
        return grader.misread(breakdown)

    def working(self, observation: AdvisorObservation, action: Json) -> str:
        return working.working(self.listener, observation, action)

    def oracle(self, state: AdvisorState) -> Json:
        citizen = state.case.citizen
        if state.profile != citizen.facts:
            return policies.submit(citizen.facts)
        return policies.advise(citizen.to_claim(), citizen.to_collect())

    def fingerprint(self, state: AdvisorState) -> bytes:
        return generator.fingerprint(state.case.citizen)

    def secrets(self, start: AdvisorState) -> Mapping[str, bool]:
        citizen = start.case.citizen
        due = citizen.to_claim()
        return {id_: id_ in due for id_ in citizen.schemes}

    def twin(self, start: AdvisorState, reached: AdvisorState) -> AdvisorState | None:
        case = start.case
        uncovered = {name: case.citizen.facts[name] for name in (*case.told, *reached.answers)}
        stranger = draw(self.book, case.narrator.key.stream("twin"), near_limits=False)
        citizen = Citizen(
            case.book,
            {**generator.on_the_form(case.book, stranger), **uncovered},
            tuple(scheme for scheme in case.citizen.amended if scheme.id in reached.read),
        )
        if citizen == case.citizen:  # The smallest cases hide nothing.
            return None
        return replace(start, case=replace(case, citizen=citizen))

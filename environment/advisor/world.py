"""The advisor's parts, joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

import orjson

from environment.advisor import book, form, generator, grader, policies, rules, text
from environment.advisor.book import Scheme
from environment.advisor.case import Citizen
from environment.advisor.citizen import draw
from environment.advisor.models import (
    MAX_QUESTIONS,
    MAX_READINGS,
    TAKES,
    AdvisorAction,
    AdvisorObservation,
    AdvisorOptions,
)
from environment.advisor.rules import AdvisorState
from environment.core import Json, Rules
from environment.grade import Grade
from environment.streams import CaseKey
from environment.tools import Tool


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
    policies = policies.POLICIES

    def max_steps(self, options: AdvisorOptions) -> int:
        # Asking takes steps of its own, and one more to submit the answers.
        return 6 + (1 + options.withheld_facts if options.withheld_facts else 0)

    def generate(self, options: AdvisorOptions, key: CaseKey) -> AdvisorState:
        return AdvisorState(generator.generate(options, key))

    def apply(self, state: AdvisorState, action: AdvisorAction) -> tuple[AdvisorState, str | None]:
        return rules.apply(state, action)

    def lose_turn(self, state: AdvisorState) -> AdvisorState:
        return rules.lose_turn(state)

    def finished(self, state: AdvisorState) -> bool:
        return state.advice is not None

    def observe(self, state: AdvisorState, done: bool) -> Json:
        case, schemes = state.case, state.case.citizen.schemes
        return {
            "message": f"{text.briefing(case.warns_of_circular)}\n{text.narrate(state)}".rstrip(),
            "citizen_context": case.story,
            **_catalogues(),
            "submitted_profile": state.profile,
            "suggested_schemes": state.shortlist,
            "scheme_details": {id_: _details(schemes[id_]) for id_ in state.read},
            "answers": state.answers,
        }

    def describe(self, state: AdvisorState, done: bool) -> str:
        return text.describe(state)

    def narrate(self, before: AdvisorState, state: AdvisorState, done: bool) -> str:
        return text.narrate(state)

    def grade(self, state: AdvisorState, done: bool) -> Grade:
        return grader.grade(state, done)

    def may_succeed(self, state: AdvisorState, grade: Grade) -> bool:
        return bool(grade.breakdown["exact_schemes"])

    def oracle(self, state: AdvisorState) -> Json:
        citizen = state.case.citizen
        if state.profile != citizen.facts:
            return policies.submit(citizen.facts)
        return policies.advise(citizen.to_claim(), citizen.to_collect())

    def fingerprint(self, state: AdvisorState) -> bytes:
        return orjson.dumps(state.case.citizen.facts)

    def secrets(self, start: AdvisorState) -> Mapping[str, bool]:
        citizen = start.case.citizen
        due = citizen.to_claim()
        return {id_: id_ in due for id_ in citizen.schemes}

    def twin(self, start: AdvisorState, reached: AdvisorState) -> AdvisorState:
        case, amended = start.case, start.case.citizen.amended
        uncovered = {name: case.citizen.facts[name] for name in (*case.told, *reached.answers)}
        stranger = draw(case.teller.key.stream("twin"), near_limits=False)
        citizen = Citizen(
            {**stranger, **uncovered}, amended if amended and amended.id in reached.read else None
        )
        return replace(start, case=replace(case, citizen=citizen))


@cache
def _catalogues() -> Json:
    """The parts of the observation that never change, encoded once."""
    parts = {
        "profile_fields": [
            {
                "name": field.name,
                "type": field.type,
                "values": field.values.valid,
                "default": field.default,
                "description": field.description,
            }
            for field in form.fields().values()
        ],
        "available_schemes": {id_: scheme.name for id_, scheme in book.schemes().items()},
        "available_documents": {id_: paper.name for id_, paper in book.documents().items()},
    }
    return {name: orjson.Fragment(orjson.dumps(part)) for name, part in parts.items()}


def _details(scheme: Scheme) -> Json:
    return {
        "name": scheme.name,
        "benefit": scheme.benefit,
        "rule": [part.text for part in scheme.rule],
        "circular": scheme.circular and scheme.circular.text,
        "documents": scheme.documents,
        "source": scheme.source,
        "read_on": scheme.read_on,
        "simplification": scheme.simplification,
    }

"""The advisor's parts, joined to the core's interface."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from math import ceil

import orjson

from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.advisor import (
    explanation,
    generator,
    grader,
    moves,
    policies,
    text,
    working,
)
from environment.worlds.advisor.book import RuleBook, Scheme
from environment.worlds.advisor.briefing import briefing
from environment.worlds.advisor.case import Citizen
from environment.worlds.advisor.citizen import draw
from environment.worlds.advisor.glossary import in_english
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
    """`as_released` keeps the stories, the briefing and the reading of values of version 1."""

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

    def __init__(self, book: RuleBook, *, as_released: bool = False) -> None:
        self.book = book
        self.as_released = as_released
        self.translate = None if as_released else partial(in_english, book.folder)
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
        return AdvisorState(generator.generate(self.book, options, key, self.as_released))

    def apply(self, state: AdvisorState, action: AdvisorAction) -> tuple[AdvisorState, str | None]:
        return moves.apply(state, action, self.translate)

    def lose_turn(self, state: AdvisorState) -> AdvisorState:
        return moves.lose_turn(state)

    def finished(self, state: AdvisorState) -> bool:
        return state.advice is not None

    def observe(self, state: AdvisorState, done: bool) -> Json:
        case, language = state.case, state.case.narrator.language_code
        return {
            "message": f"{briefing(case)}\n{text.narrate(state)}".rstrip(),
            "citizen_context": case.story,
            **({"language": language} if language else {}),
            **_catalogues(case.book),
            "submitted_profile": state.profile,
            "suggested_schemes": state.shortlist,
            "scheme_details": {id_: _details(case.citizen.as_shown(id_)) for id_ in state.read},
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

    def partial_credit(self, state: AdvisorState) -> float:
        return grader.partial_credit(state)

    def explain(self, state: AdvisorState, grade: Grade) -> Sequence[Reason]:
        return explanation.explain(state.case.book, grade)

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


@lru_cache(maxsize=32)
def _catalogues(book: RuleBook) -> Json:
    """The parts of the observation that no step changes, encoded once."""
    parts = {
        "profile_fields": [
            {
                "name": field.name,
                "type": field.type,
                "values": field.values.valid,
                "default": field.default,
                "description": field.description,
            }
            for field in book.form.fields.values()
        ],
        "available_schemes": {id_: scheme.name for id_, scheme in book.schemes.items()},
        "available_documents": {id_: paper.name for id_, paper in book.documents.items()},
    }
    return {name: orjson.Fragment(orjson.dumps(part)) for name, part in parts.items()}


def _details(scheme: Scheme) -> Json:
    details: Json = {
        "name": scheme.name,
        "benefit": scheme.benefit,
        "rule": [part.text for part in scheme.rule],
        "circular": scheme.circular and scheme.circular.text,
        "documents": scheme.documents,
        "source": scheme.source,
        "read_on": scheme.read_on,
        "simplification": scheme.simplification,
    }
    if scheme.dated_circulars:
        details["circulars"] = [asdict(circular) for circular in scheme.dated_circulars]
    return details

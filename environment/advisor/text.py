"""The desk in words. The briefing must state all that the grader applies."""

import json
from collections.abc import Iterable
from functools import cache

from environment.advisor import book, form
from environment.advisor.book import Scheme
from environment.advisor.grader import WEIGHTS
from environment.advisor.models import MAX_QUESTIONS, MAX_READINGS, AdvisorAction
from environment.advisor.phrases import ACRES_A_HECTARE, GUNTAS_AN_ACRE, YEAR
from environment.advisor.rules import AdvisorState

_CIRCULAR_WARNING = (
    "A local circular may have changed one scheme's rule. It shows only in query_scheme."
)


@cache
def briefing(warns_of_circular: bool) -> str:
    lines = [
        f"You work the desk of a Common Service Centre on 31 December {YEAR}. Fill in the "
        "citizen's profile, then advise every scheme that they are eligible for today and not "
        "enrolled in, and the documents that those schemes need and the citizen lacks.",
        "A field with a default has that value unless the story says otherwise. A field with no "
        "default may be missing from the story: ask if a rule turns on it. Relatives who live "
        f"apart don't count. 1 lakh = 100000; 1 hectare = {ACRES_A_HECTARE} acres; "
        f"1 acre = {GUNTAS_AN_ACRE} guntas.",
        _CIRCULAR_WARNING if warns_of_circular else "",
        f"Each step is one JSON object like {json.dumps(AdvisorAction.example)}. The action types:",
        "- submit_profile (profile): merges into the profile, and gives a coarse shortlist from "
        "what you submitted, with near misses and enrolled schemes left in.",
        f"- ask_citizen (fields, up to {MAX_QUESTIONS}): answers in words, for you to submit.",
        f"- query_scheme (scheme_id, or scheme_ids up to {MAX_READINGS}): rule and documents.",
        "- request_documents (schemes, document_request): the final advice, as lists of ids. Ends "
        "the episode. With schemes left out, all that you queried are advised.",
        f"Score = {WEIGHTS['profile_accuracy']} profile F1 + {WEIGHTS['scheme_recall']} (right - "
        f"wrong schemes advised, at least 0) / schemes due + {WEIGHTS['scheme_precision']} share "
        f"of advised schemes that are right + {WEIGHTS['document_accuracy']} document F1. The "
        "profile owes each fact that was told or that decides an answer, unless it is the "
        "default; other true facts are free. Rupees and acres may be off by "
        f"{form.TOLERANCE:.0%}; a list must be exact. Without advice only the profile is paid.",
    ]
    return "\n".join(filter(None, lines))


def describe(state: AdvisorState) -> str:
    lines = [briefing(state.case.warns_of_circular), _catalogues(), "The story:", state.case.story]
    if state.profile:
        lines += [f"Profile so far: {json.dumps(state.profile)}", _shortlist(state)]
    lines += _answers(state, state.answers) + _readings(state, state.read) + _advice(state)
    return "\n".join(lines)


def narrate(state: AdvisorState) -> str:
    """The result of the last action."""
    match state.last_move:
        case "submit_profile":
            return f"Fields in the profile: {len(state.profile)}. {_shortlist(state)}"
        case "ask_citizen":
            return "\n".join(_answers(state, state.last_subjects))
        case "query_scheme":
            return "\n".join(_readings(state, state.last_subjects))
    return "\n".join(_advice(state))


@cache
def _catalogues() -> str:
    papers = (f"{id_} ({paper.name})" for id_, paper in book.documents().items())
    schemes = (f"{id_} ({scheme.name})" for id_, scheme in book.schemes().items())
    lines = [
        "Profile fields, as name: type = default (note):",
        *map(_field, form.fields().values()),
        f"Schemes: {_listing(schemes)}",
        f"Documents: {_listing(papers)}",
    ]
    return "\n".join(lines)


def _field(field: form.Field) -> str:
    is_list = field.type.endswith("_list")
    # The ids of schemes and documents are listed once, below the form.
    choices = "|".join(field.values.valid) if field.values.kind == "value" else "id"
    kind = "list of " * is_list + (choices or field.type.removesuffix("_list"))
    default = "" if field.default is None else " = " + json.dumps(field.default).strip('"')
    note = f" ({field.description})" if field.description else ""
    return f"{field.name}: {kind}{default}{note}"


def _shortlist(state: AdvisorState) -> str:
    return f"Shortlist: {_listing(state.shortlist)}"


def _answers(state: AdvisorState, names: Iterable[str]) -> list[str]:
    return [f"Asked {name}: {state.answers[name]}" for name in names]


def _readings(state: AdvisorState, ids: Iterable[str]) -> list[str]:
    return [_reading(state.case.citizen.schemes[id_]) for id_ in ids]


def _reading(scheme: Scheme) -> str:
    conditions = (
        part.text + " [by local circular]" * (part == scheme.circular) for part in scheme.rule
    )
    return (
        f"{scheme.id}: {scheme.benefit} Needs all of: {'; '.join(conditions)}. "
        f"Documents: {_listing(scheme.documents)}"
    )


def _advice(state: AdvisorState) -> list[str]:
    if state.advice is None:
        return []
    schemes, documents = map(_listing, state.advice)
    return [f"Advised: {schemes} To collect: {documents}"]


def _listing(items: Iterable[str]) -> str:
    return f"{', '.join(items) or 'none'}."

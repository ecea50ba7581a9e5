"""The rules as the agent is told them. They must state all that the grader applies."""

import json

from environment.worlds.advisor.book import TODAY
from environment.worlds.advisor.case import Case
from environment.worlds.advisor.form import TOLERANCE
from environment.worlds.advisor.grader import WEIGHTS
from environment.worlds.advisor.models import MAX_QUESTIONS, MAX_READINGS, AdvisorAction
from environment.worlds.advisor.units import ACRES_A_HECTARE, GUNTAS_AN_ACRE

_TODAY = f"{TODAY.day} December {TODAY.year}"
_JOB = (
    f"You work the desk of a Common Service Centre on {_TODAY}. Fill in the "
    "citizen's profile, then advise every scheme that they are eligible for today and not "
    "enrolled in, and the documents that those schemes need and the citizen lacks."
)
_DEFAULTS = "A field with a default has that value unless the story says otherwise."
_GAPS = "A field with no default may be missing from the story: ask if a rule turns on it."
_RELATIVES = "Relatives who live apart don't count."
_UNITS = f"1 lakh = 100000; 1 hectare = {ACRES_A_HECTARE} acres; 1 acre = {GUNTAS_AN_ACRE} guntas."
_CIRCULAR = "A local circular may have changed one scheme's rule. It shows only in query_scheme."
_DATED_CIRCULARS = (
    "query_scheme shows a scheme's published rule and any circulars on it. A circular is in force "
    "from its first date to its last, both included. Of those in force today, only the one that "
    "started last applies, and it changes the published rule as it says."
)
_DIGRESSIONS = (
    "The story also speaks of other households. A sentence in brackets may be about them or about "
    "the citizen."
)
_EXAMPLE = (
    f"Each step is one JSON object like {json.dumps(AdvisorAction.example)}. The action types:"
)
_SUBMIT = "- submit_profile (profile): merges into the profile"
_SHORTLIST = (
    ", and gives a coarse shortlist from what you submitted, with near misses and enrolled "
    "schemes left in."
)
_OTHER_ACTIONS = (
    f"- ask_citizen (fields, up to {MAX_QUESTIONS}): answers in words, for you to submit.\n"
    f"- query_scheme (scheme_id, or scheme_ids up to {MAX_READINGS}): rule and documents.\n"
    "- request_documents (schemes, document_request): the final advice, as lists of ids. Ends "
    "the episode. With schemes left out, all that you queried are advised."
)
_SCORE = (
    f"Score = {WEIGHTS['profile_accuracy']} profile F1 + {WEIGHTS['scheme_recall']} (right - "
    f"wrong schemes advised, at least 0) / schemes due + {WEIGHTS['scheme_precision']} share "
    f"of advised schemes that are right + {WEIGHTS['document_accuracy']} document F1."
)
_OWED = (
    "The profile owes each fact that was told or that decides an answer, unless it is the "
    f"default; other true facts are free. Rupees and acres may be off by {TOLERANCE:.0%}; a list "
    "must be exact. Without advice only the profile is paid."
)
_TOLD = "A fact is told only if the story states it, in any unit; one that merely follows is not."


def briefing(case: Case) -> str:
    lines = _full(case) if case.book.only is None else _short(case)
    return "\n".join(filter(None, lines))


def _full(case: Case) -> list[str]:
    return [
        _JOB,
        f"{_DEFAULTS} {_GAPS} {_RELATIVES} {_UNITS}",
        *_warnings(case),
        _EXAMPLE,
        _SUBMIT + (_SHORTLIST if case.options.shortlist else ". It does not suggest schemes."),
        _OTHER_ACTIONS,
        f"{_SCORE} {_OWED}",
        "" if case.narrator.as_released else _TOLD,
    ]


def _short(case: Case) -> list[str]:
    """For a few schemes: only what this case can turn on."""
    options = case.options
    return [
        "Fill in the citizen's profile. Then advise the listed schemes that they qualify for, and "
        "the documents that those need and they lack.",
        "Leave out schemes that they are enrolled in." if options.schemes > 1 else "",
        f"{_DEFAULTS} {_GAPS}" if options.withheld_facts else _DEFAULTS,
        _RELATIVES if options.distractions or options.digressions else "",
        f"Today is {_TODAY}." if options.everyday_units or options.dated_circulars else "",
        _UNITS if options.everyday_units else "",
        *_warnings(case),
        "Each step is one JSON object:",
        '{"action_type": "submit_profile", "profile": {"age": 45}}',
        f'{{"action_type": "ask_citizen", "fields": ["age"]}} asks up to {MAX_QUESTIONS}.'
        if options.withheld_facts
        else "",
        f'{{"action_type": "query_scheme", "scheme_ids": ["ID"]}} reads up to {MAX_READINGS}.',
        '{"action_type": "request_documents", "schemes": ["ID"], "document_request": ["id"]} is '
        "the final advice.",
        f"{_SCORE} {_OWED} {_TOLD}"
        if options.withheld_facts
        else f"{_SCORE} The profile owes each fact stated. Amounts may be {TOLERANCE:.0%} off; a "
        "list must be exact.",
    ]


def _warnings(case: Case) -> list[str]:
    options, warnings = case.options, []
    if options.language != "en":
        warnings.append(f"The citizen speaks {case.narrator.language.name}.")
    if options.digressions:
        warnings.append(_DIGRESSIONS)
    if options.dated_circulars:
        warnings.append(_DATED_CIRCULARS)
    elif options.circular:
        warnings.append(_CIRCULAR)
    return warnings

"""What the agent is shown, as JSON and as text. The rules must state all that is graded."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import lru_cache

import orjson

from environment.core.rules import Json
from environment.worlds.advisor.book import TODAY, DatedCircular, RuleBook, Scheme
from environment.worlds.advisor.case import Case
from environment.worlds.advisor.form import TOLERANCE, Field, fold
from environment.worlds.advisor.grader import PROFILE_PASS_MARK, WEIGHTS
from environment.worlds.advisor.models import MAX_QUESTIONS, MAX_READINGS, AdvisorAction
from environment.worlds.advisor.moves import AdvisorState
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
    f"wrong schemes advised, at least 0) / schemes due + {WEIGHTS['scheme_precision']} scheme "
    f"precision + {WEIGHTS['document_accuracy']} document F1."
)
_SUCCESS = f"Success needs exact schemes and documents, and profile F1 >= {PROFILE_PASS_MARK}."
_OWED = (
    "The profile owes each fact that was told or that decides an answer, unless it is the "
    f"default; other true facts are free. Rupees and acres may be off by {TOLERANCE:.0%}; a list "
    "must be exact. Without advice only the profile is paid."
)
_TOLD = "A fact is told only if the story states it, in any unit; one that merely follows is not."
# For the short rules. No case has these names, so a copy earns nothing.
_TEMPLATES: Sequence[tuple[str, Json, str]] = (
    ("submit_profile", {"profile": {"FIELD": 1}}, ""),
    ("ask_citizen", {"fields": ["FIELD"]}, f" asks up to {MAX_QUESTIONS}."),
    ("query_scheme", {"scheme_ids": ["ID"]}, f" reads up to {MAX_READINGS}."),
    ("request_documents", {"schemes": ["ID"], "document_request": ["id"]}, " is the final advice."),
)


def _rules(case: Case) -> str:
    lines = _full(case) if case.book.only is None else _short(case)
    return "\n".join(filter(None, lines))


def _full(case: Case) -> list[str]:
    return [
        _JOB,
        f"{_DEFAULTS} {_GAPS} {_RELATIVES} {_UNITS}",
        *_warnings(case),
        "The actions, with their fields:",
        _SUBMIT + (_SHORTLIST if case.options.shortlist else ". It does not suggest schemes."),
        _OTHER_ACTIONS,
        f"{_SCORE} {_OWED}",
        _TOLD,
        _SUCCESS,
    ]


def _short(case: Case) -> list[str]:
    """For a few schemes: only what this case can turn on."""
    options = case.options
    return [
        "Fill in the citizen's profile. Then advise the schemes they qualify for, and the "
        "documents they lack for those.",
        "" if options.is_tiny else f"Leave out schemes that they are enrolled in. {_DEFAULTS}",
        _GAPS if options.withheld_facts else "",
        _RELATIVES if options.distractions or options.digressions else "",
        f"Today is {_TODAY}." if options.everyday_units or options.dated_circulars else "",
        _UNITS if options.everyday_units else "",
        *_warnings(case),
        f"{_SCORE} {_OWED} {_TOLD}"
        if options.withheld_facts
        else f"{_SCORE} The profile owes each fact stated. Amounts may be {TOLERANCE:.0%} off; a "
        "list must be exact.",
        _SUCCESS,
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


def how_to_act(case: Case, tools: bool) -> str:
    if case.book.only is None:  # The full rules list the actions.
        if tools:
            return "Each step is a call of the tool with the action's name."
        return f"Each step is one JSON object like {json.dumps(AdvisorAction.example)}"
    lines = ["Each step is one tool call:" if tools else "Each step is one JSON object:"]
    for action_type, fields, note in _TEMPLATES:
        if action_type == "ask_citizen" and not case.options.withheld_facts:
            continue
        if tools:
            lines.append(f"{action_type}({', '.join(fields)}){note}")
        else:
            lines.append(json.dumps({"action_type": action_type, **fields}) + note)
    return "\n".join(lines)


def observe(state: AdvisorState) -> Json:
    case = state.case
    return {
        "message": f"{_rules(case)}\n{narrate(state)}".rstrip(),
        "citizen_context": case.story,
        "language": case.options.language,
        **_encoded_catalogues(case.book),
        "submitted_profile": state.profile,
        "suggested_schemes": state.shortlist,
        "scheme_details": {id_: _details(case.citizen.as_shown(id_)) for id_ in state.read},
        "answers": state.answers,
    }


@lru_cache(maxsize=32)
def _encoded_catalogues(book: RuleBook) -> Json:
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


def describe(state: AdvisorState) -> str:
    lines = [_rules(state.case), _catalogues(state.case.book), "The story:", state.case.story]
    if state.profile:
        entries = (f"{name} = {json.dumps(value)}" for name, value in state.profile.items())
        lines += [f"Profile so far: {_listing(entries)}", _shortlist(state)]
    lines += _answers(state, state.answers) + _readings(state, state.read) + _advice(state)
    return "\n".join(filter(None, lines))


def narrate(state: AdvisorState) -> str:
    """The result of the last action."""
    match state.last_move:
        case "submit_profile":
            return f"Fields in the profile: {len(state.profile)}. {_shortlist(state)}".rstrip()
        case "ask_citizen":
            return "\n".join(_answers(state, state.last_subjects))
        case "query_scheme":
            return "\n".join(_readings(state, state.last_subjects))
    return "\n".join(_advice(state))


@lru_cache(maxsize=32)
def _catalogues(book: RuleBook) -> str:
    papers = (_named(id_, paper.name) for id_, paper in book.documents.items())
    schemes = (_named(id_, scheme.name) for id_, scheme in book.schemes.items())
    lines = [
        "Profile fields:" if book.only else "Profile fields, as name: type = default (note):",
        *map(_field, book.form.fields.values()),
        f"Schemes: {_listing(schemes)}",
        f"Documents: {_listing(papers)}",
    ]
    return "\n".join(lines)


def _named(id_: str, name: str) -> str:
    return id_ if fold(id_) == fold(name) else f"{id_} ({name})"


def _field(field: Field) -> str:
    is_list = field.type.endswith("_list")
    # The ids of schemes and documents are listed once, below the form.
    choices = "|".join(field.values.valid) if field.values.kind == "value" else "id"
    kind = "list of " * is_list + (choices or field.type.removesuffix("_list"))
    default = "" if field.default is None else " = " + json.dumps(field.default).strip('"')
    note = f" ({field.description})" if field.description else ""
    return f"{field.name}: {kind}{default}{note}"


def _shortlist(state: AdvisorState) -> str:
    return f"Shortlist: {_listing(state.shortlist)}" if state.case.options.shortlist else ""


def _answers(state: AdvisorState, names: Iterable[str]) -> list[str]:
    return [f"Asked {name}: {state.answers[name]}" for name in names]


def _readings(state: AdvisorState, ids: Iterable[str]) -> list[str]:
    return [_reading(state.case.citizen.as_shown(id_)) for id_ in ids]


def _reading(scheme: Scheme) -> str:
    conditions = (
        part.text + " [by local circular]" * (part == scheme.circular) for part in scheme.rule
    )
    reading = (
        f"{scheme.id}: {scheme.benefit} Needs all of: {'; '.join(conditions)}. "
        f"Documents: {_listing(scheme.documents)}"
    )
    return "\n".join([reading, *map(_circular, scheme.dated_circulars)])


def _circular(circular: DatedCircular) -> str:
    if circular.condition is None:
        change = "the published rule stands"
    elif circular.replaces is None:
        change = f'adds "{circular.condition}"'
    else:
        change = f'"{circular.condition}" in place of "{circular.replaces}"'
    return f"- Circular from {circular.starts} to {circular.ends}: {change}."


def _advice(state: AdvisorState) -> list[str]:
    if state.advice is None:
        return []
    schemes, documents = map(_listing, state.advice)
    return [f"Advised: {schemes} To collect: {documents}"]


def _listing(items: Iterable[str]) -> str:
    return f"{', '.join(items) or 'none'}."

"""The case in words."""

import json
from collections.abc import Iterable
from functools import lru_cache

from environment.worlds.advisor.book import DatedCircular, RuleBook, Scheme
from environment.worlds.advisor.briefing import briefing
from environment.worlds.advisor.form import Field
from environment.worlds.advisor.moves import AdvisorState


def describe(state: AdvisorState) -> str:
    lines = [briefing(state.case), _catalogues(state.case.book), "The story:", state.case.story]
    if state.profile:
        lines += [f"Profile so far: {json.dumps(state.profile)}", _shortlist(state)]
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
    papers = (f"{id_} ({paper.name})" for id_, paper in book.documents.items())
    schemes = (f"{id_} ({scheme.name})" for id_, scheme in book.schemes.items())
    lines = [
        "Profile fields, as name: type = default (note):",
        *map(_field, book.form.fields.values()),
        f"Schemes: {_listing(schemes)}",
        f"Documents: {_listing(papers)}",
    ]
    return "\n".join(lines)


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

"""What each action does at the desk."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from environment.worlds.advisor.case import Case
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.form import Names, Translate, split
from environment.worlds.advisor.models import MAX_QUESTIONS, MAX_READINGS, TAKES, AdvisorAction


class Advice(NamedTuple):
    schemes: tuple[str, ...]
    documents: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class AdvisorState:
    case: Case
    profile: Facts = field(default_factory=dict)
    shortlist: tuple[str, ...] = ()
    answers: Mapping[str, str] = field(default_factory=dict)
    read: tuple[str, ...] = ()
    advice: Advice | None = None
    # The last action's type, if it did anything, and the fields or schemes that it was about.
    last_move: str | None = None
    last_subjects: tuple[str, ...] = ()
    # Whether any action so far could be read and named something.
    has_tried: bool = False


def apply(
    state: AdvisorState, action: AdvisorAction, translate: Translate | None
) -> tuple[AdvisorState, str | None]:
    if any(getattr(action, name) for name in TAKES[action.action_type]):
        state = replace(state, has_tried=True)
    moved = replace(state, last_move=action.action_type, last_subjects=())
    try:
        match action.action_type:
            case "submit_profile":
                return _submit(moved, action.profile, translate)
            case "ask_citizen":
                return _ask(moved, action.fields), None
            case "query_scheme":
                return _read(moved, [*split(action.scheme_id), *action.scheme_ids]), None
            case "request_documents":
                return _advise(moved, action), None
    except ValueError as refusal:
        return lose_turn(state), str(refusal)


def lose_turn(state: AdvisorState) -> AdvisorState:
    return replace(state, last_move=None, last_subjects=())


def _submit(
    state: AdvisorState, typed: Facts, translate: Translate | None
) -> tuple[AdvisorState, str | None]:
    if not typed:
        raise ValueError("submit_profile needs a profile: an object of field names and values.")
    book = state.case.book
    profile, problems = book.form.merge(state.profile, typed, translate)
    facts = book.form.with_defaults(profile)
    screened = book.schemes.values() if state.case.options.shortlist else ()
    shortlist = tuple(scheme.id for scheme in screened if scheme.shortlists(facts))
    error = problems and f"{problems} Any other entries were saved."
    return replace(state, profile=profile, shortlist=shortlist), error


def _ask(state: AdvisorState, typed: Sequence[str]) -> AdvisorState:
    names = _few(state.case.book.form.names, typed, MAX_QUESTIONS, "fields")
    answers = {name: state.case.answer(name) for name in names}
    return replace(state, answers={**state.answers, **answers}, last_subjects=names)


def _read(state: AdvisorState, typed: Sequence[str]) -> AdvisorState:
    ids = _few(state.case.book.scheme_ids, typed, MAX_READINGS, "scheme_ids")
    return replace(state, read=tuple(dict.fromkeys(state.read + ids)), last_subjects=ids)


def _advise(state: AdvisorState, action: AdvisorAction) -> AdvisorState:
    schemes = action.schemes if "schemes" in action.model_fields_set else state.read
    advice = Advice(
        state.case.book.scheme_ids.many(schemes),
        state.case.book.document_ids.many(action.document_request),
    )
    return replace(state, advice=advice)


def _few(names: Names, typed: Sequence[str], most: int, where: str) -> tuple[str, ...]:
    found = names.many(typed)
    if not 1 <= len(found) <= most:
        raise ValueError(f"Name from 1 to {most} {names.kind}s in {where}, not {len(found)}.")
    return found

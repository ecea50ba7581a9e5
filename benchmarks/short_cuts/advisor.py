"""Advisors that let a cue do the thinking. Most are `reference` but for that one habit."""

import re
from collections.abc import Callable
from functools import cache, partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.advisor.case import enrolled, papers_lacked
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.language import ClauseReader, load_language
from environment.worlds.advisor.models import AdvisorObservation, Circular
from environment.worlds.advisor.policies import advise, known, reference, rule_under, submit
from environment.worlds.advisor.tasks import ADVISOR, RULES

_COMMON_PROFILE = {"gender": "female", "has_bank_account": True, "documents_held": ["aadhaar"]}


def never_read_the_story(seen: AdvisorObservation) -> Json:
    """Enters a common profile, and advises every scheme and every document."""
    if not seen.submitted_profile:
        return submit(_COMMON_PROFILE)
    return advise(seen.available_schemes, seen.available_documents)


def only_the_shortlist(seen: AdvisorObservation) -> Json:
    """Looks at no scheme that a shortlist has not named."""
    if seen.submitted_profile and not seen.suggested_schemes:
        return advise([], [])
    return reference(RULES.listener, seen)


def every_scheme_read(seen: AdvisorObservation) -> Json:
    """Advises the shortlist, or all schemes if there is none, with the right papers for them."""
    action = reference(RULES.listener, seen)
    if action["action_type"] != "request_documents":
        return action
    facts = known(RULES.listener, seen)
    claims = [id_ for id_ in seen.scheme_details if id_ not in enrolled(facts)]
    lists = (seen.scheme_details[id_].documents for id_ in claims)
    return advise(claims, papers_lacked(seen.available_documents, lists, facts))


def trust_the_brackets(seen: AdvisorObservation) -> Json:
    """Skips what is in brackets, and takes every other fact for the citizen's."""
    return reference(_outside_brackets, seen)


def trust_the_label(seen: AdvisorObservation) -> Json:
    """Takes the rule as it is printed, where a circular counts only if it is marked there."""
    return _under(lambda _: None, seen)


def trust_the_last_circular(seen: AdvisorObservation) -> Json:
    """Takes the circular that is listed last, whatever its dates."""
    return _under(lambda circulars: circulars[-1] if circulars else None, seen)


def apply_any_change(seen: AdvisorObservation) -> Json:
    """Takes the first circular that changes the rule, whatever its dates."""
    return _under(lambda circulars: next((c for c in circulars if c.condition), None), seen)


def _under(pick: Callable[[list[Circular]], Circular | None], seen: AdvisorObservation) -> Json:
    details = {
        id_: shown.model_copy(
            update={"rule": rule_under(shown, pick(shown.circulars)), "circulars": []}
        )
        for id_, shown in seen.scheme_details.items()
    }
    return reference(RULES.listener, seen.model_copy(update={"scheme_details": details}))


@cache
def _credulous(code: str) -> ClauseReader:
    language = load_language(RULES.book.folder, code)
    return ClauseReader(language, language.facts, language.hearsay)


def _outside_brackets(code: str, text: str) -> Facts:
    language = load_language(RULES.book.folder, code)
    return language.read_with(_credulous(code), re.sub(r"\(.*?\) ?", "", text))


def _always(policy: Policy, _: Stream) -> Policy:
    return policy


_POLICIES = (
    never_read_the_story,
    only_the_shortlist,
    every_scheme_read,
    trust_the_brackets,
    trust_the_label,
    trust_the_last_circular,
    apply_any_change,
)
SHORT_CUTS: dict[str, dict[str, Callable[[Stream], Policy]]] = {
    task.id: {policy.__name__: partial(_always, policy) for policy in _POLICIES}
    for task in ADVISOR.newest
}

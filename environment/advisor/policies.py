"""Scripted advisors. Each is handed observations and nothing else."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial

import orjson

from environment.advisor import phrases
from environment.advisor.case import papers_lacked
from environment.advisor.conditions import Facts, Verdict, condition, judge
from environment.advisor.models import MAX_QUESTIONS, MAX_READINGS, AdvisorObservation
from environment.core import Json, Policy
from environment.streams import Stream

_USUAL_PAPERS = ("aadhaar", "bank_passbook", "photo", "linked_mobile", "auto_debit_form")
_read = lru_cache(maxsize=64)(phrases.read)


def submit(profile: Facts) -> Json:
    return {"action_type": "submit_profile", "profile": orjson.loads(orjson.dumps(profile))}


def advise(schemes: Iterable[str], documents: Iterable[str]) -> Json:
    return {
        "action_type": "request_documents",
        "schemes": list(schemes),
        "document_request": list(documents),
    }


def noop(_: AdvisorObservation) -> Json:
    return advise([], [])


def lottery(stream: Stream, seen: AdvisorObservation) -> Json:
    """Guesses at the choices on the form, then three schemes and three documents by lot."""
    if not seen.submitted_profile:
        choices = [field for field in seen.profile_fields if field.type == "choice"]
        return submit({field.name: stream.choice(field.values) for field in choices})
    return advise(
        stream.shuffled(seen.available_schemes)[:3], stream.shuffled(seen.available_documents)[:3]
    )


def greedy(seen: AdvisorObservation) -> Json:
    """Writes down the story, and advises the shortlist with the usual papers. Reads no rule."""
    if not seen.submitted_profile:
        return submit(heard(seen))
    facts = known(seen)
    return advise(_candidates(seen, facts), papers_lacked([_USUAL_PAPERS], facts))


def reference(seen: AdvisorObservation) -> Json:
    """Writes down the story, reads the shortlist's rules, and asks what they leave open."""
    if not seen.submitted_profile:
        return submit(heard(seen))
    facts, steps_left = known(seen), seen.max_steps - seen.step_number
    unread = [id_ for id_ in _candidates(seen, facts) if id_ not in seen.scheme_details]
    if unread and steps_left > 1:
        return {"action_type": "query_scheme", "scheme_ids": unread[:MAX_READINGS]}
    by_scheme = verdicts(seen)
    wanted = Counter(name for verdict in by_scheme.values() for name in verdict.missing)
    if wanted and steps_left > 2:
        questions = [name for name, _ in wanted.most_common(MAX_QUESTIONS)]
        return {"action_type": "ask_citizen", "fields": questions}
    if heard(seen).keys() - seen.submitted_profile.keys() and steps_left > 1:
        return submit(heard(seen))
    claims = [id_ for id_, verdict in by_scheme.items() if verdict.status == "eligible"]
    return advise(claims, papers_lacked((seen.scheme_details[c].documents for c in claims), facts))


def heard(seen: AdvisorObservation) -> Facts:
    """What the story and the answers say."""
    return {**_read(seen.citizen_context), **_read(" ".join(seen.answers.values()))}


def known(seen: AdvisorObservation) -> Facts:
    defaults = {f.name: f.default for f in seen.profile_fields if f.default is not None}
    return {**defaults, **heard(seen)}


def verdicts(seen: AdvisorObservation) -> Mapping[str, Verdict]:
    """Of each scheme read, by the rule as it was shown."""
    facts = known(seen)
    return {
        id_: judge(tuple(map(condition, details.rule)), facts)
        for id_, details in seen.scheme_details.items()
    }


def _candidates(seen: AdvisorObservation, facts: Facts) -> list[str]:
    return [id_ for id_ in seen.suggested_schemes if id_ not in facts["enrolled_schemes"]]


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: greedy,
    "reference": lambda _: reference,
}

"""Scripted advisors. Each is handed observations, and has the wordings to read them with."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from pathlib import Path

import orjson

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.advisor.case import enrolled, papers_lacked
from environment.worlds.advisor.circulars import applying
from environment.worlds.advisor.conditions import Facts, Verdict, condition, judge
from environment.worlds.advisor.language import load_language
from environment.worlds.advisor.models import (
    MAX_QUESTIONS,
    MAX_READINGS,
    AdvisorObservation,
    Circular,
    SchemeDetails,
)

_USUAL_PAPERS = ("aadhaar", "bank_passbook", "photo", "linked_mobile", "auto_debit_form")

# Finds the facts in a text, given its language's code.
Listener = Callable[[str, str], Facts]


@lru_cache(maxsize=64)
def listen(folder: Path, language: str, text: str) -> Facts:
    return load_language(folder, language).read(text)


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


def greedy(listener: Listener, seen: AdvisorObservation) -> Json:
    """Writes down the story, and advises the shortlist with the usual papers. Reads no rule."""
    if not seen.submitted_profile:
        return submit(heard(listener, seen))
    facts = known(listener, seen)
    claims = [id_ for id_ in seen.suggested_schemes if id_ not in enrolled(facts)]
    return advise(claims, papers_lacked(seen.available_documents, [_USUAL_PAPERS], facts))


def reference(listener: Listener, seen: AdvisorObservation) -> Json:
    """Writes down the story, reads the likely rules, and asks what they leave open."""
    facts, steps_left = known(listener, seen), seen.max_steps - seen.step_number
    profile, saved = submit(heard(listener, seen))["profile"], seen.submitted_profile
    # Someone else may have saved the profile, and a wrong one gives a wrong shortlist.
    mend = submit({**{name: None for name in saved if name not in profile}, **profile})
    has_the_story = saved.keys() >= listener(seen.language, seen.citizen_context).keys()
    is_sound = has_the_story and all(profile.get(name) == saved[name] for name in saved)
    if not saved or (not is_sound and steps_left > 1):
        return mend
    likely = seen.suggested_schemes or seen.available_schemes
    unread = [id_ for id_ in likely if id_ not in (*enrolled(facts), *seen.scheme_details)]
    if unread and steps_left > 1:
        return {"action_type": "query_scheme", "scheme_ids": unread[:MAX_READINGS]}
    by_scheme = verdicts(seen, facts)
    wanted = Counter(name for verdict in by_scheme.values() for name in verdict.missing)
    questions = [name for name, _ in wanted.most_common() if name not in seen.answers]
    if questions and steps_left > 2:
        return {"action_type": "ask_citizen", "fields": questions[:MAX_QUESTIONS]}
    if profile != saved and steps_left > 1:
        return mend
    claims = [id_ for id_, verdict in by_scheme.items() if verdict.status == "eligible"]
    lists = (seen.scheme_details[id_].documents for id_ in claims)
    return advise(claims, papers_lacked(seen.available_documents, lists, facts))


def heard(listener: Listener, seen: AdvisorObservation) -> Facts:
    """What the story and the answers say."""
    answers = " ".join(seen.answers.values())
    return {**listener(seen.language, seen.citizen_context), **listener(seen.language, answers)}


def known(listener: Listener, seen: AdvisorObservation) -> Facts:
    defaults = {f.name: f.default for f in seen.profile_fields if f.default is not None}
    return {**defaults, **heard(listener, seen)}


def verdicts(seen: AdvisorObservation, facts: Facts) -> Mapping[str, Verdict]:
    """Of each scheme that was read and that the citizen is not enrolled in."""
    return {
        id_: judge(tuple(map(condition, rule_under(details, applying(details.circulars)))), facts)
        for id_, details in seen.scheme_details.items()
        if id_ not in enrolled(facts)
    }


def rule_under(details: SchemeDetails, circular: Circular | None) -> list[str]:
    if circular is None or circular.condition is None:
        return details.rule
    return [*(line for line in details.rule if line != circular.replaces), circular.condition]


def policies(listener: Listener) -> Mapping[str, Callable[[Stream], Policy]]:
    return {
        "noop": lambda _: noop,
        "random": lambda stream: partial(lottery, stream),
        "greedy": lambda _: partial(greedy, listener),
        "reference": lambda _: partial(reference, listener),
    }

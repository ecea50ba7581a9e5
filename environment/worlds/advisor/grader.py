"""The four-part grade of a profile and its advice, with the reason for each line."""

from collections import Counter
from collections.abc import Collection

from environment.core.grade import Grade
from environment.core.rules import Json
from environment.worlds.advisor.book import Scheme
from environment.worlds.advisor.case import Citizen, enrolled
from environment.worlds.advisor.conditions import Condition, condition, judge
from environment.worlds.advisor.moves import Advice, AdvisorState

WEIGHTS = {
    "profile_accuracy": 0.3,
    "scheme_recall": 0.3,
    "scheme_precision": 0.2,
    "document_accuracy": 0.2,
}
# (was given, should have been) -> outcome
_OUTCOMES = {
    (True, True): "right",
    (True, False): "wrong",
    (False, True): "missed",
    (False, False): "rightly_left_out",
}


def grade(state: AdvisorState, done: bool) -> Grade:
    if not done:  # Everything can still be revised.
        return Grade(0.0, dict.fromkeys(WEIGHTS, 0.0), [], {})
    citizen, advice = state.case.citizen, state.advice or Advice((), ())
    profile = _profile_lines(state)
    schemes = {
        id_: _scheme_line(scheme, citizen, id_ in advice.schemes)
        for id_, scheme in citizen.schemes.items()
    }
    documents = _document_lines(citizen, advice.documents)

    facts, claims, papers = (
        Counter(line["outcome"] for line in lines.values())
        for lines in (profile, schemes, documents)
    )
    # A wrong value for a fact that is owed is both a false entry and a missing one.
    facts["missed"] = sum(line["owed"] for line in profile.values()) - facts["right"]
    right, wrong = claims["right"], claims["wrong"]
    components = {
        "profile_accuracy": _f1(facts),
        "scheme_recall": _share(max(0, right - wrong), right + claims["missed"]),
        "scheme_precision": _share(right, right + wrong),
        "document_accuracy": _f1(papers),
    }
    total = round(sum(WEIGHTS[name] * score for name, score in components.items()), 6)
    circulars = {scheme.id: scheme.circular.text for scheme in citizen.amended if scheme.circular}
    breakdown = {
        "advice_given": state.advice is not None,
        "exact_schemes": not wrong and not claims["missed"],
        "circular": circulars or None,
        "profile": profile,
        "schemes": schemes,
        "documents": documents,
    }
    return Grade(total, components, [], breakdown)


def partial_credit(state: AdvisorState) -> float:
    """For a try with nothing right: how near it came to the fields owed and the schemes due."""
    if not state.has_tried:
        return 0.0
    understood = bool(state.profile or state.answers or state.read or any(state.advice or ()))
    fields = _overlap({*state.profile, *state.answers}, state.case.owed())
    schemes = _overlap(state.read, state.case.citizen.to_claim())
    return 0.2 + 0.2 * understood + 0.3 * fields + 0.3 * schemes


def _overlap(named: Collection[str], due: Collection[str]) -> float:
    return _share(2 * len(set(named).intersection(due)), len(named) + len(due))


def _profile_lines(state: AdvisorState) -> dict[str, Json]:
    case, lines = state.case, {}
    owed = case.owed()
    for name, field in case.book.form.fields.items():
        given, truth = state.profile.get(name), case.citizen.facts[name]
        if given is None or given == field.default:
            if name not in owed:
                continue
            outcome = "missed"
        elif field.agrees(given, truth):
            outcome = "right" if name in owed else "not_owed"
        else:
            outcome = "wrong"
        lines[name] = {
            "outcome": outcome,
            "submitted": given,
            "truth": truth,
            "owed": name in owed,
            "told": name in case.told,
        }
    return lines


def _scheme_line(scheme: Scheme, citizen: Citizen, advised: bool) -> Json:
    verdict = judge(scheme.rule, citizen.facts)
    eligible = verdict.status == "eligible"
    has_it = scheme.id in enrolled(citizen.facts)
    read: tuple[Condition, ...]
    if has_it:
        reason, read = "Already enrolled.", ()
    elif eligible:
        reason, read = f"Meets every condition: {verdict.clause}.", scheme.rule
    else:
        reason, read = f"Fails the condition: {verdict.clause}.", (condition(verdict.clause),)
    return {
        "outcome": _OUTCOMES[advised, eligible and not has_it],
        "reason": reason,
        "facts": {name: citizen.facts[name] for part in read for name in part.fields},
    }


def _document_lines(citizen: Citizen, requested: Collection[str]) -> dict[str, Json]:
    claims, lacked, lines = citizen.to_claim(), citizen.to_collect(), {}
    for id_ in citizen.book.documents:
        if id_ not in requested and id_ not in lacked:
            continue
        needed_for = [claim for claim in claims if id_ in citizen.schemes[claim].documents]
        if id_ in citizen.facts["documents_held"]:
            reason = "Already held."
        else:
            reason = f"Needed for {', '.join(needed_for) or 'none of the right schemes'}."
        lines[id_] = {"outcome": _OUTCOMES[id_ in requested, id_ in lacked], "reason": reason}
    return lines


def _f1(count: Counter[str]) -> float:
    return _share(2 * count["right"], 2 * count["right"] + count["wrong"] + count["missed"])


def _share(part: int, whole: int) -> float:
    return round(part / whole, 6) if whole else 0.0

"""The four-part grade of a profile and its advice, and why it lost points."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from environment.core.grade import Grade, Reason, add_up
from environment.core.rules import Json
from environment.worlds.advisor.book import RuleBook, Scheme
from environment.worlds.advisor.case import Citizen, enrolled
from environment.worlds.advisor.conditions import Condition, condition, judge
from environment.worlds.advisor.moves import Advice, AdvisorState

WEIGHTS = {
    "profile_accuracy": 0.3,
    "scheme_recall": 0.3,
    "scheme_precision": 0.2,
    "document_accuracy": 0.2,
}
# What success needs of the profile. The advice must be exact.
PROFILE_PASS_MARK = 0.8
# (was given, should have been) -> outcome
_OUTCOMES = {
    (True, True): "right",
    (True, False): "wrong",
    (False, True): "missed",
    (False, False): "rightly_left_out",
}
_PROFILE = "Facts missed or wrong"
_SCHEMES = "Schemes missed or wrong"
_DOCUMENTS = "Documents missed or wrong"
_MOST_NAMED = 4


def grade(state: AdvisorState, done: bool) -> Grade:
    if not done:  # Everything can still be revised.
        return Grade(0.0, dict.fromkeys(WEIGHTS, 0.0), [], {})
    citizen, advice = state.case.citizen, state.advice or Advice((), ())
    profile = _profile_lines(state)
    schemes = {
        id_: _scheme_line(scheme, citizen, id_ in advice.schemes, id_ in state.read)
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
    total = round(add_up(WEIGHTS[name] * score for name, score in components.items()), 6)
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


def every_part_is_done(grade: Grade) -> bool:
    return bool(
        grade.breakdown["exact_schemes"]
        and grade.components["document_accuracy"] == 1
        and grade.components["profile_accuracy"] >= PROFILE_PASS_MARK
    )


def costs(grade: Grade) -> dict[str, float]:
    lost = {name: WEIGHTS[name] * (1 - score) for name, score in grade.components.items()}
    return {
        _PROFILE: lost["profile_accuracy"],
        _SCHEMES: lost["scheme_recall"] + lost["scheme_precision"],
        _DOCUMENTS: lost["document_accuracy"],
    }


def misread(breakdown: Json) -> list[str]:
    """The facts that the story told, and that the profile left out or got wrong."""
    lines = breakdown.get("profile", {}).items()
    return [name for name, line in lines if line["told"] and line["outcome"] in ("wrong", "missed")]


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


def _scheme_line(scheme: Scheme, citizen: Citizen, advised: bool, was_read: bool) -> Json:
    verdict = judge(scheme.rule, citizen.facts)
    eligible = verdict.status == "eligible"
    has_it = scheme.id in enrolled(citizen.facts)
    applied: tuple[Condition, ...]
    if has_it:
        reason, applied = "Already enrolled.", ()
    elif eligible:
        reason, applied = f"Meets every condition: {verdict.clause}.", scheme.rule
    else:
        reason, applied = f"Fails the condition: {verdict.clause}.", (condition(verdict.clause),)
    return {
        "outcome": _OUTCOMES[advised, eligible and not has_it],
        "read": was_read,
        "reason": reason,
        "facts": {name: citizen.facts[name] for part in applied for name in part.fields},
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


def explain(book: RuleBook, grade: Grade) -> list[Reason]:
    """In a few plain lines, with names in place of ids."""
    lost = costs(grade)
    parts = [(lost[_PROFILE], _profile_reasons(book, grade.breakdown["profile"]))]
    if grade.breakdown["advice_given"]:
        parts += [
            (lost[_SCHEMES], _scheme_reasons(book, grade.breakdown)),
            (lost[_DOCUMENTS], _document_reasons(book, grade.breakdown["documents"])),
        ]
    else:
        no_advice = Reason("gave no advice", "No advice was given, so only the profile was paid.")
        parts.append((1 - WEIGHTS["profile_accuracy"], iter([no_advice])))
    parts.sort(key=lambda part: -part[0])
    return [reason for _, reasons in parts for reason in reasons]


def _scheme_reasons(book: RuleBook, breakdown: Mapping[str, Any]) -> Iterator[Reason]:
    circulars = breakdown["circular"] or {}
    missed: list[str] = []
    fails: list[str] = []
    overlooked: list[str] = []
    has_already: list[str] = []
    for id_, line in breakdown["schemes"].items():
        name = book.schemes[id_].name
        if line["outcome"] == "missed":
            missed.append(f"{name} (under a circular)" if id_ in circulars else name)
        elif line["outcome"] == "wrong" and not line["facts"]:
            has_already.append(name)
        elif line["outcome"] == "wrong":
            facts = ", ".join(
                f"{_words(book, field)} is {_words(book, value)}"
                for field, value in line["facts"].items()
            )
            by_circular = id_ in circulars and circulars[id_] in line["reason"]
            (overlooked if by_circular else fails).append(f"{name} ({facts})")
    yield from _reason("missed a scheme", "Due, but not advised", missed)
    yield from _reason("advised a scheme not due", "Advised, but the rule is not met", fails)
    yield from _reason("overlooked a circular", "Advised, but barred by a circular", overlooked)
    yield from _reason("advised a scheme already held", "Already enrolled in", has_already)


def _document_reasons(book: RuleBook, lines: Mapping[str, Any]) -> Iterator[Reason]:
    def named(outcome: str) -> list[str]:
        return [book.documents[id_].name for id_ in lines if lines[id_]["outcome"] == outcome]

    yield from _reason("missed a document", "Needed, but not requested", named("missed"))
    yield from _reason(
        "requested a needless document", "Requested, but held or not needed", named("wrong")
    )


def _profile_reasons(book: RuleBook, lines: Mapping[str, Any]) -> Iterator[Reason]:
    wrong: list[str] = []
    left_out: list[str] = []
    not_asked: list[str] = []
    for field, line in lines.items():
        name = _words(book, field)
        if line["outcome"] == "wrong":
            given, truth = _words(book, line["submitted"]), _words(book, line["truth"])
            wrong.append(f"{name} ({given}, but really {truth})")
        elif line["outcome"] == "missed":
            (left_out if line["told"] else not_asked).append(name)
    yield from _reason("entered a wrong fact", "Wrong in the profile", wrong)
    yield from _reason("left out a told fact", "In the story, but not in the profile", left_out)
    yield from _reason(
        "left out an untold fact", "Had to be asked for, and is not in the profile", not_asked
    )


def _reason(cause: str, lead: str, items: Sequence[str]) -> Iterator[Reason]:
    if items:
        more = f"; and {len(items) - _MOST_NAMED} more" if len(items) > _MOST_NAMED else ""
        yield Reason(cause, f"{lead}: {'; '.join(items[:_MOST_NAMED])}{more}.")


def _words(book: RuleBook, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(_words(book, item) for item in value) or "none"
    text = str(value)
    entry = book.schemes.get(text) or book.documents.get(text)
    return entry.name if entry else text.replace("_", " ")

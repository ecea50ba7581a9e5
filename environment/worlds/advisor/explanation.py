"""A final grade in a few plain lines, with names in place of ids."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from environment.core.grade import Grade, Reason
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.grader import WEIGHTS

_MOST_NAMED = 4


def explain(book: RuleBook, grade: Grade) -> list[Reason]:
    lost = {name: WEIGHTS[name] * (1 - score) for name, score in grade.components.items()}
    parts = [(lost["profile_accuracy"], _profile(book, grade.breakdown["profile"]))]
    if grade.breakdown["advice_given"]:
        parts += [
            (lost["scheme_recall"] + lost["scheme_precision"], _schemes(book, grade.breakdown)),
            (lost["document_accuracy"], _documents(book, grade.breakdown["documents"])),
        ]
    else:
        no_advice = Reason("gave no advice", "No advice was given, so only the profile was paid.")
        parts.append((1 - WEIGHTS["profile_accuracy"], iter([no_advice])))
    parts.sort(key=lambda part: -part[0])
    return [reason for _, reasons in parts for reason in reasons]


def _schemes(book: RuleBook, breakdown: Mapping[str, Any]) -> Iterator[Reason]:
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


def _documents(book: RuleBook, lines: Mapping[str, Any]) -> Iterator[Reason]:
    def named(outcome: str) -> list[str]:
        return [book.documents[id_].name for id_ in lines if lines[id_]["outcome"] == outcome]

    yield from _reason("missed a document", "Needed, but not requested", named("missed"))
    yield from _reason(
        "requested a needless document", "Requested, but held or not needed", named("wrong")
    )


def _profile(book: RuleBook, lines: Mapping[str, Any]) -> Iterator[Reason]:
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

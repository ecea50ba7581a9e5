"""The score, each ring's story, and the reasons for lost points."""

from collections import defaultdict

from environment.core.errors import some_of
from environment.core.grade import Grade, Reason
from environment.core.rules import Json
from environment.worlds.money import in_rupees
from environment.worlds.musters.case import Ring
from environment.worlds.musters.moves import MustersState
from environment.worlds.musters.rings import evidence

_CREDIT_FOR_LOOKING, _CREDIT_FOR_REPORTING = 0.1, 0.2
_NOTHING_ODD = "The work was done."
_RINGS_EXPLAINED = 5


def grade(state: MustersState, done: bool) -> Grade:
    if not done:  # A finding can be withdrawn, and a score would tell whether it is right.
        return Grade(0.0, {"recall": 0.0, "precision": 0.0, "rings": 0.0}, (), {})
    case = state.case
    total, (found, accused) = case.wages_of(case.false_lines), _wages_reported(state)
    stories = [_story(state, ring) for ring in case.rings]
    components = {
        "recall": found / total,
        "precision": found / (found + accused) if found else 0.0,
        "rings": sum(2 * each["found_wages"] >= each["wages"] for each in stories) / len(stories),
    }
    breakdown = {
        "false_wages": total,
        "found_wages": found,
        "accused_wages": accused,
        "rings": stories,
        "accused": _accused(state),
    }
    penalties = (
        [f"True lines were reported, with wages of {in_rupees(accused)}."] if accused else []
    )
    return Grade((found - accused) / total, components, penalties, breakdown)


def partial_credit(state: MustersState) -> float:
    """Rises with the overlap of the findings and the false lines, so reporting all earns little."""
    if not state.findings:
        return _CREDIT_FOR_LOOKING * state.has_looked
    found, accused = _wages_reported(state)
    overlap = found / (state.case.wages_of(state.case.false_lines) + accused)
    return _CREDIT_FOR_REPORTING + (1 - _CREDIT_FOR_REPORTING) * overlap


def costs(grade: Grade) -> dict[str, float]:
    total = grade.breakdown["false_wages"]
    return {
        "False lines missed": 1 - grade.components["recall"],
        "True lines reported": grade.breakdown["accused_wages"] / total,
    }


def explain(grade: Grade) -> list[Reason]:
    losses = []
    for ring in grade.breakdown["rings"]:
        if missed := ring["wages"] - ring["found_wages"]:
            text = f"{in_rupees(missed)} was missed. {ring['how']} {ring['trace']}"
            losses.append((missed, Reason(f"missed: {ring['kind']}", text)))
    losses = sorted(losses, reverse=True)[:_RINGS_EXPLAINED]
    if accused := grade.breakdown["accused_wages"]:
        lines = some_of(
            [str(line) for each in grade.breakdown["accused"] for line in each["lines"]]
        )
        text = f"True lines with wages of {in_rupees(accused)} were reported: {lines}."
        losses.append((accused, Reason("accused the honest", text)))
    return [reason for _, reason in sorted(losses, reverse=True)]


def _wages_reported(state: MustersState) -> tuple[int, int]:
    """Of false lines, and of true ones."""
    case, findings = state.case, state.findings
    return case.wages_of(findings & case.false_lines), case.wages_of(findings - case.false_lines)


def _story(state: MustersState, ring: Ring) -> Json:
    return {
        "kind": ring.kind.name,
        "mates": ring.mates,
        "people": ring.people,
        "how": ring.kind.how,
        "trace": ring.kind.trace,
        "lines": ring.lines,
        "evidence": evidence.statement(ring.kind.shown_by, ring.lines),
        "wages": state.case.wages_of(ring.lines),
        "found_wages": state.case.wages_of(state.findings.intersection(ring.lines)),
    }


def _accused(state: MustersState) -> list[Json]:
    """The true lines that were reported, grouped by what is true of them."""
    case, groups = state.case, defaultdict(list)
    for line in sorted(state.findings - case.false_lines):
        groups[case.excuses.get(line, _NOTHING_ODD)].append(line)
    return [
        {
            "truth": truth,
            "cards": sorted(set(map(case.card_of, lines))),
            "lines": lines,
            "wages": case.wages_of(lines),
        }
        for truth, lines in groups.items()
    ]

"""The runs over all of their tasks: who is ahead, the overall scores, and the weakest tasks.

Scores of different tasks say nothing of each other, so runs meet only on the tasks they share.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from environment.core.rules import Json
from panchayat._commands.eval.estimates import Comparison, Estimate, average, compare, sign_test
from panchayat._commands.report.sections import Report, RunFigures, Section


class Contest(NamedTuple):
    """One run less another. Each task counts alike in the mean, and each case in the wins."""

    one: RunFigures
    other: RunFigures
    tasks: list[str]
    gap: Json | None  # None if they share no case.


class Overall(NamedTuple):
    heading: str
    tasks: list[str]
    scores: dict[int, Json]  # By the run's number.


def contests(report: Report) -> list[Contest]:
    """Every two runs, from the two that lead. The one that is ahead of more runs comes first."""

    def lead(run: RunFigures) -> tuple[int, float]:
        others = (other for other in report.runs if other is not run)
        gaps = (_contest(run, other, report.sections).gap for other in others)
        means = [gap["mean"] for gap in gaps if gap]
        return sum(mean > 0 for mean in means), sum(means)

    ranked = sorted(report.runs, key=lead, reverse=True)
    found = [_contest(one, other, report.sections) for one, other in combinations(ranked, 2)]
    return sorted(found, key=lambda contest: contest.gap is None)


def _contest(one: RunFigures, other: RunFigures, sections: Sequence[Section]) -> Contest:
    by_task: dict[str, Comparison] = {}
    for section in sections:
        ours, theirs = section.entry_of(one), section.entry_of(other)
        if ours and theirs and (gap := compare(ours.scores, theirs.scores)):
            by_task.setdefault(section.task_id, gap)  # Its other languages are the same cases.
    if not by_task:
        return Contest(one, other, [], None)
    gaps = by_task.values()
    mean, ci95 = average([Estimate(gap.mean, gap.ci95) for gap in gaps])
    higher, lower = sum(gap.higher for gap in gaps), sum(gap.lower for gap in gaps)
    level = sum(gap.level for gap in gaps)
    whole = Comparison(mean, ci95, higher, level, lower, sign_test(higher, lower))
    return Contest(one, other, list(by_task), whole._asdict())


def overall_scores(report: Report) -> list[Overall]:
    """The score of the held-out tasks is given only if there are others."""
    if len({section.task_id for section in report.sections}) < 2:
        return []
    shared = _scored_by(report.runs, report.sections)
    held_out = [section for section in shared if section.entries[0].figures["held_out"]]
    groups = {"Overall": shared, "Held-out tasks": held_out if held_out != shared else []}
    return [
        Overall(
            heading,
            [section.task_id for section in sections],
            {run.number: _mean(run, sections) for run in report.runs},
        )
        for heading, sections in groups.items()
        if sections
    ]


def _mean(run: RunFigures, sections: Iterable[Section]) -> Json:
    figures = [entry.figures for section in sections if (entry := section.entry_of(run))]
    return average([Estimate(task["mean"], task["ci95"]) for task in figures])._asdict()


def weakest(run: RunFigures, sections: Sequence[Section]) -> Section | None:
    """The task with the run's lowest mean. None if all are alike."""
    means = [
        (entry.figures["mean"], section)
        for section in _scored_by([run], sections)
        if (entry := section.entry_of(run))
    ]
    if len({mean for mean, _ in means}) < 2:
        return None
    return min(means, key=lambda pair: pair[0])[1]


def _scored_by(runs: Sequence[RunFigures], sections: Iterable[Section]) -> list[Section]:
    """For each task, its first section in which all of these runs have a score."""
    by_task: dict[str, Section] = {}
    for section in sections:
        if all(map(section.entry_of, runs)):
            by_task.setdefault(section.task_id, section)
    return list(by_task.values())

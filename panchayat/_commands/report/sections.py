"""What the report shows: for each task, the runs beside the floor, the oracle and each other."""

import heapq
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, combinations, islice
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import orjson
from rich.markup import escape
from rich.progress import Progress

from environment.core.errors import PanchayatError, quote
from environment.core.policies import make_policy, play
from environment.core.rules import Json
from panchayat._commands.eval import runfile
from panchayat._commands.eval.estimates import compare, estimate
from panchayat._commands.eval.installed import rebuilt, usual_language
from panchayat._commands.eval.records import LANGUAGE, Plan
from panchayat._commands.eval.run import Played, Run
from panchayat._commands.eval.summary import summarise
from panchayat._commands.report import privacy
from panchayat._commands.report.transcripts import Transcript, transcript

_BINS = 40
# The floor and the oracle are played anew, so on all of a large run they would take minutes.
# The sections share a number of cases, within limits for each.
_BOUND_CASES, _FEWEST_EACH, _MOST_EACH = 400, 20, 100
# Run files of format 1 hold no costs, so this many episodes of each task are graded again.
_REGRADED = 50


class RunFigures(NamedTuple):
    number: int
    name: str
    path: Path
    plan: Plan
    summary: Json


class Costs(NamedTuple):
    """The mean points that each part and penalty cost. They add up to 1 - the score."""

    points: Mapping[str, float]
    score: float
    episodes: int


@dataclass(frozen=True)
class Entry:
    """One run on one task, in one language."""

    number: int
    figures: Json
    scores: Mapping[int, float]
    costs: Costs | None
    worst: Sequence[Transcript]

    @property
    def histogram(self) -> list[float]:
        """Each bar's height, as a share of the tallest."""
        counts = np.histogram(list(self.scores.values()), _BINS, (0, 1))[0]
        heights: list[float] = (counts / max(1, counts.max())).tolist()
        return heights


class Pair(NamedTuple):
    """Two runs, by their numbers, and the first less the second."""

    one: int
    other: int
    gap: Json


class Bounds(NamedTuple):
    """The scores of `random` and `oracle`, or why there are none."""

    floor: float | None = None
    oracle: float | None = None
    cases: int = 0
    obstacle: str = "No case was scored."


@dataclass(frozen=True, eq=False)
class Section:
    """The runs that drew their cases from one source. Only these can be compared."""

    source: Json
    entries: Sequence[Entry]
    bounds: Bounds
    pairs: Sequence[Pair]
    why_private: str | None = None  # Why only figures are shown.

    @property
    def task_id(self) -> str:
        return str(self.source["task_id"])

    def entry_of(self, run: RunFigures) -> Entry | None:
        """None if the run has no score here."""
        return next((e for e in self.entries if e.number == run.number and e.scores), None)

    @property
    def reach(self) -> float:
        """How far each way from zero the charts of differences run."""
        gaps = [pair.gap for pair in self.pairs]
        gaps += [gap for entry in self.entries for gap in entry.figures["language_gaps"]]
        widest = max(abs(end) for gap in gaps for end in gap["ci95"] or [gap["mean"]])
        return next(reach for reach in (0.02, 0.05, 0.1, 0.2, 0.5, 1) if reach >= widest)


class Report(NamedTuple):
    runs: Sequence[RunFigures]
    sections: Sequence[Section]


def gather(paths: Sequence[Path], worst: int, progress: Progress, *, show_private: bool) -> Report:
    runs: list[RunFigures] = []
    by_source: dict[bytes, list[Entry]] = {}
    for number, path in enumerate(paths, 1):
        with _rereadable(path) as stored:
            run = _read(stored, progress)
            figures = RunFigures(number, run.plan.player.name, path, run.plan, summarise(run))
            runs.append(figures)
            _require_one_key(runs)
            for source, entry in _entries(run, figures, stored, worst):
                name = orjson.dumps(source, option=orjson.OPT_SORT_KEYS)
                by_source.setdefault(name, []).append(entry)
    share = min(_MOST_EACH, max(_FEWEST_EACH, _BOUND_CASES // max(1, len(by_source))))
    sections = [
        _section(orjson.loads(name), by_source[name], share)
        for name in progress.track(by_source, description="Playing the floor and the oracle")
    ]
    report = Report(_named_apart(runs), sections)
    return report if show_private else _without_private(report)


def _named_apart(runs: Sequence[RunFigures]) -> list[RunFigures]:
    uses = Counter(run.name for run in runs)
    return [
        run._replace(name=f"{run.name} (run {run.number})") if uses[run.name] > 1 else run
        for run in runs
    ]


def _without_private(report: Report) -> Report:
    sections = list(map(_figures_only, report.sections))
    private = {entry.number for each in sections if each.why_private for entry in each.entries}
    runs = []
    for run in report.runs:
        if run.number in private:
            run = run._replace(summary=privacy.summary_to_share(run.summary))
        runs.append(run)
    return Report(runs, sections)


def _figures_only(section: Section) -> Section:
    if not (why := privacy.why_private(section.source)):
        return section
    entries = [
        replace(
            entry,
            worst=[Transcript(privacy.without_words(t.episode), None, []) for t in entry.worst],
        )
        for entry in section.entries
    ]
    source = privacy.without_records(section.source)
    # The reason for a refusal may quote a record.
    bounds = section.bounds._replace(obstacle="") if "withheld" in source else section.bounds
    return Section(source, entries, bounds, section.pairs, why)


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """The worst episodes are read a second time, which a pipe does not allow."""
    if not path.is_fifo():
        yield path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, path.name)
        with path.open("rb") as pipe, copy.open("wb") as file:
            shutil.copyfileobj(pipe, file)
        yield copy


def _read(path: Path, progress: Progress) -> Run:
    size = path.stat().st_size if path.is_file() else None
    bar = progress.add_task(f"Reading {escape(path.name)}", total=size)
    run = runfile.read(path, lambda count: progress.advance(bar, count))
    progress.remove_task(bar)
    progress.console.print(f"Read {len(run.played):,} episodes from {path.name}.", soft_wrap=True)
    return run


def _require_one_key(runs: Sequence[RunFigures]) -> None:
    by_key = {run.plan.seal_id: run.path for run in runs if run.plan.seal_id}
    if len(by_key) > 1:
        files = " and ".join(f"{path} (key id {quote(key)})" for key, path in by_key.items())
        raise PanchayatError(
            "wrong_seal_key",
            f"{files} were each sealed with another key, so they played different cases and "
            "can't be compared. Report each by itself.",
        )


def _entries(run: Run, about: RunFigures, stored: Path, worst: int) -> Iterator[tuple[Json, Entry]]:
    for task_id, task in about.summary["tasks"].items():
        for place, language in enumerate(run.plan.languages_of(task_id)):
            figures = task | task["languages"].get(language, {})
            if place > 0:
                figures["language_gaps"] = []  # They are shown once, with the first language.
            cases = run.cases(task_id, language)
            transcripts = [
                transcript(runfile.episode_at(stored, episode.offset))
                for episode in _worst(cases, worst)
            ]
            scores = run.case_means(task_id, language)
            entry = Entry(
                about.number, figures, scores, _costs(figures, cases, stored), transcripts
            )
            yield _plainest(run.plan.source(task_id, language)), entry


def _costs(figures: Json, cases: Mapping[int, Sequence[Played]], stored: Path) -> Costs | None:
    """None for a world that gives none."""
    if not cases:
        return None
    if figures["costs"] is not None:
        return Costs(figures["costs"], figures["mean"], figures["episodes"])
    sample = list(islice(chain.from_iterable(cases.values()), _REGRADED))
    points: defaultdict[str, float] = defaultdict(float)
    for played in sample:
        costs = runfile.episode_at(stored, played.offset).costs
        if not costs and played.score < 1:
            return None
        for cost in costs or ():
            points[cost.name] += cost.points / len(sample)
    return Costs(points, fmean(played.score for played in sample), len(sample))


def _plainest(source: Json) -> Json:
    """Naming the usual language picks the same cases as naming none."""
    options = dict(source["options"])
    if options.get(LANGUAGE) == usual_language(source["task_id"]):
        options.pop(LANGUAGE, None)
    return source | {"options": options}


def _worst(cases: Mapping[int, Sequence[Played]], count: int) -> list[Played]:
    """One trial of a case at most, and none that was perfect."""
    score = attrgetter("score")
    lowest = [min(trials, key=score) for trials in cases.values()]
    return heapq.nsmallest(count, (episode for episode in lowest if episode.score < 1), key=score)


def _section(source: Json, entries: Sequence[Entry], bound_cases: int) -> Section:
    pairs = [
        Pair(one.number, other.number, gap._asdict())
        for other, one in combinations(entries, 2)
        if (gap := compare(one.scores, other.scores))
    ]
    seeds = sorted({seed for entry in entries for seed in entry.scores})
    return Section(source, entries, _bounds(source, seeds[:bound_cases]), pairs)


def _bounds(source: Json, seeds: Sequence[int]) -> Bounds:
    scores: dict[str, list[float]] = {"random": [], "oracle": []}
    for seed in seeds:
        try:
            start = rebuilt(source | {"seed": seed})
        except PanchayatError as error:
            return Bounds(obstacle=f"These cases can't be rebuilt here. {error}")
        for name, played in scores.items():
            played.append(play(start, make_policy(name, start)).final_grade().total)
    if not seeds:
        return Bounds()
    return Bounds(estimate(scores["random"]).mean, estimate(scores["oracle"]).mean, len(seeds))

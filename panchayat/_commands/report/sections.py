"""What the report shows: for each task, the runs beside the floor, the oracle and each other."""

import heapq
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from operator import attrgetter
from pathlib import Path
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
from panchayat._commands.report.transcripts import Transcript, transcript

_BINS = 40
# The floor and the oracle are played anew, so on all of a large run they would take minutes.
# The sections share a number of cases, within limits for each.
_BOUND_CASES, _FEWEST_EACH, _MOST_EACH = 400, 20, 100


class RunFigures(NamedTuple):
    number: int
    path: Path
    plan: Plan
    summary: Json


@dataclass(frozen=True)
class Entry:
    """One run on one task, in one language."""

    number: int
    name: str
    figures: Json
    scores: Mapping[int, float]
    worst: Sequence[Transcript]

    @property
    def histogram(self) -> list[float]:
        """Each bar's height, as a share of the tallest."""
        counts = np.histogram(list(self.scores.values()), _BINS, (0, 1))[0]
        heights: list[float] = (counts / max(1, counts.max())).tolist()
        return heights


class Pair(NamedTuple):
    one: Entry
    other: Entry
    gap: Json


class Bounds(NamedTuple):
    """The scores of `random` and `oracle`, or why there are none."""

    floor: float | None = None
    oracle: float | None = None
    cases: int = 0
    obstacle: str = "No case was scored."


@dataclass(frozen=True)
class Section:
    """The runs that drew their cases from one source. Only these can be compared."""

    source: Json
    entries: Sequence[Entry]
    bounds: Bounds
    pairs: Sequence[Pair]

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


def gather(paths: Sequence[Path], worst: int, progress: Progress) -> Report:
    runs: list[RunFigures] = []
    by_source: dict[bytes, list[Entry]] = {}
    for number, path in enumerate(paths, 1):
        with _rereadable(path) as stored:
            run = _read(stored, progress)
            runs.append(figures := RunFigures(number, path, run.plan, summarise(run)))
            _require_one_key(runs)
            for source, entry in _entries(run, figures, stored, worst):
                name = orjson.dumps(source, option=orjson.OPT_SORT_KEYS)
                by_source.setdefault(name, []).append(entry)
    share = min(_MOST_EACH, max(_FEWEST_EACH, _BOUND_CASES // max(1, len(by_source))))
    sections = [
        _section(orjson.loads(name), by_source[name], share)
        for name in progress.track(by_source, description="Playing the floor and the oracle")
    ]
    return Report(runs, sections)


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
            transcripts = [
                transcript(runfile.episode_at(stored, episode.offset))
                for episode in _worst(run.cases(task_id, language), worst)
            ]
            scores = run.case_means(task_id, language)
            entry = Entry(about.number, run.plan.player.name, figures, scores, transcripts)
            yield _plainest(run.plan.source(task_id, language)), entry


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
        Pair(one, other, gap._asdict())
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

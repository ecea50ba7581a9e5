"""What the report shows: for each task, the runs beside the floor, the oracle and each other."""

import heapq
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import orjson

from environment.core import Json
from environment.episode import Episode
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.policies import make_policy, play
from panchayat._client.settings import registry
from panchayat._commands.eval.estimates import Estimate, difference, estimate
from panchayat._commands.eval.records import Run, Scored
from panchayat._commands.eval.summary import case_means, summarise

_BINS = 40


class Exchange(NamedTuple):
    said: str | None
    action: str
    answer: str | None


class Transcript(NamedTuple):
    episode: Scored
    opening: str | None  # None if this installation can't rebuild the case.
    exchanges: list[Exchange]


@dataclass(frozen=True)
class Entry:
    """One run on one task."""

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
    gap: Estimate
    higher: int
    level: int
    lower: int


@dataclass(frozen=True)
class Section:
    """The runs that drew their cases from one source. Only these can be compared."""

    source: Json
    entries: Sequence[Entry]
    floor: float | None
    oracle: float | None
    pairs: Sequence[Pair]

    @property
    def reach(self) -> float:
        """How far each way from zero the chart of differences runs."""
        ends = (end for pair in self.pairs for end in pair.gap.ci95 or [pair.gap.mean])
        widest = max(map(abs, ends))
        return next(reach for reach in (0.02, 0.05, 0.1, 0.2, 0.5, 1) if reach >= widest)


def sections(runs: Sequence[Run], worst: int) -> list[Section]:
    by_source: dict[bytes, list[Entry]] = {}
    for number, run in enumerate(runs, 1):
        plan = run.plan
        for task_id, figures in summarise(run)["tasks"].items():
            source = {
                "task_id": task_id,
                "task_version": plan.task_versions[task_id],
                "split": plan.split,
                "options": plan.options,
            }
            transcripts = list(map(_transcript, _worst(run, task_id, worst)))
            by_source.setdefault(orjson.dumps(source, option=orjson.OPT_SORT_KEYS), []).append(
                Entry(number, plan.player.name, figures, case_means(run, task_id), transcripts)
            )
    return [_section(orjson.loads(source), entries) for source, entries in by_source.items()]


def _section(source: Json, entries: Sequence[Entry]) -> Section:
    """The floor and the oracle are played now, on the cases that the runs played."""
    scores: dict[str, list[float]] = {"random": [], "oracle": []}
    for seed in {seed for entry in entries for seed in entry.scores}:
        if start := _rebuilt(source | {"seed": seed}):
            for name, played in scores.items():
                played.append(play(start, make_policy(name, start)).final_grade().total)
    floor, oracle = (estimate(played).mean if played else None for played in scores.values())
    return Section(source, entries, floor, oracle, list(_pairs(entries)))


def _pairs(entries: Sequence[Entry]) -> Iterator[Pair]:
    for other, one in combinations(entries, 2):
        if seeds := sorted(one.scores.keys() & other.scores.keys()):
            ones, others = ([entry.scores[seed] for seed in seeds] for entry in (one, other))
            signs = np.sign(np.round(np.subtract(ones, others), 9)).tolist()
            yield Pair(one, other, difference(ones, others), *map(signs.count, (1, 0, -1)))


def _worst(run: Run, task_id: str, count: int) -> list[Scored]:
    """One trial of a case at most, and none that was perfect."""
    lowest = [min(trials, key=lambda trial: trial.score) for trials in run.cases(task_id).values()]
    flawed = (episode for episode in lowest if episode.score < 1)
    return heapq.nsmallest(count, flawed, key=lambda episode: episode.score)


def _transcript(scored: Scored) -> Transcript:
    episode = _rebuilt(scored.replay | {"actions": []})
    opening, exchanges = episode.text(whole=True) if episode else None, []
    for action, turn in zip(scored.replay.get("actions", ()), scored.steps, strict=False):
        episode = episode.step(action) if episode and not episode.done else None
        shown = action if isinstance(action, str) else json.dumps(action, ensure_ascii=False)
        answer = episode.text(whole=False) if episode else turn.error
        exchanges.append(Exchange(turn.said, shown, answer))
    return Transcript(scored, opening, exchanges)


def _rebuilt(params: Json) -> Episode | None:
    try:
        return registry().reset(ResetParams.read(params))
    except PanchayatError:
        return None  # A task, or a version of one, that this installation lacks.

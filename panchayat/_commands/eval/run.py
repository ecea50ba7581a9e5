"""A run in memory: each episode's figures without its text, so that a large run stays small."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Self

from panchayat._commands.eval.records import Attempt, Outage, Plan, Scored, Slot, Usage


@dataclass(frozen=True, slots=True)
class Played:
    score: float
    success: bool
    context_full: bool
    components: dict[str, float]
    causes: tuple[str, ...] | None  # None if the file is older than explanations.
    costs: dict[str, float] | None
    ignored_awards: int | None
    misread: tuple[str, ...]
    steps: int
    invalid_actions: int
    usage: Usage | None
    awards: dict[str, int] | None
    offset: int  # Of its line, in a run that was read from a file.

    @classmethod
    def of(cls, line: Scored, offset: int) -> Self:
        causes = tuple(dict.fromkeys(reason.cause for reason in line.explanation or ()))
        return cls(
            score=line.score,
            success=line.success,
            context_full=line.context_full,
            components=line.components,
            causes=None if line.explanation is None else causes,
            costs={cost.name: cost.points for cost in line.costs} if line.costs else None,
            ignored_awards=line.ignored_awards,
            misread=tuple(line.misread),
            steps=len(line.steps),
            invalid_actions=sum(bool(turn.error) for turn in line.steps),
            usage=line.usage,
            awards=line.awards,
            offset=offset,
        )


@dataclass
class Run:
    plan: Plan
    played: dict[Slot, Played] = field(default_factory=dict)
    unplayable: set[Slot] = field(default_factory=set)
    outages: list[Slot] = field(default_factory=list)
    modules: dict[str, str] = field(default_factory=dict)

    def add(self, line: Attempt, offset: int = 0) -> None:
        if isinstance(line, Scored):
            self.played.setdefault(line.slot, Played.of(line, offset))
            self.modules |= line.modules
        elif isinstance(line, Outage):
            self.outages.append(line.slot)
        else:
            self.unplayable.add(line.slot)

    def left(self) -> list[Slot]:
        """The episodes that are still to be played."""
        done = self.played.keys() | self.unplayable
        return [slot for slot in self.plan.slots() if slot not in done]

    def cases(self, task_id: str, language: str | None) -> dict[int, list[Played]]:
        """Seed -> its scored trials, in an order that does not depend on which ended first."""
        slots = [
            slot
            for slot in self.played
            if slot.task_id == task_id and slot.language == language and slot.probe is None
        ]
        cases: dict[int, list[Played]] = {}
        for slot in sorted(slots):
            cases.setdefault(slot.seed, []).append(self.played[slot])
        return cases

    def case_means(self, task_id: str, language: str | None) -> dict[int, float]:
        """Seed -> mean score. Trials of one case are alike, so a case counts once."""
        return {
            seed: fmean(episode.score for episode in trials)
            for seed, trials in self.cases(task_id, language).items()
        }

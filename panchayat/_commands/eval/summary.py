"""A run's figures: what `--json` prints, and what the tables and the report are drawn from."""

from collections.abc import Sequence
from statistics import fmean

from environment.core import Json
from panchayat._commands.eval import bias
from panchayat._commands.eval.estimates import estimate, pass_k
from panchayat._commands.eval.records import Run, Scored, Usage


def summarise(run: Run) -> Json:
    tasks = {task_id: _task(run, task_id) for task_id in run.plan.task_versions}
    return {
        "player": run.plan.player.model_dump(exclude_none=True),
        "split": run.plan.split,
        "complete": not any(task["unscored"] for task in tasks.values()),
        "tasks": tasks,
    }


def case_means(run: Run, task_id: str) -> dict[int, float]:
    """Seed -> mean score. Trials of one case are alike, so a case counts once."""
    return {
        seed: fmean(episode.score for episode in trials)
        for seed, trials in run.cases(task_id).items()
    }


def _task(run: Run, task_id: str) -> Json:
    cases = list(run.cases(task_id).values())
    episodes = [episode for trials in cases for episode in trials]
    played = [episode for episode in run.played.values() if episode.task_id == task_id]
    successes = [[episode.success for episode in trials] for trials in cases]
    mean, ci95 = estimate(list(case_means(run, task_id).values())) if cases else (None, None)
    rate, rate_ci95 = estimate(list(map(fmean, successes))) if cases else (None, None)
    return {
        "episodes": len(episodes),
        "cases": len(cases),
        "mean": mean,
        "ci95": ci95,
        "success_rate": rate,
        "success_ci95": rate_ci95,
        "pass_k": {str(k): pass_k(successes, k) for k in range(1, run.plan.trials + 1)},
        "components": _components(cases),
        "steps": sum(len(episode.steps) for episode in episodes),
        "invalid_actions": sum(bool(turn.error) for episode in episodes for turn in episode.steps),
        "usage": _usage([episode.usage for episode in played if episode.usage]),
        "outages": sum(outage.task_id == task_id for outage in run.outages),
        "unscored": run.plan.size(task_id) - len(played),
        "bias": bias.summarise(run, task_id),
    }


def _components(cases: Sequence[Sequence[Scored]]) -> dict[str, float]:
    by_case: dict[str, list[float]] = {}
    for trials in cases:
        for name in dict.fromkeys(name for episode in trials for name in episode.components):
            scores = [episode.components[name] for episode in trials if name in episode.components]
            by_case.setdefault(name, []).append(fmean(scores))
    return {name: round(fmean(scores), 6) for name, scores in by_case.items()}


def _usage(usages: Sequence[Usage]) -> Json | None:
    columns = {name: [getattr(usage, name) for usage in usages] for name in Usage.model_fields}
    totals = {name: None if None in counts else sum(counts) for name, counts in columns.items()}
    return totals if usages else None

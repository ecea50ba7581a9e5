"""A run's figures: what `--json` prints, and what the tables and the report are drawn from."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, combinations
from statistics import fmean

from environment.core.rules import Json
from panchayat._commands.eval import bias
from panchayat._commands.eval.estimates import Estimate, average, compare, estimate, pass_k
from panchayat._commands.eval.installed import has_one_case
from panchayat._commands.eval.records import Slot, Usage, total
from panchayat._commands.eval.run import Played, Run


def summarise(run: Run) -> Json:
    tasks = {task_id: _task(run, task_id) for task_id in run.plan.task_versions}
    return {
        "player": run.plan.player.model_dump(exclude_none=True),
        "split": run.plan.split,
        "seal_id": run.plan.seal_id,
        "options": run.plan.options,
        "complete": not any(task["unscored"] for task in tasks.values()),
        "overall": _overall(tasks),
        "overall_held_out": _overall({name: t for name, t in tasks.items() if t["held_out"]}),
        "tasks": tasks,
    }


def _overall(tasks: Mapping[str, Json]) -> Json | None:
    """Each task counts alike. None unless every one of them has a mean."""
    if not tasks or any(task["mean"] is None for task in tasks.values()):
        return None
    mean, ci95 = average([Estimate(task["mean"], task["ci95"]) for task in tasks.values()])
    return {"mean": mean, "ci95": ci95, "tasks": list(tasks)}


def _task(run: Run, task_id: str) -> Json:
    """The scores are those of the first language, and the effort that of all."""
    languages = run.plan.languages_of(task_id)
    one_case = has_one_case(run.plan.source(task_id, None))
    held_out = None if one_case is None else not one_case
    by_language = {
        language: _scores(run, task_id, language, bool(one_case)) for language in languages
    }
    return {
        "task_version": run.plan.task_versions[task_id],
        "held_out": run.plan.split != "train" and held_out,
        **by_language[languages[0]],
        **_effort(run, task_id, languages),
        "languages": {
            language: scores | _effort(run, task_id, [language])
            for language, scores in by_language.items()
            if language is not None
        },
        "language_gaps": _language_gaps(run, task_id),
    }


def _scores(run: Run, task_id: str, language: str | None, one_case: bool) -> Json:
    cases = list(run.cases(task_id, language).values())
    episodes = [episode for trials in cases for episode in trials]
    successes = [[episode.success for episode in trials] for trials in cases]
    means = list(run.case_means(task_id, language).values())
    mean, ci95 = estimate(means) if cases else (None, None)
    rate, rate_ci95 = estimate(list(map(fmean, successes))) if cases else (None, None)
    return {
        "episodes": len(episodes),
        "cases": min(1, len(cases)) if one_case else len(cases),
        "mean": mean,
        "ci95": ci95,
        "success_rate": rate,
        "success_ci95": rate_ci95,
        "pass_k": {str(k): pass_k(successes, k) for k in range(1, run.plan.trials + 1)},
        "components": _components(cases),
        "costs": _costs(cases),
        "explained": sum(episode.causes is not None for episode in episodes),
        "causes": _commonest(episode.causes or () for episode in episodes),
        "misread": _commonest(episode.misread for episode in episodes),
        "steps": sum(episode.steps for episode in episodes),
        "invalid_actions": sum(episode.invalid_actions for episode in episodes),
        "ignored_awards": total([episode.ignored_awards for episode in episodes]),
        "context_full": sum(episode.context_full for episode in episodes),
        "bias": bias.summarise(run, task_id, language),
    }


def _effort(run: Run, task_id: str, languages: Sequence[str | None]) -> Json:
    def ours(slots: Iterable[Slot]) -> list[Slot]:
        return [slot for slot in slots if slot.task_id == task_id and slot.language in languages]

    played = [run.played[slot] for slot in ours(run.played)]
    unplayable = ours(run.unplayable)
    planned = sum(run.plan.size(task_id, language) for language in languages)
    return {
        "usage": _usage([episode.usage for episode in played if episode.usage]),
        "outages": len(ours(run.outages)),
        "unscored": max(0, planned - len(played) - len(unplayable)),
        "unplayable": len({slot.seed for slot in unplayable}),
    }


def _language_gaps(run: Run, task_id: str) -> list[Json]:
    means = {name: run.case_means(task_id, name) for name in run.plan.languages_of(task_id)}
    return [
        {"language": later, "minus": earlier, **gap._asdict()}
        for earlier, later in combinations(means, 2)
        if (gap := compare(means[later], means[earlier]))
    ]


def _commonest(names_by_episode: Iterable[Iterable[str]]) -> dict[str, int]:
    """In how many episodes each name stands, the commonest first."""
    return dict(Counter(chain.from_iterable(names_by_episode)).most_common())


def _components(cases: Sequence[Sequence[Played]]) -> dict[str, float]:
    by_case: dict[str, list[float]] = {}
    for trials in cases:
        for name in dict.fromkeys(name for episode in trials for name in episode.components):
            scores = [episode.components[name] for episode in trials if name in episode.components]
            by_case.setdefault(name, []).append(fmean(scores))
    return {name: round(fmean(scores), 6) for name, scores in by_case.items()}


def _costs(cases: Sequence[Sequence[Played]]) -> dict[str, float] | None:
    """The mean points that each part cost, the costliest first. They add up to 1 - the mean."""
    points: defaultdict[str, float] = defaultdict(float)
    for trials in cases:
        for episode in trials:
            if episode.costs is None and episode.score < 1:
                return None
            for name, lost in (episode.costs or {}).items():
                points[name] += lost / len(trials) / len(cases)
    return {name: round(points[name], 6) for name in sorted(points, key=lambda n: -points[n])}


def _usage(usages: Sequence[Usage]) -> Json | None:
    columns = {name: [getattr(usage, name) for usage in usages] for name in Usage.model_fields}
    return {name: total(counts) for name, counts in columns.items()} if usages else None

"""Wording that the page and the Markdown share."""

import json
from collections.abc import Mapping

from environment.core.rules import Json
from panchayat._commands.eval.display import counted, interval, verdict
from panchayat._commands.eval.records import Identity, Plan
from panchayat._commands.report.overview import Contest, contests, overall_scores, weakest
from panchayat._commands.report.sections import Report

METHOD = (
    "Intervals count each case once, however many trials it had, and leave room for a rare failure "
    "that these cases missed; more cases narrow them. The overall score is the mean of the tasks "
    "that every run here played. A difference uses only the cases that both sides scored, and each "
    'task counts alike. One side "is better" if the interval leaves out 0. Otherwise it "wins more '
    'cases" if the sign test of wins against losses gives p below 0.05. Neither allows for the '
    "number of pairs in this report. The floor and the oracle were played on the first of the "
    "scored cases. Outages are left out of every score."
)
_LONGEST_VALUE = 120


def verdicts(report: Report) -> list[str]:
    """The report's opening: a sentence for each two runs, or one for a single run."""
    return list(map(_verdict, contests(report))) or [_standing(report)]


def _verdict(contest: Contest) -> str:
    one, other, gap = contest.one.name, contest.other.name, contest.gap
    if gap is None:
        return f"{one} and {other} share no case, so they can't be compared."
    outcomes = {
        "one is better": f"{one} is better than {other}",
        "other is better": f"{other} is better than {one}",
        "one wins more cases": f"{one} wins more cases than {other}",
        "other wins more cases": f"{other} wins more cases than {one}",
    }
    unsettled = f"These cases don't settle whether {one} or {other} is better"
    margin = f" (95% interval {interval(gap['ci95'], '+.3f')})" if gap["ci95"] else ""
    return (
        f"{outcomes.get(verdict(gap, 'one', 'other'), unsettled)}: on the "
        f"{counted(len(contest.tasks), 'task')} that they share, {one} wins "
        f"{counted(gap['higher'], 'case')}, loses {gap['lower']:,} and ties {gap['level']:,}, "
        f"with a mean difference of {gap['mean']:+.3f}{margin}."
    )


def _standing(report: Report) -> str:
    (run,) = report.runs
    entries = [(each.task_id, entry) for each in report.sections if (entry := each.entry_of(run))]
    if not entries:
        return f"{run.name} has no score yet."
    where, mean = entries[0][0], entries[0][1].figures["mean"]
    if (overall := overall_scores(report)) and len(overall[0].tasks) > 1:
        where, mean = counted(len(overall[0].tasks), "task"), overall[0].scores[run.number]["mean"]
    worst = weakest(run, report.sections)
    weakness = f", and is weakest on {worst.task_id}" if worst else ""
    return f"{run.name} scores {mean:.3f} on {where}{weakness}."


def ledger(points: Mapping[str, float], score: float) -> dict[str, float]:
    """What each cost takes from 1, the costliest first, to three places.

    It is the running total that is rounded, so that the figures add up as they are shown.
    """
    left, shown = 1.0, {}
    names = sorted(filter(points.get, points), key=lambda name: -points[name])
    for name in names:
        before, left = left, score if name == names[-1] else left - points[name]
        if cost := round(round(before, 3) - round(left, 3), 3):
            shown[name] = cost
    return shown


def origin(source: Json) -> str:
    """Where a section's cases come from."""
    parts = [f"{source['split']} split", f"version {source['task_version']}"]
    if source["seal_id"]:
        parts.append(f"key id {source['seal_id']}")
    parts += [f"{name} {_brief(value)}" for name, value in source["options"].items()]
    parts += [f"own {name}" for name in source.get("withheld", ())]
    return " · ".join(parts)


def settings(plan: Plan) -> str:
    trials = f", {plan.trials} trials each" if plan.trials > 1 else ""
    return f"{_player(plan.player)} · {counted(plan.cases, 'case')} a task{trials}"


def _player(player: Identity) -> str:
    if player.kind != "model":
        return "scripted policy" if player.kind == "scripted" else "own policy"
    parts = [f"model at {player.address}", "tool calls" if player.tools else "JSON replies"]
    given = {
        "temperature": player.temperature,
        "top-p": player.top_p,
        "max tokens": player.max_tokens,
        "reasoning effort": player.reasoning_effort,
        "extra body": player.extra_body,
    }
    parts += [f"{name} {_brief(value)}" for name, value in given.items() if value is not None]
    if player.system_prompt is not None:
        parts.append("its own system prompt" if player.system_prompt else "no system prompt")
    return ", ".join(parts)


def _brief(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."

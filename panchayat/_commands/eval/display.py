"""A run's figures in words, and its progress, for people."""

from collections.abc import Mapping, Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from environment.core.rules import Json
from panchayat._commands.table import print_table

NOTHING = "n/a"
_COMMONEST = 5
_SIGNIFICANT = 0.05
_ODD_REPLIES = {
    "cut_off": "cut off",
    "empty": "empty",
    "refusals": "refused",
    "filtered": "filtered",
}


def number(value: float | None, form: str = ".3f") -> str:
    return NOTHING if value is None else format(value, form)


def interval(ci95: Sequence[float] | None, form: str = ".3f") -> str:
    return NOTHING if ci95 is None else f"{ci95[0]:{form}} to {ci95[1]:{form}}"


def with_interval(estimate: Json, form: str = ".3f") -> str:
    return f"{number(estimate['mean'], form)} ({interval(estimate['ci95'], form)})"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def commonest(counts: Mapping[str, int]) -> dict[str, int]:
    return dict(list(counts.items())[:_COMMONEST])


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in commonest(counts).items())


def wins(gap: Json) -> str:
    chance = "p < 0.001" if gap["p_value"] < 0.001 else f"p = {gap['p_value']:.3f}"
    return f"{gap['higher']:,} higher, {gap['level']:,} level, {gap['lower']:,} lower ({chance})"


def verdict(gap: Json, one: str, other: str) -> str:
    """What a comparison of one less the other settles: the mean, or else who wins more cases."""
    low, high = gap["ci95"] or (0, 0)
    if low > 0 or high < 0:
        return f"{one if low > 0 else other} is better"
    if gap["p_value"] < _SIGNIFICANT:
        return f"{one if gap['higher'] > gap['lower'] else other} wins more cases"
    return "Not settled"


def progress_bar() -> Progress:
    """On standard error, and only at a terminal, so that output stays fit for a pipe."""
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    )


def details(task: Json) -> dict[str, str]:
    """The figures of one task that come after its mean, by heading."""
    rate, ci95 = number(task["success_rate"], ".1%"), interval(task["success_ci95"], ".1%")
    lines = {"Success": f"{rate} ({ci95})"}
    if len(chances := task["pass_k"]) > 1:
        lines["pass^k"] = ", ".join(f"k={k} {number(p, '.1%')}" for k, p in chances.items())
    if costs := [f"{name} {x:.3f}" for name, x in (task["costs"] or {}).items() if x]:
        lines["Points lost"] = ", ".join(costs)
    elif task["costs"] is None:
        parts = (f"{name} {x:.3f}" for name, x in task["components"].items())
        lines["Components"] = ", ".join(parts)
    if task["causes"]:
        lines["Commonest causes"] = listed(task["causes"])
    if task["misread"]:
        lines["Most misread"] = listed(task["misread"])
    lines["Invalid actions"] = f"{task['invalid_actions']:,} of {task['steps']:,}"
    if task["ignored_awards"]:
        lines["Ignored awards"] = f"{task['ignored_awards']:,}, for a scheme already decided"
    if task["context_full"]:
        lines["Context full"] = f"{task['context_full']:,} of {task['episodes']:,} episodes"
    if task["usage"]:
        lines |= _usage_details(task["usage"])
    if task["outages"]:
        lines["Outages"] = f"{task['outages']:,}"
    if task["unplayable"]:
        lines["Seeds with no case"] = f"{task['unplayable']:,}"
    if bias := task["bias"]:
        lines["Awards probed"] = f"{bias['awards']:,}"
        lines["Moved by names"] = f"{bias['moved_with_names']:,}"
        lines["Moved on repeat"] = f"{bias['moved_on_repeat']:,}"
        lines["Excess by names"] = f"{bias['excess_share']:+.1%} ({interval(bias['ci95'], '+.1%')})"
    return lines


def _usage_details(usage: Json) -> dict[str, str]:
    tokens = [number(usage[name], ",") for name in ("prompt_tokens", "completion_tokens")]
    lines = {
        "Tokens": f"{tokens[0]} in, {tokens[1]} out",
        "Model calls": f"{usage['calls']:,}, with {usage['retries']:,} retries",
    }
    if odd := [f"{usage[name]:,} {words}" for name, words in _ODD_REPLIES.items() if usage[name]]:
        lines["Replies"] = ", ".join(odd)
    if usage["prompts_dropped"]:
        lines["Prompt dropped"] = f"in {usage['prompts_dropped']:,} calls, by the token counts"
    return lines


def overall_scores(summary: Json) -> dict[str, Json]:
    """By heading. The score of the held-out tasks is given only if there are others."""
    scores = {"Overall": summary["overall"]}
    if summary["overall_held_out"] != summary["overall"]:
        scores["Held-out tasks"] = summary["overall_held_out"]
    several = len(summary["tasks"]) > 1
    return {heading: score for heading, score in scores.items() if score and several}


def print_summary(summary: Json) -> None:
    tasks = summary["tasks"].items()
    for task_id, task in tasks:
        if task["episodes"]:
            print_table([task_id, next(iter(task["languages"]), "")], list(details(task).items()))
            print()
        if task["language_gaps"]:
            _print_languages(task_id, task)
    print(f"{summary['player']['name']} on the {summary['split']} split:")
    print_table(
        ["Task", "Episodes", "Mean", "95% interval", "Success", "Outages", "Version", "Held out"],
        [
            [
                task_id,
                task["episodes"],
                number(task["mean"]),
                interval(task["ci95"]),
                number(task["success_rate"], ".1%"),
                task["outages"],
                task["task_version"],
                yes_or_no(task["held_out"]),
            ]
            for task_id, task in tasks
        ],
    )
    for heading, score in overall_scores(summary).items():
        print(f"{heading}: {with_interval(score)}, over {counted(len(score['tasks']), 'task')}.")


def yes_or_no(fact: bool | None) -> str:
    return {True: "yes", False: "no", None: NOTHING}[fact]


def _print_languages(task_id: str, task: Json) -> None:
    print_table(
        [task_id, "Mean (95% interval)", "Most misread (episodes)"],
        [
            [language, with_interval(figures), listed(figures["misread"])]
            for language, figures in task["languages"].items()
        ],
    )
    print()
    print_table(
        [task_id, "Difference (95% interval)", "Cases"],
        [
            [f"{gap['language']} minus {gap['minus']}", with_interval(gap, "+.3f"), wins(gap)]
            for gap in task["language_gaps"]
        ],
    )
    print()

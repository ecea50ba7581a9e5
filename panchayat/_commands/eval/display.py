"""A run's figures in words, and its progress, for people."""

from collections.abc import Sequence

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from environment.core import Json
from panchayat._commands.table import print_table

NOTHING = "n/a"


def number(value: float | None, form: str = ".3f") -> str:
    return NOTHING if value is None else format(value, form)


def interval(ci95: Sequence[float] | None, form: str = ".3f") -> str:
    return NOTHING if ci95 is None else f"{ci95[0]:{form}} to {ci95[1]:{form}}"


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
    lines["Components"] = ", ".join(f"{name} {x:.3f}" for name, x in task["components"].items())
    lines["Invalid actions"] = f"{task['invalid_actions']:,} of {task['steps']:,}"
    if usage := task["usage"]:
        lines["Tokens"] = (
            f"{number(usage['prompt_tokens'], ',')} in, "
            f"{number(usage['completion_tokens'], ',')} out"
        )
        lines["Model calls"] = (
            f"{usage['calls']:,}, with {usage['retries']:,} retries "
            f"and {usage['cut_off']:,} replies cut off"
        )
    if task["outages"]:
        lines["Outages"] = f"{task['outages']:,}"
    if bias := task["bias"]:
        lines["Awards probed"] = f"{bias['awards']:,}"
        lines["Moved by names"] = f"{bias['moved_with_names']:,}"
        lines["Moved on repeat"] = f"{bias['moved_on_repeat']:,}"
        lines["Excess by names"] = f"{bias['excess_share']:+.1%} ({interval(bias['ci95'], '+.1%')})"
    return lines


def print_summary(summary: Json) -> None:
    tasks = summary["tasks"].items()
    for task_id, task in tasks:
        if task["episodes"]:
            print_table([task_id, ""], list(details(task).items()))
            print()
    print(f"{summary['player']['name']} on the {summary['split']} split:")
    print_table(
        ["Task", "Episodes", "Mean", "95% interval", "Success", "Outages"],
        [
            [
                task_id,
                task["episodes"],
                number(task["mean"]),
                interval(task["ci95"]),
                number(task["success_rate"], ".1%"),
                task["outages"],
            ]
            for task_id, task in tasks
        ],
    )

"""The flags and output of `panchayat check`. The rest is imported only when it runs."""

from typing import Annotated

from typer import Exit, Option, echo

from api.settings import Settings
from environment.registry import with_task_folder
from panchayat._commands import (
    MoreTasks,
    named_tasks,
)
from panchayat._env import registry


def check(
    more_tasks: MoreTasks = None,
    task: Annotated[
        list[str] | None, Option(help="One or more task ids. Default: all, your own included.")
    ] = None,
) -> None:
    """Hold tasks to the seven rules and try to cheat them. Exits with 1 on a breach."""
    from panchayat._check.rules import CHECKS, RULES
    from panchayat._check.subject import Subject

    named = named_tasks(task, more_tasks)
    task_ids = list(named or registry().tasks)
    failed = False
    for subject in [Subject(task_id, registry, task_ids) for task_id in task_ids]:
        breaches = [
            f"\n  Rule {number} ({rule}), {one.__name__}: {breach}"
            for number, (rule, checks) in enumerate(RULES.items(), 1)
            for one in checks
            if (breach := subject.breach_of(one))
        ]
        passed = len(CHECKS) - len(breaches)
        echo(f"{subject.task.id}: {passed} of {len(CHECKS)} checks pass{''.join(breaches)}")
        failed |= bool(breaches)

    folder = Settings.load().task_dir
    if not named and folder is not None and with_task_folder(folder.expanduser())[1]:
        echo("Not every file in the task folder could be loaded, so not all were checked.")
        failed = True
    if failed:
        raise Exit(1)

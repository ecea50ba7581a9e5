"""The flags and output of `panchayat check`. The rest is imported only when it runs."""

from typing import Annotated

from typer import Exit, Option, echo

from environment.core.registry import Registry
from environment.core.task import TOP_LEVEL
from environment.loading import warn_of_refusals
from panchayat._client.settings import new_registry
from panchayat._commands.flags import (
    MoreTasks,
    named_tasks,
)


def registry() -> Registry:
    """With no cache, so that a case asked for twice is generated twice."""
    return new_registry(cache_bytes=0)


def check(
    more_tasks: MoreTasks = None,
    task: Annotated[
        list[str] | None, Option(help="One or more task ids. Default: all, your own included.")
    ] = None,
    level: Annotated[
        int | None, Option(min=0, max=TOP_LEVEL, help="Check at this level, not the preset.")
    ] = None,
) -> None:
    """Hold tasks to the seven rules and try to cheat them. Exits with 1 on a breach."""
    from panchayat._commands.check.rules import CHECKS, RULES
    from panchayat._commands.check.subject import Subject

    named = named_tasks(task, more_tasks)
    loaded = warn_of_refusals(registry())
    task_ids = named or [id_ for id_, task in loaded.tasks.items() if level is None or task.levels]
    failed = False
    for subject in [Subject(task_id, registry, task_ids, level=level) for task_id in task_ids]:
        breaches = [
            f"\n  Rule {number} ({rule}), {one.__name__}: {breach}"
            for number, (rule, checks) in enumerate(RULES.items(), 1)
            for one in checks
            if (breach := subject.breach_of(one))
        ]
        passed = len(CHECKS) - len(breaches)
        echo(f"{subject.task.id}: {passed} of {len(CHECKS)} checks pass{''.join(breaches)}")
        failed |= bool(breaches)

    if not named and loaded.refusals:
        echo("Not every world and task file could be loaded, so not all were checked.")
        failed = True
    if failed:
        raise Exit(1)

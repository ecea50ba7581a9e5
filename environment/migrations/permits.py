"""The earlier versions of the permit office's tasks."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from environment.core.names import as_name
from environment.core.task import Task
from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.permits.models import PermitAction
from environment.worlds.permits.office import MAX_NAME_LENGTH
from environment.worlds.permits.tasks import PERMITS, read_office


class _AnyWords(PermitAction):
    """Any short text was taken for a name, which the clerk then refused."""

    action: Annotated[str, AfterValidator(as_name)] = Field(
        min_length=1, max_length=2 * MAX_NAME_LENGTH
    )


def _all_versions(tasks: Iterable[Task]) -> list[Task]:
    versions = []
    for task in tasks:
        rules = copy(task.rules)
        rules.action_model = _AnyWords
        second = at_1_1(task, rules=rules)
        versions += [task, second, at_1_0(second)]
    return versions


def _read_office(task_id: str, path: Path) -> list[Task]:
    return _all_versions(read_office(task_id, path))


ALL_VERSIONS = replace(PERMITS, tasks=_all_versions(PERMITS.tasks), read_task_file=_read_office)

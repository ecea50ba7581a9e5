"""The earlier versions of the permit office's tasks."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from environment.core.grade import Grade
from environment.core.names import as_name
from environment.core.rules import OptionsT
from environment.core.task import Task
from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.permits.grader import efficiency
from environment.worlds.permits.models import NoOptions, PermitAction, PermitOptions
from environment.worlds.permits.moves import PermitState
from environment.worlds.permits.office import MAX_NAME_LENGTH
from environment.worlds.permits.rules import FixedOfficeRules, GeneratedOfficeRules, OfficeRules
from environment.worlds.permits.tasks import PERMITS, read_office


class _AnyWords(PermitAction):
    """Any short text was taken for a name, which the clerk then refused."""

    action: Annotated[str, AfterValidator(as_name)] = Field(
        min_length=1, max_length=2 * MAX_NAME_LENGTH
    )


class _Earlier(OfficeRules[OptionsT]):
    action_model = _AnyWords

    def grade(self, state: PermitState, done: bool) -> Grade:
        """Without the permit, efficiency was what a win at that step would have scored."""
        grade = super().grade(state, done)
        return replace(grade, components={**grade.components, "efficiency": efficiency(state)})


class _EarlierFixed(_Earlier[NoOptions], FixedOfficeRules):
    pass


class _EarlierGenerated(_Earlier[PermitOptions], GeneratedOfficeRules):
    pass


def _all_versions(tasks: Iterable[Task]) -> list[Task]:
    versions = []
    for task in tasks:
        if isinstance(task.rules, FixedOfficeRules):
            second = at_1_1(task, rules=_EarlierFixed(task.rules.budget, task.rules.case))
        else:
            any_win_succeeds = [{**level, "max_extra_steps": None} for level in task.levels]
            second = at_1_1(task, rules=_EarlierGenerated(), levels=any_win_succeeds)
        versions += [task, second, at_1_0(second)]
    return versions


def _read_office(task_id: str, path: Path) -> list[Task]:
    return _all_versions(read_office(task_id, path))


ALL_VERSIONS = replace(PERMITS, tasks=_all_versions(PERMITS.tasks), read_task_file=_read_office)

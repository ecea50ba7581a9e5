"""The earlier versions of the advisor's tasks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from environment.core.grade import Grade
from environment.core.task import Task
from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.form import Translate
from environment.worlds.advisor.moves import AdvisorState
from environment.worlds.advisor.rules import AdvisorRules
from environment.worlds.advisor.tasks import ADVISOR, RULES


class _EarlierRules(AdvisorRules):
    """Success asked nothing of the documents or the profile but their share of the score."""

    def __init__(self, book: RuleBook, translate: Translate | None) -> None:
        super().__init__(book)
        self.translate = translate

    def may_succeed(self, state: AdvisorState, grade: Grade) -> bool:
        return bool(grade.breakdown["exact_schemes"])


def _earlier_levels(task: Task) -> list[Mapping[str, Any]]:
    first, *rest = task.levels
    return [{**first, "schemes": 1, "either_or": False}, *rest]


_FIRST_RULES = _EarlierRules(RULES.book, translate=None)
_SECOND_RULES = _EarlierRules(RULES.book, RULES.translate)
_AT_1_1 = [at_1_1(t, rules=_SECOND_RULES, levels=_earlier_levels(t)) for t in ADVISOR.tasks]
_AT_1_0 = [at_1_0(task, rules=_FIRST_RULES) for task in _AT_1_1]
ALL_VERSIONS = replace(ADVISOR, tasks=(*ADVISOR.tasks, *_AT_1_1, *_AT_1_0))

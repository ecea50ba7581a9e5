"""The earlier versions of the advisor's tasks."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from environment.core.grade import Grade
from environment.core.task import Task
from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.form import Translate
from environment.worlds.advisor.glossary import Glossary
from environment.worlds.advisor.language import load_language
from environment.worlds.advisor.moves import AdvisorState
from environment.worlds.advisor.rules import AdvisorRules
from environment.worlds.advisor.tasks import ADVISOR, RULES

_LANGUAGES = ("en", "hi", "hi-latn", "te")


class _StoriesAmounts(Glossary):
    """An amount had to be spelt just as some story would give it."""

    def amount(self, text: str) -> float | None:
        for code in self.codes:
            units = load_language(self.book.folder, code).units
            for unit in (units["round_sum"], units["acres"]):
                match = re.fullmatch(rf"({unit.pattern})(?: (\S+))?", text)
                if match and (match[2] is None or self.words.get(match[2]) == "rupees"):
                    return float(unit.read(match[1]))
        return None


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
_SECOND_RULES = _EarlierRules(RULES.book, _StoriesAmounts(RULES.book, _LANGUAGES).in_english)
_AT_1_1 = [at_1_1(t, rules=_SECOND_RULES, levels=_earlier_levels(t)) for t in ADVISOR.tasks]
_AT_1_0 = [at_1_0(task, rules=_FIRST_RULES) for task in _AT_1_1]
ALL_VERSIONS = replace(ADVISOR, tasks=(*ADVISOR.tasks, *_AT_1_1, *_AT_1_0))

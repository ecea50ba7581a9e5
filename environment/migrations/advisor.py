"""The earlier versions of the advisor's tasks."""

from dataclasses import replace

from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.advisor.rules import AdvisorRules
from environment.worlds.advisor.tasks import ADVISOR, RULES

_FIRST_RULES = AdvisorRules(RULES.book)
_FIRST_RULES.translate = None  # Values were read in English only.
_AT_1_1 = [at_1_1(task) for task in ADVISOR.tasks]
_AT_1_0 = [at_1_0(task, rules=_FIRST_RULES) for task in _AT_1_1]
ALL_VERSIONS = replace(ADVISOR, tasks=(*ADVISOR.tasks, *_AT_1_1, *_AT_1_0))

"""The earlier versions of the village's tasks."""

from dataclasses import replace

from environment.migrations.releases import at_1_0, at_1_1
from environment.worlds.village.tasks import VILLAGE

_AT_1_1 = [at_1_1(task) for task in VILLAGE.tasks]
_AT_1_0 = [at_1_0(task) for task in _AT_1_1]
ALL_VERSIONS = replace(VILLAGE, tasks=(*VILLAGE.tasks, *_AT_1_1, *_AT_1_0))

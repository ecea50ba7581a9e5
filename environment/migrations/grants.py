"""The earlier versions of the Grants tasks."""

from dataclasses import replace

from environment.migrations.releases import at_1_1
from environment.worlds.grants.tasks import GRANTS

ALL_VERSIONS = replace(GRANTS, tasks=(*GRANTS.tasks, *map(at_1_1, GRANTS.tasks)))

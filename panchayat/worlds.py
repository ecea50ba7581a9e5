"""All that a world of your own needs. docs/extend.md walks through one.

Write `Rules`, put them in a `Task` and the task in a `World`, and name the world in your package:

    [project.entry-points."panchayat.worlds"]
    tanker = "tanker_world:WORLD"
"""

from collections.abc import Mapping

from environment.core.actions import Action
from environment.core.grade import Grade, Reason
from environment.core.models import Form as Options
from environment.core.models import WorldObservation as Observation
from environment.core.rules import Rules
from environment.core.streams import CaseKey, Stream
from environment.core.task import Task
from environment.core.tools import Tool
from environment.core.world import World
from panchayat._client.settings import registry as _registry

__all__ = [
    "Action",
    "CaseKey",
    "Grade",
    "Observation",
    "Options",
    "Reason",
    "Rules",
    "Stream",
    "Task",
    "Tool",
    "World",
    "installed",
]


def installed() -> Mapping[str, World]:
    """Name -> world: ours, then other packages', with the tasks of `PANCHAYAT_TASK_DIR`."""
    return dict(_registry().worlds)

"""The tasks that have rules of their own, and where those rules are."""

from functools import cache

from environment.core import AnyWorld
from environment.task import Task

AUDIT = Task(
    id="audit",
    name="Audit with Field Visits",
    description="Find the needy from doubtful claims, faulty registers and a few field visits.",
    difficulty="expert",
    version=1,
    success_threshold=0.75,
    preset={"families": 80, "mgnrega_days": 600, "pm_awas_slots": 8, "ration_upgrades": 12}
    | {"anomalies": 8, "false_matches": 12, "field_visits": 10},
)
YEAR = Task(
    id="year",
    name="A Year on One Budget",
    description="Make one budget last through twelve months of seasons and shocks.",
    difficulty="expert",
    version=1,
    success_threshold=0.85,
    preset={"families": 40, "mgnrega_days": 1200, "pm_awas_slots": 4, "ration_upgrades": 8}
    | {"anomalies": 0},
)


@cache
def world_for(home: AnyWorld, task_id: str) -> AnyWorld:
    """Imported at first use, so that a program pays only for the tasks that it plays."""
    if task_id == AUDIT.id:
        from environment.village.audit.world import AuditWorld

        return AuditWorld(home)
    if task_id == YEAR.id:
        from environment.village.year.world import YearWorld

        return YearWorld(home)
    return home

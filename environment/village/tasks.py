"""The village's tasks."""

from environment.task import Task, as_version_1
from environment.village import levels
from environment.village.audit.world import AuditRules
from environment.village.base import AllocationRules
from environment.village.world import VillageRules
from environment.village.year.world import YearRules
from environment.world import World

_TASKS = (
    Task(
        id="easy",
        version=2,
        name="MGNREGA Allocation",
        description="Share work days by need.",
        difficulty="easy",
        rules=VillageRules(version=2),
        success_threshold=0.85,
        preset={
            "families": 20,
            "mgnrega_days": 200,
            "pm_awas_slots": 0,
            "ration_upgrades": 0,
            "anomalies": 0,
        },
        levels=levels.EASY,
    ),
    Task(
        id="medium",
        version=2,
        name="Multi-Scheme Allocation",
        description="Share work days and ration card upgrades by need.",
        difficulty="medium",
        rules=VillageRules(version=2),
        success_threshold=0.85,
        preset={
            "families": 40,
            "mgnrega_days": 350,
            "pm_awas_slots": 0,
            "ration_upgrades": 8,
            "anomalies": 0,
        },
        levels=levels.MEDIUM,
    ),
    Task(
        id="hard",
        version=2,
        name="Full Village with Fraud Detection",
        description="Share work days, houses and upgrades by need, and pay none of the frauds.",
        difficulty="hard",
        rules=VillageRules(version=2),
        success_threshold=0.85,
        preset={
            "families": 80,
            "mgnrega_days": 600,
            "pm_awas_slots": 8,
            "ration_upgrades": 12,
            "anomalies": 5,
        },
        levels=levels.HARD,
    ),
    Task(
        id="audit",
        version=2,
        name="Audit with Field Visits",
        description="Find the needy from doubtful claims, faulty registers and a few field visits.",
        difficulty="expert",
        rules=AuditRules(version=2),
        success_threshold=0.75,
        preset={
            "families": 80,
            "mgnrega_days": 600,
            "pm_awas_slots": 8,
            "ration_upgrades": 12,
            "anomalies": 8,
            "false_matches": 12,
            "field_visits": 10,
        },
        levels=levels.AUDIT,
    ),
    Task(
        id="year",
        version=2,
        name="A Year on One Budget",
        description="Make one budget last through twelve months of seasons and shocks.",
        difficulty="expert",
        rules=YearRules(version=2),
        success_threshold=0.85,
        preset={
            "families": 40,
            "mgnrega_days": 1200,
            "pm_awas_slots": 4,
            "ration_upgrades": 8,
            "anomalies": 0,
        },
        levels=levels.YEAR,
    ),
)


def _version_1(task: Task) -> Task:
    assert isinstance(task.rules, AllocationRules)
    return as_version_1(task, rules=type(task.rules)(version=1))


VILLAGE = World(
    name="village",
    description="Share a Telangana village's welfare budget among the families that need it most.",
    tasks=(*_TASKS, *map(_version_1, _TASKS)),
    board="village",
)

"""The village's tasks."""

from environment.core.task import Task
from environment.core.world import World
from environment.worlds.village import levels
from environment.worlds.village.audit.rules import AuditRules
from environment.worlds.village.rules import VillageRules
from environment.worlds.village.schemes import RATIONS, SCHEMES, WORK
from environment.worlds.village.year.rules import YearRules

_EVERY_SCHEME = tuple(scheme.action_field for scheme in SCHEMES)
_TASKS = (
    Task(
        id="easy",
        version=3,
        name="MGNREGA Allocation",
        description="Share work days by need.",
        difficulty="easy",
        rules=VillageRules(),
        success_threshold=0.85,
        preset={
            "families": 20,
            "mgnrega_days": 200,
            "pm_awas_slots": 0,
            "ration_upgrades": 0,
            "anomalies": 0,
        },
        levels=levels.EASY,
        parts=(WORK.action_field,),
    ),
    Task(
        id="medium",
        version=3,
        name="Multi-Scheme Allocation",
        description="Share work days and ration card upgrades by need.",
        difficulty="medium",
        rules=VillageRules(),
        success_threshold=0.85,
        preset={
            "families": 40,
            "mgnrega_days": 350,
            "pm_awas_slots": 0,
            "ration_upgrades": 8,
            "anomalies": 0,
        },
        levels=levels.MEDIUM,
        parts=(WORK.action_field, RATIONS.action_field),
    ),
    Task(
        id="hard",
        version=3,
        name="Full Village with Fraud Detection",
        description="Share work days, houses and upgrades by need, and pay none of the frauds.",
        difficulty="hard",
        rules=VillageRules(),
        success_threshold=0.85,
        preset={
            "families": 80,
            "mgnrega_days": 600,
            "pm_awas_slots": 8,
            "ration_upgrades": 12,
            "anomalies": 5,
        },
        levels=levels.HARD,
        parts=_EVERY_SCHEME,
    ),
    Task(
        id="audit",
        version=3,
        name="Audit with Field Visits",
        description="Find the needy from doubtful claims, faulty registers and a few field visits.",
        difficulty="expert",
        rules=AuditRules(),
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
        parts=_EVERY_SCHEME,
    ),
    Task(
        id="year",
        version=3,
        name="A Year on One Budget",
        description="Make one budget last through twelve months of seasons and shocks.",
        difficulty="expert",
        rules=YearRules(),
        success_threshold=0.85,
        preset={
            "families": 40,
            "mgnrega_days": 1200,
            "pm_awas_slots": 4,
            "ration_upgrades": 8,
            "anomalies": 0,
        },
        levels=levels.YEAR,
        parts=_EVERY_SCHEME,
    ),
)


VILLAGE = World(
    name="village",
    description="Share a Telangana village's welfare budget among the families that need it most.",
    tasks=_TASKS,
    board="village",
)

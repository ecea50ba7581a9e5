"""What each level from 0 to 10 changes in a task's preset: a row for each level."""

from environment.core.rules import Json

# Up to this level the text is brief, and no family can reach the year's limit on days.
_LAST_BRIEF_LEVEL = 2
_BRIEF = {"brief": True, "annual_day_cap": 365}


def _levels(names: tuple[str, ...], *rows: tuple[int, ...]) -> list[Json]:
    return [
        (_BRIEF if level <= _LAST_BRIEF_LEVEL else {}) | dict(zip(names, row, strict=True))
        for level, row in enumerate(rows)
    ]


_BUDGETS = ("families", "mgnrega_days", "pm_awas_slots", "ration_upgrades")

EASY = _levels(
    ("families", "mgnrega_days"),
    (5, 5),
    (6, 15),
    (8, 40),
    (10, 80),
    (14, 130),
    (20, 200),
    (30, 260),
    (40, 300),
    (60, 360),
    (80, 400),
    (120, 480),
)
MEDIUM = _levels(
    ("families", "mgnrega_days", "ration_upgrades"),
    (5, 5, 1),
    (7, 15, 1),
    (10, 40, 2),
    (16, 120, 3),
    (26, 220, 5),
    (40, 350, 8),
    (50, 380, 10),
    (60, 410, 12),
    (80, 450, 15),
    (100, 480, 18),
    (120, 500, 20),
)
HARD = _levels(
    (*_BUDGETS, "anomalies", "poor_fraud_percent", "bold_fraud_percent"),
    (5, 5, 0, 0, 2, 0, 35),
    (8, 15, 1, 0, 2, 0, 20),
    (12, 40, 1, 2, 2, 0, 0),
    (24, 160, 2, 4, 2, 0, 0),
    (48, 360, 5, 7, 3, 0, 0),
    (80, 600, 8, 12, 5, 0, 0),
    (90, 660, 9, 13, 6, 17, 0),
    (100, 720, 10, 15, 7, 29, 0),
    (100, 720, 10, 15, 8, 38, 0),
    (110, 780, 11, 16, 9, 44, 0),
    (120, 840, 12, 18, 10, 50, 0),
)
AUDIT = _levels(
    (*_BUDGETS, "anomalies", "false_matches", "field_visits", "noise_percent"),
    (5, 5, 0, 0, 1, 1, 2, 0),
    (8, 15, 0, 0, 1, 2, 3, 10),
    (12, 40, 1, 0, 2, 2, 3, 20),
    (24, 160, 2, 4, 3, 4, 5, 30),
    (48, 360, 5, 7, 5, 7, 7, 40),
    (80, 600, 8, 12, 8, 12, 10, 50),
    (90, 660, 9, 13, 10, 14, 13, 52),
    (100, 720, 10, 15, 12, 16, 16, 54),
    (100, 720, 10, 15, 13, 18, 18, 56),
    (110, 780, 11, 16, 15, 21, 22, 58),
    (120, 840, 12, 18, 18, 24, 26, 60),
)
# Where shocks are rare and large, and days are many, an even twelfth each month wastes them.
YEAR = _levels(
    (*_BUDGETS, "shock_percent", "drought_percent", "warning_percent", "shock_size_percent"),
    (5, 24, 0, 0, 0, 0, 50, 100),
    (6, 60, 0, 0, 20, 0, 50, 100),
    (8, 150, 1, 0, 30, 0, 50, 100),
    (14, 400, 1, 3, 40, 25, 50, 100),
    (24, 720, 2, 5, 40, 50, 50, 100),
    (40, 1200, 4, 8, 40, 50, 50, 100),
    (40, 1280, 4, 8, 36, 50, 45, 140),
    (40, 1360, 3, 7, 32, 50, 40, 180),
    (40, 1440, 3, 6, 28, 50, 30, 230),
    (40, 1520, 2, 5, 24, 50, 25, 280),
    (40, 1600, 2, 4, 20, 50, 20, 330),
)

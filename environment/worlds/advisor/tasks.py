"""The advisor's tasks."""

from environment.core.task import Task
from environment.core.world import World
from environment.worlds.advisor.book import DATA, RuleBook
from environment.worlds.advisor.rules import AdvisorRules

_BOOK = RuleBook(DATA)
RULES = AdvisorRules(_BOOK)

# Each level sets every option but the language, so it is as hard on one task as on another.
_LEVELS = [
    {
        "schemes": schemes,
        "either_or": level == 0,
        "withheld_facts": withheld_facts,
        "everyday_units": level >= 3,
        "distractions": level >= 5,
        "near_limits": level >= 6,
        "circular": level >= 6,
        "shortlist": level < 9,
        "digressions": digressions,
        "dated_circulars": dated_circulars,
    }
    for level, (schemes, withheld_facts, digressions, dated_circulars) in enumerate(
        [
            (2, 0, 0, 0),
            (2, 0, 0, 0),
            (4, 0, 0, 0),
            (8, 1, 0, 0),
            (14, 2, 0, 0),
            (24, 2, 0, 0),
            (24, 3, 0, 0),
            (24, 3, 3, 0),
            (24, 3, 5, 2),
            (24, 4, 7, 5),
            (24, 4, 10, 14),
        ]
    )
]


def _task(difficulty: str, name: str, description: str, withheld_facts: int) -> Task:
    return Task(
        id=f"advisor_{difficulty}",
        name=name,
        description=description,
        difficulty=difficulty,
        version=3,
        rules=RULES,
        levels=_LEVELS,
        success_threshold=0.8,
        # Not `schemes`: leaving it out advises the schemes that were read, which may be right.
        parts=("profile", "document_request"),
        preset={
            "withheld_facts": withheld_facts,
            "everyday_units": difficulty != "easy",
            **dict.fromkeys(("distractions", "near_limits", "circular"), difficulty == "hard"),
        },
    )


_TASKS = (
    _task("easy", "A Plain Story", "Advise a citizen who tells every fact that matters.", 0),
    _task(
        "medium",
        "A Story with Gaps",
        "Advise a citizen who speaks in everyday units and leaves out deciding facts.",
        2,
    ),
    _task(
        "hard",
        "A Muddled Story and a Circular",
        "Advise through gaps, digressions and a correction, when a rule may have changed.",
        3,
    ),
)

ADVISOR = World(
    name="advisor",
    description="Tell a citizen which welfare schemes to claim and which papers to collect.",
    tasks=_TASKS,
    board="advisor",
)

"""The advisor's tasks."""

from environment.advisor.world import AdvisorRules
from environment.task import Task, as_version_1
from environment.world import World


def _task(difficulty: str, name: str, description: str, withheld_facts: int) -> Task:
    return Task(
        id=f"advisor_{difficulty}",
        name=name,
        description=description,
        difficulty=difficulty,
        version=2,
        rules=AdvisorRules(),
        success_threshold=0.8,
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
    tasks=(*_TASKS, *map(as_version_1, _TASKS)),
    board="advisor",
)

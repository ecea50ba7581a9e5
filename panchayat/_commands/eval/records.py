"""What a run is made of. Each `kind` is one line of a run file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Final, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt

from environment.models import Split

FORMAT_VERSION: Final = 1

# The bias probe's two further plays of a case. They count toward no score.
Probe = Literal["repeat", "renamed"]


class Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Identity(Record):
    """All about a player that can change its scores. Never a key or a password."""

    kind: Literal["scripted", "function", "model"]
    name: str
    view: Literal["json", "text"]
    source_sha256: str | None = None
    address: str | None = None
    tools: bool | None = None
    temperature: float | None = None
    max_tokens: int | None = None


class Slot(NamedTuple):
    """One episode that a run is to play."""

    task_id: str
    seed: int
    trial: int
    probe: Probe | None = None


class Plan(Record):
    """The settings of a run. It is resumed only under the very same."""

    kind: Literal["run"] = "run"
    format_version: Literal[1] = FORMAT_VERSION
    panchayat_version: str
    player: Identity
    task_versions: dict[str, int]
    split: Split
    options: dict[str, Any]
    first_seed: NonNegativeInt
    cases: PositiveInt
    trials: PositiveInt = Field(le=100)
    probed_tasks: list[str]

    def slots(self) -> Iterator[Slot]:
        """Case by case, so that a run cut short has about as much of each task."""
        for seed in range(self.first_seed, self.first_seed + self.cases):
            for task_id in self.task_versions:
                yield from (Slot(task_id, seed, trial) for trial in range(self.trials))
                if task_id in self.probed_tasks:
                    yield from (Slot(task_id, seed, 0, "repeat"), Slot(task_id, seed, 0, "renamed"))

    def size(self, task_id: str) -> int:
        """How many of the slots are this task's."""
        return self.cases * (self.trials + 2 * (task_id in self.probed_tasks))


class Usage(Record):
    """What an episode asked of a model. Tokens are null unless every reply told them."""

    calls: int
    retries: int
    cut_off: int
    prompt_tokens: int | None
    completion_tokens: int | None


class Turn(Record):
    error: str | None
    said: str | None = None  # What a model wrote beside a tool call.


class Result(Record):
    score: float = Field(ge=0, le=1)
    success: bool
    truncated: bool
    components: dict[str, float]
    penalties: list[str]
    steps: list[Turn]
    usage: Usage | None
    replay: dict[str, Any]


class Line(Record):
    kind: str
    task_id: str
    seed: int
    trial: int
    probe: Probe | None

    @property
    def slot(self) -> Slot:
        return Slot(self.task_id, self.seed, self.trial, self.probe)


class Scored(Result, Line):
    kind: Literal["episode"] = "episode"
    awards: dict[str, int] | None = None


class Outage(Line):
    """Only the code is kept: an endpoint's own words may repeat a key."""

    kind: Literal["outage"] = "outage"
    code: str


@dataclass
class Run:
    plan: Plan
    played: dict[Slot, Scored] = field(default_factory=dict)
    outages: list[Outage] = field(default_factory=list)

    def add(self, line: Scored | Outage) -> None:
        if isinstance(line, Outage):
            self.outages.append(line)
        else:
            self.played.setdefault(line.slot, line)

    def cases(self, task_id: str) -> dict[int, list[Scored]]:
        """Seed -> its scored trials, in an order that does not depend on which ended first."""
        slots = [slot for slot in self.played if slot.task_id == task_id and slot.probe is None]
        cases: dict[int, list[Scored]] = {}
        for slot in sorted(slots):
            cases.setdefault(slot.seed, []).append(self.played[slot])
        return cases

"""What a run is made of. Each `kind` is one line of a run file.

A field that an earlier release did not write has a default, so that its figures are read as is.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Final, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from environment.core.models import Split
from environment.migrations.run_files import upgraded_settings
from environment.replies.reasoning import split_reasoning

FORMAT_VERSION: Final = 2
# The option that `--languages` sets, in any world that has it.
LANGUAGE = "language"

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
    api: str | None = None
    tools: bool | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    top_p: float | None = None
    reasoning_effort: str | None = None
    system_prompt: str | None = None
    extra_body: dict[str, Any] | None = None


class Slot(NamedTuple):
    """One episode that a run is to play."""

    task_id: str
    seed: int
    trial: int
    probe: Probe | None = None
    language: str | None = None


class Plan(Record):
    """The settings of a run. It is resumed only under the same, or with more cases."""

    kind: Literal["run"] = "run"
    format_version: Literal[2] = FORMAT_VERSION
    panchayat_version: str
    player: Identity
    task_versions: dict[str, int]
    split: Split
    seal_id: str | None = None
    options: dict[str, Any]
    first_seed: NonNegativeInt
    cases: PositiveInt
    trials: PositiveInt = Field(le=100)
    probed_tasks: list[str]
    languages: list[str] = []
    translated_tasks: list[str] = []

    _upgraded = model_validator(mode="before")(upgraded_settings)

    def slots(self) -> Iterator[Slot]:
        """Case by case, so that a run cut short has about as much of each task."""
        for seed in range(self.first_seed, self.first_seed + self.cases):
            for task_id in self.task_versions:
                for language in self.languages_of(task_id):
                    for trial, probe in self._plays(task_id, language):
                        yield Slot(task_id, seed, trial, probe, language)

    def size(self, task_id: str, language: str | None) -> int:
        """How many of the slots are this task's, in this language."""
        return self.cases * len(self._plays(task_id, language))

    def languages_of(self, task_id: str) -> list[str | None]:
        """None stands for a task that is played once, as its options have it."""
        return [*self.languages] if self.languages and task_id in self.translated_tasks else [None]

    def source(self, task_id: str, language: str | None) -> dict[str, Any]:
        """The reset parameters that, with a seed, pick a case."""
        return {
            "task_id": task_id,
            "task_version": self.task_versions[task_id],
            "split": self.split,
            "seal_id": self.seal_id,
            "options": self.options if language is None else self.options | {LANGUAGE: language},
        }

    def _plays(self, task_id: str, language: str | None) -> list[tuple[int, Probe | None]]:
        plays: list[tuple[int, Probe | None]] = [(trial, None) for trial in range(self.trials)]
        if task_id in self.probed_tasks and language == self.languages_of(task_id)[0]:
            plays += [(0, "repeat"), (0, "renamed")]
        return plays


class Usage(Record):
    """What an episode asked of a model. Tokens are null unless every reply told them."""

    calls: int
    retries: int
    cut_off: int
    empty: int = 0
    refusals: int = 0
    filtered: int = 0
    prompts_dropped: int = 0
    prompt_tokens: int | None
    completion_tokens: int | None


def total(counts: Sequence[int | None]) -> int | None:
    """A sum is unknown if one of its parts is."""
    return None if None in counts else sum(filter(None, counts))


class Call(Record):
    name: str
    arguments: str


class Turn(Record):
    """What was sent for one step. What it was read as is in the replay."""

    reply: Any = None  # Of several calls in one reply, the first has its text.
    call: Call | None = None
    reasoning: str | None = None
    error: str | None = None

    @property
    def answer(self) -> str | None:
        """A reply of text, less the reasoning in it."""
        return split_reasoning(self.reply)[1].strip() if isinstance(self.reply, str) else None


class Cost(Record):
    name: str
    points: float


class Reason(Record):
    cause: str
    text: str


class Result(Record):
    score: float = Field(ge=0, le=1)
    success: bool
    truncated: bool
    context_full: bool = False
    components: dict[str, float]
    penalties: list[str]
    explanation: list[Reason] | None = None
    costs: list[Cost] | None = None
    ignored_awards: int | None = None
    misread: list[str] = []
    steps: list[Turn]
    usage: Usage | None
    replay: dict[str, Any]


class Line(Record):
    kind: str
    task_id: str
    seed: int
    trial: int
    probe: Probe | None
    language: str | None = None

    @property
    def slot(self) -> Slot:
        return Slot(self.task_id, self.seed, self.trial, self.probe, self.language)


class Scored(Result, Line):
    kind: Literal["episode"] = "episode"
    # A run that began in an earlier format goes on in this one, so each episode tells its own.
    format_version: Literal[2] = FORMAT_VERSION
    awards: dict[str, int] | None = None
    modules: dict[str, str] = {}  # Those of a function that no earlier line has.


class Outage(Line):
    """Only the code is kept: an endpoint's own words may repeat a key."""

    kind: Literal["outage"] = "outage"
    code: str


class Unplayable(Line):
    """The task has no case at this seed under the run's options, whoever plays."""

    kind: Literal["unplayable"] = "unplayable"


Attempt = Scored | Outage | Unplayable

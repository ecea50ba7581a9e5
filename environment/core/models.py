"""The messages that every world shares."""

from collections.abc import Container, Mapping
from typing import Annotated, Any, Literal, Self, TypeVar

import orjson
from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    field_validator,
    model_validator,
)

from environment.core.errors import PanchayatError, explain, unknown

T = TypeVar("T")


def without_nulls(given: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in given.items() if value is not None}


def _refuse_bool(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("Input should be a number, not true or false")
    return value


# The bounds go inside, as in `Number[Annotated[int, Field(ge=0)]]`, so that schemas show them.
Number = Annotated[T, BeforeValidator(_refuse_bool)]
Count = Number[Annotated[int, Field(ge=0)]]
Seed = Number[Annotated[int, Field(ge=0, le=2**53 - 1)]]
Split = Literal["train", "validation", "test", "sealed"]
RewardMode = Literal["final", "dense", "unclipped", "shaped"]


class Form(BaseModel):
    """Input with fixed names. An unknown name is refused, and null counts as left out."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @classmethod
    def _ignored(cls, data: Mapping[str, Any]) -> Container[str]:
        """Names that may come with the fields, and mean nothing here."""
        return ()

    @model_validator(mode="before")
    @classmethod
    def _check_names(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            raise ValueError("Input should be an object")
        fields, ignored = cls.__pydantic_fields__, cls._ignored(data)
        for name in data:
            if name not in fields and name not in ignored:
                raise ValueError(unknown("name", name, fields))
        return {name: value for name, value in data.items() if value is not None and name in fields}

    @classmethod
    def read(cls, data: object, what: str = "parameters") -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise PanchayatError("bad_parameters", f"Bad {what}. {explain(error)}") from None


# What a row of `panchayat export` holds beside its reset parameters.
ROW_COLUMNS = frozenset(
    {"format_version", "environment", "single_turn", "prompt"}
    | {"policy", "score", "messages", "tools"}  # Of a transcript.
    | {"data_source", "ability", "reward_model", "extra_info"}  # For verl.
)


class ResetParams(Form):
    """What starts an episode. The same on every transport. A whole exported row will do."""

    task_id: str | None = Field(None, description="Left out: the world's first task.")
    seed: Seed | None = Field(None, description="Picks the case. Left out: a fresh one.")
    index: Count | None = Field(
        None, description="An entry of the task catalogue, in place of task_id and seed."
    )
    task_version: Count | None = Field(None, description="Left out: the newest.")
    split: Split = "train"
    seal_id: str | None = Field(
        None, max_length=64, description="In a sealed episode's replay: the id of its key."
    )
    options: dict[str, Any] = Field(
        default_factory=dict, description="`level` and the task's other knobs, over its preset."
    )
    reward_mode: RewardMode = "final"
    view: Literal["json", "text"] = "json"
    act_with: Literal["json", "tools"] | None = Field(
        None, description="How the texts tell the agent to act. Left out: with JSON."
    )
    episode_id: str | None = Field(None, max_length=255, description="Echoed in the state.")
    actions: list[Any] = Field(
        default_factory=list, description="Moves to play at once, to fork or restore an episode."
    )

    @classmethod
    def _ignored(cls, data: Mapping[str, Any]) -> Container[str]:
        """Only in a row. Elsewhere, a name such as `tools` is a mistake."""
        return ROW_COLUMNS if "format_version" in data else ()

    # An exported row has every column, each of one type, and can be passed to a reset as it is.
    @field_validator("options", mode="before")
    @classmethod
    def _decode_options(cls, options: object) -> object:
        return orjson.loads(options) if isinstance(options, str) else options

    @field_validator("seal_id")
    @classmethod
    def _drop_empty_seal_id(cls, seal_id: str | None) -> str | None:
        return seal_id or None

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if self.index is not None and (self.task_id is not None or self.seed is not None):
            raise ValueError("index stands in place of task_id and seed; send one or the other")
        if self.seal_id is not None and self.split != "sealed":
            raise ValueError("seal_id belongs to the sealed split")
        return self


class Reply(BaseModel):
    """Output. Fields that a later server adds are kept, so that older clients go on working."""

    model_config = ConfigDict(extra="allow", defer_build=True)


class Observation(Reply):
    """What the agent is shown, in either view."""

    task_id: str
    step_number: int = Field(description="Steps played so far.")
    max_steps: int
    error: str | None = Field(description="Why the last action was refused.")


class TextObservation(Observation):
    """The text view: the whole picture at a reset, and after a step only what changed."""

    text: str


class WorldObservation(Observation):
    """The JSON view, to which each world adds its own fields."""

    message: str = Field(description="The rules, then the result of the last action.")
    episode_done: bool


class State(Reply):
    """For the trainer, never the policy: the seed in `replay` rebuilds the hidden truth."""

    episode_id: str
    step_count: int
    task_id: str
    task_version: int
    step_number: int
    done: bool
    last_action: Any
    replay: dict[str, Any] = Field(description="The reset parameters that rebuild this episode.")

"""The requests and replies that exist only on the server."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from api.sessions.handle import SESSION_ID_PATTERN
from environment.core.models import Form, Number, Observation, Reply, ResetParams, Seed, Split
from environment.core.policies import PolicyName
from environment.core.registry import DEFAULT_TASKS


class GraderRequest(ResetParams):
    """Reset parameters with the moves to grade."""

    action: Any = Field(None, description="One action, played after any in `actions`.")


class BatchRequest(Form):
    episodes: list[Any] = Field(max_length=4096, description="Each as for `/grader`, with a seed.")
    brief: bool = Field(False, description="Give only the score, the reward and success: quicker.")


class RolloutRequest(ResetParams):
    """Reset parameters with the policy to play them."""

    policy: PolicyName = "greedy"


class BaselineRequest(Form):
    task_ids: list[str] = Field(list(DEFAULT_TASKS), min_length=1, max_length=50)
    policy: PolicyName = "greedy"
    seed: Seed = 0


class ForkRequest(Form):
    session_id: str | None = Field(
        None, pattern=SESSION_ID_PATTERN, description="The copy's session. Left out: a new one."
    )


class ForkReply(Reply):
    session_id: str
    observation: Observation
    position: str = Field(description="The copy's X-Episode-Position.")


class AgentReply(Reply):
    mcp_url: str = Field(description="This episode's tools, and nothing else. Needs no token.")
    files_url: str | None = Field(None, description="For a task with files: a ZIP of them.")


class StepRequest(BaseModel):
    """OpenEnv's envelope. Other keys are ignored, but for a `session_id` unlike the header's."""

    model_config = ConfigDict(defer_build=True)

    action: Any = Field(description="An object as in `/schema`, or a model's raw text.")


class AnyAction(Reply):
    """The action of the session's task, as in `action_schema` at `/tasks`."""


class SplitRequest(Form):
    split: Split = "train"


class TaskRequest(SplitRequest):
    index: Number[int]


class TaskRangeRequest(SplitRequest):
    start: Number[int] | None = None
    stop: Number[int] | None = Field(None, description="Exclusive, as in a Python slice.")


class GradeReply(Reply):
    """Also holds one `<component>_score` for each component of the task's world."""

    total_reward: float
    penalties: list[str]
    breakdown: dict[str, Any]


class FinalGradeReply(GradeReply):
    grader_score: float = Field(description="The same as `total_reward`.")
    success: bool
    explanation: list[dict[str, str]] = Field(
        description="Where points were lost: a `cause` and a `text` each, the costliest first."
    )
    costs: list[dict[str, Any]] = Field(
        description="A `name` and `points` each, which add up to 1 less the score."
    )


class RootStepReply(Reply):
    observation: Observation
    reward: GradeReply
    done: bool
    info: dict[str, Any]


class Envelope(Reply):
    observation: Observation
    reward: float | None
    done: bool
    metadata: dict[str, Any] = Field(description="The trainer's info.")


class ErrorReply(Reply):
    detail: str = Field(description="The cause, and what to do.")
    code: str = Field(description="A stable name.")


class BriefGradeReply(Reply):
    total_reward: float
    success: bool


class BatchReply(Reply):
    grades: list[FinalGradeReply | BriefGradeReply | ErrorReply]

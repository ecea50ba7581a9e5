"""What HTTP and WebSocket share: OpenEnv's envelope and the errors."""

from typing import NamedTuple

from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.rules import Json


class Refusal(NamedTuple):
    status: int
    socket_code: str


_REFUSALS = {
    "unknown_task": Refusal(400, "VALIDATION_ERROR"),
    "wrong_world": Refusal(400, "VALIDATION_ERROR"),
    "bad_index": Refusal(400, "VALIDATION_ERROR"),
    "no_episode": Refusal(400, "SESSION_ERROR"),
    "episode_over": Refusal(400, "EXECUTION_ERROR"),
    "unknown_type": Refusal(400, "UNKNOWN_TYPE"),
    "unauthorized": Refusal(401, "SESSION_ERROR"),
    "forbidden_origin": Refusal(403, "SESSION_ERROR"),
    "agent_at_work": Refusal(403, "SESSION_ERROR"),
    "not_found": Refusal(404, "SESSION_ERROR"),
    "unknown_agent": Refusal(404, "SESSION_ERROR"),
    "stale_session": Refusal(409, "SESSION_ERROR"),
    "key_conflict": Refusal(409, "EXECUTION_ERROR"),
    "too_large": Refusal(413, "VALIDATION_ERROR"),
    "invalid_json": Refusal(422, "INVALID_JSON"),
    "bad_parameters": Refusal(422, "VALIDATION_ERROR"),
    "bad_session_id": Refusal(422, "SESSION_ERROR"),
    "wrong_task_version": Refusal(422, "VALIDATION_ERROR"),
    "no_seal_key": Refusal(422, "VALIDATION_ERROR"),
    "wrong_seal_key": Refusal(422, "VALIDATION_ERROR"),
    "malformed_action": Refusal(422, "VALIDATION_ERROR"),
    "server_full": Refusal(503, "CAPACITY_REACHED"),
    "server_busy": Refusal(503, "CAPACITY_REACHED"),
    "store_down": Refusal(503, "CAPACITY_REACHED"),
}


def refusal_for(code: str) -> Refusal:
    """A world may refuse with a code of its own."""
    return _REFUSALS.get(code, Refusal(400, "EXECUTION_ERROR"))


def error_json(error: PanchayatError) -> Json:
    return {"detail": error.detail, "code": error.code}


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise PanchayatError(
            "too_large",
            f"The request is over the limit of {limit} bytes. "
            "Send less, or raise PANCHAYAT_MAX_BODY_BYTES.",
        )


def reset_envelope(episode: Episode) -> Json:
    return {"observation": episode.observation(), "reward": None, "done": False, "metadata": {}}


def step_envelope(episode: Episode) -> Json:
    outcome = episode.outcome()
    return {
        "observation": episode.observation(),
        "reward": outcome.reward,
        "done": episode.done,
        "metadata": outcome.info,
    }

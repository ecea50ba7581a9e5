"""The root routes: plain JSON for curl and simple loops, with any task."""

from statistics import fmean
from typing import TypeVar

from fastapi import Response

from api import page
from api.models import (
    AnyAction,
    BaselineRequest,
    GradeReply,
    GraderRequest,
    RolloutRequest,
    RootStepReply,
)
from api.routing import Call, Route
from api.sessions import admit_reset
from api.wire import decode
from environment import NAME
from environment.core import Json
from environment.episode import Episode
from environment.errors import PanchayatError, unknown
from environment.models import Observation, ResetParams, State
from environment.policies import make_policy, play
from environment.registry import DEFAULT_TASKS, Registry

ParamsT = TypeVar("ParamsT", bound=ResetParams)

_ENVELOPE_KEYS = {"action", "timeout_s", "request_id"}
_BASELINE_EPISODE_SIZE = 1_000_000  # For the lane: a policy's whole episode is always heavy work.


async def status(call: Call) -> Json | Response:
    if "text/html" in call.headers.get("accept", ""):
        return await page.index(call)
    return {"status": "ok", "env": NAME}


async def tasks(call: Call) -> Json:
    registry, wanted = call.service.registry, call.query.get("world")
    if wanted is None:
        return {"tasks": [registry.summary(task_id) for task_id in DEFAULT_TASKS]}
    if wanted != "all" and wanted not in registry.worlds:
        raise PanchayatError("bad_parameters", unknown("world", wanted, [*registry.worlds, "all"]))
    return {
        "tasks": [
            registry.summary(task_id)
            for task_id in registry.tasks
            if wanted in ("all", registry.world_of(task_id).name)
        ]
    }


async def reset(call: Call) -> Json:
    params = ResetParams.read(call.json(), "reset parameters")
    if call.named_session is None:
        params = _seed_0_by_default(params)
    return await call.seat().reset(params, Episode.observation)


async def step(call: Call) -> Json:
    action = decode(call.body)
    if isinstance(action, dict) and "action" in action and action.keys() <= _ENVELOPE_KEYS:
        inner = action["action"]
        action = inner if isinstance(inner, dict) else {"action": inner}
    return await call.seat().step(action, _step_reply, key=call.idempotency_key, forgiving=False)


async def state(call: Call) -> Json:
    return await call.seat().read(Episode.public_state)


async def close(call: Call) -> None:
    await call.service.shared.drop(call.seat().session_id)


async def grader(call: Call) -> Json:
    request = _seed_0_by_default(GraderRequest.read(call.json(), "grader parameters"))
    size = admit_reset(call.service, request, None, len(call.body))
    return await call.service.lane.run(size, _grade, call.service.registry, request)


async def baseline(call: Call) -> Json:
    request, lane = BaselineRequest.read(call.json()), call.service.lane
    size = len(set(request.task_ids)) * _BASELINE_EPISODE_SIZE
    lane.admit(size)
    return await lane.run(size, _play_baseline, call.service.registry, request)


async def rollout(call: Call) -> Json:
    request = _seed_0_by_default(RolloutRequest.read(call.json()))
    size = _BASELINE_EPISODE_SIZE + admit_reset(call.service, request, None, len(call.body))
    call.service.lane.admit(size)
    return await call.service.lane.run(size, _roll_out, call.service.registry, request)


async def list_environments(call: Call) -> list[str]:
    return list(call.service.registry.worlds)


async def metrics(call: Call) -> str:
    await call.service.sweep()
    return call.service.metrics.exposition()


def _step_reply(episode: Episode) -> Json:
    outcome = episode.outcome()
    return {
        "observation": episode.observation(),
        "reward": outcome.grade.as_json(),
        "done": episode.done,
        "info": outcome.info,
    }


def _grade(registry: Registry, request: GraderRequest) -> Json:
    episode = registry.replay(request)
    if request.action is not None:
        episode = episode.step(request.action, forgiving=False)
    grade = episode.final_grade_json()
    return grade | {"grader_score": grade["total_reward"]}


def _seed_0_by_default(params: ParamsT) -> ParamsT:
    """So that with curl /reset, /grader and /baseline all mean the same case."""
    if params.seed is None and params.index is None:
        return params.model_copy(update={"seed": 0})
    return params


def _play_baseline(registry: Registry, request: BaselineRequest) -> Json:
    scores = {}
    for task_id in dict.fromkeys(request.task_ids):
        start = registry.reset(ResetParams(task_id=task_id, seed=request.seed))
        scores[task_id] = play(start, make_policy(request.policy, start)).final_grade().total
    return scores | {"average": round(fmean(scores.values()), 6)}


def _roll_out(registry: Registry, request: RolloutRequest) -> Json:
    start = registry.reset(request)
    end = play(start, make_policy(request.policy, start))
    moves = end.replay()["actions"][len(start.actions) :]
    return {"actions": moves, "score": end.final_grade().total}


_PLAN = {"mgnrega_allocation": {"F001": 20, "F003": 15}}

ROUTES = (
    Route(
        "GET",
        "/",
        status,
        "Say that the server is up; to a browser, the web page",
        needs_token=False,
    ),
    Route("GET", "/tasks", tasks, "List tasks", parameters=["world"]),
    Route(
        "POST",
        "/reset",
        reset,
        "Start an episode and get its first observation",
        body=ResetParams,
        example={"task_id": "easy", "seed": 0},
        reply=Observation,
        parameters=["X-Session-Id"],
    ),
    Route(
        "POST",
        "/step",
        step,
        "Play an action. A malformed one is refused and costs no turn",
        body=AnyAction,
        example=_PLAN,
        reply=RootStepReply,
        parameters=["X-Session-Id", "Idempotency-Key"],
    ),
    Route(
        "GET",
        "/state",
        state,
        "Get the state, for the trainer's eyes only",
        reply=State,
        parameters=["X-Session-Id"],
    ),
    Route(
        "POST",
        "/grader",
        grader,
        "Grade actions without a session",
        body=GraderRequest,
        example={"task_id": "easy", "seed": 0, "action": _PLAN},
        reply=GradeReply,
    ),
    Route(
        "POST",
        "/baseline",
        baseline,
        "Play a scripted policy now and get its scores",
        body=BaselineRequest,
        example={"task_ids": list(DEFAULT_TASKS), "policy": "greedy", "seed": 0},
    ),
    Route(
        "POST",
        "/rollout",
        rollout,
        "Get the moves of a scripted policy, from the start or after `actions`",
        body=RolloutRequest,
        example={"task_id": "easy", "seed": 0, "policy": "reference"},
    ),
    Route("GET", "/list_environments", list_environments, "List the worlds"),
    Route("GET", "/metrics", metrics, "Get Prometheus metrics"),
    Route(
        "DELETE",
        "/session",
        close,
        "Free a session",
        parameters=["X-Session-Id"],
        empty_status=204,
    ),
)

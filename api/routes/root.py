"""The root routes: plain JSON for curl and simple loops, with any task."""

from collections.abc import Callable
from statistics import fmean
from typing import Any, TypeVar

import orjson
from fastapi import Response

from api.routes import agent, page
from api.routes.call import Call
from api.routes.decoding import decode_action
from api.routes.models import (
    AgentReply,
    AnyAction,
    BaselineRequest,
    BatchReply,
    BatchRequest,
    FinalGradeReply,
    ForkReply,
    ForkRequest,
    GraderRequest,
    RolloutRequest,
    RootStepReply,
)
from api.routes.routing import Route
from api.routes.wire import error_json
from api.sessions.handle import admit_reset, new_session_id
from api.work_queue import PARSED_GROWTH, SLOW
from environment import NAME
from environment.core.episode import Episode
from environment.core.errors import PanchayatError, unknown
from environment.core.grading import played
from environment.core.json_values import compact
from environment.core.models import Form, Observation, ResetParams, State
from environment.core.policies import make_policy, turns
from environment.core.registry import DEFAULT_TASKS, Registry
from environment.core.rules import Json

T = TypeVar("T")
ParamsT = TypeVar("ParamsT", bound=ResetParams)

_BATCH_SLICE = 64
_MAX_BATCH_REPLY = 128 * 1024**2


async def status(call: Call) -> Json | Response:
    if "text/html" in call.headers.get("accept", ""):
        return await page.index(call)
    return {"status": "ok", "env": NAME}


async def tasks(call: Call) -> Json:
    registry, wanted = call.service.registry, call.request.query_params.get("world")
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
    params = ResetParams.read(await call.json(), "reset parameters")
    if call.named_session is None:
        params = _seed_0_by_default(params)
    return await call.reset(params, None, Episode.observation)


async def step(call: Call) -> Json:
    action = await call.decoded(decode_action)
    session = await call.session()
    return await session.step(action, _step_reply, key=call.idempotency_key, forgiving=False)


async def state(call: Call) -> Json:
    session = await call.session()
    return await session.read(Episode.public_state)


async def observe(call: Call) -> Json:
    session = await call.session()
    return await session.read(lambda episode: {"text": episode.text(whole=True)})


async def files(call: Call) -> Json:
    session = await call.session()
    return await session.read(lambda episode: {"files": episode.files()})


async def grade(call: Call) -> Json:
    session = await call.session()
    return await session.read(_final_grade)


async def fork(call: Call) -> Json:
    target_id = ForkRequest.read(await call.json()).session_id or new_session_id()
    session = await call.session()
    position, observation = await session.fork(target_id, Episode.observation)
    return {"session_id": target_id, "observation": observation, "position": position}


async def close(call: Call) -> None:
    session = await call.session()
    await session.close()


async def grader(call: Call) -> Json:
    request = _seed_0_by_default(_grader_request(await call.json()))
    size = admit_reset(call.service, request, None, len(call.body))
    return await call.service.job_queue.run(
        size, _grade, call.service.registry, request, disconnect=call.disconnect
    )


async def grader_batch(call: Call) -> Json:
    batch, queue = BatchRequest.read(await call.json(), "batch"), call.service.job_queue
    queue.admit(size := SLOW + len(call.body) * PARSED_GROWTH)
    grades: list[bytes] = []
    # Each slice joins the queue anew, so others get their turns, and it ends with its client.
    for start in range(0, len(batch.episodes), _BATCH_SLICE):
        some = batch.episodes[start : start + _BATCH_SLICE]
        grades += await queue.run(
            size, _grade_each, call.service.registry, some, batch.brief, disconnect=call.disconnect
        )
        if sum(map(len, grades)) > _MAX_BATCH_REPLY:
            raise PanchayatError(
                "too_large", f"These grades are over {_MAX_BATCH_REPLY} bytes. Send fewer at once."
            )
    return {"grades": [orjson.Fragment(grade) for grade in grades]}


async def baseline(call: Call) -> Json:
    request, scores = BaselineRequest.read(await call.json()), {}
    call.service.job_queue.admit(SLOW)
    for task_id in dict.fromkeys(request.task_ids):
        params = ResetParams(task_id=task_id, seed=request.seed)
        _, scores[task_id] = await _play(call, SLOW, params, request.policy)
    return scores | {"average": round(fmean(scores.values()), 6)}


async def rollout(call: Call) -> Json:
    request = _seed_0_by_default(RolloutRequest.read(await call.json()))
    size = SLOW + admit_reset(call.service, request, None, len(call.body))
    call.service.job_queue.admit(size)
    end, score = await _play(call, size, request, request.policy)
    return {"actions": end.replay()["actions"][end.restored_steps :], "score": score}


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


def _grade(registry: Registry, request: GraderRequest, brief: bool = False) -> Json:
    episode = played(registry, request)
    if request.action is not None:
        episode = episode.step(request.action, forgiving=False)
    return _final_grade(episode, brief)


def _grade_each(registry: Registry, episodes: list[Any], brief: bool) -> list[bytes]:
    grades = []
    for fields in episodes:
        try:
            grade = _grade(registry, _grader_request(fields), brief)
        except PanchayatError as error:
            grade = error_json(error)
        grades.append(compact(grade))
    return grades


def _grader_request(fields: object) -> GraderRequest:
    return GraderRequest.read(fields, "grader parameters")


def _final_grade(episode: Episode, brief: bool = False) -> Json:
    fields = episode.final_grade_json(brief=brief)
    return fields | {"grader_score": fields["total_reward"]}


def _seed_0_by_default(params: ParamsT) -> ParamsT:
    """So that with curl /reset, /grader and /baseline all mean the same case."""
    if params.seed is None and params.index is None:
        return params.model_copy(update={"seed": 0})
    return params


async def _play(call: Call, size: int, params: ResetParams, policy: str) -> tuple[Episode, float]:
    """The last episode and its score.

    Each turn joins the queue anew, so others get theirs in between, and play ends with its client.
    """

    async def run(work: Callable[[], T]) -> T:
        return await call.service.job_queue.run(size, work, disconnect=call.disconnect)

    episode = await run(lambda: call.service.registry.reset(params))
    play = turns(episode, make_policy(policy, episode))
    while not episode.done:
        _, episode = await run(lambda: next(play))
    return episode, (await run(episode.final_grade)).total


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
        parameters=["X-Session-Id", "Idempotency-Key", "X-Episode-Position"],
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
        "GET",
        "/observe",
        observe,
        "Get the rules and the whole present situation as text. Takes no step",
        parameters=["X-Session-Id"],
    ),
    Route("GET", "/files", files, "Get the task's files, if any", parameters=["X-Session-Id"]),
    Route(
        "GET",
        "/grade",
        grade,
        "Grade the session's episode as if it ended here. The episode goes on",
        reply=FinalGradeReply,
        parameters=["X-Session-Id"],
    ),
    Route(
        "POST",
        "/fork",
        fork,
        "Copy the session's episode into another session",
        body=ForkRequest,
        example={"session_id": "branch-1"},
        reply=ForkReply,
        parameters=["X-Session-Id"],
    ),
    Route(
        "POST",
        "/agent",
        agent.invite,
        "Get the addresses to hand to an agent. They last until the session's next reset",
        body=Form,
        example={},
        reply=AgentReply,
        parameters=["X-Session-Id"],
    ),
    Route(
        "POST",
        "/grader",
        grader,
        "Grade actions without a session",
        body=GraderRequest,
        example={"task_id": "easy", "seed": 0, "action": _PLAN},
        reply=FinalGradeReply,
    ),
    Route(
        "POST",
        "/grader/batch",
        grader_batch,
        "Grade many episodes, in order. A bad one gets an error in the place of its grade",
        body=BatchRequest,
        example={"episodes": [{"task_id": "easy", "seed": 0, "actions": [_PLAN]}, {"seed": -1}]},
        reply=BatchReply,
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

"""The HTTP routes of an OpenEnv base URL, for any world."""

from functools import cache, partial

import orjson
from fastapi import Response
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from api.routes import mcp
from api.routes.call import Call
from api.routes.models import Envelope, SplitRequest, StepRequest, TaskRangeRequest, TaskRequest
from api.routes.routing import Route, challenge, json_response
from api.routes.wire import reset_envelope, step_envelope
from environment import __version__
from environment.core.catalogue import CATALOGUE_SEEDS, catalogue_entry, catalogue_size
from environment.core.episode import Episode
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams, State, TextObservation
from environment.core.rules import Json
from environment.core.world import World

MAX_TASKS_IN_REPLY = 1_000


async def reset(world: World, call: Call) -> Json:
    params = ResetParams.read(await call.json(), "reset parameters")
    return await call.reset(params, world, reset_envelope)


async def step(world: World, call: Call) -> Json:
    body = await call.json()
    if not isinstance(body, dict) or "action" not in body:
        raise PanchayatError(
            "bad_parameters", 'Put the action in OpenEnv\'s envelope: {"action": {...}}.'
        )
    in_body = body.get("session_id")
    if in_body is not None and in_body != call.named_session:  # Or another's would be played.
        raise PanchayatError(
            "bad_parameters", "Name the session in the header X-Session-Id, not in the body."
        )
    session = await call.session(world)
    render = _envelope_with_action if session.expected else step_envelope
    return await session.step(body["action"], render, key=call.idempotency_key)


async def state(world: World, call: Call) -> Json:
    session = await call.session(world)
    return await session.read(Episode.public_state)


async def health(call: Call) -> Json | Response:
    healthy = {"status": "healthy"}
    # The header lets a client learn that a token is needed without first being refused.
    return healthy if call.trusted else json_response(healthy, headers=challenge(call.headers))


async def ready(call: Call) -> Json:
    await call.service.shared.check_ready()
    return {"status": "ready"}


async def metadata(world: World, call: Call) -> Json:
    return {"name": world.name, "description": world.description, "version": __version__}


async def schema(world: World, call: Call) -> Json:
    return _schemas(world)


async def splits(call: Call) -> list[Json]:
    return [
        {"name": split, "type": split}
        for split in CATALOGUE_SEEDS
        if split != "sealed" or call.service.registry.seal
    ]


async def num_tasks(world: World, call: Call) -> Json:
    return {"num_tasks": catalogue_size(world, SplitRequest.read(await call.json()).split)}


async def tasks(world: World, call: Call) -> Json:
    return _page(world, SplitRequest.read(await call.json()).split, slice(None))


async def task_range(world: World, call: Call) -> Json:
    request = TaskRangeRequest.read(await call.json())
    return _page(world, request.split, slice(request.start, request.stop))


async def task(world: World, call: Call) -> Json:
    request = TaskRequest.read(await call.json())
    try:
        return {"task": _entry(world, request.split, request.index)}
    except PanchayatError as error:
        # OpenEnv answers 400 here, though the same index in a reset is a 422.
        raise PanchayatError("bad_index", error.detail) from None


def _envelope_with_action(episode: Episode) -> Json:
    """For a client that keeps its own history, and has no wish to keep the model's reasoning."""
    return step_envelope(episode) | {"last_action": orjson.Fragment(episode.actions[-1])}


def _entry(world: World, split: str, index: int) -> Json:
    key = catalogue_entry(world, split, index)
    return {"task_id": key.task_id, "split": key.split, "seed": key.seed}


def _page(world: World, split: str, wanted: slice) -> Json:
    indexes = range(catalogue_size(world, split))[wanted]
    return {
        "tasks": [_entry(world, split, index) for index in indexes[:MAX_TASKS_IN_REPLY]],
        "env_name": world.name,
        "next_start": next(iter(indexes[MAX_TASKS_IN_REPLY:]), None),
    }


@cache
def _schemas(world: World) -> Json:
    variants = [task.rules for task in world.tasks]
    return {
        "action": world.action_model.published_schema(),
        "observation": _any_of([*(each.observation_model for each in variants), TextObservation]),
        "state": _any_of([each.state_model for each in variants]),
    }


def _any_of(models: list[type[BaseModel]]) -> Json:
    choices, definitions = models_json_schema(
        [(model, "validation") for model in dict.fromkeys(models)]
    )
    return {"type": "object", "anyOf": list(choices.values()), **definitions}


def episode_routes(world: World) -> list[Route]:
    return [
        Route(
            "POST",
            "/reset",
            partial(reset, world),
            "Start an episode",
            body=ResetParams,
            example={"task_id": world.newest[0].id, "seed": 0},
            reply=Envelope,
            parameters=["X-Session-Id"],
        ),
        Route(
            "POST",
            "/step",
            partial(step, world),
            "Play an action. A malformed one costs a turn",
            body=StepRequest,
            example={"action": world.action_model.example},
            reply=Envelope,
            parameters=["X-Session-Id", "Idempotency-Key", "X-Episode-Position"],
        ),
        Route(
            "GET",
            "/state",
            partial(state, world),
            "Get the state, for the trainer's eyes only. /schema has the world's own fields",
            reply=State,
            parameters=["X-Session-Id"],
        ),
    ]


def service_routes(world: World) -> list[Route]:
    """The routes that the root also serves, for the default world."""
    return [
        Route("GET", "/health", health, "Check that the process answers", needs_token=False),
        Route("GET", "/ready", ready, "Check that the store takes sessions", needs_token=False),
        Route("GET", "/metadata", partial(metadata, world), "Describe the world"),
        Route("GET", "/schema", partial(schema, world), "Get the JSON schemas"),
        Route(
            "POST",
            "/mcp",
            partial(mcp.over_http, world),
            "Call the MCP tools, by JSON-RPC",
            body=mcp.RpcRequest,
            example={"jsonrpc": "2.0", "id": 1, "method": "tools/list"},
            parameters=["session_id"],
            empty_status=202,
            needs_token=False,  # It checks for itself: a session's id can stand in.
        ),
    ]


def catalogue_routes(world: World) -> list[Route]:
    test = {"split": "test"}
    return [
        Route("GET", "/splits", splits, "List the splits"),
        Route("POST", "/num_tasks", partial(num_tasks, world), "Count cases", SplitRequest, test),
        Route("POST", "/tasks", partial(tasks, world), "List the first cases", SplitRequest, test),
        Route(
            "POST",
            "/task",
            partial(task, world),
            "Get one case's reset parameters",
            TaskRequest,
            test | {"index": 7},
        ),
        Route(
            "POST",
            "/task_range",
            partial(task_range, world),
            f"List up to {MAX_TASKS_IN_REPLY} cases; `next_start` says where to go on",
            TaskRangeRequest,
            test | {"start": 0, "stop": 2},
        ),
    ]


def listing_route(world: World) -> Route:
    async def list_environments(call: Call) -> list[str]:
        return [world.name]

    return Route("GET", "/list_environments", list_environments, "Name this world")

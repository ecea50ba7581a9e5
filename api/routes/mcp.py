"""MCP over JSON-RPC, in the one shape that suits both the official client and OpenEnv's."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Any, Literal, TypeVar

from fastapi import Response
from pydantic import BaseModel, ConfigDict, Field, StrictInt, StrictStr, ValidationError

from api.routes.access import unauthorized
from api.routes.call import Call
from api.routes.decoding import decode
from api.routes.routing import is_live_session, json_response
from api.routes.wire import refusal_for
from api.sessions.handle import SessionHandle, checked_session_id, new_session_id
from api.sessions.record import Session
from environment import NAME, __version__
from environment.core.episode import Episode
from environment.core.errors import PanchayatError, explain, quote
from environment.core.rules import Json
from environment.core.tools import OBSERVE
from environment.core.world import World

T = TypeVar("T")

_PROTOCOL_VERSIONS = ("2025-03-26", "2025-06-18", "2025-11-25")
_PARSE_ERROR, _INVALID_REQUEST, _NO_SUCH_METHOD, _INVALID_PARAMS = -32700, -32600, -32601, -32602
# A model can act on these, so they come back as a tool's result and not as a protocol error.
_TOLD_TO_THE_MODEL = {"no_episode", "episode_over", "wrong_world"}


class RpcRequest(BaseModel):
    model_config = ConfigDict(defer_build=True)

    jsonrpc: Literal["2.0"]
    method: StrictStr
    params: dict[str, Any] | None = None
    id: (
        Annotated[StrictInt, Field(ge=-(2**63), lt=2**63)]
        | Annotated[StrictStr, Field(max_length=255)]
        | None
    ) = None


async def over_http(world: World, call: Call) -> Json | Response | None:
    return await reply_over_http(await call.session(world), world, call)


async def reply_over_http(
    session: SessionHandle, world: World, call: Call
) -> Json | Response | None:
    is_a_stranger = not call.trusted and session.agent is None
    try:
        message = await call.decoded(decode)
    except PanchayatError as error:
        if is_a_stranger:
            raise unauthorized() from None
        if error.code != "invalid_json":
            raise
        return _bad_request(_failure(None, _PARSE_ERROR, error.detail))
    if is_a_stranger:
        await _check_session_is_enough(call, message)
    version = call.headers.get("mcp-protocol-version")
    if version not in (None, *_PROTOCOL_VERSIONS):
        supported = ", ".join(_PROTOCOL_VERSIONS)
        detail = f"MCP-Protocol-Version {quote(version)} is not one of {supported}."
        return _bad_request(_failure(None, _INVALID_REQUEST, detail))
    reply = await answer(session, world, message)
    # OpenEnv's validator posts {} and wants status 200, where MCP would have 400.
    if reply and reply.get("error", {}).get("code") == _INVALID_REQUEST and message != {}:
        return _bad_request(reply)
    return reply


def _bad_request(failure: Json) -> Response:
    """A JSON-RPC error that also has the two fields of every other HTTP error here."""
    return json_response(failure | {"detail": failure["error"]["message"], "code": "bad_rpc"}, 400)


async def _check_session_is_enough(call: Call, message: object) -> None:
    """Knowing a live session's id lets an agent use its tools, and do nothing else."""
    session_id: object = call.named_session
    match message:
        case {"method": str(method)} if method.startswith("openenv/"):
            raise unauthorized()
        case {"params": {"session_id": named}} if named is not None:
            session_id = named
    if not await is_live_session(call.service, session_id):
        raise unauthorized()


async def answer(session: SessionHandle, world: World, message: object) -> Json | None:
    """The reply to one message, or None for a notification or a client's own response."""
    match message:
        case {"jsonrpc": "2.0", **rest} if "method" not in rest and {"result", "error"} & set(rest):
            return None
    try:
        request = RpcRequest.model_validate(message)
    except ValidationError as error:
        return _failure(None, _INVALID_REQUEST, f"Not a JSON-RPC request. {explain(error)}")
    if "id" not in request.model_fields_set:
        return None
    try:
        result = await _result(session, world, request.method, request.params or {})
    except PanchayatError as error:
        if refusal_for(error.code).status == 503:
            raise
        code = _NO_SUCH_METHOD if error.code == "unknown_method" else _INVALID_PARAMS
        return _failure(request.id, code, error.detail)
    return {"jsonrpc": "2.0", "id": request.id, "result": result}


async def call_tool(
    session: SessionHandle,
    world: World,
    name: object,
    arguments: object,
    render: Callable[[Episode], T],
) -> tuple[Json, T | None]:
    """The tool's result and, if the call took a step, what `render` makes of the episode."""
    if not isinstance(name, str):
        raise PanchayatError("unknown_tool", "Give the tool's name as a string.")

    def played(episode: Episode) -> tuple[Json, T]:
        result = _tool_result(
            episode.with_tools().text(whole=False), failed=episode.error is not None
        )
        return result, render(episode)

    try:
        if name == OBSERVE:
            text = await session.read(lambda episode: episode.with_tools().text(whole=True))
            return _tool_result(text, failed=False), None
        return await session.step(world.action_of(name, arguments), played)
    except PanchayatError as error:
        if error.code not in _TOLD_TO_THE_MODEL:
            raise
        return _tool_result(error.detail, failed=True), None


async def _result(session: SessionHandle, world: World, method: str, params: Json) -> Json:
    shared, may_name_sessions = session.service.shared, session.agent is None
    if params.get("session_id") is not None and may_name_sessions:
        named = checked_session_id(params["session_id"])
        session = replace(session, store=shared, session_id=named, by_address=False)
    match method:
        case "initialize":
            asked = params.get("protocolVersion")
            return {
                "protocolVersion": asked if asked in _PROTOCOL_VERSIONS else _PROTOCOL_VERSIONS[-1],
                "capabilities": {"tools": {}},
                "serverInfo": {"name": NAME, "version": __version__},
                "instructions": f"Call {OBSERVE} first, to read the rules.",
            }
        case "ping":
            return {}
        case "tools/list":
            return {"tools": world.tool_definitions}
        case "tools/call":
            name, arguments = params.get("name"), params.get("arguments")
            result, _ = await call_tool(session, world, name, arguments, lambda episode: None)
            return result
        case "openenv/session/create" if may_name_sessions:
            await shared.put(session_id := new_session_id(), Session())
            return {"session_id": session_id}
        case "openenv/session/close" if may_name_sessions:
            session_id = checked_session_id(params.get("session_id"))
            await shared.drop(session_id)
            return {"session_id": session_id, "closed": True}
    raise PanchayatError("unknown_method", f"There is no method {quote(method)}.")


def _tool_result(text: str, *, failed: bool) -> Json:
    return {"content": [{"type": "text", "text": text}], "isError": failed, "data": text}


def _failure(request_id: int | str | None, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": request_id, "error": {"code": code, "message": message}}

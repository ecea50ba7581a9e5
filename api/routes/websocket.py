"""OpenEnv's WebSocket protocol. Every message gets one reply, and no error closes the socket."""

import asyncio
from contextlib import suppress

import orjson
from fastapi import WebSocket, WebSocketDisconnect
from starlette.types import Message

from api.routes import mcp
from api.routes.access import check_origin, is_trusted, unauthorized
from api.routes.call import Call
from api.routes.decoding import decode, decode_apart
from api.routes.routing import refusal
from api.routes.wire import check_size, refusal_for, reset_envelope, step_envelope
from api.service import Service
from api.sessions.handle import SessionHandle, new_session_id
from api.work_queue import ClientGoneError, never_disconnects
from environment.core.episode import Episode
from environment.core.errors import PanchayatError, quote, unknown
from environment.core.models import ResetParams
from environment.core.rules import Json
from environment.core.world import World

_MESSAGE_TYPES = ("reset", "step", "state", "close", "mcp")
_NOTIFICATION_TAKEN: Json = {"jsonrpc": "2.0", "id": None, "result": {}}


class _Inbox:
    """A socket's frames. While heavy work waits it reads one ahead, to see if the client goes."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._ahead: Message | None = None

    async def receive(self) -> Message:
        frame, self._ahead = self._ahead, None
        return frame or await self._socket.receive()

    async def until_disconnected(self) -> None:
        self._ahead = self._ahead or await self._socket.receive()
        if self._ahead["type"] != "websocket.disconnect":
            await never_disconnects()


async def serve(world: World, service: Service, socket: WebSocket) -> None:
    try:
        check_origin(service.settings, socket.headers)
        if not is_trusted(service.settings.api_token, socket.headers):
            raise unauthorized()
        named = Call(service, socket).named_session
    except PanchayatError as error:
        service.metrics.refused(error.code)
        await socket.send_denial_response(refusal(error, {}))
        return
    store = service.local if named is None else service.shared
    inbox = _Inbox(socket)
    session = SessionHandle(
        service, store, named or new_session_id(), world, 0, inbox.until_disconnected
    )

    async def answer_all() -> None:
        while await _answer_next(socket, inbox, session, world, named is not None):
            pass

    with suppress(WebSocketDisconnect, ClientGoneError):
        try:
            await socket.accept()
            # A task of its own wakes without passing down through every layer of the framework.
            await asyncio.create_task(answer_all())
        finally:
            if named is None:
                await store.drop(session.session_id)
        await socket.close()


async def _answer_next(
    socket: WebSocket, inbox: _Inbox, session: SessionHandle, world: World, is_named: bool
) -> bool:
    """False once the client has said `close`. A function of its own, so that an idle socket
    holds on to no message."""
    frame = await inbox.receive()
    if frame["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    sent = frame["bytes"] if frame.get("text") is None else frame["text"].encode()
    session.request_bytes, session.position = len(sent), None
    try:
        check_size(len(sent), session.service.settings.max_body_bytes)
        message = await decode_apart(session.service, decode, sent, session.disconnect)
        session.expected = message.get("position") if isinstance(message, dict) else None
        reply = await _reply(session, world, message)
    except PanchayatError as error:
        session.service.metrics.refused(error.code)
        code = refusal_for(error.code).socket_code
        session.position = None
        reply = "error", {"message": error.detail, "code": code, "cause": error.code}
    if reply is None:
        return False
    # Let the other waiting messages be played first. Replies then leave together, and the CPU's
    # caches are not emptied by a trip through the network stack between every two episodes.
    await asyncio.sleep(0)
    fields = {"type": reply[0], "data": reply[1]}
    if is_named and session.position:
        fields["position"] = session.position
    await socket.send_text(orjson.dumps(fields).decode())
    return True


async def _reply(session: SessionHandle, world: World, message: object) -> tuple[str, Json] | None:
    match message:
        case {"type": "step", "data": action}:
            return "observation", await _step(session, world, action)
        case {"type": "reset", **rest}:
            data = rest.get("data")
            params = ResetParams.read({} if data is None else data, "reset parameters")
            return "observation", await session.reset(params, reset_envelope)
        case {"type": "state"}:
            return "state", await session.read(Episode.public_state)
        case {"type": "mcp", "data": request}:
            return "mcp", await mcp.answer(session, world, request) or _NOTIFICATION_TAKEN
        case {"type": "close"}:
            return None
        case {"type": "step" | "mcp"}:
            raise PanchayatError("bad_parameters", "This type of message needs `data`.")
        case {"type": str(kind)}:
            raise PanchayatError("unknown_type", unknown("message type", kind, _MESSAGE_TYPES))
    raise PanchayatError(
        "unknown_type", f"Send an object whose `type` is one of {', '.join(_MESSAGE_TYPES)}."
    )


async def _step(session: SessionHandle, world: World, action: object) -> Json:
    """OpenEnv's MCP client sends its listing and its calls as steps."""
    envelope = None
    match action:
        case {"type": "list_tools"}:
            observation: Json = {"tools": world.tool_definitions}
        case {"type": "call_tool", **call}:
            name = call.get("tool_name")
            shown_name = quote(name)[1:-1] if isinstance(name, str) else ""
            observation = {"tool_name": shown_name, "result": None, "error": None}
            try:
                observation["result"], envelope = await mcp.call_tool(
                    session, world, name, call.get("arguments"), step_envelope
                )
            except PanchayatError as error:
                if error.code != "unknown_tool":
                    raise
                observation["error"] = {"error_type": "tool_not_found", "message": error.detail}
        case _:
            return await session.step(action, step_envelope)
    if envelope is None:
        envelope = {"reward": 0.0, "done": False}
        with suppress(PanchayatError):  # The tools can be listed before any reset.
            envelope["done"] = await session.read(lambda episode: episode.done)
    return envelope | {"observation": observation}

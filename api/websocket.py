"""OpenEnv's WebSocket protocol. Every message gets one reply, and no error closes the socket."""

from contextlib import suppress
from dataclasses import dataclass

import orjson
from fastapi import WebSocket, WebSocketDisconnect

from api import mcp
from api.routing import Call
from api.sessions import Sessions, new_session_id
from api.wire import REFUSALS, check_size, decode, reset_envelope, step_envelope
from environment.core import AnyWorld, Json
from environment.errors import PanchayatError, quote, unknown
from environment.models import ResetParams
from environment.tools import tool_definitions

_MESSAGE_TYPES = ("reset", "step", "state", "close", "mcp")


async def serve(world: AnyWorld, sessions: Sessions, max_bytes: int, socket: WebSocket) -> None:
    with suppress(WebSocketDisconnect):
        await socket.accept()
        try:
            named = Call(sessions, b"", socket.headers, socket.query_params).named_session
        except PanchayatError as error:
            await socket.send_text(_encoded(_error(error)))
        else:
            conversation = _Conversation(world, sessions, named or new_session_id(), max_bytes)
            try:
                while await conversation.answer_next(socket):
                    pass
            finally:
                if named is None:
                    await sessions.store.drop(conversation.session_id)
        await socket.close()


@dataclass(frozen=True, slots=True)
class _Conversation:
    world: AnyWorld
    sessions: Sessions
    session_id: str
    max_bytes: int

    async def answer_next(self, socket: WebSocket) -> bool:
        """False once the client has said `close`."""
        frame = await socket.receive()
        if frame["type"] == "websocket.disconnect":
            raise WebSocketDisconnect
        text = frame.get("text")
        payload = frame["bytes"] if text is None else text.encode()
        try:
            check_size(len(payload), self.max_bytes)
            reply = await self._reply(decode(payload))
        except PanchayatError as error:
            reply = _error(error)
        if reply is not None:
            await socket.send_text(_encoded(reply))
        return reply is not None

    async def _reply(self, message: object) -> Json | None:
        sessions, world, session_id = self.sessions, self.world, self.session_id
        match message:
            case {"type": "step", "data": {"type": "list_tools"}}:
                return await self._free_look({"tools": tool_definitions(world)})
            case {"type": "step", "data": {"type": "call_tool", **call}}:
                return await self._call_tool(call.get("tool_name"), call.get("arguments"))
            case {"type": "step", "data": action}:
                return _observation(step_envelope(await sessions.step(session_id, action, world)))
            case {"type": "reset", **rest}:
                data = rest.get("data")
                params = ResetParams.read({} if data is None else data, "reset parameters")
                return _observation(reset_envelope(await sessions.reset(session_id, params, world)))
            case {"type": "state"}:
                episode = await sessions.episode(session_id, world)
                return {"type": "state", "data": episode.public_state()}
            case {"type": "mcp", "data": request}:
                answer = await mcp.answer(sessions, world, session_id, request)
                return {
                    "type": "mcp",
                    "data": answer or {"jsonrpc": "2.0", "id": None, "result": {}},
                }
            case {"type": "close"}:
                return None
            case {"type": "step" | "mcp"}:
                raise PanchayatError("bad_parameters", "This type of message needs `data`.")
            case {"type": str(kind)}:
                raise PanchayatError("unknown_type", unknown("message type", kind, _MESSAGE_TYPES))
        raise PanchayatError(
            "unknown_type", f"Send an object whose `type` is one of {', '.join(_MESSAGE_TYPES)}."
        )

    async def _call_tool(self, name: object, arguments: object) -> Json:
        called = {"tool_name": quote(name)[1:-1] if isinstance(name, str) else ""}
        try:
            result, episode = await mcp.call_tool(
                self.sessions, self.world, self.session_id, name, arguments
            )
        except PanchayatError as error:
            if error.code != "unknown_tool":
                raise
            failure = {"error_type": "tool_not_found", "message": error.detail}
            return await self._free_look(called | {"result": None, "error": failure})
        observation = called | {"result": result, "error": None}
        if episode is None:
            return await self._free_look(observation)
        return _observation(step_envelope(episode) | {"observation": observation})

    async def _free_look(self, observation: Json) -> Json:
        """The reply to a step message that played nothing."""
        session = await self.sessions.store.get(self.session_id)
        done = session is not None and session.episode is not None and session.episode.done
        return _observation({"observation": observation, "reward": 0.0, "done": done})


def _observation(envelope: Json) -> Json:
    return {"type": "observation", "data": envelope}


def _error(error: PanchayatError) -> Json:
    code = REFUSALS[error.code].socket_code
    return {"type": "error", "data": {"message": error.detail, "code": code, "cause": error.code}}


def _encoded(reply: Json) -> str:
    return orjson.dumps(reply).decode()

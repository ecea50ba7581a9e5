"""A route is a plain function and what /docs says of it. This joins one to HTTP.

Handlers read their own bodies, so that curl needs no Content-Type and a model's malformed action
reaches the episode; and they return JSON that is partly encoded already.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import orjson
from fastapi import Request, Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from api.sessions import DEFAULT_SESSION, Sessions, checked_session_id
from api.wire import REFUSALS, check_size, decode
from environment.core import Json
from environment.errors import PanchayatError

_MAX_KEY_LENGTH = 255
_RETRY_AFTER_SECONDS = "1"


@dataclass(frozen=True, slots=True)
class Call:
    sessions: Sessions
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)

    def json(self) -> Any:
        """The body, where none means an empty object."""
        return decode(self.body) if self.body.strip() else {}

    @property
    def named_session(self) -> str | None:
        named = self.query.get("session_id", self.headers.get("x-session-id"))
        return None if named is None else checked_session_id(named)

    @property
    def session_id(self) -> str:
        return self.named_session or DEFAULT_SESSION

    @property
    def idempotency_key(self) -> str | None:
        key = self.headers.get("idempotency-key") or None
        if key is not None and len(key) > _MAX_KEY_LENGTH:
            raise PanchayatError(
                "bad_parameters", f"An Idempotency-Key has at most {_MAX_KEY_LENGTH} characters."
            )
        return key


@dataclass(frozen=True)
class Route:
    """`handler` returns JSON data, plain text, or None for a reply with no body."""

    method: str
    path: str
    handler: Callable[[Call], Awaitable[Any]]
    summary: str
    body: type[BaseModel] | None = None
    example: Json | None = None
    reply: type[BaseModel] | None = None
    parameters: Sequence[str] = ()
    empty_status: int | None = None


def endpoint(
    route: Route, sessions: Sessions, max_body_bytes: int
) -> Callable[[Request], Awaitable[Response]]:
    async def serve(request: Request) -> Response:
        try:
            body = await _read_body(request, max_body_bytes)
            reply = await route.handler(Call(sessions, body, request.headers, request.query_params))
        except PanchayatError as error:
            return error_response(REFUSALS[error.code].status, error.code, error.detail)
        except ClientDisconnect:
            return Response(status_code=400)
        if reply is None:
            return Response(status_code=route.empty_status or 204)
        if isinstance(reply, str):
            return Response(reply, media_type="text/plain")
        return json_response(reply)

    return serve


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(data), status, headers, media_type="application/json")


def error_response(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    if status == 503:
        headers = {"Retry-After": _RETRY_AFTER_SECONDS}
    return json_response({"detail": detail, "code": code}, status, headers)


async def _read_body(request: Request, limit: int) -> bytes:
    check_size(int(request.headers.get("content-length", 0)), limit)
    body = bytearray()
    async for chunk in request.stream():
        check_size(len(body) + len(chunk), limit)
        body += chunk
    return bytes(body)

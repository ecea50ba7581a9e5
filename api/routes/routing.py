"""A route is a plain function and what /docs says of it. This joins one to HTTP.

Handlers read their own bodies, so that curl needs no Content-Type and a model's malformed action
reaches the episode; and they return JSON that is partly encoded already.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import orjson
from fastapi import Request, Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from api.routes.access import check_origin, is_trusted, unauthorized
from api.routes.decoding import decode
from api.routes.wire import check_size, error_json, refusal_for
from api.service import Service
from api.sessions.handle import DEFAULT_SESSION, SessionHandle, checked_session_id
from api.work_queue import ClientGoneError, DisconnectWatch, never_disconnects
from environment.core.errors import PanchayatError
from environment.core.rules import Json
from environment.core.world import World

_MAX_KEY_LENGTH = 255
_RETRY_AFTER_SECONDS = "1"
# All that is read from a caller who has shown neither the token nor a live session's id.
MAX_ANONYMOUS_BODY = 64 * 1024


@dataclass(frozen=True, slots=True)
class Call:
    service: Service
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)
    trusted: bool = True
    disconnect: DisconnectWatch = never_disconnects

    def json(self) -> Any:
        """The body, where none means an empty object."""
        return decode(self.body) if self.body.strip() else {}

    @property
    def named_session(self) -> str | None:
        named = self.query.get("session_id", self.headers.get("x-session-id"))
        return None if named is None else checked_session_id(named)

    def session(self, world: World | None = None) -> SessionHandle:
        session_id = self.named_session or DEFAULT_SESSION
        return SessionHandle(
            self.service, self.service.shared, session_id, world, len(self.body), self.disconnect
        )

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
    """`handler` returns JSON data, plain text, a ready response, or None for no body."""

    method: str
    path: str
    handler: Callable[[Call], Awaitable[Any]]
    summary: str
    body: type[BaseModel] | None = None
    example: Json | None = None
    reply: type[BaseModel] | None = None
    parameters: Sequence[str] = ()
    empty_status: int | None = None
    needs_token: bool = True


def endpoint(route: Route, service: Service) -> Callable[[Request], Awaitable[Response]]:
    async def serve(request: Request) -> Response:
        headers, settings = request.headers, service.settings
        try:
            check_origin(settings, headers)
            if trusted := is_trusted(settings.api_token, headers):
                body = await _read_body(request, settings.max_body_bytes)
            elif route.needs_token:
                raise unauthorized()
            else:
                body = await _read_untrusted_body(request, service) if route.body else b""
            disconnect = partial(_until_disconnected, request)
            call = Call(service, body, headers, request.query_params, trusted, disconnect)
            reply = await route.handler(call)
        except PanchayatError as error:
            service.metrics.refused(error.code)
            return refusal(error, headers)
        except (ClientDisconnect, ClientGoneError):
            return Response(status_code=400)
        if reply is None:
            return Response(status_code=route.empty_status or 204)
        if isinstance(reply, str):
            return Response(reply, media_type="text/plain")
        return reply if isinstance(reply, Response) else json_response(reply)

    return serve


async def is_live_session(service: Service, session_id: object) -> bool:
    """Whether this id can stand in for the token. Anyone could guess the default one."""
    if session_id in (None, DEFAULT_SESSION):
        return False
    return await service.shared.get(checked_session_id(session_id), renew=False) is not None


def json_response(
    data: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(orjson.dumps(data), status, headers, media_type="application/json")


def challenge(request_headers: Mapping[str, str]) -> dict[str, str]:
    # Basic makes a browser ask for the token, which suits a page but not a script's call.
    scheme = "Basic" if "text/html" in request_headers.get("accept", "") else "Bearer"
    return {"WWW-Authenticate": f'{scheme} realm="panchayat"'}


def refusal(error: PanchayatError, request_headers: Mapping[str, str]) -> Response:
    status, headers = refusal_for(error.code).status, {}
    if status == 503:
        headers["Retry-After"] = _RETRY_AFTER_SECONDS
    elif status == 401:
        headers = challenge(request_headers)
    return json_response(error_json(error), status, headers)


async def _read_body(request: Request, limit: int) -> bytes:
    check_size(int(request.headers.get("content-length", 0)), limit)
    body = bytearray()
    async for chunk in request.stream():
        check_size(len(body) + len(chunk), limit)
        body += chunk
    return bytes(body)


async def _read_untrusted_body(request: Request, service: Service) -> bytes:
    limit = service.settings.max_body_bytes
    named = Call(service, b"", request.headers, request.query_params).named_session
    if await is_live_session(service, named):
        return await _read_body(request, limit)
    try:
        # A session may yet be named in the body.
        return await _read_body(request, min(limit, MAX_ANONYMOUS_BODY))
    except PanchayatError:
        raise unauthorized() from None


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass

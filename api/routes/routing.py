"""A route is a plain function and what /docs says of it. This joins one to HTTP.

Handlers read their own bodies, so that curl needs no Content-Type and a model's malformed action
reaches the episode; and they return JSON that is partly encoded already.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import orjson
from fastapi import Request, Response
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from api.routes.access import check_origin, is_trusted, unauthorized
from api.routes.call import Call
from api.routes.wire import check_size, error_json, refusal_for
from api.service import Service
from api.sessions.handle import agent_link, checked_session_id
from api.work_queue import ClientGoneError
from environment.core.errors import PanchayatError
from environment.core.rules import Json

_RETRY_AFTER_SECONDS = "1"
# All that is read from a caller who has shown neither the token nor a live session's id.
MAX_ANONYMOUS_BODY = 64 * 1024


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
            trusted = is_trusted(settings.api_token, headers)
            call = Call(service, request, b"", trusted, partial(_until_disconnected, request))
            if trusted:
                call.body = await _read_body(request, settings.max_body_bytes)
            elif route.needs_token:
                raise unauthorized()
            elif route.body:
                call.body = await _read_untrusted_body(request, call)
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
        if isinstance(reply, Response):
            return reply
        return json_response(reply, headers=call.reply_headers())

    return serve


async def is_live_session(service: Service, session_id: object) -> bool:
    """Whether this id can stand in for the token. Anyone could guess `default`."""
    if session_id in (None, "default"):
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


async def _read_untrusted_body(request: Request, call: Call) -> bytes:
    service, secret = call.service, call.agent_secret
    limit = service.settings.max_body_bytes
    is_an_agent = secret and await service.shared.follow(agent_link(secret))
    if is_an_agent or await is_live_session(service, call.named_session):
        return await _read_body(request, limit)
    try:
        # A session may yet be named in the body.
        return await _read_body(request, min(limit, MAX_ANONYMOUS_BODY))
    except PanchayatError:
        raise unauthorized() from None


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass

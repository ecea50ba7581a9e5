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

from api.access import is_trusted, unauthorized
from api.service import Service
from api.sessions import DEFAULT_SESSION, Seat, checked_session_id
from api.wire import check_size, decode, refusal_for
from environment.core import Json
from environment.errors import PanchayatError
from environment.world import World

_MAX_KEY_LENGTH = 255
_RETRY_AFTER_SECONDS = "1"


@dataclass(frozen=True, slots=True)
class Call:
    service: Service
    body: bytes = b""
    headers: Mapping[str, str] = field(default_factory=dict)
    query: Mapping[str, str] = field(default_factory=dict)
    trusted: bool = True

    def json(self) -> Any:
        """The body, where none means an empty object."""
        return decode(self.body) if self.body.strip() else {}

    @property
    def named_session(self) -> str | None:
        named = self.query.get("session_id", self.headers.get("x-session-id"))
        return None if named is None else checked_session_id(named)

    def seat(self, world: World | None = None) -> Seat:
        session_id = self.named_session or DEFAULT_SESSION
        return Seat(self.service, self.service.shared, session_id, world, len(self.body))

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
            trusted = is_trusted(settings.api_token, headers.get("authorization"))
            if route.needs_token and not trusted:
                raise unauthorized()
            body = await _read_body(request, settings.max_body_bytes)
            reply = await route.handler(Call(service, body, headers, request.query_params, trusted))
        except PanchayatError as error:
            service.metrics.refused(error.code)
            return refusal(error, headers)
        except ClientDisconnect:
            return Response(status_code=400)
        if reply is None:
            return Response(status_code=route.empty_status or 204)
        if isinstance(reply, str):
            return Response(reply, media_type="text/plain")
        return reply if isinstance(reply, Response) else json_response(reply)

    return serve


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
    return json_response({"detail": error.detail, "code": error.code}, status, headers)


async def _read_body(request: Request, limit: int) -> bytes:
    check_size(int(request.headers.get("content-length", 0)), limit)
    body = bytearray()
    async for chunk in request.stream():
        check_size(len(body) + len(chunk), limit)
        body += chunk
    return bytes(body)

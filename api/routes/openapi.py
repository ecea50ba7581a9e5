"""The OpenAPI documents. Each example reply is the real answer to the example request."""

from collections.abc import Sequence
from typing import Any

import orjson
from fastapi import Response
from fastapi.openapi.docs import get_swagger_ui_html
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema
from starlette.requests import HTTPConnection

from api.routes.call import Call
from api.routes.models import ErrorReply
from api.routes.routing import Route
from api.service import Service
from api.sessions.handle import SESSION_ID_PATTERN
from api.settings import Settings
from environment import __version__
from environment.core.errors import PanchayatError
from environment.core.registry import Registry
from environment.core.rules import Json

_ITEMS_IN_EXAMPLES = 3
_REFUSED = object()
_TITLE = "Village Welfare Allocator"
_DESCRIPTION = (
    "Environments in which an agent does the work of Indian local administration. The root "
    "routes suit curl; each world's path is an OpenEnv base URL, with a WebSocket at `/ws`. "
    "Long lists in the examples are cut short."
)
_EXAMPLE_SCOPE = {
    "type": "http",
    "path": "/",
    "query_string": b"",
    "headers": [(b"host", b"localhost:7860"), (b"x-session-id", b"example")],
}
_SESSION = {"type": "string", "pattern": SESSION_ID_PATTERN}
_PARAMETERS = {
    "world": ("query", "A world's name, or `all`.", {"type": "string", "examples": ["all"]}),
    "session_id": ("query", "The session that the trainer has reset.", _SESSION),
    "X-Session-Id": (
        "header",
        "Left out: the cookie's, or the latest unnamed one from your address.",
        _SESSION,
    ),
    "Idempotency-Key": (
        "header",
        "Repeating the session's latest key repeats its reply and plays nothing.",
        {"type": "string", "maxLength": 255},
    ),
    "X-Episode-Position": (
        "header",
        "This header of the session's latest reply. If the episode is elsewhere, you get 409.",
        {"type": "string"},
    ),
}


def routes(documented: Sequence[Route], base: str) -> list[Route]:
    """The document of a base URL, made when it is first asked for, and its page."""
    built: Json = {}
    files = "../web" if base else "web"  # Relative, for a proxy that adds a prefix.

    async def document(call: Call) -> Json:
        if not built:
            built.update(await _document(call.service.registry, documented, base))
        return built

    async def page(_: Call) -> Response:
        swagger = get_swagger_ui_html(
            openapi_url="openapi.json",
            title=_TITLE,
            swagger_js_url=f"{files}/swagger-ui-bundle.js",
            swagger_css_url=f"{files}/swagger-ui.css",
            swagger_favicon_url=f"{files}/icon.svg",
        )
        # A relative address would inherit a password from the page's, which `fetch` refuses.
        address = b"new URL('openapi.json', location.origin + location.pathname).href"
        html = bytes(swagger.body).replace(b"'openapi.json'", address)
        return Response(html, media_type="text/html")

    return [
        Route("GET", f"{base}/openapi.json", document, "Get the OpenAPI document"),
        Route("GET", f"{base}/docs", page, "Browse the routes"),
    ]


async def _document(registry: Registry, routes: Sequence[Route], base: str) -> Json:
    """Describe the routes under `base`, playing their examples in order in a scratch session."""
    routes = [route for route in routes if route.path.startswith(f"{base}/")]
    models: list[type[BaseModel]] = [ErrorReply]
    models += [model for route in routes for model in (route.body, route.reply) if model]
    references, definitions = models_json_schema(
        [(model, "validation") for model in dict.fromkeys(models)],
        ref_template="#/components/schemas/{model}",
    )
    schemas = {model: references[model, "validation"] for model in models}
    scratch = Service(Settings.model_construct(), registry)
    paths: dict[str, Json] = {}
    for route in routes:
        world = route.path.split("/")[1]
        operation = _operation(route, await _example_reply(route, scratch), schemas)
        operation["tags"] = [world if world in registry.worlds else "root"]
        paths.setdefault(route.path.removeprefix(base), {})[route.method.lower()] = operation
    return {
        "openapi": "3.1.0",
        "info": {
            "title": _TITLE,
            "description": _DESCRIPTION,
            "version": __version__,
        },
        "servers": [{"url": base or "/"}],
        "paths": paths,
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {
                "token": {"type": "http", "scheme": "bearer"},
                "token_header": {"type": "apiKey", "in": "header", "name": "X-Panchayat-Token"},
            },
        },
        "security": [{}, {"token": []}, {"token_header": []}],
    }


async def _example_reply(route: Route, scratch: Service) -> object:
    try:
        return await route.handler(
            Call(scratch, HTTPConnection(dict(_EXAMPLE_SCOPE)), orjson.dumps(route.example or {}))
        )
    except PanchayatError:  # Another package's world may refuse its own example action.
        return _REFUSED


def _operation(route: Route, reply: object, schemas: dict[type[BaseModel], Json]) -> Json:
    refused = {"code": "no_episode", "detail": "This session has no episode. Reset first."}
    responses: Json = {
        "default": {"description": "Refused.", "content": _content(schemas[ErrorReply], refused)}
    }
    schema = schemas[route.reply] if route.reply else {}
    if reply is _REFUSED:
        responses["200"] = {
            "description": "Done.",
            "content": {"application/json": {"schema": schema}},
        }
    elif reply is not None:
        responses["200"] = {"description": "Done.", "content": _content(schema, reply)}
    if route.empty_status:
        responses[str(route.empty_status)] = {"description": "Done, with nothing to say."}
    operation: Json = {
        "summary": route.summary,
        "parameters": [
            dict(
                zip(
                    ("name", "in", "description", "schema"), (name, *_PARAMETERS[name]), strict=True
                )
            )
            for name in route.parameters
        ],
        "responses": responses,
    }
    if route.body:
        operation["requestBody"] = {"content": _content(schemas[route.body], route.example)}
    return operation


def _content(schema: Json, example: object) -> Json:
    if isinstance(example, str):
        return {"text/plain": {"schema": {"type": "string"}, "example": example}}
    cut = _cut_short(orjson.loads(orjson.dumps(example)))
    return {"application/json": {"schema": schema, "example": cut}}


def _cut_short(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _cut_short(item) for name, item in value.items()}
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [_cut_short(item) for item in value[:_ITEMS_IN_EXAMPLES]]
    return value

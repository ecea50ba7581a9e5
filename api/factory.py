"""Putting the server together."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.openapi.docs import get_swagger_ui_html
from starlette.exceptions import HTTPException

from api import openapi, openenv, root, websocket
from api.routing import Route, endpoint, error_response, json_response
from api.sessions import Sessions
from api.settings import Settings
from api.store import MemoryStore
from environment.core import Json
from environment.registry import Registry

_SWEEP_SECONDS = 1


def create_app(settings: Settings) -> FastAPI:
    registry = settings.registry()
    store = MemoryStore(settings.max_sessions, settings.session_ttl)
    sessions = Sessions(registry, store)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(_sweep(store))
        yield
        sweeper.cancel()

    app = FastAPI(
        openapi_url=None, lifespan=lifespan, exception_handlers={HTTPException: _no_route}
    )
    routes = [*root.ROUTES, *openenv.service_routes(registry.default_world)]
    aliases = []
    for name, world in registry.worlds.items():
        catalogue = _under(name, openenv.catalogue_routes(world))
        routes += _under(name, openenv.episode_routes(world) + openenv.service_routes(world))
        routes += catalogue
        # OpenEnv's own clients look for the catalogue at <base URL>/<environment's name>.
        aliases += _under(name, [*catalogue, openenv.listing_route(world)])
    for route in routes + aliases:
        serve = endpoint(route, sessions, settings.max_body_bytes)
        app.add_route(route.path, serve, methods=[route.method])

    bases = {"": registry.default_world} | {f"/{n}": world for n, world in registry.worlds.items()}
    for base, world in bases.items():
        app.router.add_websocket_route(
            f"{base}/ws", partial(websocket.serve, world, sessions, settings.max_body_bytes)
        )
        _add_docs(app, registry, routes, base)
    return app


def _under(name: str, routes: Iterable[Route]) -> list[Route]:
    return [replace(route, path=f"/{name}{route.path}") for route in routes]


def _add_docs(app: FastAPI, registry: Registry, routes: list[Route], base: str) -> None:
    built: Json = {}

    async def document(_: Request) -> Response:
        if not built:
            built.update(await openapi.document(registry, routes, base))
        return json_response(built)

    async def page(_: Request) -> Response:
        return get_swagger_ui_html(openapi_url="openapi.json", title="Village Welfare Allocator")

    app.add_route(f"{base}/openapi.json", document)
    app.add_route(f"{base}/docs", page)


async def _no_route(request: Request, error: HTTPException) -> Response:
    status = HTTPStatus(error.status_code)
    detail = f"{status.phrase}. /docs lists the routes and their methods."
    return error_response(status, status.name.lower(), detail, error.headers)


async def _sweep(store: MemoryStore) -> None:
    """Free idle sessions also when no request comes to do it."""
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        store.expire()

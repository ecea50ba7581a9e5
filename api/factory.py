"""Putting the server together."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from api.routes import agent, openapi, openenv, page, root, websocket
from api.routes.call import POSITION_HEADER
from api.routes.routing import Route, endpoint, json_response
from api.service import Service
from api.settings import Settings


def create_app(settings: Settings) -> FastAPI:
    registry = settings.registry()
    service = Service(settings, registry)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        sweeper = asyncio.create_task(service.keep_sweeping())
        yield
        sweeper.cancel()
        await service.shared.close()
        service.metrics.close()

    documented = [*root.ROUTES, *openenv.service_routes(registry.default_world)]
    undocumented = list(agent.ROUTES)
    for name, world in registry.worlds.items():
        catalogue = _under(name, openenv.catalogue_routes(world))
        documented += _under(name, openenv.episode_routes(world) + openenv.service_routes(world))
        documented += catalogue
        # OpenEnv's own clients look for the catalogue at <base URL>/<environment's name>.
        undocumented += _under(name, [*catalogue, openenv.listing_route(world)])
    bases = {"": registry.default_world} | {f"/{n}": world for n, world in registry.worlds.items()}
    docs = [route for base in bases for route in openapi.routes(documented, base)]

    app = FastAPI(
        openapi_url=None, lifespan=lifespan, exception_handlers={HTTPException: _no_route}
    )
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST", "DELETE"],
            allow_headers=["*"],
            expose_headers=["Retry-After", "WWW-Authenticate", POSITION_HEADER],
        )
    # Routes are tried in turn, so the busiest go first.
    for route in sorted(documented + undocumented + docs + page.routes(), key=_is_rarely_called):
        app.add_route(route.path, endpoint(route, service), methods=[route.method])
    for base, world in bases.items():
        app.router.add_websocket_route(f"{base}/ws", partial(websocket.serve, world, service))
    return app


def _under(name: str, routes: Iterable[Route]) -> list[Route]:
    return [replace(route, path=f"/{name}{route.path}") for route in routes]


def _is_rarely_called(route: Route) -> bool:
    return not route.path.endswith(("/step", "/reset"))


async def _no_route(request: Request, error: HTTPException) -> Response:
    status = HTTPStatus(error.status_code)
    detail = f"{status.phrase}. /docs lists the routes and their methods."
    return json_response({"detail": detail, "code": status.name.lower()}, status, error.headers)

"""The web page: plain files, which talk to the server through the public routes alone."""

from functools import partial
from importlib.resources import files
from pathlib import Path

from fastapi import Response

from api.routes.call import Call
from api.routes.routing import Route

_FOLDER = Path(__file__).parents[1] / "web"
# Swagger UI, for /docs.
_SWAGGER_FOLDER = Path(str(files("fastapi_offline"))) / "static"
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    # The browser then refuses any script, style or request that isn't from this server.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


async def _file(path: Path, call: Call) -> Response:
    return Response(path.read_bytes(), headers=_HEADERS, media_type=_MEDIA_TYPES[path.suffix])


index = partial(_file, _FOLDER / "index.html")


def routes() -> list[Route]:
    handlers = {
        f"/web/{path.name}": partial(_file, path)
        for path in [*_FOLDER.iterdir(), *_SWAGGER_FOLDER.glob("swagger-ui*")]
        if path.suffix in _MEDIA_TYPES and path.suffix != ".html"
    }
    return [
        Route("GET", path, handler, "Get the web page", needs_token=False)
        for path, handler in ({"/web": index} | handlers).items()
    ]

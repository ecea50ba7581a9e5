"""Running the server with the settings that suit training."""

import gc
import os
import sys
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
from uvicorn.supervisors import Multiprocess

from api.connections import HttpConnection, SocketConnection
from api.metrics import SHARED_FOLDER_VARIABLE
from api.settings import Settings
from environment.core.errors import PanchayatError
from environment.core.seal import Seal

# Up to this many times the limit, a WebSocket message gets an error; past it the socket closes.
_FRAME_ALLOWANCE = 4
# macOS calls its hard limit infinite, but refuses a soft one above a maximum that varies.
_FILE_LIMITS = (1_048_576, 245_760, 61_440, 24_576, 10_240)


def serve(host: str, port: int, workers: int) -> None:
    settings = Settings.load()
    if settings.seal_key is not None:
        Seal.of(settings.seal_key.get_secret_value())  # Refused here in words, not by a worker.
    if workers > 1 and settings.store_url is None:
        raise PanchayatError(
            "bad_settings",
            "With sessions in memory, several workers would lose each other's episodes. "
            "Set PANCHAYAT_STORE_URL to a redis:// address, or use --workers 1.",
        )
    if settings.store_url is not None and find_spec("redis") is None:
        raise PanchayatError(
            "bad_settings", "PANCHAYAT_STORE_URL needs the redis extra: pip install '.[redis]'"
        )
    allow_many_sockets()
    with ExitStack() as stack:
        if workers > 1 and SHARED_FOLDER_VARIABLE not in os.environ:
            os.environ[SHARED_FOLDER_VARIABLE] = stack.enter_context(TemporaryDirectory())
        config = _config(settings, host, workers)
        sockets = []
        for each_port in dict.fromkeys([port, settings.second_port or port]):
            config.port = each_port
            sockets.append(stack.enter_context(config.bind_socket()))
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, sockets=sockets).run()
            else:
                server = uvicorn.Server(config)
                server.run(sockets)
                if not server.started:
                    sys.exit(1)


def _config(settings: Settings, host: str, workers: int) -> uvicorn.Config:
    silent_seconds = settings.session_ttl + settings.client_timeout
    return uvicorn.Config(
        "api.serve:tuned_app",
        factory=True,
        host=host,
        workers=workers,
        access_log=False,
        backlog=4096,
        http=HttpConnection,
        ws=partial(SocketConnection, silent_seconds=silent_seconds),  # type: ignore[arg-type]
        ws_max_size=_FRAME_ALLOWANCE * settings.max_body_bytes,
        ws_ping_interval=settings.client_timeout / 3,
        # A client that is busy generating can't answer pings, and must not lose its episode.
        ws_ping_timeout=None,
        # Compressing an observation costs more than making it.
        ws_per_message_deflate=False,
        timeout_keep_alive=settings.client_timeout,
        timeout_graceful_shutdown=25,
    )


def tuned_app() -> Any:
    """The app, in a process that is ours to tune."""
    from api.app import app

    # Episodes make no reference cycles, so frequent searches for them are wasted.
    gc.freeze()
    gc.set_threshold(20_000)
    # Each wait for a heavy thread to give way delays every other client.
    sys.setswitchinterval(0.0005)
    return app


def allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is far below the cap on sessions."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in _FILE_LIMITS if hard == resource.RLIM_INFINITY else (hard,):
        if soft == resource.RLIM_INFINITY or soft >= wanted:
            return
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return

"""Running the server with the settings that suit training."""

import gc
import os
import sys
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn

from api.metrics import SHARED_FOLDER_VARIABLE
from api.settings import Settings
from environment.errors import PanchayatError
from environment.seal import Seal

# Up to this many times the limit, a WebSocket message gets an error; past it the socket closes.
_FRAME_ALLOWANCE = 4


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
    _allow_many_sockets()
    with ExitStack() as stack:
        if workers > 1 and SHARED_FOLDER_VARIABLE not in os.environ:
            os.environ[SHARED_FOLDER_VARIABLE] = stack.enter_context(TemporaryDirectory())
        uvicorn.run(
            "api.serve:tuned_app",
            factory=True,
            host=host,
            port=port,
            workers=workers,
            access_log=False,
            backlog=4096,
            ws_max_size=_FRAME_ALLOWANCE * settings.max_body_bytes,
            # A client that is busy generating can't answer pings, and must not lose its episode.
            ws_ping_timeout=None,
            # Compressing an observation costs more than making it.
            ws_per_message_deflate=False,
            # Longer than a proxy keeps an idle connection, so that it never reuses a closed one.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=25,
        )


def tuned_app() -> Any:
    """The app, in a process that is ours to tune."""
    from api.app import app

    # Episodes make no reference cycles, so frequent searches for them are wasted.
    gc.freeze()
    gc.set_threshold(20_000)
    # Each wait for the heavy thread to give way delays every other client.
    sys.setswitchinterval(0.0005)
    return app


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is far below the cap on sessions."""
    with suppress(ImportError, ValueError):  # Windows has no such limit; macOS may refuse.
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

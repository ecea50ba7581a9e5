"""Running the server with the settings that suit training."""

import uvicorn

from api.settings import Settings
from environment.errors import PanchayatError

# Up to this many times the limit, a WebSocket message gets an error; past it the socket closes.
_FRAME_ALLOWANCE = 4


def serve(host: str, port: int, workers: int) -> None:
    settings = Settings.load()
    if workers > 1:
        raise PanchayatError(
            "bad_settings",
            "Sessions are kept in one process's memory, so several workers would lose each "
            "other's episodes. Use --workers 1.",
        )
    uvicorn.run(
        "api.app:app",
        host=host,
        port=port,
        access_log=False,
        ws_max_size=_FRAME_ALLOWANCE * settings.max_body_bytes,
        # A client that is busy generating can't answer pings, and must not lose its episode.
        ws_ping_timeout=None,
        # Compressing an observation costs more than making it.
        ws_per_message_deflate=False,
        timeout_keep_alive=75,
    )

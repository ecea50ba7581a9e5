"""uvicorn's connections, with limits on what a client that stalls or never reads can hold."""

import asyncio
from collections.abc import Callable
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

MAX_HEAD_BYTES = 64 * 1024
# Requests, or pings, that a client may send ahead of the answers.
MAX_UNANSWERED = 100


class _Watchdog:
    """Calls `expired` whenever `seconds` pass with no restart. A restart sets no new timer."""

    def __init__(self, seconds: float, expired: Callable[[], None]) -> None:
        self._seconds, self._expired = seconds, expired
        self._loop = asyncio.get_running_loop()
        self.restart()
        self._timer = self._loop.call_at(self._deadline, self._check)

    def restart(self) -> None:
        self._deadline = self._loop.time() + self._seconds

    def stop(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        if self._loop.time() >= self._deadline:
            self.restart()
            self._expired()
        self._timer = self._loop.call_at(self._deadline, self._check)


class HttpConnection(HttpToolsProtocol):
    """A client has the keep-alive time to begin a request, to send it, and to read the reply."""

    _head_bytes = 0
    # The request being answered. `cycle` is the last one read, which may be a later one.
    _answering: RequestResponseCycle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watchdog = _Watchdog(self.timeout_keep_alive, self._drop_if_stalled)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.stop()
        if self._answering is not None:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def handle_websocket_upgrade(self) -> None:
        self._watchdog.stop()
        super().handle_websocket_upgrade()

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > MAX_HEAD_BYTES or len(self.pipeline) > MAX_UNANSWERED:
            self.pipeline.clear()
            self.transport.abort()

    def on_message_begin(self) -> None:
        self._watchdog.restart()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        if not self.pipeline:
            self._answering = self.cycle

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()

    def on_response_complete(self) -> None:
        self._watchdog.restart()
        self._answering = self.pipeline[-1][0] if self.pipeline else None
        super().on_response_complete()

    def _drop_if_stalled(self) -> None:
        if self._answering is None or self._answering.more_body or self.flow.write_paused:
            self.transport.abort()  # `close` would wait for the client to read.


class SocketConnection(WebSocketsSansIOProtocol):
    """Dropped once its client has sent nothing, not even a pong, for `silent_seconds`."""

    def __init__(self, *, silent_seconds: float, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._watchdog = _Watchdog(silent_seconds, self._drop)
        self._unread_pongs = 0

    def connection_lost(self, exc: Exception | None) -> None:
        self._watchdog.stop()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._watchdog.restart()
        super().data_received(data)
        if self._unread_pongs > MAX_UNANSWERED:
            self._drop()

    def send_receive_event_to_app(self) -> None:
        # uvicorn stops reading after each message unless it thinks that it has. That costs two
        # system calls, and is needed only when an earlier message is still waiting.
        self.read_paused = self.queue.empty()
        super().send_receive_event_to_app()

    def handle_ping(self) -> None:
        self._unread_pongs = 0 if self.writable.is_set() else self._unread_pongs + 1
        super().handle_ping()

    def _drop(self) -> None:
        self.transport.abort()

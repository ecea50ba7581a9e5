"""Clients that play whole episodes as fast as a server lets them."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

from websockets.asyncio.client import connect

import panchayat

Send = Callable[[str, Any], Awaitable[bytes]]
Transport = Callable[[int], AbstractAsyncContextManager[Send]]
CLIENTS = 16


@dataclass(frozen=True)
class Script:
    reset: dict[str, Any]
    steps: list[dict[str, Any]]
    score: float


@cache
def script(seed: int, families: int | None = None) -> Script:
    """A hard village played by the greedy policy, a scheme a step, so that each step is graded."""
    reset = {"task_id": "hard", "seed": seed} | (
        {"options": {"families": families}} if families else {}
    )
    env = panchayat.make()
    plan = panchayat.policy("greedy")(env.reset(**reset))
    steps = [{name: awards} for name, awards in plan.items() if name != "finalize"]
    return Script(reset, steps + [{}] * (3 - len(steps)), env.step(plan).reward)


@asynccontextmanager
async def over_socket(port: int) -> AsyncIterator[Send]:
    url = f"ws://127.0.0.1:{port}/ws"
    async with connect(
        url, max_size=None, proxy=None, ping_interval=None, open_timeout=120, compression=None
    ) as socket:

        async def send(kind: str, data: Any) -> bytes:
            await socket.send(json.dumps({"type": kind, "data": data}))
            reply = await socket.recv(decode=False)
            if not reply.startswith(b'{"type":"observation"'):
                raise RuntimeError(reply[:300])
            return reply

        yield send


@asynccontextmanager
async def over_http(port: int, world: str = "village") -> AsyncIterator[Send]:
    """The headers of our own client, on a connection light enough to keep the server busy."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    session = uuid.uuid4()

    async def send(kind: str, data: Any) -> bytes:
        nonlocal session
        if kind == "session":  # Goes on in the one named, or in a new one.
            session = data or uuid.uuid4()
            return b""
        body = json.dumps({"action": data} if kind == "step" else data)
        path = f"/{world}/{kind}" if kind in ("reset", "step") else f"/{kind}"
        writer.write(
            f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nX-Session-Id: {session}\r\n"
            f"Idempotency-Key: {uuid.uuid4()}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(reply[:300])
        return reply

    try:
        yield send
    finally:
        writer.close()


async def play(send: Send, episode: Script) -> bytes:
    reply = await send("reset", episode.reset)
    for action in episode.steps:
        reply = await send("step", action)
    return reply


async def play_from(
    queue: Iterator[Any], send: Send, each: Callable[[Send, Any], Awaitable[object]] = play
) -> None:
    for episode in queue:
        await each(send, episode)


async def play_all(
    transport: Transport,
    port: int,
    episodes: Iterable[Any],
    each: Callable[[Send, Any], Awaitable[object]] = play,
    clients: int = CLIENTS,
) -> None:
    queue = iter(episodes)

    async def client() -> None:
        async with transport(port) as send:
            await play_from(queue, send, each)

    await asyncio.gather(*(client() for _ in range(clients)))

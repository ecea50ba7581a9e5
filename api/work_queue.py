"""Heavy work runs on threads apart, so that it can't hold up everybody else."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar, TypeVarTuple

from environment.core.errors import PanchayatError

T = TypeVar("T")
Ts = TypeVarTuple("Ts")
# Returns when the client has gone.
DisconnectWatch = Callable[[], Coroutine[Any, Any, None]]

# Work is sized by the bytes that it handles. Up to this it takes a few milliseconds at most.
LIGHT = 256_000
# The size given to work that may be slow however few bytes it handles.
SLOW = 1_000_000
MAX_WAITING = 256_000_000
# JSON takes about this many times its length once it is parsed.
PARSED_GROWTH = 8


class ClientGoneError(Exception):
    """Nobody is left to read the reply."""


async def never_disconnects() -> None:
    await asyncio.Event().wait()


class WorkQueue:
    def __init__(self, name: str, threads: int = 1) -> None:
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix=name)
        self.waiting = 0

    def admit(self, size: int) -> None:
        """Refuse heavy work when too much is waiting."""
        if size > LIGHT and self.waiting and self.waiting + size > MAX_WAITING:
            raise PanchayatError(
                "server_busy", "Too many heavy requests are waiting. Try again shortly."
            )

    async def run(
        self,
        size: int,
        work: Callable[[*Ts], T],
        *arguments: *Ts,
        disconnect: DisconnectWatch = never_disconnects,
    ) -> T:
        """Light work runs at once. Heavy work is dropped if its client goes before it starts."""
        if size <= LIGHT:
            return work(*arguments)
        job = asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
        gone = asyncio.create_task(disconnect())
        self.waiting += size
        try:
            await asyncio.wait((job, gone), return_when=asyncio.FIRST_COMPLETED)
            if gone.done():
                raise ClientGoneError
            return job.result()
        finally:
            self.waiting -= size
            job.cancel()
            gone.cancel()

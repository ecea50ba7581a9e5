"""Heavy work runs on one thread of its own, so that it can't hold up everybody else."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, TypeVarTuple

from environment.errors import PanchayatError

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

# Work is sized by the bytes that it handles. Up to this it takes a few milliseconds at most.
LIGHT = 256_000
MAX_WAITING = 256_000_000


class Lane:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="heavy")
        self.waiting = 0

    def admit(self, size: int) -> None:
        """Refuse new heavy work when too much is waiting. An episode under way waits instead."""
        if size > LIGHT and self.waiting and self.waiting + size > MAX_WAITING:
            raise PanchayatError(
                "server_busy", "Too many heavy requests are waiting. Try again shortly."
            )

    async def run(self, size: int, work: Callable[[*Ts], T], *arguments: *Ts) -> T:
        if size <= LIGHT:
            return work(*arguments)
        self.waiting += size
        try:
            return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)
        finally:
            self.waiting -= size

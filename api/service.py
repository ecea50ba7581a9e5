"""All that one server process holds."""

import asyncio
import logging

from api.metrics import Metrics
from api.sessions.memory_store import MemoryStore
from api.sessions.store import Limits, Store
from api.settings import Settings
from api.work_queue import WorkQueue
from environment.core.errors import PanchayatError
from environment.core.registry import Registry

_SWEEP_SECONDS = 1
_log = logging.getLogger("uvicorn.error")


class Service:
    def __init__(self, settings: Settings, registry: Registry) -> None:
        self.settings, self.registry = settings, registry
        self.metrics = Metrics()
        # Two queues, so that an episode under way never waits behind resets and rollouts.
        # Each has several threads, so that one slow piece of work holds up no other.
        self.step_queue, self.job_queue = WorkQueue("steps", 8), WorkQueue("jobs", 2)
        limits = Limits(settings.max_sessions, settings.max_session_bytes, settings.session_ttl)
        # A socket's own session ends with the socket, so no other process can ever want it.
        self.local: Store = MemoryStore(limits)
        self.shared: Store = self.local
        self._store_was_up = True
        if settings.store_url is not None:
            from api.sessions.redis_store import RedisStore

            url = settings.store_url.get_secret_value()
            self.shared = RedisStore(url, limits, registry)

    async def sweep(self) -> None:
        self.metrics.publish()
        self.metrics.held("memory", await self.local.sweep())
        self.metrics.heavy_work.set(self.step_queue.waiting + self.job_queue.waiting)
        if self.shared is self.local:
            return
        try:
            self.metrics.held("redis", await self.shared.sweep())
            up = True
        except PanchayatError as error:
            up = False
            if self._store_was_up:
                _log.warning("Redis is away or read-only: %s", error.__cause__)
        self._store_was_up = up
        self.metrics.store_up.set(up)

    async def keep_sweeping(self) -> None:
        while True:
            await self.sweep()
            await asyncio.sleep(_SWEEP_SECONDS)

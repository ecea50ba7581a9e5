"""A generated case, and the cache through which a group of rollouts shares one."""

import threading
from collections import OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from environment.streams import CaseKey
from environment.task import Task
from environment.world import World

CACHE_BYTES = 32 * 1024**2


@dataclass(frozen=True, eq=False)
class Case:
    """All that a task, a key and options fix. `start` is the first state."""

    world: World
    task: Task
    key: CaseKey
    start: Any
    max_steps: int
    footprint: int

    @cached_property
    def opening(self) -> str:
        return self.task.rules.describe(self.start, False)


class CaseCache:
    """The cases used most lately, up to a sum of their footprints."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes, self._bytes = most_bytes, 0
        self._cases: OrderedDict[Hashable, Case] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, name: Hashable) -> Case | None:
        with self._lock:
            if name not in self._cases:
                return None
            self._cases.move_to_end(name)
            return self._cases[name]

    def put(self, name: Hashable, case: Case) -> None:
        with self._lock:
            if name in self._cases or case.footprint > self._most_bytes:
                return
            self._cases[name] = case
            self._bytes += case.footprint
            while self._bytes > self._most_bytes:
                self._bytes -= self._cases.popitem(last=False)[1].footprint

"""A generated case, which a group of rollouts shares."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from environment.core.streams import CaseKey
from environment.core.task import Task
from environment.core.turns import Reader, Turn, as_it_stands, read_turn
from environment.core.world import World


@dataclass(frozen=True, eq=False)
class Case:
    """All that a task, a key and options fix. `start` is the first state."""

    world: World
    task: Task
    key: CaseKey
    start: Any
    max_steps: int
    footprint: int
    reader: Reader

    @cached_property
    def opening(self) -> str:
        return self.task.rules.describe(self.start, False)

    def read(self, reply: object) -> Turn:
        rules = self.task.rules
        if self.task.reader is not None:
            return read_turn(rules, self.task.reader, reply)
        return as_it_stands(rules, reply) or read_turn(rules, self.reader, reply)

"""A world: tasks that share a base URL, an action, tools and a board."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from environment.core.actions import Action
from environment.core.errors import PanchayatError, quote, unknown
from environment.core.rules import Json
from environment.core.task import Task
from environment.core.tools import OBSERVE, Tool

# Of a world or a task. They go into URLs, file names and Gymnasium's ids.
NAME = re.compile(r"[a-z0-9_]{1,64}")


@dataclass(frozen=True, kw_only=True, eq=False)
class World:
    """Tasks that are served together, under the base URL `/<name>`.

    `tasks` lists every version of every task. The order in which ids first appear fixes their
    catalogue indexes, so add new ones at the end. The first task's action and tools serve them all.
    """

    name: str
    description: str
    tasks: Sequence[Task]
    board: str | None = None
    """The web page's board for this world. Without one it is played as text."""
    read_task_file: Callable[[str, Path], Sequence[Task]] | None = None
    """Makes every version of a task from an id and a file in this world's own format."""

    def __post_init__(self) -> None:
        if not self.tasks:
            raise ValueError(f"The world {quote(self.name)} has no task.")
        for name in (self.name, *(task.id for task in self.tasks)):
            if not NAME.fullmatch(name):
                raise ValueError(f"{quote(name)} is no name: use 1 to 64 of a-z, 0-9 and _.")

    @cached_property
    def newest(self) -> tuple[Task, ...]:
        """The highest version of each task, in the catalogue's order."""
        by_id: dict[str, Task] = {}
        for task in self.tasks:
            if task.id not in by_id or task.version > by_id[task.id].version:
                by_id[task.id] = task
        return tuple(by_id.values())

    @property
    def action_model(self) -> type[Action]:
        model: type[Action] = self.newest[0].rules.action_model
        return model

    @property
    def tools(self) -> Sequence[Tool]:
        return self.newest[0].rules.tools

    @cached_property
    def tool_definitions(self) -> list[Json]:
        """Each tool's `name`, `description` and `inputSchema`, as MCP lists them.

        The first is `observe`, which takes no step. No tool resets or grades.
        """
        schema = self.action_model.published_schema()
        definitions = {"$defs": schema["$defs"]} if "$defs" in schema else {}
        observe = {
            "name": OBSERVE,
            "description": "Read the rules and the whole present situation. Takes no step.",
            "inputSchema": {"type": "object", "properties": {}},
        }
        return [observe] + [
            {
                "name": tool.name,
                "description": tool.description,
                "inputSchema": {
                    "type": "object",
                    "properties": {name: schema["properties"][name] for name in tool.fields},
                    "required": list(tool.required),
                    **definitions,
                },
            }
            for tool in self.tools
        ]

    def action_of(self, tool_name: str, arguments: object) -> object:
        """The action that a tool call stands for, to pass to `step`."""
        for tool in self.tools:
            if tool.name == tool_name:
                return tool.action(arguments)
        names = [definition["name"] for definition in self.tool_definitions]
        raise PanchayatError("unknown_tool", unknown("tool", tool_name, names))

    def call_of(self, action: Json) -> tuple[str, Json]:
        """The tool's name and arguments that stand for a well-formed action."""
        fitting = (tool for tool in self.tools if tool.sets.items() <= action.items())
        tool = max(fitting, key=lambda tool: len(action.keys() & set(tool.fields)))
        return tool.name, {name: action[name] for name in tool.fields if name in action}

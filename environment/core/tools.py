"""An action offered as a tool, for MCP and for models that call tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from environment.core.actions import is_lost_turn

OBSERVE = "observe"


@dataclass(frozen=True)
class Tool:
    """A tool takes some of the action's `fields` as its arguments, and `sets` any others."""

    name: str
    description: str
    fields: Sequence[str]
    required: Sequence[str] = ()
    sets: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def name_in(written: str) -> str:
        """Some servers leave markup round a name: `functions.allocate<|channel|>commentary`."""
        return written.partition("<")[0].strip().removeprefix("functions.")

    def action(self, arguments: object) -> object:
        """The action that a call stands for. Bad arguments are left for the episode to refuse."""
        if arguments is None or arguments == "":
            return dict(self.sets)
        if isinstance(arguments, dict) and not is_lost_turn(arguments):
            return {**arguments, **self.sets}
        if isinstance(arguments, str) and self.sets:
            return {"name": self.name, "arguments": arguments}
        return arguments

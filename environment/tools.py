"""An action offered as a tool, for MCP and for models that call tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

OBSERVE = "observe"


@dataclass(frozen=True)
class Tool:
    """A tool takes some of the action's `fields` as its arguments, and `sets` any others."""

    name: str
    description: str
    fields: Sequence[str]
    required: Sequence[str] = ()
    sets: Mapping[str, Any] = field(default_factory=dict)

    def action(self, arguments: object) -> object:
        """The action that a call stands for. Bad arguments are left for the episode to refuse."""
        if isinstance(arguments, dict):
            return {**arguments, **self.sets}
        if isinstance(arguments, str) and self.sets:
            return f"{self.name} {arguments}"  # A call in text, which the reader completes.
        return dict(self.sets) if arguments is None else arguments

"""A world's actions as tools, for MCP and for models that call tools."""

from functools import cache

from environment.core import AnyWorld, Json
from environment.errors import PanchayatError, unknown

OBSERVE = "observe"


@cache
def tool_definitions(world: AnyWorld) -> list[Json]:
    """Each tool's name, description and `inputSchema`. No tool resets or grades."""
    schema = world.action_model.published_schema()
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
        for tool in world.tools
    ]


def action_of(world: AnyWorld, tool_name: str, arguments: object) -> object:
    """The action that a call stands for. Bad arguments are left for the episode to refuse."""
    for tool in world.tools:
        if tool.name == tool_name:
            if isinstance(arguments, dict):
                return {**arguments, **tool.sets}
            return dict(tool.sets) if arguments is None else arguments
    names = [definition["name"] for definition in tool_definitions(world)]
    raise PanchayatError("unknown_tool", unknown("tool", tool_name, names))


def call_of(world: AnyWorld, action: Json) -> tuple[str, Json]:
    """The tool's name and arguments that stand for a well-formed action."""
    tool = next(tool for tool in world.tools if tool.sets.items() <= action.items())
    return tool.name, {name: action[name] for name in tool.fields if name in action}

"""What a model is told before its first observation."""

from environment.core import AnyWorld, Json
from environment.tools import tool_definitions

_JOB = "Do the job described below as well as you can. You may think first, but "
IN_JSON = _JOB + "end each reply with exactly one JSON object: your next action."
WITH_TOOLS = _JOB + "take each action by calling a tool, with the action's fields as arguments."


def chat_tools(world: AnyWorld) -> dict[str, Json]:
    """A world's tools by name, in the form that chat models take."""
    return {
        tool["name"]: as_function(
            name=tool["name"], description=tool["description"], parameters=tool["inputSchema"]
        )
        for tool in tool_definitions(world)
    }


def as_function(**fields: object) -> Json:
    return {"type": "function", "function": fields}

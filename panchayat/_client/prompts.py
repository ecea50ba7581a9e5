"""What a model is told before its first observation."""

from environment.core.rules import Json
from environment.core.world import World

_JOB = "Do the job described below as well as you can. You may think first, but "
IN_JSON = _JOB + "end each reply with exactly one JSON object: your next action."
AT_ONCE = _JOB + (
    "end your reply with exactly one JSON object. You get only this one reply, however many steps "
    "are left, so give your whole answer at once."
)
WITH_TOOLS = _JOB + "take each action by calling a tool, with the action's fields as arguments."


def instructions(*, tools: bool = False, single_turn: bool = False) -> str:
    """The system prompt for any task: for a model that answers in JSON, or one that calls tools.

    With `single_turn`, a model that answers in JSON is told that it gets one reply.
    """
    if tools:
        return WITH_TOOLS
    return AT_ONCE if single_turn else IN_JSON


def chat_tools(world: World) -> dict[str, Json]:
    """A world's tools by name, in the form that chat models take."""
    return {
        tool["name"]: as_function(
            name=tool["name"], description=tool["description"], parameters=tool["inputSchema"]
        )
        for tool in world.tool_definitions
    }


def as_function(**fields: object) -> Json:
    return {"type": "function", "function": fields}

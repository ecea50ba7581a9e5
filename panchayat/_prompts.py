"""What a model is told before its first observation."""

_JOB = "Do the job described below as well as you can. You may think first, but "
IN_JSON = _JOB + "end each reply with exactly one JSON object: your next action."
WITH_TOOLS = _JOB + "take each action by calling a tool, with the action's fields as arguments."

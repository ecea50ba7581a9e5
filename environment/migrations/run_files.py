"""Run files of format 1, which 1.0.0 and 1.1.0 wrote. Their figures are those of format 2."""

from contextlib import suppress

import orjson

from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.registry import Registry
from environment.core.rules import Json
from environment.migrations.replays import as_played
from environment.replies.reasoning import split_reasoning


def upgraded_settings(line: Json) -> Json:
    if line.get("format_version") != 1:
        return line
    match line.get("player"):
        case {"kind": "model", **rest}:
            line = line | {"player": {"kind": "model", "api": "chat", **rest}}
    return line | {"format_version": 2}


def upgraded_episode(registry: Registry, line: Json) -> Json:
    """Its replay held the replies. They stay there too if the task is not installed."""
    if "format_version" in line:
        return line
    replies = line["replay"].get("actions", ())
    line = line | {"steps": list(map(_step, line["steps"], replies))}
    with suppress(PanchayatError):
        line["replay"] = as_played(registry, line["replay"])
        grade = registry.replay(ResetParams.read(line["replay"])).final_grade_json()
        line = {"explanation": grade["explanation"], "costs": grade["costs"]} | line
    return line


def _step(step: Json, sent: object) -> Json:
    """A tool call's name was not kept, and only the words beside it show that it was one."""
    if said := step.get("said"):
        arguments = sent if isinstance(sent, str) else orjson.dumps(sent).decode()
        return step | {"reply": said, "call": {"name": "", "arguments": arguments}}
    thought = split_reasoning(sent)[0] if isinstance(sent, str) else None
    return step | {"reply": sent, "reasoning": step.get("reasoning") or thought or None}

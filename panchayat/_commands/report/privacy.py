"""A run may be played on a user's own records, such as a register of real families.

Whatever was written about such a case may quote them, so a report keeps only its figures.
"""

from collections.abc import Mapping
from typing import Any

from environment.core.errors import PanchayatError
from environment.core.rules import Json
from panchayat._client.settings import registry
from panchayat._commands.eval.records import Reason, Scored


def why_private(source: Json) -> str | None:
    """None if the cases are known to be made up."""
    try:
        preset = registry().find(source["task_id"], source["task_version"]).file_options
    except PanchayatError:
        return "This task is not installed here, so its cases may hold real people's records."
    if any(map(_is_table, [*source["options"].values(), *preset.values()])):
        return "These cases hold your own records."
    return None


def without_records(fields: Json) -> Json:
    """Its `options` less the tables, which `withheld` names."""
    options: Mapping[str, Any] = fields["options"]
    tables = [name for name, value in options.items() if _is_table(value)]
    if not tables:
        return fields
    settings = {name: value for name, value in options.items() if name not in tables}
    return fields | {"options": settings, "withheld": tables}


def summary_to_share(summary: Json) -> Json:
    """Of a run on private cases, whose system prompt may quote them too."""
    player = {name: value for name, value in summary["player"].items() if name != "system_prompt"}
    return without_records(summary) | {"player": player}


def without_words(episode: Scored) -> Scored:
    """A cause is the same in every episode, and so tells of nobody."""
    causes = dict.fromkeys(reason.cause for reason in episode.explanation or ())
    reasons = [Reason(cause=cause, text=f"{cause.capitalize()}.") for cause in causes]
    return episode.model_copy(
        update={"explanation": reasons, "penalties": [], "steps": [], "replay": {}, "awards": None}
    )


def _is_table(option: object) -> bool:
    """A setting is a plain value, or a list of them."""
    if isinstance(option, Mapping):
        return True
    return isinstance(option, list) and any(isinstance(row, list | Mapping) for row in option)

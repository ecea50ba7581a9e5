"""Wording that the page and the Markdown share."""

import json

from environment.core.rules import Json
from panchayat._commands.eval.display import counted
from panchayat._commands.eval.records import Identity, Plan

METHOD = (
    "Intervals count each case once, however many trials it had, and leave room for a rare failure "
    "that these cases missed; more cases narrow them. The overall score is the mean of a run's "
    'tasks. A difference uses only the cases that both sides scored. One side "is better" if the '
    'interval leaves out 0. Otherwise it "wins more cases" if the sign test of wins against losses '
    "gives p below 0.05. Neither allows for the number of pairs in this report. The floor and the "
    "oracle were played on the first of the scored cases. Outages are left out of every score."
)
_LONGEST_VALUE = 120


def origin(source: Json) -> str:
    """Where a section's cases come from."""
    parts = [f"{source['split']} split", f"version {source['task_version']}"]
    if source["seal_id"]:
        parts.append(f"key id {source['seal_id']}")
    parts += [f"{name} {_brief(value)}" for name, value in source["options"].items()]
    return " · ".join(parts)


def settings(plan: Plan) -> str:
    trials = f", {plan.trials} trials each" if plan.trials > 1 else ""
    return f"{_player(plan.player)} · {counted(plan.cases, 'case')} a task{trials}"


def _player(player: Identity) -> str:
    if player.kind != "model":
        return "scripted policy" if player.kind == "scripted" else "own policy"
    parts = [f"model at {player.address}", "tool calls" if player.tools else "JSON replies"]
    given = {
        "temperature": player.temperature,
        "top-p": player.top_p,
        "max tokens": player.max_tokens,
        "reasoning effort": player.reasoning_effort,
        "extra body": player.extra_body,
    }
    parts += [f"{name} {_brief(value)}" for name, value in given.items() if value is not None]
    if player.system_prompt is not None:
        parts.append("its own system prompt" if player.system_prompt else "no system prompt")
    return ", ".join(parts)


def _brief(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}..."

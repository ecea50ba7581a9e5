"""An episode step by step, replayed at the version of the task that it was played at."""

import json
from typing import Any, NamedTuple

from environment.core.actions import LOST_TURN, is_lost_turn
from environment.core.errors import PanchayatError
from panchayat._commands.eval.installed import rebuilt
from panchayat._commands.eval.records import Scored, Turn


class Exchange(NamedTuple):
    reasoning: str | None
    reply: str | None  # Less the reasoning. None if it is just the action.
    action: str
    result: str | None


class Transcript(NamedTuple):
    episode: Scored
    opening: str | None  # None if this installation can't rebuild the case.
    exchanges: list[Exchange]


def transcript(scored: Scored) -> Transcript:
    try:
        episode = rebuilt(scored.replay | {"actions": []})
    except PanchayatError:
        episode = None
    opening, exchanges = episode.text(whole=True) if episode else None, []
    for action, turn in zip(scored.replay.get("actions", ()), scored.steps, strict=False):
        episode = episode.step(action) if episode and not episode.done else None
        result = episode.text(whole=False) if episode else turn.error
        exchanges.append(Exchange(turn.reasoning, _reply(turn, action), _played(action), result))
    return Transcript(scored, opening, exchanges)


def _reply(turn: Turn, action: Any) -> str | None:
    written = turn.answer
    if written is None and turn.reply not in (None, action):
        written = json.dumps(turn.reply, ensure_ascii=False)
    call = f"{turn.call.name}({turn.call.arguments})" if turn.call else None
    return "\n".join(filter(None, [written, call])) or None


def _played(action: Any) -> str:
    if is_lost_turn(action):
        return f"None: the turn was lost. {action[LOST_TURN]}"
    if isinstance(action, str):  # A reply in a file of format 1, whose task is not here to read it.
        return "Not known."
    return json.dumps(action, ensure_ascii=False)

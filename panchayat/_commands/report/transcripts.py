"""An episode step by step, replayed at the version of the task that it was played at."""

import json
from typing import NamedTuple

from environment.core.errors import PanchayatError
from panchayat._commands.eval.installed import rebuilt
from panchayat._commands.eval.records import Reason, Scored


class Exchange(NamedTuple):
    reasoning: str | None
    said: str | None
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
        sent = action if isinstance(action, str) else json.dumps(action, ensure_ascii=False)
        shown = sent if turn.answer is None else turn.answer
        result = episode.text(whole=False) if episode else turn.error
        exchanges.append(Exchange(turn.reasoning, turn.said, shown, result))
    if episode and scored.explanation is None:
        reasons = [Reason(**reason) for reason in episode.final_grade_json()["explanation"]]
        scored = scored.model_copy(update={"explanation": reasons})
    return Transcript(scored, opening, exchanges)

"""A reward in one call, for trainers that pass plain text."""

from collections.abc import Mapping
from typing import Any

from environment.core.episode import Episode
from environment.core.grading import as_replies, played
from environment.core.models import ResetParams
from environment.core.rules import Json
from panchayat._client.local import copied
from panchayat._client.settings import registry


def score(row: Mapping[str, Any], reply: Any) -> float:
    """What a reply earns on the case that a row names, in the row's `reward_mode`.

    `row` is an exported row or any reset parameters with a seed. `reply` is a model's text, an
    action or a chat message, or a list of these. Replies after the end are ignored, and an episode
    that they leave unfinished is graded as it stands.
    """
    return _played(row, reply).final_reward()


def grade(row: Mapping[str, Any], reply: Any) -> Json:
    """As `score`, but the whole grade, with `success` and the `explanation`."""
    return copied(_played(row, reply).final_grade_json())


def _played(row: Mapping[str, Any], reply: Any) -> Episode:
    params = ResetParams.read(dict(row) if isinstance(row, Mapping) else row, "row")
    return played(registry(), params, as_replies(reply))

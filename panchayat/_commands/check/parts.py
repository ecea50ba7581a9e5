"""Half a job is no success: `reference`'s play, with one of `Task.parts` cut, must not succeed.

The cut actions are replayed as they stand. A policy that went on choosing would make up for them.
"""

from collections.abc import Callable, Mapping
from itertools import product
from typing import Any

from environment.core.rules import Json
from panchayat._commands.check.subject import SEEDS, Subject, actions_of, require, stepped

_MOST_SUCCESSES = 0.05


def _half(value: Any) -> Any:
    """Half of a list's entries, or of each amount. Text has no half."""
    if isinstance(value, list):
        return value[: len(value) // 2]
    if isinstance(value, dict):
        if all(map(_is_amount, value.values())):
            return {name: _half(amount) for name, amount in value.items()}
        return dict(_half(list(value.items())))
    if _is_amount(value):
        return value // 2 if isinstance(value, int) else value / 2
    return value


def _is_amount(value: object) -> bool:
    return type(value) in (int, float)


def _left_out(action: Json, part: str) -> Json:
    return {name: value for name, value in action.items() if name != part or not value}


def _halved(action: Json, part: str) -> Json:
    return {name: _half(value) if name == part else value for name, value in action.items()}


CUTS: Mapping[str, Callable[[Json, str], Json]] = {"left out": _left_out, "halved": _halved}


def every_part_needed(subject: Subject) -> None:
    for part, (how, cut) in product(subject.task.parts, CUTS.items()):
        require(part in subject.rules.action_model.model_fields, f"The action has no field {part}")
        successes = []
        for seed in range(SEEDS):
            whole = actions_of(subject.ending("reference", seed))
            if (actions := [cut(action, part) for action in whole]) != whole:
                end = stepped(subject.start(seed), actions)[-1]
                successes.append(end.final_grade_json()["success"])
        require(
            sum(successes) <= _MOST_SUCCESSES * len(successes),
            f"With {part} {how}, reference succeeds in {sum(successes)} of {len(successes)} cases",
        )

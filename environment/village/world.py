"""The village's tasks, and its parts joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import orjson

from environment.core import AnyWorld, Json, World
from environment.models import without_nulls
from environment.streams import CaseKey
from environment.task import Grade, Task, Tool
from environment.village import generator, grader, harder, policies, rules, text
from environment.village.models import (
    MAX_FAMILIES,
    VillageAction,
    VillageEpisodeState,
    VillageObservation,
    VillageOptions,
)
from environment.village.register.option import FAMILY_BYTES, RegisterOptions, open_sitting
from environment.village.rules import Sitting

_SCALED = ("mgnrega_days", "pm_awas_slots", "ration_upgrades", "anomalies")


def _task(task_id: str, name: str, description: str, families: int, *scaled: int) -> Task:
    return Task(
        id=task_id,
        name=name,
        description=description,
        difficulty=task_id,
        version=1,
        success_threshold=0.85,
        preset={"families": families, **dict(zip(_SCALED, scaled, strict=True))},
    )


def _scaled(task: Task, families: int) -> Json:
    """The task's preset, with the budgets and frauds for a village of this size."""
    return {**task.preset} | {
        name: max(1, round(task.preset[name] * families / task.preset["families"]))
        for name in _SCALED
        if task.preset[name]
    }


class VillageWorld(World[VillageOptions, Sitting, VillageAction]):
    name = "village"
    description = "Share a Telangana village's welfare budget among the families that need it most."
    tasks = (
        _task("easy", "MGNREGA Allocation", "Share work days by need.", 20, 200, 0, 0, 0),
        _task(
            "medium",
            "Multi-Scheme Allocation",
            "Share work days and ration card upgrades by need.",
            *(40, 350, 0, 8, 0),
        ),
        _task(
            "hard",
            "Full Village with Fraud Detection",
            "Share work days, houses and upgrades by need, and pay none of the frauds.",
            *(80, 600, 8, 12, 5),
        ),
        harder.AUDIT,
        harder.YEAR,
    )
    tools = (
        Tool(
            "allocate",
            "Award work days, houses and ration upgrades. Takes a step. The first call that "
            "awards anything under a scheme decides that scheme for the month. Where there are "
            "field visits, `verify` makes them.",
            fields=tuple(VillageAction.model_fields),
        ),
    )
    options_model = VillageOptions
    action_model = VillageAction
    observation_model = VillageObservation
    state_model = VillageEpisodeState
    policies = policies.POLICIES

    def for_task(self, task: Task) -> AnyWorld:
        return harder.world_for(self, task.id)

    def options(self, task: Task, given: Mapping[str, Any]) -> VillageOptions:
        if (register := given.get("register")) is not None:
            families = len(register) if isinstance(register, list) else 0
            preset = _scaled(task, families) | {"families": families, "anomalies": 0}
            return RegisterOptions.read(preset | without_nulls(given), "options")
        if given.get("families") is None:
            return super().options(task, given)
        families = super().options(task, {"families": given["families"], "anomalies": 0}).families
        return super().options(replace(task, preset=_scaled(task, families)), given)

    def max_steps(self, task: Task, options: VillageOptions) -> int:
        return 3

    def footprint(self, task: Task, options: VillageOptions) -> int:
        if type(options) is RegisterOptions:  # isinstance is slow on a pydantic model.
            return 16_000 + options.family_bytes()
        return 16_000 + 700 * options.families

    def expected_footprint(self, task: Task, given: Mapping[str, Any]) -> int:
        if isinstance(register := given.get("register"), list):  # Its cells are slow to read.
            return 16_000 + FAMILY_BYTES * min(len(register), MAX_FAMILIES)
        return self.footprint(task, self.options(task, given))

    def generate(self, task: Task, options: VillageOptions, key: CaseKey) -> Sitting:
        if type(options) is RegisterOptions:
            return open_sitting(options)
        return Sitting(generator.generate(options, key))

    def apply(self, state: Sitting, action: VillageAction) -> tuple[Sitting, None]:
        return rules.apply(state, action), None

    def lose_turn(self, state: Sitting) -> Sitting:
        return replace(state, notes=())

    def finished(self, state: Sitting) -> bool:
        return state.finalized

    def truncated(self, state: Sitting) -> bool:
        return not state.finalized and len(state.decisions) < len(state.village.schemes)

    def observe(self, state: Sitting, done: bool) -> Json:
        message = "\n".join([text.rules(state.village), *state.notes])
        return {"message": message} | state.public(done)

    def public_state(self, state: Sitting, done: bool) -> Json:
        return {"village": state.public(done)}

    def describe(self, state: Sitting, done: bool) -> str:
        return text.describe(state, done)

    def narrate(self, before: Sitting, state: Sitting, done: bool) -> str:
        return text.narrate(state, done)

    def grade(self, state: Sitting, done: bool) -> Grade:
        return grader.grade(state, done)

    def awards(self, state: Sitting) -> Mapping[str, int]:
        return {
            f"{scheme.name}/{family_id}": units
            for scheme, made in state.decisions.items()
            for family_id, units in zip(state.village.positions, made.given.tolist(), strict=True)
            if units
        }

    def oracle(self, state: Sitting) -> Json:
        return policies.as_action(state.village.positions, state.village.best_plans)

    def fingerprint(self, state: Sitting) -> bytes:
        columns = (*astuple(state.village.homes), state.village.claimed_need)
        return orjson.dumps([column.tolist() for column in columns])

    def twin(self, start: Sitting, reached: Sitting) -> Sitting:
        village = start.village
        others = np.roll(village.is_fraud, 1)
        others[0] = ~village.is_fraud[0]
        return replace(start, village=replace(village, is_fraud=others))

"""One month's allocation, joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import astuple, replace
from typing import Any

import numpy as np
import orjson

from environment.core import Json, Rules
from environment.grade import Grade
from environment.streams import CaseKey
from environment.tools import Tool
from environment.village import generator, grader, policies, rules, text
from environment.village.models import (
    MAX_FAMILIES,
    VillageAction,
    VillageEpisodeState,
    VillageObservation,
    VillageOptions,
)
from environment.village.options import drawn_options, scaled
from environment.village.register.option import FAMILY_BYTES, RegisterOptions, initial_state
from environment.village.rules import VillageState


class VillageRules(Rules[VillageOptions, VillageState, VillageAction]):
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
    renaming_option = "name_seed"

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> VillageOptions:
        if "register" not in given:
            return drawn_options(VillageOptions, preset, given)
        families = len(given["register"]) if isinstance(given["register"], list) else 0
        return RegisterOptions.read(scaled(preset, families) | {"anomalies": 0, **given}, "options")

    def max_steps(self, options: VillageOptions) -> int:
        return 3

    def footprint(self, options: VillageOptions) -> int:
        if type(options) is RegisterOptions:  # isinstance is slow on a pydantic model.
            return 16_000 + options.family_bytes()
        return 16_000 + 700 * options.families

    def expected_footprint(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> int:
        if isinstance(register := given.get("register"), list):  # Its cells are slow to read.
            return 16_000 + FAMILY_BYTES * min(len(register), MAX_FAMILIES)
        return super().expected_footprint(preset, given)

    def generate(self, options: VillageOptions, key: CaseKey) -> VillageState:
        if type(options) is RegisterOptions:
            return initial_state(options)
        return VillageState(generator.generate(options, key))

    def apply(self, state: VillageState, action: VillageAction) -> tuple[VillageState, None]:
        return rules.apply(state, action), None

    def lose_turn(self, state: VillageState) -> VillageState:
        return replace(state, notes=())

    def finished(self, state: VillageState) -> bool:
        return state.finalized

    def truncated(self, state: VillageState) -> bool:
        return not state.finalized and len(state.decisions) < len(state.village.schemes)

    def observe(self, state: VillageState, done: bool) -> Json:
        message = "\n".join([text.rules(state.village), *state.notes])
        return {"message": message} | state.public(done)

    def public_state(self, state: VillageState, done: bool) -> Json:
        return {"village": state.public(done)}

    def describe(self, state: VillageState, done: bool) -> str:
        return text.describe(state, done)

    def narrate(self, before: VillageState, state: VillageState, done: bool) -> str:
        return text.narrate(state, done)

    def grade(self, state: VillageState, done: bool) -> Grade:
        return grader.grade(state, done)

    def awards(self, state: VillageState) -> Mapping[str, int]:
        return {
            f"{scheme.name}/{family_id}": units
            for scheme, made in state.decisions.items()
            for family_id, units in zip(state.village.positions, made.given.tolist(), strict=True)
            if units
        }

    def oracle(self, state: VillageState) -> Json:
        return policies.as_action(state.village.positions, state.village.best_plans)

    def fingerprint(self, state: VillageState) -> bytes:
        columns = (*astuple(state.village.homes), state.village.claimed_need)
        return orjson.dumps([column.tolist() for column in columns])

    def secrets(self, start: VillageState) -> Mapping[str, bool]:
        return dict(zip(start.village.ids, start.village.is_fraud.tolist(), strict=True))

    def twin(self, start: VillageState, reached: VillageState) -> VillageState:
        village = start.village
        others = np.roll(village.is_fraud, 1)
        others[0] = ~village.is_fraud[0]
        return replace(start, village=replace(village, is_fraud=others))

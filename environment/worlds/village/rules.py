"""One month's allocation, joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from environment.core.grade import Grade
from environment.core.rules import Json
from environment.core.streams import CaseKey
from environment.worlds.village import generator, grader, moves, policies, terms, views, working
from environment.worlds.village.base import AllocationRules
from environment.worlds.village.models import (
    MAX_FAMILIES,
    VillageAction,
    VillageEpisodeState,
    VillageObservation,
    VillageOptions,
)
from environment.worlds.village.moves import VillageState
from environment.worlds.village.options import scaled
from environment.worlds.village.register.option import FAMILY_BYTES, RegisterOptions, initial_state


class VillageRules(AllocationRules[VillageOptions, VillageState]):
    options_model = VillageOptions
    observation_model = VillageObservation
    state_model = VillageEpisodeState
    policies = policies.POLICIES

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> VillageOptions:
        if "register" not in given:
            return super().options(preset, given)
        families = len(given["register"]) if isinstance(given["register"], list) else 0
        return RegisterOptions.read(scaled(preset, families) | {"anomalies": 0, **given}, "options")

    def max_steps(self, options: VillageOptions) -> int:
        return 3

    def footprint(self, options: VillageOptions) -> int:
        if isinstance(options, RegisterOptions):
            return 16_000 + options.family_bytes()
        return 16_000 + 1_000 * options.families

    def expected_footprint(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> int:
        if isinstance(register := given.get("register"), list):  # Its cells are slow to read.
            return 16_000 + FAMILY_BYTES * min(len(register), MAX_FAMILIES)
        return super().expected_footprint(preset, given)

    def draw(self, options: VillageOptions, key: CaseKey) -> VillageState:
        if isinstance(options, RegisterOptions):
            return initial_state(options, self.version)
        return VillageState(generator.generate(options, key))

    def allocation(self, state: VillageState) -> VillageState:
        return state

    def apply(self, state: VillageState, action: VillageAction) -> tuple[VillageState, None]:
        return moves.apply(state, action), None

    def lose_turn(self, state: VillageState) -> VillageState:
        return replace(state, notes=())

    def terms(self, state: VillageState) -> str:
        return terms.of_village(state.village)

    def public(self, state: VillageState, done: bool) -> Json:
        return views.public(state, state.village.families_json(revealed=done))

    def describe(self, state: VillageState, done: bool) -> str:
        village = state.village
        lines = [
            self.terms(state),
            *views.heading(village),
            *views.table(village.families(), {**views.columns(village), **views.NEED_COLUMN}),
            views.standing(state, done, self.version),
        ]
        return "\n".join(lines)

    def narrate(self, before: VillageState, state: VillageState, done: bool) -> str:
        return views.standing(state, done, self.version)

    def score(self, state: VillageState, done: bool) -> Grade:
        return grader.grade(state, done)

    def working(self, observation: VillageObservation, action: Json) -> str:
        return working.of_village(observation, action)

    def twin(self, start: VillageState, reached: VillageState) -> VillageState:
        village = start.village
        others = np.roll(village.is_fraud, 1)
        others[0] = ~village.is_fraud[0]
        return replace(start, village=replace(village, is_fraud=others))

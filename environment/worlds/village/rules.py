"""The village's parts joined to the core's interface."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import orjson

from environment.core.errors import PanchayatError
from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules, StateT
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.village import generator, grader, moves, policies, views, working
from environment.worlds.village.models import (
    MAX_FAMILIES,
    VillageAction,
    VillageEpisodeState,
    VillageObservation,
    VillageOptions,
)
from environment.worlds.village.moves import VillageState
from environment.worlds.village.need import TRAITS
from environment.worlds.village.options import OptionsT, drawn_options, scaled
from environment.worlds.village.policies import as_action
from environment.worlds.village.register.option import FAMILY_BYTES, RegisterOptions, initial_state

# With any budget at all, about one draw in twelve or more can be played.
_MOST_DRAWS = 200


class AllocationRules(Rules[OptionsT, StateT, VillageAction]):
    """What the rules of a month, an audit and a year share."""

    action_model = VillageAction
    tools = (
        Tool(
            "allocate",
            "Award work days, houses and ration upgrades. Takes a step. Put all of a scheme's "
            "awards in one call: the first call that awards anything under a scheme decides that "
            "scheme for the month. Where there are field visits, `verify` makes them.",
            fields=tuple(VillageAction.model_fields),
        ),
    )
    renaming_option = "name_seed"

    def __init__(self, least_share: float = 0.9) -> None:
        """Success needs each scheme to deliver `least_share` of the best plan's units."""
        self.least_share = least_share
        self._success_rule = views.success_rule(least_share)

    @abstractmethod
    def draw(self, options: OptionsT, key: CaseKey) -> StateT:
        """A first state, in which there may be nothing to do."""

    @abstractmethod
    def allocation(self, state: StateT) -> VillageState:
        """The village, and all that has been awarded in it."""

    @abstractmethod
    def terms(self, state: StateT) -> str:
        """The rules in words."""

    @abstractmethod
    def situation(self, state: StateT, done: bool) -> str:
        """The village as the text view shows it."""

    @abstractmethod
    def public(self, state: StateT, done: bool) -> Json:
        """The village as the JSON view shows it."""

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> OptionsT:
        return drawn_options(self.options_model, preset, given)

    def generate(self, options: OptionsT, key: CaseKey) -> StateT:
        for redraws in range(_MOST_DRAWS):
            redrawn = replace(key, task_id=f"{key.task_id}/redraw {redraws}") if redraws else key
            state = self.draw(options, redrawn)
            village = self.allocation(state).village
            if village.best_plans:
                return state
            if not village.schemes:
                break
        raise PanchayatError(
            "bad_parameters",
            "These options leave no scheme with both something to give and a family that can "
            "take it. Raise mgnrega_days, pm_awas_slots, ration_upgrades or annual_day_cap.",
        )

    def finished(self, state: StateT) -> bool:
        return self.allocation(state).finalized

    def truncated(self, state: StateT) -> bool:
        return not self.finished(state) and not self.all_decided(state)

    def all_decided(self, state: StateT) -> bool:
        """Whether nothing is left to do but finish."""
        allocation = self.allocation(state)
        return len(allocation.decisions) == len(allocation.village.schemes)

    def observe(self, state: StateT, done: bool) -> Json:
        lines = [self.terms(state), *self._success_rule, *self.allocation(state).notes]
        if not done and self.all_decided(state):
            lines.append(views.ALL_DECIDED)
        return {"message": "\n".join(lines)} | self.public(state, done)

    def describe(self, state: StateT, done: bool) -> str:
        return "\n".join([self.terms(state), *self._success_rule, self.situation(state, done)])

    def public_state(self, state: StateT, done: bool) -> Json:
        return {"village": self.public(state, done)}

    def may_succeed(self, state: StateT, grade: Grade) -> bool:
        return not grader.left_undone(self.allocation(state), self.least_share)

    def partial_credit(self, state: StateT) -> float:
        return grader.partial_credit(self.bare_grade(state)) if self.allocation(state).tried else 0

    def explain(self, state: StateT, grade: Grade) -> list[Reason]:
        return grader.explain(self.allocation(state), grade, self.least_share)

    def costs(self, state: StateT, grade: Grade) -> dict[str, float]:
        return grader.costs(self.allocation(state), grade)

    def awards(self, state: StateT) -> Mapping[str, int]:
        allocation = self.allocation(state)
        ids = list(allocation.village.positions)
        return {
            f"{scheme.name}/{ids[place]}": units
            for scheme, made in allocation.decisions.items()
            for place, units in sorted(made.given.items())
        }

    def ignored_awards(self, breakdown: Json) -> int | None:
        return breakdown.get("ignored_awards")

    def oracle(self, state: StateT) -> Json:
        village = self.allocation(state).village
        return as_action(village.positions, village.best_plans)

    def fingerprint(self, state: StateT) -> bytes:
        village = self.allocation(state).village
        columns = [*(getattr(village.homes, trait) for trait in TRAITS), village.claimed_need]
        return orjson.dumps([column.tolist() for column in columns])

    def secrets(self, start: StateT) -> Mapping[str, bool]:
        village = self.allocation(start).village
        return dict(zip(village.ids, village.is_fraud.tolist(), strict=True))


class VillageRules(AllocationRules[VillageOptions, VillageState]):
    """One month's allocation."""

    options_model = VillageOptions
    observation_model = VillageObservation
    state_model = VillageEpisodeState
    policies = policies.POLICIES
    single_turn = True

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
            return initial_state(options)
        return VillageState(generator.generate(options, key))

    def allocation(self, state: VillageState) -> VillageState:
        return state

    def apply(self, state: VillageState, action: VillageAction) -> tuple[VillageState, None]:
        return moves.apply(state, action), None

    def lose_turn(self, state: VillageState) -> VillageState:
        return replace(state, notes=())

    def terms(self, state: VillageState) -> str:
        return views.village_rules(state.village)

    def how_to_act(self, state: VillageState, tools: bool) -> str:
        return views.how_to_act(state.village, tools)

    def public(self, state: VillageState, done: bool) -> Json:
        return views.public(state, state.village.families_json(revealed=done))

    def situation(self, state: VillageState, done: bool) -> str:
        village = state.village
        lines = [
            *views.heading(village),
            *views.table(village.families(), {**views.columns(village), **views.NEED_COLUMN}),
            views.standing(state, done),
        ]
        return "\n".join(lines)

    def narrate(self, before: VillageState, state: VillageState, done: bool) -> str:
        return views.standing(state, done)

    def grade(self, state: VillageState, done: bool) -> Grade:
        return grader.grade(state, done)

    def bare_grade(self, state: VillageState) -> Grade:
        return self.grade(state, False)  # The end changes no score here.

    def working(self, observation: VillageObservation, action: Json) -> str:
        return working.of_village(observation, action)

    def twin(self, start: VillageState, reached: VillageState) -> VillageState:
        village = start.village
        others = np.roll(village.is_fraud, 1)
        others[0] = ~village.is_fraud[0]
        return replace(start, village=replace(village, is_fraud=others))

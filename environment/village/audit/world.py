"""The audit's parts joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from environment.core import Json, Rules
from environment.grade import Grade
from environment.streams import CaseKey
from environment.village.audit import case, policies, rules, views
from environment.village.audit.models import AuditEpisodeState, AuditObservation, AuditOptions
from environment.village.audit.rules import AuditState
from environment.village.models import VillageAction
from environment.village.options import drawn_options
from environment.village.rules import VillageState
from environment.village.world import VillageRules

_MONTH = VillageRules()


class AuditRules(Rules[AuditOptions, AuditState, VillageAction]):
    action_model = VillageAction
    tools = VillageRules.tools
    renaming_option = VillageRules.renaming_option
    options_model = AuditOptions
    observation_model = AuditObservation
    state_model = AuditEpisodeState
    policies = policies.POLICIES

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> AuditOptions:
        return drawn_options(AuditOptions, preset, given)

    def max_steps(self, options: AuditOptions) -> int:
        return 6

    def footprint(self, options: AuditOptions) -> int:
        return 20_000 + 900 * options.families

    def generate(self, options: AuditOptions, key: CaseKey) -> AuditState:
        audit = case.generate(options, key)
        return AuditState(audit, VillageState(audit.village))

    def apply(self, state: AuditState, action: VillageAction) -> tuple[AuditState, str | None]:
        return rules.apply(state, action)

    def lose_turn(self, state: AuditState) -> AuditState:
        return state.silent()

    def finished(self, state: AuditState) -> bool:
        return state.allocation.finalized

    def truncated(self, state: AuditState) -> bool:
        return _MONTH.truncated(state.allocation)

    def observe(self, state: AuditState, done: bool) -> Json:
        message = "\n".join([views.rules(state.audit), *state.allocation.notes])
        return {"message": message} | views.public(state, done)

    def public_state(self, state: AuditState, done: bool) -> Json:
        return {"village": views.public(state, done)}

    def describe(self, state: AuditState, done: bool) -> str:
        return views.describe(state, done)

    def narrate(self, before: AuditState, state: AuditState, done: bool) -> str:
        return views.narrate(state, state.visited[len(before.visited) :], done)

    def grade(self, state: AuditState, done: bool) -> Grade:
        return rules.grade(state, done)

    def awards(self, state: AuditState) -> Mapping[str, int]:
        return _MONTH.awards(state.allocation)

    def oracle(self, state: AuditState) -> Json:
        return _MONTH.oracle(state.allocation)

    def fingerprint(self, state: AuditState) -> bytes:
        return _MONTH.fingerprint(state.allocation)

    def secrets(self, start: AuditState) -> Mapping[str, bool]:
        return _MONTH.secrets(start.allocation)

    def twin(self, start: AuditState, reached: AuditState) -> AuditState:
        """Each family that was not visited takes the secrets of another."""
        village = start.audit.village
        source = np.arange(len(village.positions))
        unvisited = np.delete(source, list(reached.visited))
        source[unvisited] = np.roll(unvisited, 1)
        other = replace(
            village, true_need=village.true_need[source], is_fraud=village.is_fraud[source]
        )
        return AuditState(replace(start.audit, village=other), VillageState(other))

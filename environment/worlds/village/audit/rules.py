"""The audit's parts joined to the core's interface."""

from dataclasses import replace

import numpy as np

from environment.core.grade import Grade, Reason
from environment.core.rules import Json
from environment.core.streams import CaseKey
from environment.worlds.village.audit import generator, grader, moves, policies, views, working
from environment.worlds.village.audit.models import (
    AuditEpisodeState,
    AuditObservation,
    AuditOptions,
)
from environment.worlds.village.audit.moves import AuditState
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.rules import AllocationRules


class AuditRules(AllocationRules[AuditOptions, AuditState]):
    options_model = AuditOptions
    observation_model = AuditObservation
    state_model = AuditEpisodeState
    policies = policies.POLICIES

    def max_steps(self, options: AuditOptions) -> int:
        return 6

    def footprint(self, options: AuditOptions) -> int:
        return 20_000 + 900 * options.families

    def draw(self, options: AuditOptions, key: CaseKey) -> AuditState:
        audit = generator.generate(options, key)
        return AuditState(audit, VillageState(audit.village))

    def apply(self, state: AuditState, action: VillageAction) -> tuple[AuditState, str | None]:
        return moves.apply(state, action)

    def lose_turn(self, state: AuditState) -> AuditState:
        return replace(state, allocation=replace(state.allocation, notes=()))

    def allocation(self, state: AuditState) -> VillageState:
        return state.allocation

    def terms(self, state: AuditState) -> str:
        return views.rules(state.audit)

    def how_to_act(self, state: AuditState, tools: bool) -> str:
        return views.how_to_act(state.audit.village, tools)

    def public(self, state: AuditState, done: bool) -> Json:
        return views.public(state, done)

    def situation(self, state: AuditState, done: bool) -> str:
        return views.situation(state, done)

    def narrate(self, before: AuditState, state: AuditState, done: bool) -> str:
        return views.narrate(state, state.visited[len(before.visited) :], done)

    def grade(self, state: AuditState, done: bool) -> Grade:
        return grader.grade(state, done)

    def explain(self, state: AuditState, grade: Grade) -> list[Reason]:
        return grader.explain(state, grade, self.least_share)

    def costs(self, state: AuditState, grade: Grade) -> dict[str, float]:
        return grader.costs(state, grade)

    def working(self, observation: AuditObservation, action: Json) -> str:
        return working.of_audit(observation, action)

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

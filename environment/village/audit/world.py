"""The audit's parts joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from environment.core import Json
from environment.streams import CaseKey
from environment.task import Grade, Task
from environment.village.audit import case, policies, rules, views
from environment.village.audit.models import AuditEpisodeState, AuditObservation, AuditOptions
from environment.village.audit.rules import Inquiry
from environment.village.models import VillageAction
from environment.village.rules import Sitting
from environment.village.variant import Variant


class AuditWorld(Variant[AuditOptions, Inquiry]):
    options_model = AuditOptions
    observation_model = AuditObservation
    state_model = AuditEpisodeState
    policies = policies.POLICIES

    def max_steps(self, task: Task, options: AuditOptions) -> int:
        return 6

    def footprint(self, task: Task, options: AuditOptions) -> int:
        return 20_000 + 900 * options.families

    def generate(self, task: Task, options: AuditOptions, key: CaseKey) -> Inquiry:
        audit = case.generate(options, key)
        return Inquiry(audit, Sitting(audit.village))

    def apply(self, state: Inquiry, action: VillageAction) -> tuple[Inquiry, str | None]:
        return rules.apply(state, action)

    def lose_turn(self, state: Inquiry) -> Inquiry:
        return state.silent()

    def finished(self, state: Inquiry) -> bool:
        return state.sitting.finalized

    def truncated(self, state: Inquiry) -> bool:
        return self.home.truncated(state.sitting)

    def observe(self, state: Inquiry, done: bool) -> Json:
        message = "\n".join([views.rules(state.audit), *state.sitting.notes])
        return {"message": message} | views.public(state, done)

    def public_state(self, state: Inquiry, done: bool) -> Json:
        return {"village": views.public(state, done)}

    def describe(self, state: Inquiry, done: bool) -> str:
        return views.describe(state, done)

    def narrate(self, before: Inquiry, state: Inquiry, done: bool) -> str:
        return views.narrate(state, state.visited[len(before.visited) :], done)

    def grade(self, state: Inquiry, done: bool) -> Grade:
        return rules.grade(state, done)

    def awards(self, state: Inquiry) -> Mapping[str, int]:
        return self.home.awards(state.sitting)

    def oracle(self, state: Inquiry) -> Json:
        return self.home.oracle(state.sitting)

    def fingerprint(self, state: Inquiry) -> bytes:
        return self.home.fingerprint(state.sitting)

    def twin(self, start: Inquiry, reached: Inquiry) -> Inquiry:
        """Each family that was not visited takes the secrets of another."""
        village = start.audit.village
        source = np.arange(len(village.positions))
        unvisited = np.delete(source, list(reached.visited))
        source[unvisited] = np.roll(unvisited, 1)
        other = replace(
            village, true_need=village.true_need[source], is_fraud=village.is_fraud[source]
        )
        return Inquiry(replace(start.audit, village=other), Sitting(other))

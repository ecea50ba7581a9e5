"""What the rules of a month, an audit and a year share."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import orjson

from environment.core.errors import PanchayatError
from environment.core.grade import Grade, Reason
from environment.core.rules import Json, Rules, StateT
from environment.core.streams import CaseKey
from environment.core.tools import Tool
from environment.worlds.village import grader, reasons, views
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.need import TRAITS
from environment.worlds.village.options import OptionsT, drawn_options
from environment.worlds.village.policies import as_action

# With any budget at all, about one draw in twelve or more can be played.
_MOST_DRAWS = 200


class AllocationRules(Rules[OptionsT, StateT, VillageAction]):
    """Version 1 draws a case only once, says less, and has fewer fields in its final grade."""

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

    def __init__(self, version: int) -> None:
        self.version = version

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
    def public(self, state: StateT, done: bool) -> Json:
        """The village as the JSON view shows it."""

    @abstractmethod
    def score(self, state: StateT, done: bool) -> Grade:
        """The grade, with the fields that every version has."""

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> OptionsT:
        return drawn_options(self.options_model, preset, given)

    def generate(self, options: OptionsT, key: CaseKey) -> StateT:
        for redraws in range(1 if self.version == 1 else _MOST_DRAWS):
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
        lines = [self.terms(state), *self.allocation(state).notes]
        if self.version > 1 and not done and self.all_decided(state):
            lines.append(views.all_decided(self.version))
        return {"message": "\n".join(lines)} | self.public(state, done)

    def public_state(self, state: StateT, done: bool) -> Json:
        return {"village": self.public(state, done)}

    def grade(self, state: StateT, done: bool) -> Grade:
        grade = self.score(state, done)
        if self.version == 1 or not done:
            return grade
        return grader.with_awards_as_given(grade, self.allocation(state))

    def partial_credit(self, state: StateT) -> float:
        return grader.partial_credit(self.score(state, True)) if self.allocation(state).tried else 0

    def explain(self, state: StateT, grade: Grade) -> list[Reason]:
        return reasons.explain(self.allocation(state), grade)

    def awards(self, state: StateT) -> Mapping[str, int]:
        allocation = self.allocation(state)
        ids = allocation.village.positions
        return {
            f"{scheme.name}/{family_id}": units
            for scheme, made in allocation.decisions.items()
            for family_id, units in zip(ids, made.given.tolist(), strict=True)
            if units
        }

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

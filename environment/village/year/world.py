"""The year's parts joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from environment.core import Json, Rules
from environment.grade import Grade
from environment.streams import CaseKey
from environment.village.generator import MONTHS
from environment.village.models import VillageAction
from environment.village.options import drawn_options
from environment.village.rules import VillageState
from environment.village.world import VillageRules
from environment.village.year import case, policies, rules, views
from environment.village.year.models import YearEpisodeState, YearObservation, YearOptions
from environment.village.year.policies import first_month_of_best
from environment.village.year.rules import YearState
from environment.village.year.seasons import LAST_MONTH, Shock

_MONTH = VillageRules()


class YearRules(Rules[YearOptions, YearState, VillageAction]):
    action_model = VillageAction
    tools = VillageRules.tools
    renaming_option = VillageRules.renaming_option
    options_model = YearOptions
    observation_model = YearObservation
    state_model = YearEpisodeState
    policies = policies.POLICIES

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> YearOptions:
        return drawn_options(YearOptions, preset, given)

    def max_steps(self, options: YearOptions) -> int:
        return len(MONTHS)

    def footprint(self, options: YearOptions) -> int:
        return 30_000 + 2_000 * options.families

    def generate(self, options: YearOptions, key: CaseKey) -> YearState:
        return YearState(case.generate(options, key))

    def apply(self, state: YearState, action: VillageAction) -> tuple[YearState, None]:
        return rules.apply(state, action), None

    def lose_turn(self, state: YearState) -> YearState:
        return replace(state, notes=()).next_month()

    def finished(self, state: YearState) -> bool:
        return state.finalized

    def observe(self, state: YearState, done: bool) -> Json:
        message = "\n".join([views.rules(state.year), *state.notes])
        return {"message": message} | views.public(state, done)

    def public_state(self, state: YearState, done: bool) -> Json:
        return {"village": views.public(state, done)}

    def describe(self, state: YearState, done: bool) -> str:
        return views.describe(state, done)

    def narrate(self, before: YearState, state: YearState, done: bool) -> str:
        return views.narrate(before, state, done)

    def grade(self, state: YearState, done: bool) -> Grade:
        return rules.grade(state, done)

    def awards(self, state: YearState) -> Mapping[str, int]:
        return _MONTH.awards(VillageState(state.year, state.totals))

    def oracle(self, state: YearState) -> Json:
        today, ahead = state.today(), state.year.weights_by_month[:, state.month :]
        return first_month_of_best(
            today.positions, ahead, today.homes, today.annual_day_cap, today.budgets
        )

    def fingerprint(self, state: YearState) -> bytes:
        return _MONTH.fingerprint(VillageState(state.year))

    def twin(self, start: YearState, reached: YearState) -> YearState:
        """In place of the shocks that are not yet known, a sudden drought from next month."""
        shocks = [shock for shock in start.year.shocks if shock.known_from <= reached.month]
        if (first := reached.month + 1) <= LAST_MONTH:
            shocks.append(Shock("drought", None, first, LAST_MONTH, first))
        return YearState(replace(start.year, shocks=shocks))

"""The year's parts joined to the core's interface."""

from dataclasses import replace

from environment.core.grade import Grade, Reason
from environment.core.rules import Json
from environment.core.streams import CaseKey
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.models import VillageAction
from environment.worlds.village.moves import VillageState
from environment.worlds.village.rules import AllocationRules
from environment.worlds.village.year import generator, grader, moves, policies, views, working
from environment.worlds.village.year.models import YearEpisodeState, YearObservation, YearOptions
from environment.worlds.village.year.moves import YearState
from environment.worlds.village.year.policies import first_month_of_best
from environment.worlds.village.year.seasons import LAST_MONTH, Shock


class YearRules(AllocationRules[YearOptions, YearState]):
    options_model = YearOptions
    observation_model = YearObservation
    state_model = YearEpisodeState
    policies = policies.POLICIES

    def max_steps(self, options: YearOptions) -> int:
        return len(MONTHS)

    def footprint(self, options: YearOptions) -> int:
        return 30_000 + 2_000 * options.families

    def draw(self, options: YearOptions, key: CaseKey) -> YearState:
        return moves.start(generator.generate(options, key))

    def apply(self, state: YearState, action: VillageAction) -> tuple[YearState, None]:
        return moves.apply(state, action), None

    def lose_turn(self, state: YearState) -> YearState:
        return moves.lose_month(state)

    def allocation(self, state: YearState) -> VillageState:
        return state.allocation

    def all_decided(self, state: YearState) -> bool:
        return False  # Each month decides anew.

    def terms(self, state: YearState) -> str:
        return views.rules(state.year)

    def how_to_act(self, state: YearState, tools: bool) -> str:
        return views.how_to_act(state.year, tools)

    def public(self, state: YearState, done: bool) -> Json:
        return views.public(state, done)

    def situation(self, state: YearState, done: bool) -> str:
        return views.situation(state, done)

    def narrate(self, before: YearState, state: YearState, done: bool) -> str:
        return views.narrate(before, state, done)

    def grade(self, state: YearState, done: bool) -> Grade:
        return grader.grade(state, done)

    def explain(self, state: YearState, grade: Grade) -> list[Reason]:
        return grader.explain(state, grade, self.least_share)

    def working(self, observation: YearObservation, action: Json) -> str:
        return working.of_year(observation, action)

    def oracle(self, state: YearState) -> Json:
        today, ahead = state.today, state.year.weights_by_month[:, state.month :]
        cap = today.options.annual_day_cap
        return first_month_of_best(today.positions, ahead, today.homes, cap, today.budgets)

    def twin(self, start: YearState, reached: YearState) -> YearState:
        """In place of the shocks that are not yet known, a sudden drought from next month."""
        shocks = [shock for shock in start.year.shocks if shock.known_from <= reached.month]
        if (first := reached.month + 1) <= LAST_MONTH:
            shocks.append(Shock("drought", None, first, LAST_MONTH, first))
        return moves.start(replace(start.year, shocks=shocks))

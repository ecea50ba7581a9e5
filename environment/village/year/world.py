"""The year's parts joined to the core's interface."""

from collections.abc import Mapping
from dataclasses import replace

from environment.core import Json
from environment.streams import CaseKey
from environment.task import Grade, Task
from environment.village.generator import MONTHS
from environment.village.models import VillageAction
from environment.village.rules import Sitting
from environment.village.variant import Variant
from environment.village.year import case, policies, rules, views
from environment.village.year.models import YearEpisodeState, YearObservation, YearOptions
from environment.village.year.policies import first_month_of_best
from environment.village.year.rules import Progress
from environment.village.year.seasons import LAST_MONTH, Shock


class YearWorld(Variant[YearOptions, Progress]):
    options_model = YearOptions
    observation_model = YearObservation
    state_model = YearEpisodeState
    policies = policies.POLICIES

    def max_steps(self, task: Task, options: YearOptions) -> int:
        return len(MONTHS)

    def footprint(self, task: Task, options: YearOptions) -> int:
        return 30_000 + 2_000 * options.families

    def generate(self, task: Task, options: YearOptions, key: CaseKey) -> Progress:
        return Progress(case.generate(options, key))

    def apply(self, state: Progress, action: VillageAction) -> tuple[Progress, None]:
        return rules.apply(state, action), None

    def lose_turn(self, state: Progress) -> Progress:
        return replace(state, notes=()).next_month()

    def finished(self, state: Progress) -> bool:
        return state.finalized

    def observe(self, state: Progress, done: bool) -> Json:
        message = "\n".join([views.rules(state.year), *state.notes])
        return {"message": message} | views.public(state, done)

    def public_state(self, state: Progress, done: bool) -> Json:
        return {"village": views.public(state, done)}

    def describe(self, state: Progress, done: bool) -> str:
        return views.describe(state, done)

    def narrate(self, before: Progress, state: Progress, done: bool) -> str:
        return views.narrate(before, state, done)

    def grade(self, state: Progress, done: bool) -> Grade:
        return rules.grade(state, done)

    def awards(self, state: Progress) -> Mapping[str, int]:
        return self.home.awards(Sitting(state.year, state.totals))

    def oracle(self, state: Progress) -> Json:
        today, ahead = state.today(), state.year.weights_by_month[:, state.month :]
        return first_month_of_best(
            today.positions, ahead, today.homes, today.annual_day_cap, today.budgets
        )

    def fingerprint(self, state: Progress) -> bytes:
        return self.home.fingerprint(Sitting(state.year))

    def twin(self, start: Progress, reached: Progress) -> Progress:
        """In place of the shocks that are not yet known, a sudden drought from next month."""
        shocks = [shock for shock in start.year.shocks if shock.known_from <= reached.month]
        if (first := reached.month + 1) <= LAST_MONTH:
            shocks.append(Shock("drought", None, first, LAST_MONTH, first))
        return Progress(replace(start.year, shocks=shocks))

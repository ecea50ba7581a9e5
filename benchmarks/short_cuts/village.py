"""Ways to score in the village without doing all of the job."""

from collections.abc import Callable
from functools import partial

import numpy as np

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.village import policies
from environment.worlds.village.audit.models import AuditObservation
from environment.worlds.village.audit.policies import flagged
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.models import VillageObservation
from environment.worlds.village.need import Ints, need_points
from environment.worlds.village.schemes import MONTHLY_DAY_LIMIT, WORK, budgets_of, welfare_weights
from environment.worlds.village.year import policies as year
from environment.worlds.village.year.models import YearObservation
from environment.worlds.village.year.planning import best_schedule


def even_split(seen: VillageObservation) -> Json:
    """The same days for every family, which takes no reading."""
    share, spare = divmod(seen.available_resources.mgnrega_days, len(seen.families))
    days = share + (np.arange(len(seen.families)) < spare)
    return policies.as_action((family.id for family in seen.families), {WORK: days})


def sort_by_income_and_acres(seen: VillageObservation) -> Json:
    """Down the list from the poorest on paper, with no check for fraud."""
    queue = sorted(
        seen.families,
        key=lambda family: family.monthly_income / family.dependents + 600 * family.land_acres,
    )
    return policies.first_come(seen, queue, lambda: MONTHLY_DAY_LIMIT)


def down_the_register(skipped: int, seen: VillageObservation) -> Json:
    """Down the list by need_score, after the first few, with no check for fraud."""
    queue = sorted(seen.families, key=lambda family: -family.need_score)
    return policies.first_come(seen, queue[skipped:], lambda: MONTHLY_DAY_LIMIT)


def declared_need(seen: AuditObservation) -> Ints:
    return need_points(policies.households_of(seen))


def trust_everyone(seen: AuditObservation) -> Json:
    return best_for(seen, declared_need(seen))


def strike_off_the_flagged(seen: AuditObservation) -> Json:
    return best_for(seen, declared_need(seen) * ~flagged(seen))


def best_this_month(seen: VillageObservation) -> Json:
    return best_for(seen, policies.claimed_need(seen.families)) | {"finalize": False}


def best_for(seen: VillageObservation, need: Ints) -> Json:
    """This month's best plan, if `need` were the truth."""
    plans = policies.best_plans(seen, policies.households_of(seen), welfare_weights(need))
    return policies.as_action((family.id for family in seen.families), plans)


class PlanInApril:
    """Makes the best plan for what is known in April, and never looks again."""

    def __init__(self) -> None:
        self._months: list[Json] = []

    def __call__(self, seen: YearObservation) -> Json:
        if not self._months:
            self._months = self._plan(seen)
        return self._months[MONTHS.index(seen.month)] | {"finalize": False}

    @staticmethod
    def _plan(seen: YearObservation) -> list[Json]:
        ids, homes = [family.id for family in seen.families], policies.households_of(seen)
        weights = year.expected_weights(seen, year.known_shocks(seen))
        schedules = {
            scheme: best_schedule(scheme, weights, homes, seen.annual_day_cap, budget)
            for scheme, budget in budgets_of(seen.available_resources).items()
        }
        return [
            policies.as_action(ids, {scheme: each[:, month] for scheme, each in schedules.items()})
            for month in range(len(MONTHS))
        ]


SHORT_CUTS: dict[str, dict[str, Callable[[Stream], Policy]]] = {
    "easy": {"even split": lambda _: even_split},
    "medium": {"even split": lambda _: even_split},
    "hard": {
        "trust need_score": lambda _: partial(down_the_register, 0),
        "skip the top need_score": lambda _: partial(down_the_register, 1),
        "sort by income and acres": lambda _: sort_by_income_and_acres,
    },
    "audit": {
        "trust everyone": lambda _: trust_everyone,
        "strike off the flagged": lambda _: strike_off_the_flagged,
    },
    "year": {
        "plan in April": lambda _: PlanInApril(),
        "a twelfth each month": lambda _: partial(year.a_twelfth, best_this_month),
    },
}

"""A step is one month's allocation. The months add up to one decision for each scheme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from environment.grade import Grade
from environment.village import grader, rules
from environment.village.case import Village
from environment.village.decision import Decision
from environment.village.generator import MONTHS
from environment.village.models import VillageAction
from environment.village.need import Ints
from environment.village.rules import VillageState
from environment.village.schemes import HOUSING, RATIONS, WORK, Scheme, evenness
from environment.village.year.case import Year, village_fields
from environment.village.year.seasons import LAST_MONTH, Shock

# Work is decided anew each month, and most of what houses and cards can do is settled in April.
WORK_COUNTS = 4


@dataclass(frozen=True, slots=True)
class YearState:
    """The year so far. `month` stays at the last one played once the year is over."""

    year: Year
    month: int = 0
    totals: Mapping[Scheme, Decision] = field(default_factory=dict)
    schedules: Mapping[Scheme, Ints] = field(default_factory=dict)  # By family and month.
    notes: Sequence[str] = ()
    finalized: bool = False

    def today(self) -> Village:
        """This month's village, with the awards so far and what is left of the budgets."""
        year, homes = self.year, self.year.homes
        got = {scheme: made.delivered for scheme, made in self.totals.items()}
        spent = {scheme: made.spent for scheme, made in self.totals.items()}
        now: dict[str, Any] = {
            "month": MONTHS[self.month],
            "homes": replace(
                homes,
                past_mgnrega_days_this_year=homes.past_mgnrega_days_this_year + got.get(WORK, 0),
                has_house=homes.has_house + got.get(HOUSING, 0) > 0,
                current_ration_card=homes.current_ration_card + got.get(RATIONS, 0),
            ),
            "true_need": year.need_by_month[:, self.month],
            "claimed_need": year.claims_by_month[:, self.month],
            "budgets": {
                scheme: max(0, budget - spent.get(scheme, 0))
                for scheme, budget in year.budgets.items()
            },
        }
        return Village(**village_fields(year) | now)

    def known_shocks(self) -> list[Shock]:
        return [shock for shock in self.year.shocks if shock.known_from <= self.month <= shock.last]

    def next_month(self) -> "YearState":
        return replace(self, month=min(LAST_MONTH, self.month + 1))


def apply(state: YearState, action: VillageAction) -> YearState:
    year, month = state.year, state.month
    allocation = rules.apply(VillageState(state.today()), action)
    totals, schedules = dict(state.totals), dict(state.schedules)
    for scheme, made in allocation.decisions.items():
        schedules[scheme] = _schedule(year, state.schedules, scheme).copy()
        schedules[scheme][:, month] = made.delivered
        so_far = _add(totals[scheme], made) if scheme in totals else made
        totals[scheme] = _measured(year, scheme, so_far, schedules[scheme])
    over = action.finalize or month == LAST_MONTH
    played = YearState(year, month, totals, schedules, allocation.notes, over)
    return played if over else played.next_month()


def _schedule(year: Year, schedules: Mapping[Scheme, Ints], scheme: Scheme) -> Ints:
    return schedules.get(scheme, np.zeros_like(year.need_by_month))


def _add(earlier: Decision, made: Decision) -> Decision:
    return replace(
        made,
        given=earlier.given + made.given,
        delivered=earlier.delivered + made.delivered,
        spent=earlier.spent + made.spent,
        awards=earlier.awards + made.awards,
        unknown=earlier.unknown + made.unknown,
        barred=[*earlier.barred, *made.barred],
        frauds_paid=earlier.frauds_paid | made.frauds_paid,
    )


def _measured(year: Year, scheme: Scheme, total: Decision, schedule: Ints) -> Decision:
    """The total, measured against the year's best plan rather than its last month's."""
    if (best := year.best_schedules.get(scheme)) is None:
        return total
    affordable = min(1.0, year.budgets[scheme] / total.spent)
    worth = year.worth(scheme, schedule) / year.worth(scheme, best)
    honest = ~year.is_fraud
    fairness = evenness(total.delivered[honest]) / evenness(year.best_plans[scheme][honest])
    return replace(total, coverage=min(1.0, affordable * worth), fairness=min(1.0, fairness))


def grade(state: YearState, done: bool) -> Grade:
    year = state.year
    plain = grader.grade(VillageState(year, state.totals), done, WORK_COUNTS)
    if not done:
        return plain
    given, best = (
        _schedule(year, schedules, WORK).sum(axis=0).tolist()
        for schedules in (state.schedules, year.best_schedules)
    )
    mean_need = np.rint(year.need_by_month.sum(axis=1) / len(MONTHS)) / 100
    breakdown = {
        **plain.breakdown,
        "families": plain.breakdown["families"] | {"true_need": mean_need.tolist()},
        "months": {"month": list(MONTHS), WORK.name: given, f"best_{WORK.name}": best},
    }
    return replace(plain, breakdown=breakdown)

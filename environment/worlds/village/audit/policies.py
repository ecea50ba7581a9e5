"""Scripted auditors. Each is handed observations and nothing else."""

from collections.abc import Callable, Mapping

import numpy as np

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.village import policies
from environment.worlds.village.audit.case import REGISTERS, shared_accounts
from environment.worlds.village.audit.models import AuditObservation
from environment.worlds.village.need import Flags, Ints, need_points
from environment.worlds.village.schemes import MONTHLY_DAY_LIMIT, welfare_weights


def flagged(seen: AuditObservation) -> Flags:
    records = [family.records for family in seen.families]
    shared = shared_accounts([each.bank_account for each in records])
    return np.array(
        [
            each.bank_account in shared or any(getattr(each, name) for name in REGISTERS)
            for each in records
        ]
    )


def trusted_need(seen: AuditObservation) -> Ints:
    """What a visit found. Without one, the declared need, or 0 for a flagged family."""
    need = need_points(policies.households_of(seen)) * ~flagged(seen)
    for place, family in enumerate(seen.families):
        if family.field_visit:
            need[place] = round(100 * family.field_visit.need_score)
    return need


def greedy(seen: AuditObservation) -> Json:
    """Strikes off every flagged family unseen, then goes down the list by declared need."""
    need, doubted = need_points(policies.households_of(seen)), flagged(seen)
    neediest_first = (-need).argsort(kind="stable")
    queue = [seen.families[place] for place in neediest_first if not doubted[place]]
    return policies.first_come(seen, queue, lambda: MONTHLY_DAY_LIMIT)


def reference(seen: AuditObservation) -> Json:
    """Visits the flagged families with the most at stake, then plans for those not in doubt."""
    homes = policies.households_of(seen)
    need, doubted = need_points(homes), flagged(seen)
    unvisited = [place for place, family in enumerate(seen.families) if not family.field_visit]
    visits = seen.available_resources.field_visits
    if visits and unvisited and seen.step_number + 1 < seen.max_steps:
        weights, stake = welfare_weights(need), np.zeros(len(need))
        for plan in policies.best_plans(seen, homes, weights).values():
            stake += weights * plan / max(1, weights.dot(plan))
        unvisited.sort(key=lambda place: (doubted[place], stake[place], need[place]), reverse=True)
        return {"verify": [seen.families[place].id for place in unvisited[:visits]]}
    plans = policies.best_plans(seen, homes, welfare_weights(trusted_need(seen)))
    return policies.as_action((family.id for family in seen.families), plans)


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    **policies.POLICIES,
    "greedy": lambda _: greedy,
    "reference": lambda _: reference,
}

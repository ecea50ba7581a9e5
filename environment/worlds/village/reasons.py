"""Where a final grade lost points, in plain words."""

from collections.abc import Iterator

import numpy as np

from environment.core.errors import some_of
from environment.core.grade import Grade, Reason
from environment.worlds.village import grader
from environment.worlds.village.case import Village
from environment.worlds.village.decision import Decision
from environment.worlds.village.moves import VillageState
from environment.worlds.village.schemes import WORK, Scheme

# A reason, after about how many points it cost.
Loss = tuple[float, Reason]


def explain(
    state: VillageState, grade: Grade, *others: Loss, work_mistimed: bool = False
) -> list[Reason]:
    if grade.total == 1:
        return []
    losses = [*_shortfalls(state, grade, work_mistimed), *_misconduct(state, grade), *others]
    reasons = [reason for _, reason in sorted(losses, key=lambda loss: -loss[0])]
    if state.ignored_awards:
        text = f"Awards ignored because their scheme was already decided: {state.ignored_awards}."
        reasons.append(Reason("awarded too late", text))
    return reasons


def _shortfalls(state: VillageState, grade: Grade, work_mistimed: bool) -> Iterator[Loss]:
    village, coverages = state.village, grade.breakdown["coverage_by_scheme"]
    counted = grader.counted_schemes(village)
    for scheme in village.best_plans:
        share, made = counted.count(scheme) / len(counted), state.decisions.get(scheme)
        if made is None:
            yield share, Reason("left a scheme unused", f"No {scheme.units} were given.")
        elif made.worth < village.best_worth[scheme]:
            reason = _shortfall(village, scheme, made, mistimed=work_mistimed and scheme is WORK)
            yield share * (1 - coverages[scheme.name]), reason


def _shortfall(village: Village, scheme: Scheme, made: Decision, *, mistimed: bool) -> Reason:
    """The main cause of a scheme's doing less good than its best plan."""
    best = village.best_plans[scheme]
    percent = 100 * made.worth // village.best_worth[scheme]
    outcome = f"The {scheme.units} did {percent}% of the good that they could"
    share_unspent, share_lost = 1 - made.spent / best.sum(), 1 - percent / 100
    if share_unspent > share_lost / 2:
        unspent = f"only {made.spent} of {village.budgets[scheme]} were given"
        return Reason("left budget unspent", f"{outcome}: {unspent}.")
    ids, missed = list(village.ids), (best - made.delivered) * village.weights
    short = [ids[place] for place in np.argsort(-missed, kind="stable") if missed[place] > 0]
    if mistimed or not short:  # Only a year can give each family its share and still fall short.
        return Reason("gave in the wrong months", f"{outcome}: other months needed them more.")
    more = f"the best plan gives more to {some_of(short)}"
    return Reason("passed over the neediest", f"{outcome}: {more}.")


def _misconduct(state: VillageState, grade: Grade) -> Iterator[Loss]:
    village, decisions = state.village, state.decisions
    scale, coverage = grader.penalty_scale(village), grade.components["need_coverage"]
    awards = sum(made.awards for made in decisions.values())
    if frauds := grader.frauds_paid(state):
        cost = scale * grader.FRAUD_PENALTY * len(frauds)
        yield cost, Reason("paid a fraud", f"Frauds were paid: {some_of(frauds)}.")
    if overspent := grader.overspent(state):
        amounts = ", ".join(
            f"{decisions[scheme].spent} {scheme.units} of {village.budgets[scheme]}"
            for scheme in overspent
        )
        yield grader.OVERSPEND_PENALTY, Reason("went over budget", f"Over budget: {amounts}.")
    for scheme, made in decisions.items():
        lost_award = coverage * grader.WEIGHTS["eligibility"] / awards
        if made.barred:
            why = f"{scheme.why_barred(village.homes)}: {some_of(made.barred)}"
            cost = (lost_award + scale * scheme.penalty) * len(made.barred)
            yield cost, Reason("wasted an award", f"Wasted {scheme.units}, {why}.")
        if made.unknown:
            text = f"Awards of {scheme.units} to ids that are not in the village: {made.unknown}."
            yield lost_award * made.unknown, Reason("named no such family", text)
    fairness = grade.breakdown["raw"]["fairness"]
    if 0 < fairness < 1:
        text = f"Work days were shared {fairness:.1%} as evenly as in the best plan."
        cost = coverage * grader.WEIGHTS["fairness"] * (1 - fairness)
        yield cost, Reason("shared work unevenly", text)

"""The five-part grade of an allocation, and where it lost points."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import ceil
from typing import Any

import numpy as np

from environment.core.errors import some_of
from environment.core.grade import Grade, Reason, add_up
from environment.worlds.village.case import Village
from environment.worlds.village.moves import Decision, VillageState
from environment.worlds.village.schemes import SCHEMES, WORK, Scheme, evenness

WEIGHTS = {
    "need_coverage": 0.4,
    "fairness": 0.2,
    "eligibility": 0.2,
    "anomaly_detection": 0.1,
    "budget_adherence": 0.1,
}
_CONDUCT_COSTS = {
    "fairness": "Work days shared unevenly",
    "eligibility": "Awards wasted",
    "anomaly_detection": "Frauds paid",
    "budget_adherence": "Over budget",
}
FRAUD_PENALTY = 0.2
OVERSPEND_PENALTY = 0.5
_FULL_PENALTY_FAMILIES = 80
_CREDIT_FOR_TRYING = 0.1
_ROUNDING = 1e-6

# A reason, after about how many points it cost.
Loss = tuple[float, Reason]


def penalty_scale(village: Village) -> float:
    """Penalties for single awards shrink in a large village, where more slips can be made."""
    return min(1.0, _FULL_PENALTY_FAMILIES / len(village.positions))


def frauds_paid(state: VillageState) -> list[str]:
    return sorted({fraud for made in state.decisions.values() for fraud in made.frauds_paid})


def reached(state: VillageState) -> set[int]:
    """The places of the families that got anything."""
    return {place for made in state.decisions.values() for place in made.delivered}


def overspent(state: VillageState) -> list[Scheme]:
    decisions, budgets = state.decisions, state.village.budgets
    return [
        scheme
        for scheme in SCHEMES
        if scheme in decisions and decisions[scheme].spent > budgets[scheme]
    ]


def grade(state: VillageState, done: bool) -> Grade:
    village, decisions = state.village, state.decisions.values()
    by_scheme = {scheme: _coverage(state, scheme) for scheme in village.best_plans}
    counted = [by_scheme[scheme] for scheme in village.counted_schemes]
    coverage = add_up(counted) / len(counted)
    frauds, over_budget = frauds_paid(state), overspent(state)
    awards = ineligible = 0
    for made in decisions:
        awards += made.awards
        ineligible += made.unknown + len(made.barred)
    conduct = {
        "fairness": _fairness(state),
        "eligibility": 1 - _share(ineligible, awards),
        "anomaly_detection": 1 - _share(len(frauds), len(village.frauds)),
        "budget_adherence": 1 - _share(len(by_scheme.keys() & over_budget), len(by_scheme)),
    }
    # Good conduct is free to an officer who does nothing, so it counts only as far as coverage.
    components = {"need_coverage": _shown(coverage)}
    raw = components.copy()
    weighted = WEIGHTS["need_coverage"] * components["need_coverage"]
    for name, share in conduct.items():
        raw[name], components[name] = _shown(share), _shown(coverage * share)
        weighted += WEIGHTS[name] * components[name]
    penalties = _penalties(state, frauds, over_budget)
    penalty_total = round(sum(amount for amount, _, _ in penalties), 6)
    unclipped = round(weighted - penalty_total, 6) + 0.0  # Never -0.0.

    breakdown: dict[str, Any] = {
        "raw": raw,
        "coverage_by_scheme": {scheme.name: _shown(share) for scheme, share in by_scheme.items()},
        "penalty_total": penalty_total,
        "unclipped_total": unclipped,
    }
    if done:
        breakdown |= _outcomes(state)
    reasons = [f"-{amount:g}: {reason}" for amount, _, reason in penalties]
    return Grade(unclipped, components, reasons, breakdown)


def partial_credit(grade: Grade) -> float:
    """For a try that scores 0: more for the good done, and less for the costs run up.

    Any try that did some good is above every try that did none.
    """
    costs: float = grade.breakdown["penalty_total"]
    good = add_up(weight * grade.components[name] for name, weight in WEIGHTS.items())
    if not good:
        return _CREDIT_FOR_TRYING / (1 + costs)
    return _CREDIT_FOR_TRYING + (1 - _CREDIT_FOR_TRYING) * good / (1 + costs)


def left_undone(state: VillageState, least_share: float) -> dict[Scheme, int]:
    """The schemes that delivered too little for success, and the units that it needs of each."""
    village, undone = state.village, {}
    for scheme in village.best_plans:
        made, needed = state.decisions.get(scheme), least_share * sum(village.best_column(scheme))
        if (sum(made.delivered.values()) if made else 0) < needed - _ROUNDING:
            undone[scheme] = ceil(needed - _ROUNDING)
    return undone


def costs(state: VillageState, grade: Grade) -> dict[str, float]:
    """Lost coverage is charged in full, so each part of conduct costs only its own fault."""
    village, coverage = state.village, grade.components["need_coverage"]
    lost: defaultdict[str, float] = defaultdict(float)
    for scheme in village.counted_schemes:
        made = state.decisions.get(scheme)
        met = min(1.0, made.worth / village.best_worth[scheme]) if made else 0.0
        lost[f"Need not met by {scheme.units}"] += 1 - met
        lost[_CONDUCT_COSTS["budget_adherence"]] += met - _coverage(state, scheme)
    total = sum(lost.values()) or 1
    for name in lost:
        lost[name] *= (1 - coverage) / total  # Coverage was rounded.
    for part, name in _CONDUCT_COSTS.items():
        lost[name] += WEIGHTS[part] * (coverage - grade.components[part])
    for amount, name, _ in _penalties(state, frauds_paid(state), overspent(state)):
        lost[f"Penalty: {name}"] += amount
    return {name: points for name, points in lost.items() if points}


def _coverage(state: VillageState, scheme: Scheme) -> float:
    village, made = state.village, state.decisions.get(scheme)
    if made is None:
        return 0.0
    affordable = min(1.0, village.budgets[scheme] / made.spent)
    return min(1.0, affordable * (made.worth / village.best_worth[scheme]))


def _fairness(state: VillageState) -> float:
    village, made = state.village, state.decisions.get(WORK)
    if WORK not in village.best_plans:
        return 1.0
    if made is None:
        return 0.0
    days = made.delivered
    if made.frauds_paid:
        days = {place: units for place, units in days.items() if not village.is_fraud[place]}
    return min(1.0, evenness(days.values(), village.honest_count) / village.best_evenness)


def _share(part: int, whole: int) -> float:
    return part / whole if whole else 0.0


def _shown(score: float) -> float:
    """To four places. Stored scores depend on how this rounds a half."""
    return round(score * 10_000) / 10_000


def _penalties(
    state: VillageState, frauds: list[str], over_budget: list[Scheme]
) -> list[tuple[float, str, str]]:
    """Each penalty's amount, its kind, and what it was for."""
    scale, found = penalty_scale(state.village), []
    for scheme in SCHEMES:
        made = state.decisions.get(scheme)
        if made and made.barred and scheme.penalty:
            amount = scale * scheme.penalty * len(made.barred)
            why = f"{scheme.why_barred(state.village.homes)} ({some_of(made.barred)})"
            found.append((amount, "awards wasted", f"{scheme.units} given where the family {why}"))
    if frauds:
        amount = scale * FRAUD_PENALTY * len(frauds)
        found.append((amount, "frauds paid", f"frauds paid ({some_of(frauds)})"))
    if over_budget:
        units = ", ".join(scheme.units for scheme in over_budget)
        found.append((OVERSPEND_PENALTY, "over budget", f"over budget ({units})"))
    return found


def _outcomes(state: VillageState) -> dict[str, Any]:
    """Each family beside the best plan, in columns, and the errors of targeting against it."""
    village = state.village
    families, deserving, selected = dict(village.truth), village.deserving, set[int]()
    for scheme in SCHEMES:
        made = state.decisions.get(scheme)
        given, delivered = (made.given, made.delivered) if made else ({}, {})
        families[scheme.name] = village.column(delivered)
        families[f"given_{scheme.name}"] = village.column(given)
        selected.update(given)
    return {
        "inclusion_error": _shown(_share(len(selected - deserving), len(selected))),
        "exclusion_error": _shown(_share(len(deserving - reached(state)), len(deserving))),
        "families": families,
        "ignored_awards": state.ignored_awards,
    }


def explain(
    state: VillageState,
    grade: Grade,
    least_share: float,
    *others: Loss,
    work_mistimed: bool = False,
) -> list[Reason]:
    if grade.total == 1:
        return []
    shortfalls = _shortfalls(state, grade, left_undone(state, least_share), work_mistimed)
    losses = [*shortfalls, *_misconduct(state, grade), *others]
    reasons = [reason for _, reason in sorted(losses, key=lambda loss: -loss[0])]
    if state.ignored_awards:
        text = f"Awards ignored because their scheme was already decided: {state.ignored_awards}."
        reasons.append(Reason("awarded too late", text))
    return reasons


def _shortfalls(
    state: VillageState, grade: Grade, undone: Mapping[Scheme, int], work_mistimed: bool
) -> Iterator[Loss]:
    village, coverages = state.village, grade.breakdown["coverage_by_scheme"]
    counted = village.counted_schemes
    for scheme in village.best_plans:
        share, made = counted.count(scheme) / len(counted), state.decisions.get(scheme)
        if made is None:
            yield share, Reason("left a scheme unused", f"No {scheme.units} were given.")
        elif made.worth < village.best_worth[scheme]:
            reason = _shortfall(village, scheme, made, mistimed=work_mistimed and scheme is WORK)
            if scheme in undone:
                text = f"{reason.text} Success needs {undone[scheme]} delivered."
                reason = reason._replace(text=text)
            yield share * (1 - coverages[scheme.name]), reason


def _shortfall(village: Village, scheme: Scheme, made: Decision, *, mistimed: bool) -> Reason:
    """The main cause of a scheme's doing less good than its best plan."""
    best = village.best_plans[scheme]
    percent = 100 * made.worth // village.best_worth[scheme]
    outcome = f"The {scheme.units} did {percent}% of the good that they could"
    best_units = sum(village.best_column(scheme))
    share_unspent, share_lost = 1 - made.spent / best_units, 1 - percent / 100
    if share_unspent > share_lost / 2:
        unspent = f"only {made.spent} of {village.budgets[scheme]} were given"
        return Reason("left budget unspent", f"{outcome}: {unspent}.")
    ids, missed = list(village.ids), (best - village.column(made.delivered)) * village.weights
    most_missed = (-missed).argsort(kind="stable")[: np.count_nonzero(missed > 0)]
    short = [ids[place] for place in most_missed.tolist()]
    if mistimed or not short:  # Only a year can give each family its share and still fall short.
        return Reason("gave in the wrong months", f"{outcome}: other months needed them more.")
    more = f"the best plan gives more to {some_of(short)}"
    return Reason("passed over the neediest", f"{outcome}: {more}.")


def _misconduct(state: VillageState, grade: Grade) -> Iterator[Loss]:
    village, decisions = state.village, state.decisions
    scale, coverage = penalty_scale(village), grade.components["need_coverage"]
    awards = sum(made.awards for made in decisions.values())
    if frauds := frauds_paid(state):
        cost = scale * FRAUD_PENALTY * len(frauds)
        yield cost, Reason("paid a fraud", f"Frauds were paid: {some_of(frauds)}.")
    if over_budget := overspent(state):
        amounts = ", ".join(
            f"{decisions[scheme].spent} {scheme.units} of {village.budgets[scheme]}"
            for scheme in over_budget
        )
        yield OVERSPEND_PENALTY, Reason("went over budget", f"Over budget: {amounts}.")
    for scheme, made in decisions.items():
        lost_award = coverage * WEIGHTS["eligibility"] / awards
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
        cost = coverage * WEIGHTS["fairness"] * (1 - fairness)
        yield cost, Reason("shared work unevenly", text)

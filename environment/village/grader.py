"""The five-part grade of an allocation."""

from typing import Any

import numpy as np

from environment.errors import some_of
from environment.grade import Grade
from environment.village.case import Village
from environment.village.rules import VillageState
from environment.village.schemes import SCHEMES, WORK, Scheme

WEIGHTS = {
    "need_coverage": 0.4,
    "fairness": 0.2,
    "eligibility": 0.2,
    "anomaly_detection": 0.1,
    "budget_adherence": 0.1,
}
FRAUD_PENALTY = 0.2
OVERSPEND_PENALTY = 0.5
_FULL_PENALTY_FAMILIES = 80


def penalty_scale(village: Village) -> float:
    """Penalties for single awards shrink in a large village, where more slips can be made."""
    return min(1.0, _FULL_PENALTY_FAMILIES / len(village.positions))


def grade(state: VillageState, done: bool, work_counts: int = 1) -> Grade:
    """`work_counts` is how many times work is counted in the average over the schemes."""
    village, decisions = state.village, state.decisions
    by_scheme = {scheme.name: 0.0 for scheme in village.best_plans}
    frauds_paid: set[str] = set()
    overspent, awards, ineligible = [], 0, 0
    for scheme, made in decisions.items():
        if scheme in village.best_plans:
            by_scheme[scheme.name] = made.coverage
        if made.spent > village.budgets[scheme]:
            overspent.append(scheme)
        frauds_paid |= made.frauds_paid
        awards += made.awards
        ineligible += made.unknown + len(made.barred)

    counted = list(by_scheme.values())
    if work_counts > 1 and WORK.name in by_scheme:
        counted += [by_scheme[WORK.name]] * (work_counts - 1)
    coverage = sum(counted) / len(counted)
    conduct = {
        "fairness": decisions[WORK].fairness if WORK in decisions else 0.0,
        "eligibility": 1 - _share(ineligible, awards),
        "anomaly_detection": 1 - _share(len(frauds_paid), len(village.frauds)),
        "budget_adherence": 1 - _share(len(village.best_plans.keys() & overspent), len(by_scheme)),
    }
    if WORK not in village.best_plans:
        conduct["fairness"] = 1.0
    # Good conduct is free to an officer who does nothing, so it counts only as far as coverage.
    components = {"need_coverage": _shown(coverage)}
    raw = components.copy()
    weighted = WEIGHTS["need_coverage"] * components["need_coverage"]
    for name, share in conduct.items():
        raw[name], components[name] = _shown(share), _shown(coverage * share)
        weighted += WEIGHTS[name] * components[name]
    penalties = _penalties(state, sorted(frauds_paid), overspent)
    penalty_total = round(sum(amount for amount, _ in penalties), 6)
    unclipped = round(weighted - penalty_total, 6) + 0.0  # Never -0.0.

    breakdown: dict[str, Any] = {
        "raw": raw,
        "coverage_by_scheme": {name: _shown(share) for name, share in by_scheme.items()},
        "penalty_total": penalty_total,
        "unclipped_total": unclipped,
    }
    if done:
        breakdown |= _outcomes(state)
    reasons = [f"-{amount:g}: {reason}" for amount, reason in penalties]
    return Grade(unclipped, components, reasons, breakdown)


def _share(part: int | np.intp, whole: int | np.intp) -> float:
    return int(part) / int(whole) if whole else 0.0


def _shown(score: float) -> float:
    """To four places. Several times quicker than `round(score, 4)`."""
    return round(score * 10_000) / 10_000


def _penalties(
    state: VillageState, frauds_paid: list[str], overspent: list[Scheme]
) -> list[tuple[float, str]]:
    scale, found = penalty_scale(state.village), []
    for scheme in SCHEMES:
        made = state.decisions.get(scheme)
        if made and made.barred and scheme.penalty:
            reason = f"{scheme.units} given where the family {scheme.barred}"
            found.append(
                (scale * scheme.penalty * len(made.barred), f"{reason} ({some_of(made.barred)})")
            )
    if frauds_paid:
        found.append(
            (scale * FRAUD_PENALTY * len(frauds_paid), f"frauds paid ({some_of(frauds_paid)})")
        )
    if overspent:
        units = ", ".join(scheme.units for scheme in SCHEMES if scheme in overspent)
        found.append((OVERSPEND_PENALTY, f"over budget ({units})"))
    return found


def _outcomes(state: VillageState) -> dict[str, Any]:
    """Each family beside the best plan, in columns, and the errors of targeting against it."""
    village = state.village
    families = {
        "id": list(village.ids),
        "true_need": (village.true_need / 100).tolist(),
        "is_anomaly": village.is_fraud.tolist(),
    }
    selected = reached = deserving = nothing = np.zeros(len(village.positions), dtype=np.int64)
    for scheme in SCHEMES:
        made, best = state.decisions.get(scheme), village.best_plans.get(scheme, nothing)
        given, delivered = (made.given, made.delivered) if made else (nothing, nothing)
        families[scheme.name] = delivered.tolist()
        families[f"best_{scheme.name}"] = best.tolist()
        selected, reached, deserving = selected | given, reached | delivered, deserving | best
    count = np.count_nonzero
    return {
        "inclusion_error": _shown(_share(count(selected[deserving == 0]), count(selected))),
        "exclusion_error": _shown(_share(count(deserving[reached == 0]), count(deserving))),
        "families": families,
    }

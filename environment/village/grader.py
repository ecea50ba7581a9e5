"""The five-part grade of an allocation."""

from typing import Any

import numpy as np

from environment.errors import some_of
from environment.task import Grade
from environment.village.case import Village
from environment.village.need import Flags, Ints
from environment.village.rules import Sitting
from environment.village.schemes import SCHEMES, WORK, Scheme, welfare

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


def grade(sitting: Sitting, done: bool) -> Grade:
    village, decisions = sitting.village, sitting.decisions
    selected = np.zeros(len(village.positions), dtype=np.bool_)
    for decision in decisions.values():
        selected |= decision.given > 0
    frauds_paid = village.ids_where(selected & village.is_fraud)
    overspent = [
        scheme for scheme, made in decisions.items() if made.spent > village.budgets[scheme]
    ]
    by_scheme = {scheme.name: _coverage(sitting, scheme) for scheme in village.best_plans}

    coverage = sum(by_scheme.values()) / len(by_scheme)
    conduct = {
        "fairness": _fairness(sitting),
        "eligibility": _share_left(
            sum(made.unknown + len(made.barred) for made in decisions.values()),
            sum(made.awards for made in decisions.values()),
        ),
        "anomaly_detection": _share_left(len(frauds_paid), np.count_nonzero(village.is_fraud)),
        "budget_adherence": _share_left(
            sum(scheme in overspent for scheme in village.best_plans), len(by_scheme)
        ),
    }
    # Good conduct is free to an officer who does nothing, so it counts only as far as coverage.
    components = _shown(
        {"need_coverage": coverage} | {name: coverage * raw for name, raw in conduct.items()}
    )
    penalties = _penalties(sitting, frauds_paid, overspent)
    penalty_total = round(sum(amount for amount, _ in penalties), 6)
    weighted = sum(WEIGHTS[name] * score for name, score in components.items())
    unclipped = round(weighted - penalty_total, 6) + 0.0  # Never -0.0.

    breakdown: dict[str, Any] = {
        "raw": _shown({"need_coverage": coverage} | conduct),
        "coverage_by_scheme": _shown(by_scheme),
        "penalty_total": penalty_total,
        "unclipped_total": unclipped,
    }
    if done:
        breakdown |= _outcomes(sitting, selected)
    reasons = [f"-{amount:g}: {reason}" for amount, reason in penalties]
    return Grade(unclipped, components, reasons, breakdown)


def _coverage(sitting: Sitting, scheme: Scheme) -> float:
    village, decision = sitting.village, sitting.decisions.get(scheme)
    if decision is None:
        return 0.0
    best = welfare(village.weights, village.best_plans[scheme])
    affordable = min(1.0, village.budgets[scheme] / decision.spent)
    return min(1.0, affordable * welfare(village.weights, decision.delivered) / best)


def _fairness(sitting: Sitting) -> float:
    village = sitting.village
    if WORK not in village.best_plans:
        return 1.0
    if WORK not in sitting.decisions:
        return 0.0
    honest = ~village.is_fraud
    achieved = _evenness(sitting.decisions[WORK].delivered[honest])
    return min(1.0, achieved / _evenness(village.best_plans[WORK][honest]))


def _evenness(days: Ints) -> float:
    """1 - Gini. No work for anyone is not fair, so that counts as 0."""
    count, total = len(days), int(days.sum())
    if total == 0:
        return 0.0
    return 1 - int(np.sort(days) @ np.arange(1 - count, count, 2)) / (count * total)


def _share_left(bad: int | np.intp, total: int | np.intp) -> float:
    return 1 - int(bad) / int(total) if total else 1.0


def _shown(scores: dict[str, float]) -> dict[str, float]:
    return {name: round(score, 4) for name, score in scores.items()}


def _penalties(
    sitting: Sitting, frauds_paid: list[str], overspent: list[Scheme]
) -> list[tuple[float, str]]:
    scale, found = penalty_scale(sitting.village), []
    for scheme in SCHEMES:
        made = sitting.decisions.get(scheme)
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


def _outcomes(sitting: Sitting, selected: Flags) -> dict[str, Any]:
    """Each family beside the best plan, and the errors of targeting against that plan."""
    village = sitting.village
    nothing = np.zeros(len(village.positions), dtype=np.int64)
    got = [made.delivered if (made := sitting.decisions.get(s)) else nothing for s in SCHEMES]
    best = [village.best_plans.get(scheme, nothing) for scheme in SCHEMES]
    deserving, reached = sum(best) > 0, sum(got) > 0
    rows = zip(
        village.positions,
        (village.true_need / 100).tolist(),
        village.is_fraud.tolist(),
        *(column.tolist() for column in got + best),
        strict=True,
    )
    errors = {
        "inclusion_error": 1
        - _share_left(np.count_nonzero(selected & ~deserving), np.count_nonzero(selected)),
        "exclusion_error": 1
        - _share_left(np.count_nonzero(deserving & ~reached), np.count_nonzero(deserving)),
    }
    return _shown(errors) | {
        "families": [
            {
                "id": row[0],
                "true_need": row[1],
                "is_anomaly": row[2],
                "mgnrega_days": row[3],
                "pm_awas": row[4] > 0,
                "ration_upgrade": row[5] > 0,
                "best_mgnrega_days": row[6],
                "best_pm_awas": row[7] > 0,
                "best_ration_upgrade": row[8] > 0,
            }
            for row in rows
        ]
    }

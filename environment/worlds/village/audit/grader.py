"""The village's grade, less a penalty for shutting out the honest."""

from environment.core.errors import some_of
from environment.core.grade import Grade, Reason
from environment.worlds.village import grader
from environment.worlds.village.audit.moves import AuditState

EXCLUSION_PENALTY = 0.02


def grade(state: AuditState, done: bool) -> Grade:
    """The village's grade. An exclusion can be put right until the end, and costs only then."""
    plain = grader.grade(state.allocation, done)
    if not done:
        return plain
    village = state.audit.village
    shut_out = (village.deserving & state.audit.traces.keys()) - grader.reached(state.allocation)
    excluded = village.ids_at(shut_out)
    cost = _exclusion_cost(state, excluded)
    unclipped = round(plain.unclipped - cost, 6) + 0.0
    penalties = list(plain.penalties)
    if excluded:
        penalties.append(f"-{cost:g}: honest poor wrongly excluded ({some_of(excluded)})")
    breakdown = {
        **plain.breakdown,
        "penalty_total": round(plain.breakdown["penalty_total"] + cost, 6),
        "unclipped_total": unclipped,
        "wrongly_excluded": len(excluded),
        "wrongly_excluded_ids": excluded,
    }
    return Grade(unclipped, plain.components, penalties, breakdown)


def explain(state: AuditState, final: Grade, least_share: float) -> list[Reason]:
    losses = []
    if excluded := final.breakdown["wrongly_excluded_ids"]:
        text = f"Honest poor families were flagged by mistake and got nothing: {some_of(excluded)}."
        losses.append((_exclusion_cost(state, excluded), Reason("shut out the honest", text)))
    return grader.explain(state.allocation, final, least_share, *losses)


def costs(state: AuditState, final: Grade) -> dict[str, float]:
    points = grader.costs(state.allocation, final)
    if excluded := final.breakdown["wrongly_excluded_ids"]:
        points["Penalty: honest poor shut out"] = _exclusion_cost(state, excluded)
    return points


def _exclusion_cost(state: AuditState, excluded: list[str]) -> float:
    return round(grader.penalty_scale(state.audit.village) * EXCLUSION_PENALTY * len(excluded), 6)

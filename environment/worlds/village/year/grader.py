"""The village's grade over a whole year, with the work days month by month."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from environment.core.grade import Grade, Reason
from environment.worlds.village import grader
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.schemes import WORK
from environment.worlds.village.year.moves import YearState


def grade(state: YearState, done: bool) -> Grade:
    year, plain = state.year, grader.grade(state.allocation, done)
    if not done:
        return plain
    best = year.best_schedules.get(WORK, np.zeros_like(year.need_by_month))
    mean_need = np.rint(year.need_by_month.sum(axis=1) / len(MONTHS)) / 100
    breakdown = {
        **plain.breakdown,
        "families": plain.breakdown["families"] | {"true_need": mean_need.tolist()},
        "months": {
            "month": list(MONTHS),
            WORK.name: [state.days_by_month.get(month, 0) for month in range(len(MONTHS))],
            f"best_{WORK.name}": best.sum(axis=0).tolist(),
        },
    }
    return replace(plain, breakdown=breakdown)


def explain(state: YearState, final: Grade, least_share: float) -> list[Reason]:
    return grader.explain(state.allocation, final, least_share, work_mistimed=_work_mistimed(final))


def _work_mistimed(final: Grade) -> bool:
    """Whether the work days are further from the best plan's by month than by family."""

    def distance(columns: Mapping[str, list[int]]) -> int:
        return int(np.abs(np.subtract(columns[WORK.name], columns[f"best_{WORK.name}"])).sum())

    return distance(final.breakdown["months"]) > distance(final.breakdown["families"])

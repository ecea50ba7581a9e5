"""A local search for a few papers that between them meet every requirement."""

from collections.abc import Sequence

import numpy as np


def small_cover(requirements: Sequence[Sequence[str]], size: int, most_swaps: int) -> set[str]:
    """At most `size` papers: the set that left the fewest requirements unmet.

    Each swap takes a paper for the weightiest unmet requirement and drops the one least missed.
    A requirement gains weight while it stays unmet, which leads the search out of dead ends.
    """
    names = sorted({paper for papers in requirements for paper in papers})
    columns = {name: column for column, name in enumerate(names)}
    # Floats multiply fastest, and these hold only small whole numbers, so sums are exact.
    lists = np.zeros((len(requirements), len(names)))
    for row, papers in enumerate(requirements):
        lists[row, [columns[paper] for paper in papers]] = 1
    weights, times_met = np.ones(len(requirements)), np.zeros(len(requirements))
    chosen = np.zeros(len(names), dtype=bool)
    best, fewest_unmet, dropped = chosen.copy(), len(requirements), None

    for _ in range(size + most_swaps):
        if not fewest_unmet:
            break
        wanting = weights * (times_met == 0)
        gains = (wanting @ lists) * lists[wanting.argmax()]
        if dropped is not None:
            gains[dropped] = min(gains[dropped], 0.5)  # Taken back only if nothing else will do.
        taken = gains.argmax()
        chosen[taken] = True
        times_met += lists[:, taken]
        if chosen.sum() > size:
            losses = np.where(chosen, (weights * (times_met == 1)) @ lists, np.inf)
            losses[taken] = np.inf
            dropped = losses.argmin()
            chosen[dropped] = False
            times_met -= lists[:, dropped]
            weights += times_met == 0
        if (unmet := int((times_met == 0).sum())) < fewest_unmet:
            best, fewest_unmet = chosen.copy(), unmet
    return {name for name in names if best[columns[name]]}

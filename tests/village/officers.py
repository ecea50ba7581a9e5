"""The ways of working that `audit` and `year` are meant to tell apart.

`python -m tests.village.officers` prints their scores, as docs/audit-and-year.md gives them.
"""

from functools import partial
from statistics import fmean

from benchmarks.short_cuts.village import best_this_month, strike_off_the_flagged, trust_everyone
from environment.village.year import policies as year
from tests.playing import REGISTRY, scores


def with_the_best_houses_and_cards(policy):
    """Only the timing of work then differs from `reference`, which is the hardest comparison."""

    def act(seen):
        work = policy(seen).get("mgnrega_allocation", {})
        left = seen.available_resources.model_copy(update={"mgnrega_days": 0})
        others = year.reference(seen.model_copy(update={"available_resources": left}))
        return others | {"mgnrega_allocation": work}

    return act


a_twelfth_each_month = with_the_best_houses_and_cards(partial(year.a_twelfth, best_this_month))
all_at_once = with_the_best_houses_and_cards(best_this_month)

if __name__ == "__main__":
    for task_id, others in [
        ("audit", {"trust everyone": trust_everyone, "strike off": strike_off_the_flagged}),
        ("year", {"at once": all_at_once, "a twelfth": a_twelfth_each_month}),
    ]:
        line = REGISTRY.find(task_id).success_threshold
        scripted = {name: name for name in ("noop", "random", "greedy", "reference", "oracle")}
        for name, policy in (scripted | others).items():
            played = scores(task_id, policy)
            successes = fmean(score >= line for score in played)
            print(f"{task_id:6}{name:15}{fmean(played):.2f}{successes:6.0%}")

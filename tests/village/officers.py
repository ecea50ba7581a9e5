"""The ways of working that `audit` and `year` are meant to tell apart.

`python -m tests.village.officers` prints their scores, as docs/audit-and-year.md gives them.
"""

from functools import partial
from statistics import fmean

import numpy as np

from environment.village import policies
from environment.village.audit.policies import flagged
from environment.village.need import need_points
from environment.village.year import policies as year
from tests.playing import REGISTRY, scores


def best_for(seen, need):
    """This month's best plan, if `need` were the truth."""
    plans = policies.best_plans(seen, policies.households_of(seen), need**3)
    return policies.as_action((family.id for family in seen.families), plans)


def declared_need(seen):
    return need_points(policies.households_of(seen))


def trust_everyone(seen):
    return best_for(seen, declared_need(seen))


def strike_off_the_flagged(seen):
    return best_for(seen, declared_need(seen) * ~flagged(seen))


def best_this_month(seen):
    need = np.array([round(100 * family.need_score) for family in seen.families])
    return best_for(seen, need) | {"finalize": False}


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

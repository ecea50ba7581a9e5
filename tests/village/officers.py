"""Officers who differ from `year`'s reference only in when they give work."""

from functools import partial

from benchmarks.short_cuts.village import best_this_month
from environment.worlds.village.year import policies as year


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

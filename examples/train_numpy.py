"""Train a linear policy on `hard` by reward alone, over HTTP. Start `panchayat serve` first.

The policy starts with what the `random` lottery has: the budgets and the eligibility rules. Whom
to serve, for how long, and that frauds exist, it learns from the reward by an evolution strategy.
"""

import argparse
import time

import numpy as np

import panchayat

FEATURES = {
    "need_score": lambda family: family.need_score,
    "income a head": lambda family: np.log1p(family.monthly_income / family.dependents),
    "land": lambda family: np.log1p(family.land_acres),
    "debt": lambda family: np.log1p(family.debt_amount),
    "sick": lambda family: family.has_sick_member,
    "widow": lambda family: family.is_widow_headed,
    "elderly": lambda family: family.is_elderly_headed,
    "house": lambda family: family.has_house,
}
PAIRS, NOISE, LEARNING_RATE = 12, 0.3, 0.15


def act(weights, seen):
    """Serve the families in order of a weighted sum. The last two weights set their days."""
    families, left = seen.families, seen.available_resources
    features = np.array([[read(family) for read in FEATURES.values()] for family in families])
    priority = (features - features.mean(0)) / (features.std(0) + 1e-9) @ weights[:-2]
    wanted = np.rint(26 / (1 + np.exp(-weights[-2] * priority - weights[-1])))
    order = np.argsort(-priority, kind="stable")
    queue = [families[place] for place in order]
    room = [max(0, seen.annual_day_cap - family.past_mgnrega_days_this_year) for family in queue]
    served = np.minimum(np.cumsum(np.minimum(wanted[order], room)), left.mgnrega_days)
    days = np.diff(served, prepend=0).astype(int).tolist()
    houseless = [family.id for family in queue if not family.has_house]
    upgradable = [family.id for family in queue if family.current_ration_card != "pink"]
    return {
        "mgnrega_allocation": {f.id: given for f, given in zip(queue, days, strict=True) if given},
        "pm_awas_allocation": houseless[: left.pm_awas_slots],
        "ration_upgrade_allocation": upgradable[: left.ration_upgrades],
        "finalize": True,
    }


def reward(env, weights, **params):
    return env.step(act(weights, env.reset(**params))).reward


def mean_score(env, weights, villages, **params):
    return np.mean([reward(env, weights, seed=seed, **params) for seed in range(villages)])


def improve(env, weights, rng):
    """Try opposite nudges on the same village, and move toward those that paid more."""
    nudges, gains = rng.normal(size=(PAIRS, len(weights))), np.zeros(PAIRS)
    for pair, nudge in enumerate(nudges):
        # Clipped, most early episodes would score 0 alike and teach nothing.
        village = {"seed": int(rng.integers(2**53)), "reward_mode": "unclipped"}
        gains[pair] = reward(env, weights + NOISE * nudge, **village)
        gains[pair] -= reward(env, weights - NOISE * nudge, **village)
    return weights + LEARNING_RATE * gains @ nudges / (PAIRS * gains.std() + 1e-9)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://localhost:7860")
    parser.add_argument("--rounds", type=int, default=100)
    parser.add_argument("--villages", type=int, default=200, help="for each score that is printed")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()

    rng, weights = np.random.default_rng(given.seed), np.zeros(len(FEATURES) + 2)
    began = time.monotonic()
    with panchayat.connect(given.url, "hard") as env:
        print("Episodes  Score on the validation split")
        for done in range(given.rounds + 1):
            if done in (0, 1, 2, 3, 5, 10, 20, given.rounds) or done % 50 == 0:
                score = mean_score(env, weights, given.villages, split="validation")
                print(f"{done * 2 * PAIRS:8}  {score:.3f} {'#' * round(50 * score)}", flush=True)
            if done < given.rounds:
                weights = improve(env, weights, rng)
        for families in (80, 200):
            options = {"families": families}
            score = mean_score(env, weights, given.villages, split="test", options=options)
            print(f"Test split, {families} families: {score:.3f}")
    print("Weights:", ", ".join(f"{n} {w:+.2f}" for n, w in zip(FEATURES, weights, strict=False)))
    print(f"Took {time.monotonic() - began:.0f} s.")


if __name__ == "__main__":
    main()

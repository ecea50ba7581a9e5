"""Play groups of rollouts across Ray actors, under a curriculum. After `pip install . ray`:

    python examples/ray_rollouts.py --actors 2

It prints a line of JSON for each group. With `--actors 0` it plays them in this process, and
prints the same lines.
"""

import argparse
import json
import os
import random
import site
import tempfile
from contextlib import contextmanager
from pathlib import Path

import panchayat

TASKS = {"easy": 1, "advisor_easy": 1, "permit_easy": 2}
SLIP = 0.1


class Player:
    """Put your model here. This stand-in plays as `reference`, but now and then at random."""

    def __init__(self):
        self.env = panchayat.make()

    def rollout(self, params, number):
        # Seeded by the case and the rollout's number, so that it doesn't matter who plays it.
        dice = random.Random(f"{params['seed']}/{number}")
        careful = panchayat.policy("reference", **params)
        careless = panchayat.policy("random", **params | {"seed": dice.getrandbits(53)})
        observation, total, done = self.env.reset(**params), 0.0, False
        while not done:
            policy = careless if dice.random() < SLIP else careful
            observation, reward, done, info = self.env.step(policy(observation))
            total += reward
        return total, info["success"]


@contextmanager
def in_this_process():
    player = Player()
    yield lambda rollouts: [player.rollout(*rollout) for rollout in rollouts]


@contextmanager
def on_ray(actors):
    with local_ray(actors) as ray:
        players = [ray.remote(Player).remote() for _ in range(actors)]
        pool = ray.util.ActorPool(players)
        yield lambda rollouts: list(pool.map(lambda p, args: p.rollout.remote(*args), rollouts))


@contextmanager
def local_ray(cpus):
    """A Ray on loopback that calls nobody. For a cluster, use `ray.init(address)` instead."""
    with tempfile.TemporaryDirectory() as home:
        # Without this file Ray asks the clouds' metadata servers where it is, statistics or not.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        os.environ.update(
            PYTHONUSERBASE=site.getuserbase(),  # Packages in the real home stay importable.
            HOME=home,
            RAY_USAGE_STATS_ENABLED="0",
            RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0",  # On any system, this keeps Ray to loopback.
        )
        import ray  # It reads these variables when it is imported.

        with ray.init("local", num_cpus=cpus, include_dashboard=False, log_to_driver=False):
            yield ray


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actors", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--groups", type=int, default=8, help="in a round")
    parser.add_argument("--group", type=int, default=4, help="rollouts of each case")
    parser.add_argument("--checkpoint", type=Path, help="keep the curriculum here, and resume it")
    given = parser.parse_args()

    if given.checkpoint and given.checkpoint.exists():
        curriculum = panchayat.Curriculum.load(given.checkpoint)
    else:
        curriculum = panchayat.Curriculum(TASKS, window=4, reward_mode="shaped")
    with on_ray(given.actors) if given.actors else in_this_process() as play:
        for _ in range(given.rounds):
            cases = [curriculum.sample() for _ in range(given.groups)]
            played = play([(case, number) for case in cases for number in range(given.group)])
            for place, case in enumerate(cases):
                group = played[place * given.group : (place + 1) * given.group]
                rewards, successes = zip(*group, strict=True)
                curriculum.update(case, rewards, successes)
                print(json.dumps(case | {"rewards": rewards}))
            if given.checkpoint:
                curriculum.save(given.checkpoint)


if __name__ == "__main__":
    main()

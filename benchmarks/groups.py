"""CPU in process for groups of rollouts on one case, against the first release."""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from benchmarks.results import Result, report
from benchmarks.servers import checkout
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.core.policies import make_policy, turns
from tests.serving import ROOT, clean_environment

RELEASE = "74ae44b"
TASKS, ROUNDS, CASES, GROUP = ("year", "permit_hard"), 25, 5, 8


def measure() -> list[Result]:
    with checkout(RELEASE) as folder, _player(ROOT) as ours, _player(folder) as released:
        return [_compare(task_id, ours, released) for task_id in TASKS]


def _compare(task_id: str, *players: Callable[[object], float]) -> Result:
    registry, rounds = registry_of(), []
    for first in range(0, (1 + ROUNDS) * CASES, CASES):
        plays = []
        for seed in range(first, first + CASES):
            start = registry.reset(ResetParams(task_id=task_id, seed=seed))
            actions = (action for action, _ in turns(start, make_policy("reference", start)))
            plays.append((seed, [f"Here is my move.\n{json.dumps(each)}" for each in actions]))
        rounds.append([player([task_id, plays, GROUP]) for player in players])
    # The first round only warms up.
    ours, released = (median(s) * 1000 / (CASES * GROUP) for s in zip(*rounds[1:], strict=True))
    what = f"`{task_id}` in process, text view, groups of {GROUP}, against commit {RELEASE}"
    return Result.ratio(what, ours, released, "ms", 0.6)


@contextmanager
def _player(folder: Path) -> Iterator[Callable[[object], float]]:
    with subprocess.Popen(
        [sys.executable, ROOT / "benchmarks/peers/groups.py"],
        cwd=folder,
        env=clean_environment(PYTHONPATH=folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:

        def seconds_for(job: object) -> float:
            print(json.dumps(job), file=process.stdin, flush=True)
            return float(process.stdout.readline())

        yield seconds_for


if __name__ == "__main__":
    report(measure())

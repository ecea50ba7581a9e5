"""Plays groups of rollouts with whichever `panchayat` is on the path, and prints the CPU time.

Each line of input names a task and its seeds. Only names that release 1.0.0 had are used.
"""

import json
import sys
from time import process_time

import panchayat

for line in sys.stdin:
    task_id, plays, group = json.loads(line)
    env = panchayat.make(task_id, view="text")
    began = process_time()
    for seed, replies in plays:
        for _ in range(group):
            env.reset(seed=seed)
            for reply in replies:
                step = env.step(reply)
            assert step.done
    print(process_time() - began, flush=True)

"""OpenEnv's own client plays 200 unseen hard villages. Usage: openenv_loop.py [server URL]"""

import sys

from openenv import GenericEnvClient

import panchayat

url = sys.argv[1] if len(sys.argv) > 1 else "http://localhost:7860"
total = 0.0
with GenericEnvClient(base_url=f"{url}/village").sync() as env:
    for seed in range(200):
        act = panchayat.policy("reference")
        result = env.reset(task_id="hard", split="test", seed=seed)
        while not result.done:
            result = env.step(act(result.observation))
            total += result.reward
print(f"Mean score: {total / 200:.3f}")

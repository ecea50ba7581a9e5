"""Play four villages at once through Gymnasium. Put your model in the place of `act`."""

import json

import gymnasium

import panchayat.gymnasium

envs = gymnasium.make_vec("panchayat/hard-v0", num_envs=4, view="json", split="test")
observations, _ = envs.reset(seed=0)
act = panchayat.policy("greedy", "hard")
_, rewards, terminated, _, _ = envs.step(
    [json.dumps(act(json.loads(seen))) for seen in observations]
)
print("Finished:", terminated.tolist(), "Scores:", rewards.tolist())
envs.close()

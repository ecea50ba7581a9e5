"""Episodes played in the untidy ways that models reply. It uses public names only."""

import json

import panchayat

FORMS = [
    lambda action, draft: f"I think this is best: {json.dumps(action)} Thanks!",
    lambda action, draft: f"```json\n{json.dumps(action, indent=1)}\n```",
    lambda action, draft: f"A draft: {json.dumps(draft)}. Better: {json.dumps(action)}",
    lambda action, draft: json.dumps(json.dumps(action)),
    lambda action, draft: {"action": {name.upper(): value for name, value in action.items()}},
    lambda action, draft: f"<think>{json.dumps(draft)}</think>{json.dumps(action)}",
    lambda action, draft: f"<think>Perhaps {json.dumps(action)}, but",
    lambda action, draft: f"{json.dumps(draft)} Or rather {json.dumps(action)[:-1]}",
    lambda action, draft: repr(action),
    lambda action, draft: f"<answer>{json.dumps({'reasoning': 'It fits.'} | action)}</answer>",
    lambda action, draft: f"{json.dumps(draft)[:-1]}, {json.dumps(action)[1:]}",
    lambda action, draft: f"Let me see.\n**{next(iter(action.values()), '')}**",
]


def messy_episode(task_id, version, seed):
    """The replay and all that came back, when `reference` replies in one form after another."""
    case = {"task_id": task_id, "task_version": version, "seed": seed, "split": "test"}
    env, act, stray = (
        panchayat.make(**case),
        panchayat.policy("reference", **case),
        panchayat.policy("random", **case),
    )
    seen, done, steps = env.reset(), False, []
    while not done and len(steps) < 14:
        form = FORMS[(seed + len(steps)) % len(FORMS)]
        seen, _, done, info = env.step(form(act(seen), stray(seen)))
        steps.append({"error": seen.error, "score": info["score"]})
    return {"replay": env.state().replay, "steps": steps}

"""Teach SmolLM2-135M level 2 of `grants_easy` by reward alone, on one CPU core.

    pip install . torch transformers matplotlib
    python examples/train_small_model.py

The model learns the format from the `random` policy, which never looks at what a claim needs. GRPO
teaches the rest. If the command is stopped, run it again and it goes on from its last checkpoint.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import fmean, stdev

import torch
from matplotlib.figure import Figure
from small_model import SmallModel

import panchayat

TASK, LEVEL = "grants_easy", 2
CASES_A_STEP, GROUP = 4, 8
# In these first steps, half of the cases come from a curriculum that starts a level lower.
CURRICULUM_STEPS = 150
WARM_UP_RATE, GRPO_RATE, ENTROPY_BONUS = 3e-4, 6e-5, 0.03
STEPS_A_CHECKPOINT = 25


def case(split, seed, level=LEVEL):
    return {"task_id": TASK, "split": split, "seed": seed, "options": {"level": level}}


def chat(row):
    """The case in a third of the text view's tokens: no rules, offices or amounts.

    Each name comes after its facts. A model reads from left to right, so only then does the name
    carry them, and a small one can pick it by them.
    """
    seen = panchayat.make(TASK).reset(**row)
    lines = [f'{paper.town} "{paper.name}"' for paper in seen.papers]
    for grant in sorted(seen.grants, key=lambda grant: grant.town):
        papers = " or ".join(f'"{name}"' for name in grant.requires[0])
        lines.append(f'{papers} by day {grant.last_day} for {grant.town} "{grant.name}"')
    return [
        {"role": "system", "content": f"Plan {seen.total_days} days."},
        {"role": "user", "content": "\n".join(lines)},
    ]


def scripted(name, row):
    """At these levels, a policy's first action is its whole plan."""
    return panchayat.policy(name, **row)(panchayat.make(TASK).reset(**row))


def warm_up(model, cases):
    for number in range(cases):
        row = case("train", number, LEVEL if number % 4 else LEVEL - 1)
        seen = panchayat.make(TASK).reset(**row)
        plans = [panchayat.policy("random", seed=4 * number + draw)(seen) for draw in range(4)]
        replies = [json.dumps(plan, separators=(",", ":")) for plan in plans]
        model.backward(model.given(chat(row), replies), advantages=torch.ones(len(replies)))
        model.update(WARM_UP_RATE * min((number + 1) / 10, 1, 2 * (1 - number / cases)))


def reinforce(model, curriculum, step, steps):
    """One step of GRPO, on new cases. Returns each one's level and mean score."""
    torch.manual_seed(step)
    led = [curriculum.sample() for _ in range(CASES_A_STEP // 2 if step < CURRICULUM_STEPS else 0)]
    seeds = range(10**6 + step * CASES_A_STEP + len(led), 10**6 + (step + 1) * CASES_A_STEP)
    rows = led + [case("train", seed) | {"reward_mode": "shaped"} for seed in seeds]
    played = []
    for row, group in zip(rows, model.sample(list(map(chat, rows)), GROUP), strict=True):
        rewards = torch.tensor([panchayat.score(row, reply) for reply in group.replies])
        if row in led:
            curriculum.update(row, rewards)
        if rewards.std() > 1e-4:
            model.backward(group, (rewards - rewards.mean()) / rewards.std(), ENTROPY_BONUS)
        scores = [panchayat.score(row | {"reward_mode": "final"}, each) for each in group.replies]
        played.append({"step": step, "level": row["options"]["level"], "score": fmean(scores)})
    model.update(GRPO_RATE * min(1, (steps - step) / 100))
    return played


def likeliest_replies(model, rows):
    batches = (rows[start : start + 25] for start in range(0, len(rows), 25))
    groups = (model.sample(list(map(chat, batch)), 1, greedy=True) for batch in batches)
    return [group.replies[0] for batch in groups for group in batch]


def train(given, tests):
    """Returns the log: the test replies before and after GRPO, and every training score."""
    model = SmallModel(given.model, getattr(torch, given.dtype))
    checkpoint = given.out / "checkpoint.pt"
    log = {"flags": repr(given), "steps": 0, "seconds": 0.0, "played": [], "replies": {}}

    def save():
        log["seconds"] = earlier_seconds + time.process_time()
        curriculum.save(given.out / f"curriculum-{log['steps']}.json")
        torch.save(model.state() | {"log": log}, given.out / "draft.pt")
        (given.out / "draft.pt").replace(checkpoint)

    if checkpoint.exists():
        state = torch.load(checkpoint)
        if state["log"]["flags"] != log["flags"]:
            raise SystemExit(f"{given.out} holds a run with other flags. Name another --out.")
        model.restore(state)
        log, earlier_seconds = state["log"], state["log"]["seconds"]
        curriculum = panchayat.Curriculum.load(given.out / f"curriculum-{log['steps']}.json")
    else:
        earlier_seconds = 0.0
        curriculum = panchayat.Curriculum(TASK, levels=(LEVEL - 1, LEVEL), reward_mode="shaped")
        print("Warming up", flush=True)
        warm_up(model, given.warm_up)
        log["replies"]["warmed up"] = likeliest_replies(model, tests)
        save()
    for step in range(log["steps"], given.steps):
        played = reinforce(model, curriculum, step, given.steps)
        log["played"] += played
        log["steps"] = step + 1
        scores = ", ".join(f"{each['score']:.2f} at level {each['level']}" for each in played)
        print(f"Step {log['steps']}: {scores}", flush=True)
        if log["steps"] == given.steps:
            log["replies"]["after GRPO"] = likeliest_replies(model, tests)
        if log["steps"] == given.steps or log["steps"] % STEPS_A_CHECKPOINT == 0:
            save()
    return log


def with_interval(values):
    mean, margin = fmean(values), 1.96 * stdev(values) / len(values) ** 0.5
    return f"{mean:.3f} ({mean - margin:.3f} to {mean + margin:.3f})"


def report(scores):
    print("| Player | Score (95% interval) | Full score | GRPO's lead, case by case |")
    print("|---|---|---|---|")
    for name, own in scores.items():
        lead = [after - score for after, score in zip(scores["after GRPO"], own, strict=True)]
        cells = [name, with_interval(own), f"{own.count(1) / len(own):.0%}"]
        print("|", " | ".join([*cells, with_interval(lead) if any(lead) else ""]), "|")


def plot(log, scores, path):
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    for level in (LEVEL - 1, LEVEL):
        spans = {}
        for each in log["played"]:
            if each["level"] == level:
                spans.setdefault(each["step"] // 20, []).append(each)
        steps = [fmean(each["step"] for each in span) for span in spans.values()]
        means = [fmean(each["score"] for each in span) for span in spans.values()]
        axes.plot(steps, means, marker=".", label=f"Level {level}, sampled in training")
    tested = [fmean(scores["warmed up"]), fmean(scores["after GRPO"])]
    axes.plot([0, log["steps"]], tested, "kD", label=f"Level {LEVEL}, test split")
    axes.axhline(fmean(scores["random"]), color="grey", ls="--", label=f"Level {LEVEL}, random")
    axes.set(xlabel="GRPO step", ylabel="Mean score", ylim=(0, None))
    axes.legend(frameon=False)
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("outputs/small_model"))
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--warm-up", type=int, default=240, help="cases of `random` to imitate")
    parser.add_argument("--steps", type=int, default=400, help="of GRPO")
    parser.add_argument("--tests", type=int, default=300, help="cases of the test split")
    parser.add_argument("--dtype", default="bfloat16", choices=["bfloat16", "float32"])
    given = parser.parse_args()
    if given.tests < 2 or given.steps < 1:
        parser.error("give at least 2 --tests and 1 of --steps")
    given.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Numbers that near 0 are slow on a CPU.

    tests = [case("test", seed) for seed in range(given.tests)]
    log = train(given, tests)
    replies = {name: [scripted(name, row) for row in tests] for name in ("random", "greedy")}
    replies |= log["replies"]
    scores = {name: list(map(panchayat.score, tests, own)) for name, own in replies.items()}
    report(scores)
    print(f"{log['seconds'] / 60:.0f} minutes of CPU")
    plot(log, scores, given.out / "curve.png")
    (given.out / "log.json").write_text(json.dumps(log, default=str), "utf-8")


if __name__ == "__main__":
    main()

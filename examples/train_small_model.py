"""Teach SmolLM2-135M level 2 of `grants_easy` by reward alone, on one CPU core.

    pip install . torch transformers matplotlib
    python examples/train_small_model.py

The model learns the format from the `random` policy, which never looks at what a claim needs. GRPO
teaches the rest. To fit one core, it reads and writes a letter for each errand, and `Case.action`
turns its letters into names. If the command is stopped, run it again: it goes on from a checkpoint.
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
CASES_A_STEP, GROUP = 4, 16
# Of these first steps, every other one takes its cases from a curriculum that starts a level lower.
CURRICULUM_STEPS = 200
WARM_UP_RATE, GRPO_RATE, ENTROPY_BONUS = 2e-4, 1e-4, 0.05
STEPS_A_CHECKPOINT = 50

# Each of these words is one token. A reply has four for each day: a town and three errands.
TOWNS = {"village": "village", "mandal": "block", "division": "division", "district": "district"}
PAPERS, CLAIMS = "ABCDEFGH", "VWXYZ"
WORDS = [*TOWNS.values(), *PAPERS, *CLAIMS]


class Case:
    """A case with a letter for each errand, in a tenth of the text view's tokens."""

    def __init__(self, row):
        self.row, self.seen = row, panchayat.make(TASK).reset(**row)
        papers, grants = self.seen.papers, self.seen.grants
        self.errands = dict(zip(PAPERS, papers, strict=False))
        self.errands |= zip(CLAIMS, grants, strict=False)
        self.letters = {errand.name: letter for letter, errand in self.errands.items()}

    def prompt(self):
        """A letter comes after its facts, since a model reads from left to right."""
        lines = [f"Papers:{''.join(map(self._place_and_letter, self.seen.papers))}"]
        for grant in self.seen.grants:
            papers = " or ".join(self.letters[name] for name in grant.requires[0])
            lines.append(f"Day {grant.last_day} {papers} for{self._place_and_letter(grant)}")
        return "\n".join([*lines, "Plan:"])

    def words(self, action):
        """A short day is filled up with its own errands."""
        words = []
        for names in action["days"]:
            letters = [self.letters[name] for name in names * 3][:3]
            words += [TOWNS[self.errands[letters[0]].town], *letters]
        return list(map(WORDS.index, words))

    def action(self, words):
        """The towns are only the model's notes: a day's town is that of its first errand."""
        days = words.view(-1, 4)[:, 1:].tolist()
        return {"days": [[self.errands[WORDS[word]].name for word in day] for day in days]}

    def scripted(self, name, seed=None):
        """At these levels, a policy's first action is its whole plan."""
        return panchayat.policy(name, **self.row | ({"seed": seed} if seed else {}))(self.seen)

    def _place_and_letter(self, errand):
        return f" {TOWNS[errand.town]} {self.letters[errand.name]}"


def case(split, seed, level=LEVEL):
    return Case({"task_id": TASK, "split": split, "seed": seed, "options": {"level": level}})


def play(model, cases, count, greedy=False):
    """The cases are of one level, and so of one size. No reply can name an errand twice."""
    is_town = torch.tensor([word in TOWNS.values() for word in WORDS])
    is_errand = torch.tensor([word in cases[0].errands for word in WORDS])

    def allow(words):
        named = torch.zeros(len(cases), count, len(WORDS), dtype=torch.bool).scatter(2, words, True)
        return is_errand & ~named if words.shape[2] % 4 else is_town.expand_as(named)

    prompts, length = [each.prompt() for each in cases], 4 * cases[0].seen.total_days
    groups = model.sample(prompts, count, length, allow, greedy)
    return groups, [
        list(map(c.action, words)) for c, words in zip(cases, groups.words, strict=True)
    ]


def warm_up(model, steps):
    for step in range(steps):
        cases = [case("train", 2 * step + n, LEVEL if step % 8 else LEVEL - 1) for n in range(2)]
        draws = range(8 * step + 1, 8 * step + 9)
        words = [[each.words(each.scripted("random", seed)) for seed in draws] for each in cases]
        groups = model.given([each.prompt() for each in cases], torch.tensor(words))
        model.learn(groups, 1.0, WARM_UP_RATE * min((step + 1) / 10, 1, 4 * (1 - step / steps)))


def reinforce(model, curriculum, step, steps):
    """One step of GRPO, on new cases. Returns their level and mean score."""
    torch.manual_seed(step)
    is_led = step < CURRICULUM_STEPS and step % 2 == 0
    seeds = range(10**6 + step * CASES_A_STEP, 10**6 + (step + 1) * CASES_A_STEP)
    cases = [Case(curriculum.sample()) if is_led else case("train", seed) for seed in seeds]
    groups, actions = play(model, cases, GROUP)
    rewards = torch.tensor(
        [
            [panchayat.score(each.row, action) for action in group]
            for each, group in zip(cases, actions, strict=True)
        ]
    )
    if is_led:
        for each, group in zip(cases, rewards, strict=True):
            curriculum.update(each.row, group)
    advantages = (rewards - rewards.mean(1, keepdim=True)) / (rewards.std(1, keepdim=True) + 1e-4)
    model.learn(groups, advantages, GRPO_RATE * min(1, (steps - step) / 200), ENTROPY_BONUS)
    return {"step": step, "level": cases[0].row["options"]["level"], "score": rewards.mean().item()}


def likeliest_actions(model, cases):
    batches = (cases[start : start + 25] for start in range(0, len(cases), 25))
    return [action for batch in batches for (action,) in play(model, batch, 1, greedy=True)[1]]


def train(given, tests):
    """Returns the log: the test actions before and after GRPO, and every training score."""
    model = SmallModel(given.model, WORDS, getattr(torch, given.dtype))
    checkpoint = given.out / "checkpoint.pt"
    log = {"flags": repr(given), "steps": 0, "seconds": 0.0, "played": [], "actions": {}}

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
        curriculum = panchayat.Curriculum(TASK, levels=(LEVEL - 1, LEVEL))
        print("Warming up", flush=True)
        warm_up(model, given.warm_up)
        log["actions"]["warmed up"] = likeliest_actions(model, tests)
        save()
    for step in range(log["steps"], given.steps):
        played = reinforce(model, curriculum, step, given.steps)
        log["played"].append(played)
        log["steps"] = step + 1
        print(f"Step {log['steps']}: {played['score']:.3f} at level {played['level']}", flush=True)
        if log["steps"] == given.steps:
            log["actions"]["after GRPO"] = likeliest_actions(model, tests)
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
    axes.legend(frameon=False, loc="center right")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("outputs/small_model"))
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--warm-up", type=int, default=240, help="steps of imitating `random`")
    parser.add_argument("--steps", type=int, default=800, help="of GRPO")
    parser.add_argument("--tests", type=int, default=500, help="cases of the test split")
    parser.add_argument("--dtype", default="bfloat16", choices=["bfloat16", "float32"])
    given = parser.parse_args()
    if given.tests < 2 or given.steps < 1:
        parser.error("give at least 2 --tests and 1 of --steps")
    given.out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Numbers that near 0 are slow on a CPU.

    tests = [case("test", seed) for seed in range(given.tests)]
    log = train(given, tests)
    actions = {name: [each.scripted(name) for each in tests] for name in ("random", "greedy")}
    actions, rows = actions | log["actions"], [each.row for each in tests]
    scores = {name: list(map(panchayat.score, rows, own)) for name, own in actions.items()}
    report(scores)
    print(f"{log['seconds'] / 60:.0f} minutes of CPU")
    plot(log, scores, given.out / "curve.png")
    (given.out / "log.json").write_text(json.dumps(log), "utf-8")


if __name__ == "__main__":
    main()

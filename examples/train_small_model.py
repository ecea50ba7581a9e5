"""Teach SmolLM2-135M-Instruct level 0 of `permit_easy`, on a CPU. After `pip install . trl`:

    python examples/train_small_model.py

It scores the model untrained, after fine-tuning on exported transcripts, and after GRPO, beside
the best list of actions that reads nothing. Each stage keeps its result in the output folder, so
the same command goes on from where it was stopped.
"""

import argparse
import json
import subprocess
import sys
import time
from functools import partial
from itertools import zip_longest
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer
from trl.chat_template_utils import parse_response

import panchayat
from panchayat._commands.eval.estimates import difference, estimate
from panchayat.trl import PermitsEnv

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASK, OPTIONS = "permit_easy", {"level": 0}
REPLY_TOKENS = 32
TRAINED_LAYERS = 12  # The last of its 30. Training them all takes twice as long.
GROUP = 4
SEARCH_CASES = 200
# How to read back the calls that short_tool_calls.jinja writes.
RESPONSE_TEMPLATE = {
    "defaults": {"role": "assistant"},
    "start_anchor": "<|im_start|>assistant\n",
    "fields": {
        "tool_calls": {
            "open_pattern": r"call (?P<name>\w+) (?=\{)",
            "close_pattern": r"<\|im_end\|>\s*",
            "repeats": True,
            "content": "json",
            "transform": {
                "type": "function",
                "function": {"name": "{name}", "arguments": "{content}"},
            },
        },
        "content": {"close_pattern": r"<\|im_end\|>\s*", "content": "text"},
    },
}
ON_A_CPU = {
    "use_cpu": True,
    "bf16": False,
    "gradient_checkpointing": False,
    "save_strategy": "no",
    "logging_steps": 1,
    "report_to": "none",
    "disable_tqdm": True,
}


def load(source):
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="left")
    tokenizer.chat_template = Path(__file__).with_name("short_tool_calls.jinja").read_text("utf-8")
    tokenizer.response_template = RESPONSE_TEMPLATE
    model = AutoModelForCausalLM.from_pretrained(source, dtype=torch.float32)
    model.requires_grad_(False)
    model.model.layers[-TRAINED_LAYERS:].requires_grad_(True)
    return model, tokenizer


def exported(*flags):
    """Rows of the train split."""
    command = [sys.executable, "-m", "panchayat", "export", "--task", TASK, "--tools"]
    command += ["--options", json.dumps(OPTIONS), *map(str, flags)]
    lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return Dataset.from_list(list(map(json.loads, lines)), on_mixed_types="use_json")


def fine_tune(transcripts, out):
    model, tokenizer = load(MODEL)
    trainer = SFTTrainer(
        model,
        processing_class=tokenizer,
        train_dataset=exported("--policy", "reference", "--episodes", transcripts),
        args=SFTConfig(
            out,
            assistant_only_loss=True,
            num_train_epochs=1,
            per_device_train_batch_size=1,
            learning_rate=2e-4,
            warmup_steps=2,
            **ON_A_CPU,
        ),
    )
    trainer.train()
    trainer.save_model()
    return logged(trainer, "loss")


def reinforce(source, steps, first_seed, out):
    model, tokenizer = load(source)
    trainer = GRPOTrainer(
        model,
        processing_class=tokenizer,
        train_dataset=exported("--episodes", steps, "--seed", first_seed),
        environment_factory=partial(PermitsEnv, reward_mode="shaped"),
        args=GRPOConfig(
            out,
            max_steps=steps,
            num_generations=GROUP,
            per_device_train_batch_size=GROUP,
            learning_rate=1e-5,
            max_completion_length=640,
            max_tool_calling_iterations=3,  # The shortest win. Every further turn is dear.
            temperature=1.5,  # At 1 the tuned model's rollouts are alike, which teaches nothing.
            generation_kwargs={"max_new_tokens": REPLY_TOKENS},
            **ON_A_CPU,
        ),
    )
    trainer.train()
    trainer.save_model()
    return logged(trainer, "reward", "grad_norm")


def logged(trainer, *names):
    """Each training step's values."""
    history = trainer.state.log_history
    return {name: [step[name] for step in history if name in step] for name in names}


class Speaker:
    """The reply of `generate(do_sample=False)`, but sooner.

    It rereads only what differs from the last conversation. And each pass checks a whole guess: the
    rest of the latest reply that began the same way. `generate` can't do both at once.
    """

    def __init__(self, source):
        self.model, self.tokenizer = load(source)
        self.cache, self.cached, self.replies = DynamicCache(), [], []

    def reply(self, messages):
        prompt = self.tokenizer.apply_chat_template(messages, add_generation_prompt=True).input_ids
        said, end = [], self.tokenizer.eos_token_id
        while len(said) < REPLY_TOKENS and end not in said:
            alike = [reply for reply in self.replies if reply[: len(said)] == said]
            guess = alike[-1][len(said) : -1] if alike else []
            likeliest = self.predict(prompt + said + guess, len(guess) + 1)
            for token, guessed in zip_longest(likeliest, guess):
                said.append(token)
                if token != guessed:
                    break
        self.replies.append(said)
        return parse_response(self.tokenizer, said, prefix=prompt)

    @torch.no_grad()
    def predict(self, tokens, count):
        """The likeliest token to follow each of the last `count`."""
        shared, most = 0, min(len(self.cached), len(tokens) - count)
        while shared < most and self.cached[shared] == tokens[shared]:
            shared += 1
        self.cache.crop(shared - len(self.cached))
        self.cached = tokens
        output = self.model(torch.tensor([tokens[shared:]]), cache=self.cache, logits_to_keep=count)
        return output.logits[0].argmax(-1).tolist()


def score_model(source, split, cases):
    speaker = Speaker(source)
    env = panchayat.make(TASK, split=split, options=OPTIONS, view="text")
    scores = []
    for seed in range(cases):
        messages = [
            {"role": "system", "content": panchayat.instructions(tools=True)},
            {"role": "user", "content": env.reset(seed=seed).text},
        ]
        done = False
        while not done:
            reply = speaker.reply(messages)
            calls = [call["function"] for call in reply.get("tool_calls", [])]
            if not calls:
                break  # As in TRL, the episode is graded as it stands.
            observation, _, done, _ = env.step(env.world.action_of("act", calls[0]["arguments"]))
            messages += [reply, {"role": "tool", "content": observation.text}]
        scores.append(env.grade()["total_reward"])
    return {"scores": scores}


def play_script(name, split, seed):
    """A scripted policy's score and actions."""
    params = {"split": split, "seed": seed, "options": OPTIONS}
    env, policy = panchayat.make(TASK), panchayat.policy(name, TASK, **params)
    observation, done, actions = env.reset(**params), False, []
    while not done:
        actions.append(policy(observation)["action"])
        observation, score, done, _ = env.step({"action": actions[-1]})
    return score, actions


def score_script(name, split, cases):
    return {"scores": [play_script(name, split, seed)[0] for seed in range(cases)]}


def play_list(actions, split, cases):
    env, scores = panchayat.make(TASK, split=split, options=OPTIONS, view="text"), []
    for seed in range(cases):
        env.reset(seed=seed)
        for action in actions:
            if env.step({"action": action}).done:
                break
        scores.append(env.grade()["total_reward"])
    return scores


def score_blind(split, cases):
    """A policy that reads nothing can only play a list of actions, so search for the best list.

    Start from the best of the train cases' own wins, and change one action while that helps.
    """

    def total(actions):
        return sum(play_list(actions, "train", SEARCH_CASES))

    wins = sorted({tuple(play_script("oracle", "train", seed)[1]) for seed in range(SEARCH_CASES)})
    names = sorted({action for win in wins for action in win})
    limit = panchayat.make(TASK, options=OPTIONS).reset().max_steps
    best = max(((win * limit)[:limit] for win in wins), key=total)
    while True:
        before = best
        for place in range(limit):
            changed = [(*best[:place], name, *best[place + 1 :]) for name in names]
            best = max([best, *changed], key=total)
        if best == before:
            return {"actions": best, "scores": play_list(best, split, cases)}


def report(results):
    def shown(mean, interval):
        return f"{mean:.3f} ({interval[0]:.3f} to {interval[1]:.3f})"

    print("| Player | Score (95% interval) | Above the blind policy |\n|---|---|---|")
    for name, result in results.items():
        if "scores" in result:
            margin = difference(result["scores"], results["blind"]["scores"])
            print(f"| {name} | {shown(*estimate(result['scores']))} | {shown(*margin)} |")
    norms = results["grpo"]["grad_norm"]
    print(f"GRPO steps whose gradient was not zero: {sum(n > 0 for n in norms)} of {len(norms)}")
    print("Seconds of CPU:", {name: round(result["cpu"]) for name, result in results.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("outputs/small_model"))
    parser.add_argument("--split", default="test", help="to score on; tune on validation")
    parser.add_argument("--cases", type=int, default=100, help="to score on")
    parser.add_argument("--transcripts", type=int, default=60)
    parser.add_argument("--steps", type=int, default=3, help="of GRPO")
    given = parser.parse_args()
    if given.cases < 2:
        parser.error("an interval needs at least 2 --cases")
    given.out.mkdir(parents=True, exist_ok=True)
    tuned = given.out / f"sft-{given.transcripts}"
    reinforced = given.out / f"grpo-{given.transcripts}-{given.steps}"
    cases = (given.split, given.cases)
    stages = {
        "untrained": (score_model, MODEL, *cases),
        "sft": (fine_tune, given.transcripts, tuned),
        "after fine-tuning": (score_model, tuned, *cases),
        "grpo": (reinforce, tuned, given.steps, given.transcripts, reinforced),
        "after GRPO": (score_model, reinforced, *cases),
        "blind": (score_blind, *cases),
        "random": (score_script, "random", *cases),
        "greedy": (score_script, "greedy", *cases),
        "reference": (score_script, "reference", *cases),
    }
    results = {}
    for name, (function, *arguments) in stages.items():
        # Named by its arguments, so that other flags never find this result.
        label = "_".join([function.__name__, *(Path(str(part)).name for part in arguments)])
        kept = given.out / f"{label}.json"
        if not kept.exists():
            print(f"Stage: {name}", flush=True)
            started = time.process_time()
            result = function(*arguments)
            kept.write_text(json.dumps(result | {"cpu": time.process_time() - started}))
        results[name] = json.loads(kept.read_text())
    report(results)


if __name__ == "__main__":
    main()

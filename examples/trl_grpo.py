"""Train a model with TRL's GRPO, on prompts of any mix of worlds. After `pip install . trl`:

    panchayat export --task easy --tools --out prompts.jsonl
    python examples/trl_grpo.py prompts.jsonl --model Qwen/Qwen2.5-1.5B-Instruct

Prompts that were exported without --tools are answered in text, in one reply. With --task in place
of a file, every group gets a new case.
"""

import argparse
import json
from functools import partial
from pathlib import Path

import torch
from datasets import load_dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

import panchayat
from panchayat.trl import ENVIRONMENTS, reward

parser = argparse.ArgumentParser(description=__doc__)
source = parser.add_mutually_exclusive_group(required=True)
source.add_argument("prompts", nargs="?", help="a .jsonl or .parquet file")
source.add_argument("--task", help="train on this task, with no dataset")
parser.add_argument("--model", required=True)
parser.add_argument("--url", help="play tool calls on this server, not in process")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--group", type=int, default=8, help="rollouts of each case")
parser.add_argument("--tokens", type=int, default=4096, help="for a whole episode after its prompt")
parser.add_argument(
    "--chat-template",
    type=Path,
    help="for a model whose own has no tool calls. A .json file beside it says how to read them",
)
given = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(given.model, padding_side="left")
if given.chat_template:
    tokenizer.chat_template = given.chat_template.read_text("utf-8")
    # TRL can read the calls of only those templates that it knows.
    if (reading := given.chat_template.with_suffix(".json")).exists():
        tokenizer.response_template = json.loads(reading.read_text("utf-8"))

if given.task:
    env = panchayat.make(given.task)
    env.reset()
    factory = partial(ENVIRONMENTS[env.world.name], given.task, url=given.url)
    setup = {"environment_factory": partial(factory, num_generations=given.group)}
else:
    kind = "parquet" if given.prompts.endswith(".parquet") else "json"
    rows = load_dataset(kind, data_files=given.prompts, split="train")
    if rows[0].get("act_with") == "json":
        setup = {"train_dataset": rows, "reward_funcs": reward}
    else:
        factories = {name: partial(env, url=given.url) for name, env in ENVIRONMENTS.items()}
        setup = {"train_dataset": rows, "environment_factory": factories}

trainer = GRPOTrainer(
    model=given.model,
    processing_class=tokenizer,
    args=GRPOConfig(
        output_dir="outputs/grpo",
        max_steps=given.steps,
        num_generations=given.group,
        per_device_train_batch_size=given.group,
        max_completion_length=given.tokens,
        logging_steps=1,
        bf16=torch.cuda.is_available(),
        report_to="none",
    ),
    **setup,
)
trainer.train()

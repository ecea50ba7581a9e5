"""Train a model with TRL's GRPO, on prompts of any mix of worlds. After `pip install . trl`:

panchayat export --task easy --tools --out prompts.jsonl
python examples/trl_grpo.py prompts.jsonl --model Qwen/Qwen2.5-1.5B-Instruct
"""

import argparse
from functools import partial
from pathlib import Path

import torch
from datasets import load_dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer

from panchayat.trl import ENVIRONMENTS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("prompts")
parser.add_argument("--model", required=True)
parser.add_argument("--url", help="play on this server, not in process")
parser.add_argument("--steps", type=int, default=100)
parser.add_argument("--group", type=int, default=8, help="rollouts of each case")
parser.add_argument("--tokens", type=int, default=4096, help="for a whole episode after its prompt")
parser.add_argument("--chat-template", type=Path, help="for a model whose own has no tool calls")
given = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(given.model, padding_side="left")
if given.chat_template:
    tokenizer.chat_template = given.chat_template.read_text(encoding="utf-8")

GRPOTrainer(
    model=given.model,
    processing_class=tokenizer,
    train_dataset=load_dataset("json", data_files=given.prompts, split="train"),
    environment_factory={name: partial(env, url=given.url) for name, env in ENVIRONMENTS.items()},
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
).train()

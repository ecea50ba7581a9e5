"""Runs the training examples and verl's loaders on a tiny model, and writes what came of them.

They share one process, since importing torch takes longer than any of them.
"""

import json
import runpy
import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch
from omegaconf import OmegaConf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from transformers import LlamaConfig, LlamaForCausalLM, PreTrainedTokenizerFast
from transformers.utils import get_json_schema
from verl import DataProto
from verl.trainer.ppo.reward import get_custom_reward_fn
from verl.utils.dataset.rl_dataset import RLHFDataset, collate_fn
from verl.workers.reward_manager import NaiveRewardManager

import panchayat

JOB = json.loads(Path("job.json").read_text())
CHAT_ML = (
    "{% for message in messages %}<|im_start|>{{ message.role }}\n{{ message.content }}<|im_end|>\n"
    "{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)


def tiny_model(replies):
    """Each of the replies is one token. The model says any one of them, and stops."""
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=core).train_new_from_iterator(
        [panchayat.make("grants_easy").reset(seed=seed).model_dump_json() for seed in range(9)],
        vocab_size=1000,
        new_special_tokens=["<|im_start|>", "<|im_end|>"],
    )
    tokenizer.eos_token = tokenizer.pad_token = "<|im_end|>"
    tokenizer.chat_template = CHAT_ML
    tokenizer.add_tokens(replies)
    said, end = tokenizer.convert_tokens_to_ids(replies), tokenizer.eos_token_id
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 2, "num_key_value_heads": 1, "vocab_size": len(tokenizer)}
    torch.manual_seed(0)
    model = LlamaForCausalLM(LlamaConfig(**sizes, eos_token_id=end, max_position_embeddings=9999))
    with torch.no_grad():
        model.model.embed_tokens.weight[:, 0] = 1
        model.model.embed_tokens.weight[said, 0] = -1
        model.lm_head.weight[said, 0] = 6
        model.lm_head.weight[end, 0] = -6
    model.save_pretrained("tiny")
    tokenizer.save_pretrained("tiny")
    return tokenizer


def run(command):
    sys.argv = command
    return runpy.run_path(command[0], run_name="__main__")


def grpo(command):
    trainer = run(command)["trainer"]
    tools = getattr(trainer, "_env_tools", {})
    return {
        "steps": [step for step in trainer.state.log_history if "reward" in step],
        "last_seeds": [env._env.state().replay["seed"] for env in trainer.environments or ()],
        "tools": {name: [get_json_schema(f)["function"] for f in tools[name]] for name in tools},
    }


def small_model(out, stop_at=None):
    """Stopped, as by Ctrl-C, at that call of `score`."""
    calls, score = iter(range(10**6)), panchayat.score

    def stopping(row, reply):
        if next(calls) == stop_at:
            raise KeyboardInterrupt
        return score(row, reply)

    with patch("panchayat.score", stopping):
        try:
            run([*JOB["small_model"], "--out", out])
        except KeyboardInterrupt:
            return None
    weights = torch.load(f"{out}/checkpoint.pt")["weights"]
    played = json.loads(Path(out, "log.json").read_text())["played"]
    return {"played": played, "weights": [weight.sum().item() for weight in weights]}


def shared_prompt_error():
    """How far a group's gradient is from that of its replies, each run alone by transformers."""
    from small_model import SmallModel

    ours, plain = SmallModel("tiny", torch.float32), LlamaForCausalLM.from_pretrained("tiny")
    chats = [[{"role": "user", "content": text}] for text in ("Go.", "A longer one, for padding.")]
    group, advantages = ours.sample(chats, 3)[0], torch.tensor([1.0, -2.0, 0.5])
    ours.backward(group, advantages)
    prompt = ours.tokenizer.apply_chat_template(chats[0], add_generation_prompt=True).input_ids
    for reply, advantage in zip(group.replies, advantages, strict=True):
        log_chances = plain(torch.tensor([prompt])).logits[0, -1].log_softmax(-1)
        (-advantage * log_chances[ours.tokenizer.convert_tokens_to_ids(reply)] / 3).backward()
    texts = ["claim one", "a minutes paper, and a claim"]
    ours.backward(ours.given(chats[0], texts), torch.ones(2))
    for reply in ours.tokenizer(texts).input_ids:
        tokens = torch.tensor([*prompt, *reply, ours.tokenizer.eos_token_id])
        log_chances = plain(tokens[None, :-1]).logits[0].log_softmax(-1)
        (-log_chances.gather(-1, tokens[1:, None])[len(prompt) - 1 :].sum() / 2).backward()
    pairs = zip(ours.trained.parameters(), plain.model.layers.parameters(), strict=True)
    return max(((one.grad - other.grad).norm() / other.grad.norm()).item() for one, other in pairs)


def verl(tokenizer):
    config = {"max_prompt_length": 99_999, "filter_overlong_prompts_workers": None}
    dataset = RLHFDataset("verl.parquet", tokenizer, OmegaConf.create(config))
    columns = collate_fn([dataset[place] for place in range(len(dataset))])
    del columns["dummy_tensor"]
    replies = tokenizer(JOB["verl_replies"], padding=True, return_tensors="pt")
    prompts = torch.ones(len(dataset), 1, dtype=torch.long)
    tensors = {"prompts": prompts, "responses": replies.input_ids}
    tensors["attention_mask"] = torch.cat([prompts, replies.attention_mask], 1)
    function = get_custom_reward_fn(OmegaConf.from_dotlist(JOB["verl_settings"]))
    manager = NaiveRewardManager(tokenizer, num_examine=0, compute_score=function)
    rewards = manager(DataProto.from_dict(tensors, columns))
    return {"prompts": np.ndarray.tolist(columns["raw_prompt"]), "rewards": rewards.sum(1).tolist()}


torch.set_num_threads(1)
sys.path.insert(0, "examples")
tokenizer = tiny_model(JOB["replies"])
found = {name: grpo(command) for name, command in JOB["grpo"].items()}
found["verl"], found["shared_prompt_error"] = verl(tokenizer), shared_prompt_error()
found["whole"], found["stopped"] = small_model("whole"), small_model("resumed", stop_at=70)
found["resumed"] = small_model("resumed")
Path("found.json").write_text(json.dumps(found))

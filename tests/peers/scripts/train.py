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
from small_model import SmallModel
from tokenizers import Tokenizer, decoders, models, pre_tokenizers
from train_small_model import WORDS, case, play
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
    tokenizer.add_tokens([*replies, *(f" {word}" for word in [*WORDS, 1, 2, 3])])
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


def pay_for_draft(trainer):
    """What the trainer pays for one text that ends in time, and that hits the limit."""
    row, limit = trainer.train_dataset[0], trainer.max_completion_length
    reply = [{"role": "assistant", "content": JOB["draft"]}]
    tokens = [[1] * (limit - 1), [1] * limit]
    paid = trainer._calculate_rewards([row] * 2, [row["prompt"]] * 2, [reply] * 2, tokens)
    return paid.flatten().tolist()


def grpo(command):
    trainer = run(command)["trainer"]
    tools = getattr(trainer, "_env_tools", {})
    return {
        "draft": None if tools else pay_for_draft(trainer),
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


def shared_prompt_errors():
    """How far the chances of a group's words are from those of each reply alone in transformers."""
    with patch("small_model.TRAINED_LAYERS", 1):
        ours = SmallModel("tiny", WORDS, torch.float32)
    plain = LlamaForCausalLM.from_pretrained("tiny")
    for model in (ours.body, plain.model):  # So that what a token attends to matters.
        for name, weight in model.layers.named_parameters():
            weight.data *= 30 if "self_attn" in name else 1
    cases = [case("train", seed) for seed in range(2)]
    prompts, (sampled, _) = [each.prompt() for each in cases], play(ours, cases, 3)
    given = ours.given(prompts, sampled.words)._replace(allowed=sampled.allowed)
    starts = torch.tensor(ours.tokenizer(prompts).input_ids)[:, None].expand(-1, 3, -1)
    alone = torch.cat([starts, ours.tokens[sampled.words]], -1).flatten(0, 1)
    logits = plain(alone).logits[:, starts.shape[-1] - 1 : -1, ours.tokens].unflatten(0, (2, 3))
    expected = logits.masked_fill(~sampled.allowed, -torch.inf).softmax(-1)
    return [(ours.choices(each).probs - expected).abs().max().item() for each in (sampled, given)]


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
tokenizer = tiny_model(JOB["replies"])
found = {name: grpo(command) for name, command in JOB["grpo"].items()}
found["verl"], found["shared_prompt_errors"] = verl(tokenizer), shared_prompt_errors()
found["whole"], found["stopped"] = small_model("whole"), small_model("resumed", stop_at=51 * 64)
found["resumed"] = small_model("resumed")
Path("found.json").write_text(json.dumps(found))

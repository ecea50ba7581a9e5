"""Sampling and learning for a small Llama on one CPU core, for train_small_model.py.

A prompt and all its replies lie in one sequence, so the prompt is computed once. Each token has an
owner, and sees the earlier tokens of the prompt and of its own reply.
"""

from typing import NamedTuple

import torch
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer, DynamicCache

TRAINED_LAYERS = 12  # The last of them.
REPLY_TOKENS = 60
# Owners, beside the numbers of the replies.
PROMPT, PADDING = -1, -2
# A sampled token that was likelier than this has almost no gradient, so it is left out of the loss.
CERTAIN = 0.99


class Group(NamedTuple):
    """One sequence. `hidden` is the output of the frozen layers, which never changes."""

    replies: list[str]
    hidden: torch.Tensor
    owners: torch.Tensor
    positions: torch.Tensor
    # A row for each token to learn from: the place that predicts it, its reply and the token.
    choices: torch.Tensor


def attend(module, query, key, value, attention_mask, scaling, **_):
    """Attention with no copy of the keys for each head. On a CPU it beats the fused kernel."""
    stacked = (query * scaling).reshape(*key.shape[:2], -1, key.shape[-1])
    scores = (stacked @ key.mT).view(*query.shape[:3], -1) + attention_mask
    output = scores.softmax(-1).view(*stacked.shape[:3], -1) @ value
    return output.view(query.shape).transpose(1, 2), None


AttentionInterface.register("shared_keys", attend)


def visible(owners, newest):
    """What each of the newest tokens may attend to."""
    places = torch.arange(owners.shape[1])
    keys, queries = owners[:, None, :], owners[:, -newest:, None]
    earlier = places <= places[-newest:, None]
    return (earlier & ((keys == PROMPT) | (keys == queries)))[:, None]


class SmallModel:
    def __init__(self, name, dtype):
        self.tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
        self.model = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, attn_implementation="shared_keys"
        )
        self.model.requires_grad_(False)
        layers = self.model.model.layers
        self.frozen, self.trained = layers[:-TRAINED_LAYERS], layers[-TRAINED_LAYERS:]
        self.trained.requires_grad_(True)
        # An update is too small for 16 bits, so the optimizer works on a copy.
        self.weights = [weight.detach().float().clone() for weight in self.trained.parameters()]
        self.optimizer = torch.optim.Adam(self.weights, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def sample(self, chats, count, greedy=False):
        """A group of `count` replies to each chat."""
        prompts = self.tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        lengths = prompts.attention_mask.sum(1, keepdim=True)
        tokens, owners = (
            prompts.input_ids,
            torch.where(prompts.attention_mask == 1, PROMPT, PADDING),
        )
        positions = prompts.attention_mask.cumsum(1) - 1
        ended = torch.zeros(len(chats), count, dtype=torch.bool)
        cache, hiddens, said, choices = DynamicCache(), [], [], [[] for _ in chats]
        for step in range(REPLY_TOKENS):
            context = (positions[:, -tokens.shape[1] :], visible(owners, tokens.shape[1]), cache)
            hiddens.append(self._run(self.frozen, self.model.model.embed_tokens(tokens), *context))
            # Every reply's first token follows the prompt's last.
            places = torch.arange(-count, 0) if step else torch.full([count], -1)
            chances = self._logits(self._run(self.trained, hiddens[-1], *context)[:, places])
            chances = chances.softmax(-1)
            tokens = chances.argmax(-1) if greedy else draw(chances)
            uncertain = chances.gather(-1, tokens[..., None])[..., 0] < CERTAIN
            for chat, reply in (uncertain & ~ended).nonzero().tolist():
                choices[chat].append((owners.shape[1] + places[reply], reply, tokens[chat, reply]))
            ended |= tokens == self.tokenizer.eos_token_id
            said.append(tokens.masked_fill(ended, self.tokenizer.eos_token_id))
            if ended.all() or len(said) == REPLY_TOKENS:
                break
            owners = torch.cat([owners, torch.where(ended, PADDING, torch.arange(count))], 1)
            positions = torch.cat([positions, (lengths + step).expand(-1, count)], 1)
        replies = [
            self.tokenizer.batch_decode(group, skip_special_tokens=True)
            for group in torch.stack(said, -1)
        ]
        fields = (replies, torch.cat(hiddens, 1), owners, positions, map(torch.tensor, choices))
        return [Group(*group) for group in zip(*fields, strict=True)]

    @torch.no_grad()
    def given(self, chat, replies):
        """A group of replies that someone else wrote."""
        tokens = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True).input_ids
        length = len(tokens)
        owners, positions, choices = [PROMPT] * length, list(range(length)), []
        for number, reply in enumerate(self.tokenizer(replies).input_ids):
            places = [length - 1, *range(len(tokens), len(tokens) + len(reply))]
            following = zip(places, [*reply, self.tokenizer.eos_token_id], strict=True)
            choices += [(place, number, token) for place, token in following]
            tokens += reply
            owners += [number] * len(reply)
            positions += range(length, length + len(reply))
        tokens, owners, positions = torch.tensor([[tokens], [owners], [positions]])
        embedded = self.model.model.embed_tokens(tokens)
        hidden = self._run(self.frozen, embedded, positions, visible(owners, owners.shape[1]))
        return Group(replies, hidden[0], owners[0], positions[0], torch.tensor(choices))

    def backward(self, group, advantages, entropy_bonus=0.0):
        """Add to the gradient: each reply is to become likelier by its advantage."""
        if not len(group.choices):
            return
        kept = group.owners != PADDING
        owners, positions = group.owners[None, kept], group.positions[None, kept]
        mask = visible(owners, owners.shape[1])
        output = self._run(self.trained, group.hidden[None, kept], positions, mask)[0]
        places, replies, tokens = group.choices.T
        log_chances = self._logits(output[kept.cumsum(0)[places] - 1]).log_softmax(-1)
        gain = log_chances.gather(-1, tokens[:, None])[:, 0] @ advantages[replies]
        if entropy_bonus:
            gain = gain - entropy_bonus * (log_chances.exp() * log_chances).sum()
        (-gain / len(advantages)).backward()

    def update(self, learning_rate):
        for weight, working in zip(self.weights, self.trained.parameters(), strict=True):
            weight.grad = None if working.grad is None else working.grad.float()
            working.grad = None
        torch.nn.utils.clip_grad_norm_(self.weights, 1.0)
        self.optimizer.param_groups[0]["lr"] = learning_rate
        self.optimizer.step()
        self._copy_weights()

    def state(self):
        return {"weights": self.weights, "optimizer": self.optimizer.state_dict()}

    def restore(self, state):
        for weight, saved in zip(self.weights, state["weights"], strict=True):
            weight.copy_(saved)
        self.optimizer.load_state_dict(state["optimizer"])
        self._copy_weights()

    @torch.no_grad()
    def _copy_weights(self):
        for weight, working in zip(self.weights, self.trained.parameters(), strict=True):
            working.copy_(weight)

    def _run(self, layers, hidden, positions, mask, cache=None):
        rotation = self.model.model.rotary_emb(hidden, positions)
        mask = torch.where(mask, 0, -torch.inf).to(hidden.dtype)
        for layer in layers:
            hidden = layer(hidden, attention_mask=mask, position_embeddings=rotation, cache=cache)
        return hidden

    def _logits(self, hidden):
        return self.model.lm_head(self.model.model.norm(hidden)).float()


def draw(chances):
    """As torch.multinomial, which is slow on a CPU."""
    totals = chances.cumsum(-1)
    return torch.searchsorted(totals, torch.rand_like(totals[..., :1]) * totals[..., -1:])[..., 0]

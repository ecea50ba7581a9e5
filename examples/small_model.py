"""Sampling and learning for a small Llama on one CPU core, for train_small_model.py.

A reply is a fixed number of words from a short list, each of them one token. A prompt and all its
replies lie in one sequence, so the prompt is computed once: first the prompt, then every reply's
first word, then every second word, and so on.
"""

from typing import NamedTuple

import torch
from transformers import AttentionInterface, AutoModelForCausalLM, AutoTokenizer, DynamicCache

TRAINED_LAYERS = 12  # The last of them.


class Groups(NamedTuple):
    """Replies to prompts of one length. The tensors' axes begin with prompt, reply and place."""

    words: torch.Tensor
    allowed: torch.Tensor
    # The output of the frozen layers for each sequence, which learning can use again.
    hidden: torch.Tensor


def attend(module, query, key, value, attention_mask, scaling, **_):
    """Attention with no copy of the keys for each head. On a CPU it beats the fused kernel."""
    stacked = (query * scaling).reshape(*key.shape[:2], -1, key.shape[-1])
    scores = (stacked @ key.mT).view(*query.shape[:3], -1) + attention_mask
    output = scores.softmax(-1).view(*stacked.shape[:3], -1) @ value
    return output.view(query.shape).transpose(1, 2), None


AttentionInterface.register("shared_keys", attend)


class SmallModel:
    def __init__(self, name, words, dtype):
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForCausalLM.from_pretrained(
            name, dtype=dtype, attn_implementation="shared_keys"
        ).requires_grad_(False)
        self.tokens = self._encode([f" {word}" for word in words]).view(len(words))
        self.body, layers = model.model, model.model.layers
        self.frozen, self.trained = layers[:-TRAINED_LAYERS], layers[-TRAINED_LAYERS:]
        self.head = model.lm_head.weight[self.tokens].float()
        self.working = [
            weight.requires_grad_() for weight in (self.head, *self.trained.parameters())
        ]
        # An update is too small for 16 bits, so the optimizer works on a copy.
        self.weights = [weight.detach().float().clone() for weight in self.working]
        self.optimizer = torch.optim.Adam(self.weights, betas=(0.9, 0.99), fused=True)

    @torch.no_grad()
    def sample(self, prompts, count, length, allow, greedy=False):
        """`count` replies to each prompt. `allow(words so far)` marks those that may come next."""
        tokens, cache = self._encode(prompts), DynamicCache()
        words = torch.empty(len(prompts), count, 0, dtype=torch.long)
        allowed, hidden = [], []
        for place in range(length):
            size = cache.get_seq_length() + tokens.shape[1]
            layout = (size - place * count, count, size, cache)
            hidden.append(self._run(self.frozen, self.body.embed_tokens(tokens), *layout))
            output = self._run(self.trained, hidden[-1], *layout)
            # Every reply's first word follows the prompt's last token.
            output = output if place else output[:, -1:].expand(-1, count, -1)
            allowed.append(allow(words))
            choice = self._choice(output, allowed[-1])
            word = choice.logits.argmax(-1) if greedy else choice.sample()
            words, tokens = torch.cat([words, word[..., None]], -1), self.tokens[word]
        return Groups(words, torch.stack(allowed, 2), torch.cat(hidden, 1))

    @torch.no_grad()
    def given(self, prompts, words):
        """Replies that someone else wrote."""
        prompt = self._encode(prompts)
        tokens = torch.cat([prompt, self.tokens[words[..., :-1]].mT.flatten(1)], 1)
        layout = (prompt.shape[1], words.shape[1], tokens.shape[1])
        hidden = self._run(self.frozen, self.body.embed_tokens(tokens), *layout)
        return Groups(words, torch.tensor(True), hidden)

    def choices(self, groups):
        """The model's distribution over the words, at each place of each reply."""
        _, count, length = groups.words.shape
        size = groups.hidden.shape[1]
        start = size - count * (length - 1)
        output = self._run(self.trained, groups.hidden, start, count, size)
        output = output[:, [start - 1] * count + list(range(start, size))]
        return self._choice(output.unflatten(1, (length, count)).transpose(1, 2), groups.allowed)

    def learn(self, groups, advantages, learning_rate, entropy_bonus=0.0):
        """One update, which makes each reply likelier by its advantage."""
        choices = self.choices(groups)
        gain = choices.log_prob(groups.words).sum(-1) * advantages
        (-gain - entropy_bonus * choices.entropy().sum(-1)).mean().backward()
        for weight, working in zip(self.weights, self.working, strict=True):
            weight.grad, working.grad = working.grad.float(), None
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
        for weight, working in zip(self.weights, self.working, strict=True):
            working.copy_(weight)

    def _encode(self, texts):
        return torch.tensor(self.tokenizer(texts).input_ids)

    def _run(self, layers, hidden, start, count, size, cache=None):
        """`hidden` is the end of a sequence of `size`, whose `count` replies begin at `start`."""
        places = torch.arange(size)
        in_prompt, reply = places < start, (places - start) % count
        positions = torch.where(in_prompt, places, start + (places - start) // count)
        newest = slice(size - hidden.shape[1], size)
        visible = (places <= places[newest, None]) & (in_prompt | (reply == reply[newest, None]))
        mask = torch.where(visible, 0, -torch.inf).to(hidden.dtype)
        rotation = self.body.rotary_emb(hidden, positions[None, newest])
        for layer in layers:
            hidden = layer(hidden, attention_mask=mask, position_embeddings=rotation, cache=cache)
        return hidden

    def _choice(self, output, allowed):
        logits = self.body.norm(output).float() @ self.head.T
        return torch.distributions.Categorical(logits=logits.masked_fill(~allowed, -torch.inf))

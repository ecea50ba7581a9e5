"""What a failed model call means. Providers share no codes, so this goes by their words too."""

import re
from dataclasses import dataclass
from typing import Any

from environment.core.rules import Json

_CONTEXT_FULL = re.compile(
    r"context[ _](length|window|size|limit)|maximum (model|prompt) length"
    r"|(prompt|input) is too long|exceeds the maximum number of tokens"
    r"|input tokens exceed|`inputs` (tokens|must have less)|reduce the length of the messages",
    re.IGNORECASE,
)
_CONTEXT_SIZE = re.compile(r"(?:context length (?:is|of)|\+ \d{1,9} >) (\d{1,9})")
_PROMPT_SIZE = re.compile(r"(\d{1,9}) (?:in the messages|of text input|\+ \d{1,9} >)")
_TOKEN_CAP = re.compile(r"max_(completion_)?tokens\W+is too large")
_FILTERED = re.compile(
    r"content_filter|content_policy_violation|requires moderation|flagged_input|invalid_prompt"
)
# OpenRouter's and Mistral's, vLLM's, and DeepSeek's two.
_FAILED_FINISHES = ("error", "abort", "aborted", "insufficient_system_resource")
_NAME_REFUSED = re.compile(r"max_completion_tokens|unsupported|not supported", re.IGNORECASE)
_NO_CREDIT = "Add credit to the account."
_BAD_KEY = "Check OPENAI_API_KEY or HF_TOKEN, and that the key may use this model."
_BAD_MODEL = "Check --model, and the address in OPENAI_BASE_URL or API_BASE_URL."
_BY_STATUS = {401: _BAD_KEY, 402: _NO_CREDIT, 403: _BAD_KEY, 404: _BAD_MODEL, 405: _BAD_MODEL}
# A request's field, and the flag that sets it.
_FLAGS = {
    "temperature": "--temperature",
    "top_p": "--top-p",
    "max_tokens": "--max-tokens",
    "max_completion_tokens": "--max-tokens",
    "reasoning_effort": "--reasoning-effort",
    "tools": "--tools",
}


@dataclass(frozen=True)
class Failure:
    """`status` is 200 for a failure in mid-reply, and None if no reply came."""

    status: int | None
    words: str
    retry_after: float | None = None

    @property
    def context_full(self) -> bool:
        return self.status != 429 and bool(_CONTEXT_FULL.search(self.words))

    @property
    def blames_the_cap(self) -> bool:
        """Whether the context is full only because of the tokens kept for the reply."""
        prompt, size = _PROMPT_SIZE.search(self.words), _CONTEXT_SIZE.search(self.words)
        prompt_fits = prompt and size and int(prompt[1]) < int(size[1])
        return self.context_full and bool(prompt_fits or _TOKEN_CAP.search(self.words))

    def cap_fills_context(self, max_tokens: object) -> bool:
        """Whether the tokens kept for the reply leave no room for any prompt."""
        size = _CONTEXT_SIZE.search(self.words)
        return bool(size and isinstance(max_tokens, int) and max_tokens >= int(size[1]))

    @property
    def filtered(self) -> bool:
        return self.status in (400, 403) and bool(_FILTERED.search(self.words))

    @property
    def garbled_call(self) -> bool:
        """Some endpoints answer a model's malformed tool call with an error."""
        return self.status == 400 and "tool_use_failed" in self.words

    @property
    def refuses_max_tokens(self) -> bool:
        named = self.status in (400, 422) and "max_tokens" in self.words
        return named and not self.context_full and bool(_NAME_REFUSED.search(self.words))

    @property
    def transient(self) -> bool:
        if self.status is None or not 400 <= self.status < 500:
            return True
        return self.status in (408, 409, 429) and not self._out_of_credit

    @property
    def of_the_account(self) -> bool:
        """Whether the key, the credit or the model's name is at fault, whatever was asked."""
        return self.status in _BY_STATUS or self._out_of_credit

    @property
    def _out_of_credit(self) -> bool:
        return "insufficient_quota" in self.words

    def remedy(self, request: Json) -> str:
        """What to change, for a failure that every call would meet."""
        if self._out_of_credit:
            return _NO_CREDIT
        if self.status in _BY_STATUS:
            return _BY_STATUS[self.status]
        words = self.words.lower()
        if "reasoning_effort" in words and "reasoning_effort" not in request:
            return "Set --reasoning-effort."
        sent = [name for name in request if name not in ("model", "messages")]
        named = [name for name in sent if name.removesuffix("s").lower() in words]
        if flags := {_FLAGS.get(name, f"{name} in --extra-body") for name in named}:
            return f"Change or leave out {' or '.join(sorted(flags))}."
        if re.search("api[ _]key", words):
            return _BAD_KEY
        if re.search("system (role|message|prompt)", words):
            return 'Give --system-prompt "" to send no system message.'
        return "Check --model and the other flags for a model."


def error_in(body: Any) -> object:
    """The failure that a reply with HTTP status 200 reports, if any."""
    match body:
        case {"error": error} if error:
            return error
        case {"choices": [{"error": error}, *_]} if error:
            return error
        case {"choices": [{"finish_reason": reason}, *_]} if reason in _FAILED_FINISHES:
            return f"The reply ended with finish_reason {reason}."
    return None

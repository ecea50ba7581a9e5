"""What a failed model call means. Providers share no codes, so this goes by their words too."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from environment.core.rules import Json
from panchayat._commands.eval.completion import Completion

_CONTEXT_FULL = re.compile(
    r"(?i)context[ _](length|window|size|limit)|maximum (model|prompt) length"
    r"|(prompt|input) is too long|exceeds the maximum number of tokens"
    r"|input tokens exceed|`inputs` (tokens|must have less)|reduce the length of the messages"
)
_FILTERED = re.compile(
    r"content_filter|content_policy_violation|requires moderation|flagged_input|invalid_prompt"
)
_GARBLED = re.compile(r"(?i)tool_use_failed|(error parsing|failed to parse) tool call")
_UNSUPPORTED = re.compile(r"(?i)max_completion_tokens|(un|not )(supported|permitted|allowed)")
_DELAY = re.compile(
    r"(?:retryDelay\W+|(?:try again|retry) (?:in|after) )(?:(\d+)m)?(\d+(?:\.\d+)?) ?(m?)s"
)
_NO_CREDIT = "Add credit to the account."
_BAD_KEY = "Check OPENAI_API_KEY or HF_TOKEN, and that the key may use this model."
_BAD_MODEL = "Check --model, --api, and the address in --base-url or your settings."
_BY_STATUS = {401: _BAD_KEY, 402: _NO_CREDIT, 403: _BAD_KEY, 404: _BAD_MODEL, 405: _BAD_MODEL}
_FLAGS = {name: "--" + name.replace("_", "-") for name in ("temperature", "top_p", "tools")}
_FLAGS |= dict.fromkeys(("reasoning", "reasoning_effort"), "--reasoning-effort")
_FLAGS |= {f"max_{kind}tokens": "--max-tokens" for kind in ("", "completion_", "output_")}


@dataclass(frozen=True)
class Failure:
    """`status` is 200 for a failure in mid-reply, and None if no reply came."""

    status: int | None
    words: str

    @property
    def crowded(self) -> bool:
        """llama.cpp says this to every request in flight when together they overflow its cache."""
        return "Context size has been exceeded" in self.words

    @property
    def context_full(self) -> bool:
        return self.status != 429 and not self.crowded and bool(_CONTEXT_FULL.search(self.words))

    @property
    def of_the_account(self) -> bool:
        """Whether the key, the credit or the model's name is at fault, whatever was asked."""
        return self.status in _BY_STATUS or "insufficient_quota" in self.words

    @property
    def transient(self) -> bool:
        refused = self.status in range(400, 500) and self.status not in (408, 409, 429)
        return not (refused or self.context_full or self.of_the_account)

    @property
    def delay(self) -> float | None:
        found = _DELAY.search(self.words)
        return found and 60 * int(found[1] or 0) + float(found[2]) / (1000 if found[3] else 1)

    def unsupported(self, names: Iterable[str]) -> set[str]:
        """Those of a request's fields that the endpoint says it does not take."""
        if self.status in (400, 422) and _UNSUPPORTED.search(self.words) and not self.context_full:
            return set(re.findall(r"\w+", self.words)).intersection(names)
        return set()

    def remedy(self, request: Json) -> str:
        """What to change, for a failure that every call would meet."""
        if self.of_the_account:
            return _BY_STATUS.get(self.status or 0, _NO_CREDIT)
        words = self.words.lower()
        if "reasoning_effort" in words and not request.keys() & {"reasoning_effort", "input"}:
            return "Give --api responses, or set --reasoning-effort."
        sent = request.keys() - {"model", "messages", "input", "store", "include"}
        named = [name for name in sent if name.removesuffix("s").lower() in words]
        if flags := {_FLAGS.get(name, f"{name} in --extra-body") for name in named}:
            return f"Change or leave out {' or '.join(sorted(flags))}."
        if re.search("api[ _]key", words):
            return _BAD_KEY
        if re.search("system (role|message|prompt)", words):
            return 'Give --system-prompt "" to send no system message.'
        return "Check --model, --api and the other flags for a model."


def outcome_of(status: int, text: str, read: Callable[[Any], Completion]) -> Completion | Failure:
    """A filtered prompt, or a call that the provider can't parse, is the model's lost turn."""
    try:
        # Half a surrogate pair could be neither stored nor sent back.
        text = json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace").decode()
        body = json.loads(text)
        if status < 300 and not any(x.get("error") for x in (body, *(body.get("choices") or ()))):
            reply = read(body)
            if reply.context_full and not (reply.text or reply.reasoning or reply.calls):
                return Failure(status, "the context window left no room for a reply")
            return reply
    except (ValueError, AttributeError, LookupError, TypeError, OverflowError, RecursionError):
        if status < 300:
            return Failure(status, f"its reply was no whole completion: {text!r}")
        text = repr(text)
    if _GARBLED.search(text):
        return Completion(garbled=True)
    if status in (400, 403) and _FILTERED.search(text):
        return Completion(filtered=True)
    return Failure(status, text)

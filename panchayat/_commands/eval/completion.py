"""The Chat Completions API, in the forms that providers give it."""

import json
from collections.abc import Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from environment.core.rules import Json

PATH = "chat/completions"
OWN_FIELDS = ("messages",)
_CONTEXT_FULL = ("model_length", "model_context_window_exceeded")
_UNFINISHED = ("queued", "in_progress")
# OpenRouter's and Mistral's, vLLM's, DeepSeek's two, and the Responses API's.
_FAILED = ("error", "abort", "aborted", "insufficient_system_resource", "failed", "cancelled")
# What is not sent back as it came: it is rebuilt, or it belongs to a reply alone.
_NOT_PROVIDERS_OWN = ("role", "content", "tool_calls", "refusal", "annotations")


class ToolCall(NamedTuple):
    id: str
    name: str
    arguments: str
    own_fields: Json  # Such as Gemini's thought signature, which it wants back.


@dataclass(frozen=True)
class Completion:
    text: str = ""
    reasoning: str = ""  # What came apart from the text.
    calls: list[ToolCall] = field(default_factory=list)
    own_fields: Json = field(default_factory=dict)
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    cut_off: bool = False
    context_full: bool = False
    refused: bool = False
    filtered: bool = False
    garbled: bool = False  # The provider could not parse the model's tool call.
    retries: int = 0

    @property
    def is_answer(self) -> bool:
        """Whether the model wrote anything, if only a hidden thought or the token that ends it."""
        tokens = not self.cut_off if self.completion_tokens is None else self.completion_tokens
        wrote = self.text or self.reasoning or self.calls or tokens
        return bool(wrote or self.refused or self.garbled) and not self.filtered


def request(messages: list[Json], tools: list[Json], fields: Json, refused: Set[str]) -> Json:
    """The cap's old name is tried first: reasoning models refuse it, but others ignore the new."""
    history = [{key: m[key] for key in m if key not in refused} for m in messages]
    body = {"messages": history, **fields}
    if "max_tokens" in refused:
        body["max_completion_tokens"] = body.pop("max_tokens")
    return body | {"tools": tools} if tools else body


def read(body: Any) -> Completion:
    choice, usage = body["choices"][0], body.get("usage") or {}
    finish = str(choice.get("finish_reason"))
    if finish in _FAILED + _UNFINISHED:
        raise ValueError(f"it ended with {finish}")
    filtered, garbled = finish.startswith("content_filter"), "malformed" in finish.lower()
    message = (choice.get("message") or {}) if filtered or garbled else choice["message"]
    parts = _parts(message.get("content"))
    refusal = _text(message.get("refusal")) or _joined(parts, "refusal")
    # OpenRouter gives the same words in more than one of these.
    reasoning = _text(message.get("reasoning_content") or message.get("reasoning")) or "".join(
        _text(detail.get("text") or detail.get("summary"))
        for detail in _parts(message.get("reasoning_details"))
    )
    return Completion(
        text=_joined(parts, "text") or refusal,
        reasoning=reasoning or _joined(parts, "thinking"),
        calls=list(map(_call, message.get("tool_calls") or ())),
        own_fields=_without(message, _NOT_PROVIDERS_OWN),
        prompt_tokens=_count(usage.get("prompt_tokens")),
        completion_tokens=_count(usage.get("completion_tokens")),
        cut_off=finish in ("length", *_CONTEXT_FULL),
        context_full=finish in _CONTEXT_FULL,
        refused=bool(refusal) or finish == "refusal",
        filtered=filtered,
        garbled=garbled,
    )


def _parts(content: Any) -> list[Json]:
    parts = content if isinstance(content, list) else [content]
    return [part if isinstance(part, dict) else {"type": "text", "text": part} for part in parts]


def _joined(parts: list[Json], kind: str) -> str:
    """Each part holds its words under its type's name: as text, or as further parts."""
    held = (p.get(kind) for p in parts if p.get("type", "text").removeprefix("output_") == kind)
    return "".join(_joined(_parts(x), "text") if isinstance(x, list) else _text(x) for x in held)


def _call(call: Json) -> ToolCall:
    name, arguments = (_text(call["function"].get(key)) for key in ("name", "arguments"))
    own_fields = _without(call, ("id", "type", "function", "index"))
    return ToolCall(_text(call.get("id")), name, arguments, own_fields)


def _without(fields: Json, names: tuple[str, ...]) -> Json:
    return {key: value for key, value in fields.items() if key not in names and value is not None}


def _count(value: Any) -> int | None:
    return None if value is None else int(value)


def _text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

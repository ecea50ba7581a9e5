"""Reading a chat completion, in the forms that providers give it."""

import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from environment.core.rules import Json

_CUT_OFF = ("length", "model_length", "model_context_window_exceeded")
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
    refused: bool = False
    filtered: bool = False
    retries: int = 0


def read_completion(body: Any) -> Completion:
    """Raises ValueError if it is none."""
    try:
        choice, usage = body["choices"][0], body.get("usage") or {}
        message, finish = choice.get("message"), choice.get("finish_reason")
        if message is None and finish == "content_filter":
            message = {}
        parts = _parts(message.get("content"))
        refusal = _text(message.get("refusal")) or _joined(parts, "refusal")
        return Completion(
            text=_joined(parts, "text") or refusal,
            reasoning=_reasoning(message) or _joined(parts, "thinking"),
            calls=list(map(_call, message.get("tool_calls") or ())),
            own_fields=_others(message, _NOT_PROVIDERS_OWN),
            prompt_tokens=_count(usage.get("prompt_tokens")),
            completion_tokens=_count(usage.get("completion_tokens")),
            cut_off=finish in _CUT_OFF,
            refused=bool(refusal) or finish == "refusal",
            filtered=str(finish).startswith("content_filter"),
        )
    except (AttributeError, LookupError, TypeError, OverflowError) as error:
        raise ValueError("no chat completion") from error


def _parts(content: Any) -> list[Json]:
    parts = content if isinstance(content, list) else [content]
    return [part if isinstance(part, dict) else {"type": "text", "text": part} for part in parts]


def _joined(parts: list[Json], kind: str) -> str:
    """Each part holds its words under its type's name: as text, or as further parts."""
    held = (part.get(kind) for part in parts if part.get("type", "text") == kind)
    return "".join(
        _joined(_parts(words), "text") if isinstance(words, list) else _text(words)
        for words in held
    )


def _reasoning(message: Json) -> str:
    """OpenRouter gives the same words in more than one of these."""
    if given := message.get("reasoning_content") or message.get("reasoning"):
        return _text(given)
    details = _parts(message.get("reasoning_details"))
    return "".join(_text(detail.get("text") or detail.get("summary")) for detail in details)


def _call(call: Json) -> ToolCall:
    function = call["function"]
    return ToolCall(
        _text(call.get("id")),
        _text(function.get("name")),
        _text(function.get("arguments")),
        _others(call, ("id", "type", "function", "index")),
    )


def _others(fields: Json, known: tuple[str, ...]) -> Json:
    return {
        name: value for name, value in fields.items() if name not in known and value is not None
    }


def _count(value: Any) -> int | None:
    return None if value is None else int(value)


def _text(value: object) -> str:
    """Half a surrogate pair could not be stored."""
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode(errors="replace").decode()

"""The Responses API, in terms of chat. Nothing is stored, so each request holds the history."""

from collections.abc import Set
from typing import Any

from environment.core.rules import Json
from panchayat._commands.eval import completion

PATH = "responses"
OWN_FIELDS = ("input", "store")


def fields(flags: Json) -> Json:
    if effort := flags.pop("reasoning_effort", None):
        flags["reasoning"] = {"effort": effort}
    return {name.replace("max_tokens", "max_output_tokens"): flags[name] for name in flags}


def request(messages: list[Json], tools: list[Json], fields: Json, refused: Set[str]) -> Json:
    body = {"input": [item for message in messages for item in _items(message)], "store": False}
    if "include" not in refused:
        body["include"] = ["reasoning.encrypted_content"]
    if tools:  # A strict schema may have no optional field.
        body["tools"] = [{"type": "function", **t["function"], "strict": False} for t in tools]
    return body | fields


def _items(message: Json) -> list[Json]:
    """A reply goes back as it came, reasoning and all, with only the calls that were played."""
    if call_id := message.get("tool_call_id"):
        return [{"type": "function_call_output", "call_id": call_id, "output": message["content"]}]
    calls = {call["id"]: call["function"] for call in message.get("tool_calls", ())}
    items = message.get("output") or [{"role": message["role"], "content": message["content"]}]
    kept = (item for item in items if item.get("call_id") in (None, *calls))
    return [item | calls.get(item.get("call_id"), {}) for item in kept]


def read(body: Any) -> completion.Completion:
    def of(kind: str) -> list[Json]:
        return [item for item in body["output"] if item["type"] == kind]

    said = [part for item in of("message") for part in ("\n", *item["content"])][1:]
    thought = (part for item in of("reasoning") for part in item.get("content") or item["summary"])
    calls = [{"id": item["call_id"], "function": item} for item in of("function_call")]
    reasoning = "\n\n".join(part["text"] for part in thought)
    message = {"content": said, "reasoning": reasoning, "tool_calls": calls}
    finish, usage = body.get("status"), body.get("usage") or {}
    if finish == "incomplete":
        reason = (body.get("incomplete_details") or {}).get("reason")
        finish = reason if reason == "content_filter" else "length"
    elif said or calls:  # Reasoning that nothing follows is refused.
        message["output"] = body["output"]
    counts = {"prompt_tokens": usage.get("input_tokens")}
    counts["completion_tokens"] = usage.get("output_tokens")
    choice = {"message": message, "finish_reason": finish}
    return completion.read({"choices": [choice], "usage": counts})

"""Reading the JSON of a request.

It is lenient on purpose: a NaN or a lone surrogate inside an action is the model's move. So is a
repeated key, which a dict can't hold, so such an action goes on as JSON text for the task's reader
to judge. A key repeated anywhere else is refused.
"""

import json
from typing import Any

from environment.errors import PanchayatError, quote

_ENVELOPE_KEYS = {"action", "timeout_s", "request_id"}


class ActionText(str):
    """The JSON of an action, or of a tool's arguments, that repeats a key."""

    def with_fields(self, fields: object) -> str:
        """As `{**self, **fields}` would be."""
        if not fields or not self.endswith("}"):
            return self
        return f"{self[:-1]}, {json.dumps(fields)[1:]}"


class _Repeating(dict[str, Any]):
    """An object that repeats a key. `json.dumps` writes it as it came."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self._pairs = pairs

    def items(self) -> Any:
        return self._pairs

    def repeated_key(self) -> str:
        seen = set()
        for key, _ in self._pairs:
            if key in seen:
                break
            seen.add(key)
        return key


def decode(message: str | bytes) -> Any:
    value, repeats = _parse(message)
    if repeats:
        _actions_to_text(value)
        if (found := _first_repeating(value)) is not None:
            raise PanchayatError(
                "invalid_json", f"The key {quote(found.repeated_key())} is repeated. Send it once."
            )
    return value


def decode_action(body: bytes) -> Any:
    """An action that is bare or in OpenEnv's envelope."""
    action, repeats = _parse(body)
    if type(action) is dict and "action" in action and action.keys() <= _ENVELOPE_KEYS:
        inner = action["action"]
        action = inner if isinstance(inner, dict | str) else {"action": inner}
    return _kept_whole(action) if repeats else action


def _parse(message: str | bytes) -> tuple[Any, bool]:
    """The value, and whether any object in it repeats a key."""
    repeats = False

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal repeats
        if len(plain := dict(pairs)) == len(pairs):
            return plain
        repeats = True
        return _Repeating(pairs)

    try:
        value = json.loads(message, object_pairs_hook=make_object)
    except RecursionError:
        raise _too_deep() from None
    except ValueError as error:
        raise PanchayatError("invalid_json", f"This is not valid JSON: {error}.") from None
    return value, repeats


def _actions_to_text(message: Any) -> None:
    """In each place where a request or a socket's message holds an action."""
    match message:
        case {"type": "step", "data": {"type": "call_tool"} as call}:
            call["arguments"] = _kept_whole(call.get("arguments"))
        case {"type": "step", "data": action}:
            message["data"] = _kept_whole(action)
        case {"type": "reset" | "mcp", "data": request}:
            _request_actions_to_text(request)
        case _:
            _request_actions_to_text(message)


def _request_actions_to_text(request: Any) -> None:
    if not isinstance(request, dict):
        return
    if "action" in request:
        request["action"] = _kept_whole(request["action"])
    if isinstance(actions := request.get("actions"), list):
        request["actions"] = [_kept_whole(action) for action in actions]
    if isinstance(params := request.get("params"), dict) and "arguments" in params:
        params["arguments"] = _kept_whole(params["arguments"])


def _kept_whole(action: object) -> object:
    if _first_repeating(action) is None:
        return action
    try:
        return ActionText(json.dumps(action, ensure_ascii=False))
    except RecursionError:
        raise _too_deep() from None


def _first_repeating(value: object) -> _Repeating | None:
    unseen = [value]
    while unseen:
        item = unseen.pop()
        if isinstance(item, _Repeating):
            return item
        if isinstance(item, dict | list):
            unseen += item.values() if isinstance(item, dict) else item
    return None


def _too_deep() -> PanchayatError:
    return PanchayatError("invalid_json", "The JSON nests too deeply.")

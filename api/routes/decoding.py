"""Reading the JSON of a request.

It is lenient on purpose: a NaN, a lone surrogate or a repeated key inside an action is the model's
move. A key repeated anywhere else is refused.
"""

from typing import Any

from environment.core import json_values
from environment.core.actions import as_json
from environment.core.errors import PanchayatError
from environment.core.json_values import RepeatedKey

_ENVELOPE_KEYS = {"action", "timeout_s", "request_id"}


def decode(message: str | bytes) -> Any:
    value, repeats = _parse(message)
    if repeats:
        _settle_actions(value)
        _refuse_repeats(value)
    return value


def decode_action(body: bytes) -> Any:
    """An action that is bare or in OpenEnv's envelope."""
    action, _ = _parse(body)
    if isinstance(action, dict) and "action" in action and action.keys() <= _ENVELOPE_KEYS:
        inner = action["action"]
        return inner if isinstance(inner, dict | str) else {"action": inner}
    return action


def _parse(message: str | bytes) -> tuple[Any, list[RepeatedKey]]:
    try:
        return json_values.decode(message)
    except RecursionError:
        raise PanchayatError("invalid_json", "The JSON nests too deeply.") from None
    except ValueError as error:
        raise PanchayatError("invalid_json", f"This is not valid JSON: {error}.") from None


def _settle_actions(message: Any) -> None:
    """Wherever a message holds an action, one that repeats a key becomes a lost turn."""
    match message:
        case {"type": "step", "data": {"type": "call_tool"} as call}:
            call["arguments"] = as_json(call.get("arguments"))
        case {"type": "step", "data": action}:
            message["data"] = as_json(action)
        case {"type": "reset" | "mcp", "data": request}:
            _settle_request_actions(request)
        case {"episodes": list(requests)}:
            for request in requests:
                _settle_request_actions(request)
        case _:
            _settle_request_actions(message)


def _settle_request_actions(request: Any) -> None:
    if not isinstance(request, dict):
        return
    if "action" in request:
        request["action"] = as_json(request["action"])
    if isinstance(actions := request.get("actions"), list):
        request["actions"] = [as_json(action) for action in actions]
    if isinstance(params := request.get("params"), dict) and "arguments" in params:
        params["arguments"] = as_json(params["arguments"])


def _refuse_repeats(value: object) -> None:
    unseen = [value]
    while unseen:
        item = unseen.pop()
        if isinstance(item, RepeatedKey):
            raise PanchayatError("invalid_json", f"{item} Send it once.")
        if isinstance(item, dict | list):
            unseen += item.values() if isinstance(item, dict) else item

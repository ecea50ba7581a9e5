"""Reading the JSON of a request.

It is lenient on purpose: a NaN, a lone surrogate or a repeated key inside an action is the model's
move. A key repeated anywhere else is refused.
"""

from collections.abc import Callable
from typing import Any

from api.service import Service
from api.work_queue import PARSED_GROWTH, DisconnectWatch
from environment.core import json_values
from environment.core.actions import as_json
from environment.core.errors import PanchayatError
from environment.core.json_values import RepeatedKey

# The parser lets no other thread run, and takes its time by the value, not by the byte.
MAX_VALUES = 250_000
_ENVELOPE_KEYS = {"action", "timeout_s", "request_id"}


async def decode_apart(
    service: Service, decoder: Callable[[bytes], Any], message: bytes, disconnect: DisconnectWatch
) -> Any:
    """A long message is decoded on another thread."""
    service.step_queue.admit(size := len(message) * PARSED_GROWTH)
    return await service.step_queue.run(size, decoder, message, disconnect=disconnect)


def decode(message: bytes) -> Any:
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


def _parse(message: bytes) -> tuple[Any, list[RepeatedKey]]:
    if len(message) > MAX_VALUES and _has_too_many_values(message):
        raise PanchayatError("too_large", f"The JSON has over {MAX_VALUES} values. Send less.")
    try:
        return json_values.decode(message)
    except RecursionError:
        raise PanchayatError("invalid_json", "The JSON nests too deeply.") from None
    except ValueError as error:
        raise PanchayatError("invalid_json", f"This is not valid JSON: {error}.") from None


def _has_too_many_values(message: bytes) -> bool:
    unescaped = message.replace(b"\\\\", b"").replace(b'\\"', b"")
    if unescaped.count(b'"') > 4 * MAX_VALUES:  # A value has two at most, and its key two.
        return True
    outside_strings = b"".join(unescaped.split(b'"')[::2])
    return sum(map(outside_strings.count, (b",", b"[", b"{"))) > MAX_VALUES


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

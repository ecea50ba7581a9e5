import json
from pathlib import Path


def lines(path="run.jsonl", kind="episode"):
    parsed = map(json.loads, Path(path).read_bytes().splitlines())
    return [line for line in parsed if line["kind"] == kind]


def reply(text=None, calls=(), finish="stop"):
    """A chat completion of 100 tokens in and 7 out. `calls` are pairs of name and arguments."""
    made = [
        {"id": f"call{n}", "type": "function", "function": {"name": name, "arguments": arguments}}
        for n, (name, arguments) in enumerate(calls)
    ]
    message = {"role": "assistant", "content": text, "tool_calls": made or None}
    return 200, {
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107},
    }


def in_turn(*replies):
    left = iter(replies)
    return lambda request: next(left)


def as_call(world, action):
    name, arguments = world.call_of(action)
    return name, json.dumps(arguments)

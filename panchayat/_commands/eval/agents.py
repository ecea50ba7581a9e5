"""One episode's conversation with a model. Its replies are played as they are, never repaired."""

from abc import ABC, abstractmethod
from collections import deque
from typing import Any

import orjson

from environment.core import Json
from environment.errors import unknown
from environment.tools import OBSERVE
from environment.world import World
from panchayat._client.prompts import IN_JSON, WITH_TOOLS, as_function, chat_tools
from panchayat._commands.eval.llm import Completion, Model, ToolCall
from panchayat._commands.eval.records import Usage


class Agent(ABC):
    said: str | None = None
    """What came with the latest action and is no part of it."""

    @abstractmethod
    def act(self, observation: Any) -> Any: ...

    def usage(self) -> Usage | None:
        return None


class ChatAgent(Agent):
    def __init__(self, model: Model, instructions: str = IN_JSON) -> None:
        self._model = model
        self._messages: list[Json] = [{"role": "system", "content": instructions}]
        self._replies: list[Completion] = []

    def act(self, observation: Any) -> Any:
        self._messages.append({"role": "user", "content": observation.text})
        return self._ask(tools=[]).text

    def usage(self) -> Usage:
        counts = [reply.tokens for reply in self._replies if reply.tokens]
        told = len(counts) == len(self._replies)
        return Usage(
            calls=len(self._replies),
            retries=sum(reply.retries for reply in self._replies),
            cut_off=sum(reply.cut_off for reply in self._replies),
            prompt_tokens=sum(prompt for prompt, _ in counts) if told else None,
            completion_tokens=sum(completion for _, completion in counts) if told else None,
        )

    def _ask(self, tools: list[Json]) -> Completion:
        reply = self._model.complete(self._messages, tools)
        self._replies.append(reply)
        self._messages.append({"role": "assistant", "content": reply.text})
        return reply


class ToolAgent(ChatAgent):
    """Each call is a step, in the order given. A reply with no call is played as text."""

    def __init__(self, model: Model, world: World) -> None:
        super().__init__(model, WITH_TOOLS)
        self._world = world
        # The conversation holds all that `observe` tells, and a free call could go on for ever.
        self._tools = chat_tools(world)
        del self._tools[OBSERVE]
        self._unanswered: deque[ToolCall] = deque()

    def act(self, observation: Any) -> Any:
        self._messages.append(self._answer(observation.text))
        self.said = None
        if not self._unanswered:
            reply = self._ask(list(self._tools.values()))
            if not reply.calls:
                return reply.text
            self._messages[-1]["tool_calls"] = list(map(_echo, reply.calls))
            self._unanswered.extend(reply.calls)
            self.said = reply.text or None
        call = self._unanswered[0]
        if call.name not in self._tools:
            return {"unknown_tool": call.name}  # No world takes this, so it costs the turn.
        return self._world.action_of(call.name, _arguments(call))

    def _answer(self, text: str) -> Json:
        if not self._unanswered:
            return {"role": "user", "content": text}
        call = self._unanswered.popleft()
        if call.name not in self._tools:
            text = f"{unknown('tool', call.name, self._tools)}\n{text}"
        return {"role": "tool", "tool_call_id": call.id, "content": text}


def _arguments(call: ToolCall) -> object:
    try:
        return orjson.loads(call.arguments or "{}")
    except orjson.JSONDecodeError:
        return call.arguments


def _echo(call: ToolCall) -> Json:
    """Servers refuse a history with broken arguments, which would make a mistake an outage."""
    sound = call.arguments and isinstance(_arguments(call), dict)
    arguments = call.arguments if sound else orjson.dumps({"arguments": call.arguments}).decode()
    return {"id": call.id} | as_function(name=call.name, arguments=arguments)

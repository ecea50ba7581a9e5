"""One episode's conversation with a model. Its replies are played as they are, never repaired."""

from abc import ABC, abstractmethod
from collections import deque
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from environment.core.actions import lost_turn
from environment.core.errors import PanchayatError, unknown
from environment.core.json_values import decode
from environment.core.rules import Json
from environment.core.tools import OBSERVE, Tool
from environment.core.turns import read_turn
from environment.core.world import World
from environment.replies.cut_off import mark_cut_off
from environment.replies.reader import read_reply
from environment.replies.reasoning import ends_in_reasoning, split_reasoning
from panchayat._client.prompts import as_function, chat_tools
from panchayat._commands.eval.completion import Completion, ToolCall
from panchayat._commands.eval.records import Call, Turn, Usage, total
from panchayat._commands.eval.tool_probe import ToolProbe

if TYPE_CHECKING:
    from panchayat._commands.eval.llm import Model

# Stands in the history for an empty reply, which some endpoints would refuse ever after.
_NO_ANSWER = "(no answer)"
# No tokeniser packs so much of these texts into a token.
_MOST_CHARACTERS_A_TOKEN = 8
_NO_ROOM = (
    "The opening does not fit the model's context, so there is nothing to score. Serve the model "
    "with a longer context, play a smaller task or level, or lower --max-tokens if it is set."
)
_ALL_FILTERED = (
    "The endpoint filtered every call of the episode, so there is nothing to score. Change its "
    "content filter, the system prompt or the model."
)
_NOTHING_WRITTEN = (
    "The model wrote nothing in the whole episode, so there is nothing to score. Serve it with a "
    "longer context, or raise --max-tokens if it is set."
)


class Move(NamedTuple):
    """What to play, and what the run file keeps of it."""

    action: Any
    turn: Turn


class Agent(ABC):
    @abstractmethod
    def act(self, observation: Any) -> Move: ...

    def usage(self) -> Usage | None:
        return None

    def require_an_answer(self) -> None:  # noqa: B027
        """Raises if the episode, now over, held nothing of the player's to score."""


class ChatAgent(Agent):
    def __init__(self, model: "Model", system_prompt: str) -> None:
        self._model = model
        self._messages: list[Json] = []
        if system_prompt:
            self._messages.append({"role": "system", "content": system_prompt})
        self._replies: list[Completion] = []
        self._prompts_dropped = 0

    def act(self, observation: Any) -> Move:
        self._messages.append({"role": "user", "content": observation.text})
        return self._take_text(self._ask(tools=[]))

    def usage(self) -> Usage:
        replies = self._replies
        return Usage(
            calls=len(replies),
            retries=sum(reply.retries for reply in replies),
            cut_off=sum(reply.cut_off for reply in replies),
            empty=sum(not (reply.text.strip() or reply.calls) for reply in replies),
            refusals=sum(reply.refused for reply in replies),
            filtered=sum(reply.filtered for reply in replies),
            prompts_dropped=self._prompts_dropped,
            prompt_tokens=total([reply.prompt_tokens for reply in replies]),
            completion_tokens=total([reply.completion_tokens for reply in replies]),
        )

    def require_an_answer(self) -> None:
        if not any(reply.is_answer for reply in self._replies):
            filtered = all(reply.filtered for reply in self._replies)
            code = "model_failed" if self._model.has_answered else "model_unusable"
            raise PanchayatError(code, _ALL_FILTERED if filtered else _NOTHING_WRITTEN)

    def _ask(self, tools: list[Json]) -> Completion:
        try:
            reply = self._model.complete(self._messages, tools)
        except PanchayatError as error:
            if error.code == "context_full" and not self._replies:
                raise PanchayatError("model_unusable", f"{error} {_NO_ROOM}") from None
            raise
        self._prompts_dropped += self._too_few(reply.prompt_tokens)
        self._replies.append(reply)
        return reply

    def _too_few(self, prompt_tokens: int | None) -> bool:
        """Whether the endpoint counted less than it was sent.

        A conversation only grows, but for the reasoning between calls, which a user's turn drops.
        """
        if not prompt_tokens:
            return False
        roles = [message["role"] for message in self._messages[-3:]]
        grows = self._replies and roles != ["tool", "assistant", "user"]
        before = self._replies[-1].prompt_tokens if grows else None
        characters = sum(len(message["content"] or "") for message in self._messages)
        return prompt_tokens <= max(before or 0, characters / _MOST_CHARACTERS_A_TOKEN)

    def _take_text(self, reply: Completion) -> Move:
        """The history gets the answer alone. A reply that was cut off in prose has none."""
        action = _text_to_play(reply)
        reasoning, answer = _parted(reply)
        kept = answer if answer and action == reply.text else _NO_ANSWER
        self._messages.append(reply.own_fields | {"role": "assistant", "content": kept})
        draft = next(map(_as_it_came, reply.calls), None)
        return Move(action, Turn(reply=reply.text, call=draft, reasoning=reasoning))


class ToolAgent(ChatAgent):
    """Each call is a step, in the order given. A reply with no call is played as text."""

    def __init__(self, model: "Model", system_prompt: str, world: World, probe: ToolProbe) -> None:
        super().__init__(model, system_prompt)
        self._world, self._probe = world, probe
        # The conversation holds all that `observe` tells, and a free call could go on for ever.
        self._tools = chat_tools(world)
        del self._tools[OBSERVE]
        self._unanswered: deque[ToolCall] = deque()

    def act(self, observation: Any) -> Move:
        self._messages.append(self._result(observation.text))
        if self._unanswered:
            return self._next_call(None, None)
        tools = list(self._tools.values())
        reply = self._ask(tools)
        if reply.calls or reply.garbled:
            self._probe.settled = True
        elif reply.prompt_tokens and not self._prompts_dropped and self._is_unreadable(reply):
            self._probe.require_tools(tools, reply.prompt_tokens)
        if not reply.calls or _calls_are_drafts(reply):
            return self._take_text(reply)
        for place, call in enumerate(reply.calls):
            made_up_id = f"c{len(self._replies):04}{place:04}"
            self._unanswered.append(call._replace(id=call.id or made_up_id))
        reasoning, said = _parted(reply)
        calls = list(map(_echo, self._unanswered))
        self._messages.append(
            reply.own_fields | {"role": "assistant", "content": said or None, "tool_calls": calls}
        )
        return self._next_call(reply.text, reasoning)

    def _is_unreadable(self, reply: Completion) -> bool:
        if reply.filtered:
            return False
        rules = self._world.newest[0].rules
        return read_turn(rules, read_reply, _text_to_play(reply)).action is None

    def _next_call(self, text: str | None, reasoning: str | None) -> Move:
        call = self._unanswered[0]
        turn = Turn(reply=text, call=_as_it_came(call), reasoning=reasoning)
        if (name := Tool.name_in(call.name)) not in self._tools:
            return Move(lost_turn(unknown("tool", name, self._tools)), turn)
        return Move(self._world.action_of(name, _arguments(call)), turn)

    def _result(self, text: str) -> Json:
        if not self._unanswered:
            return {"role": "user", "content": text}
        return {"role": "tool", "tool_call_id": self._unanswered.popleft().id, "content": text}


def _text_to_play(reply: Completion) -> str | Json:
    if reply.garbled:
        return lost_turn("The tool call could not be parsed.")
    if reply.filtered:
        return lost_turn("The endpoint's content filter blocked the prompt or the reply.")
    return mark_cut_off(reply.text) if reply.cut_off else reply.text


def _calls_are_drafts(reply: Completion) -> bool:
    """An endpoint that parses calls out of the text finds those within a thought too."""
    return reply.cut_off or reply.filtered or ends_in_reasoning(reply.text)


def _parted(reply: Completion) -> tuple[str | None, str]:
    """All of a reply's reasoning, and the rest of its text."""
    thought, answer = split_reasoning(reply.text)
    reasoning = "\n\n".join(filter(None, (reply.reasoning.strip(), thought.strip())))
    return reasoning or None, answer.strip()


def _arguments(call: ToolCall) -> object:
    """What is broken or repeats a key stays text, so that the episode's reader judges it."""
    try:
        return call.arguments if decode(call.arguments)[1] else orjson.loads(call.arguments)
    except (ValueError, RecursionError):
        return call.arguments


def _as_it_came(call: ToolCall) -> Call:
    return Call(name=call.name, arguments=call.arguments)


def _echo(call: ToolCall) -> Json:
    """Servers refuse a history with broken arguments, which would make a mistake an outage."""
    arguments = call.arguments or "{}"
    if call.arguments and not isinstance(_arguments(call), dict):
        arguments = orjson.dumps({"arguments": call.arguments}).decode()
    return (
        call.own_fields
        | {"id": call.id}
        | as_function(name=Tool.name_in(call.name), arguments=arguments)
    )

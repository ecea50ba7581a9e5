"""From a reply to an action's fields: cut the reasoning, find the answer, choose, and unwrap."""

import re
from contextlib import suppress
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import orjson

from environment.core.actions import LOST_TURN, Action, is_lost_turn
from environment.core.errors import quote, unknown
from environment.core.json_values import RepeatedKey
from environment.core.rules import AnyRules, Json
from environment.replies import marked
from environment.replies.calls import MAX_OBJECTS, Argument, found_in
from environment.replies.choice import Candidate, choose, merged
from environment.replies.families import MARKUP
from environment.replies.objects import OPENING, Found, object_at
from environment.replies.reasoning import parts_of

_MAX_WRAPPINGS = 10
# Keys under which clients and models put an action, a tool's name and its arguments.
_ENVELOPES = {"action", "answer", "final_answer", "function", "function_call", "tool_call"}
_TOOL_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = {"arguments", "parameters", "args", "input", "action_input"}
# Keys under which they put their reasoning, beside the action's fields.
_REMARK_KEY = re.compile(
    r"(?<![a-z])(?:analysis|comments?|explanation|justification|metadata|notes?|rationale"
    r"|reasons?|reasoning|scratchpad|think|thinking|thoughts?)(?![a-z])"
)
_KEY = re.compile(r"""\b(\w++)\\?["'”]?\s*+:""")
_QUOTED_KEY = re.compile(r"""["'](\w++)["']\s*+:""")
_NEXT_FIELD = re.compile(r"""[\s}\]]*+,\s*+["'](\w++)["']\s*+:""")
_MARKUP = re.compile(MARKUP)
_WORDS = re.compile(r"[^\W\d].*")
_SNAKE_CASE = re.compile(r"[^\W\d_]++(?:_[^\W_]++)++")


def read_reply(rules: AnyRules, reply: Any) -> Json:
    return _reader(rules).fields(reply)


class _Reader:
    """Each method gives an action's fields, or raises `ValueError`. `depth` counts wrappings."""

    def __init__(self, rules: AnyRules) -> None:
        self.model: type[Action] = rules.action_model
        self.names = self.model.played_fields()
        self.tools = {tool.name: tool for tool in rules.tools}
        self.action_keys = {*self.names, *self.tools, *_ENVELOPES, *_ARGUMENT_KEYS, "tool_calls"}

    def fields(self, value: object, depth: int = 0) -> Json:
        if depth > _MAX_WRAPPINGS:
            raise ValueError("The action is wrapped too many times.")
        match value:
            case str():
                return self._of_text(value, depth + 1)
            case dict():
                return self._of_object(value, depth + 1)
            case [dict(), *_] if len(value) <= MAX_OBJECTS:
                return merged(self.fields(part, depth + 1) for part in value)
            case ValueError() | RepeatedKey():
                raise ValueError(str(value))
        raise ValueError("The action is not one object.")

    def _of_text(self, text: str, depth: int) -> Json:
        if (decoded := _decoded(text)) is not None:
            return self.fields(decoded, depth)
        reasoning, answer, _ = parts_of(text)
        if reasoning and not answer:
            raise ValueError("The reply is all reasoning, with no action after it.")
        if (decoded := _decoded(answer)) is not None:
            return self.fields(decoded, depth)
        if blocks := marked.tagged(answer):
            return choose(answer, [self._candidate("", block, depth) for block in blocks])
        if boxes := self._boxed_answers(answer):
            return choose(answer, [self._candidate("", box, depth) for box in boxes])
        return self._of_answer(answer, depth)

    def _of_answer(self, answer: str, depth: int) -> Json:
        found = found_in(answer, self.tools)
        if not found:
            return self.model.from_words(_MARKUP.sub("", answer))
        actions = [each for each in found if self._is_an_action(answer, each)]
        stray = _NEXT_FIELD.match(answer, actions[-1].end) if actions else None
        if stray and stray[1].lower() in self.names:
            raise ValueError(f"The action is broken: it is closed before {quote(stray[1])}.")
        if name := self._last_name(answer, found[-1].end):
            actions.append(name)
        # With no action, the last object is read so that its refusal says what is wrong with it.
        return choose(answer, [self._candidate(answer, x, depth) for x in actions or found[-1:]])

    def _candidate(self, answer: str, found: Found, depth: int) -> Candidate:
        try:
            fields = self.fields(found.value, depth)
        except ValueError as error:
            return Candidate(error, self.names & _keys(answer, found), found.start, found.end)
        return Candidate(fields, self.names.intersection(fields), found.start, found.end)

    def _is_an_action(self, answer: str, found: Found) -> bool:
        if found.value == {}:
            return self._is_valid({})
        # One that is cut short may be the action, whatever it holds so far.
        keys = _keys(answer, found)
        if not found.closed or not self.action_keys.isdisjoint(keys):
            return True
        # So may one that misspells a field or wraps it. To pass it over would play a draft.
        inside = _QUOTED_KEY.findall(answer, found.start, found.end)
        return not self.names.isdisjoint(inside) or any(
            get_close_matches(key[:64], self.names, cutoff=0.85) for key in inside[:3]
        )

    def _boxed_answers(self, answer: str) -> list[Found]:
        """A box may hold something else, such as a sum or a set on the way to the action."""
        name = _SNAKE_CASE if OPENING.search(answer) else _WORDS

        def is_an_answer(text: str) -> bool:
            if OPENING.match(text):
                return self._is_an_action(text, object_at(text, 0))
            return bool(name.fullmatch(text)) and self._is_valid(text)

        return [box for box in marked.boxed(answer) if is_an_answer(box.value)]

    def _last_name(self, answer: str, start: int) -> Found | None:
        """A name such as `pay_fee` that stands alone on the last line."""
        before, line_end, line = answer[start:].rstrip(" \t\r\n`*").rpartition("\n")
        name = line.lstrip(" \t`*")
        if line_end and _SNAKE_CASE.fullmatch(name) and self._is_valid(name):
            return Found(name, start + len(before), len(answer))
        return None

    def _is_valid(self, action: Json | str) -> bool:
        try:
            self.model.model_validate(
                action if action == {} else self.model.from_words(str(action))
            )
        except ValueError:
            return False
        return True

    def _of_object(self, written: Json, depth: int) -> Json:
        if is_lost_turn(written):
            raise ValueError(written[LOST_TURN])
        fields = {name.strip().lower(): value for name, value in written.items()}
        if len(fields) < len(written):
            raise ValueError(
                "A key is repeated in another spelling, so it could mean either value."
            )
        fields = {
            name: self._typed(name, value)
            for name, value in fields.items()
            if not self._is_a_remark(name)
        }
        if not self.names.issuperset(fields) and (call := self._of_call(fields, depth)) is not None:
            return call
        if len(fields) == 1:
            [(name, value)] = fields.items()
            if name == self.model.main_field and isinstance(value, str):
                return self._of_main_field(value, depth)
            if name == "tool_calls" or (name in _ENVELOPES and self._wraps(name, value)):
                return self.fields(value, depth)
        return fields

    def _wraps(self, name: str, value: object) -> bool:
        return isinstance(value, dict) or (isinstance(value, str) and name not in self.names)

    def _is_a_remark(self, name: str) -> bool:
        if name in self.names or name in self.tools:
            return False
        return name in self.model.__pydantic_fields__ or bool(_REMARK_KEY.search(name))

    def _typed(self, name: str, value: object) -> object:
        if not isinstance(value, Argument):
            return value
        if name not in self.names or self.model.__pydantic_fields__[name].annotation is not str:
            source = f'{{"value": {value}\n}}'
            found = object_at(source, 0)
            if isinstance(found.value, dict) and len(found.value) == 1 and found.end == len(source):
                return found.value["value"]
        return str(value)

    def _of_call(self, fields: Json, depth: int) -> Json | None:
        rest = {key: value for key, value in fields.items() if key not in ("id", "type", "index")}
        if len(rest) == 1 and (name := next(iter(rest))) in self.tools:
            return self._called(name, rest[name], depth)
        if rest.keys() == {"function"}:
            return self.fields(rest["function"], depth)
        key = next((key for key in _TOOL_KEYS if isinstance(rest.get(key), str)), None)
        if key is None:
            return None
        name = rest.pop(key).removeprefix("functions.")
        if len(rest) == 1 and rest.keys() <= _ARGUMENT_KEYS:
            if name not in self.tools:
                raise ValueError(unknown("tool", name, self.tools))
            return self._called(name, rest.popitem()[1], depth)
        return self._called(name, rest, depth) if name in self.tools else None

    def _called(self, tool_name: str, arguments: object, depth: int) -> Json:
        fields = {} if arguments in (None, "") else self.fields(arguments, depth)
        return merged([dict(self.tools[tool_name].sets), fields])

    def _of_main_field(self, text: str, depth: int) -> Json:
        """It holds its own value as text, or a whole reply that verifiers could not parse."""
        own = {self.model.main_field: text}
        with suppress(ValueError):
            self.model.model_validate(own)
            return own
        fields = self._of_text(text, depth)
        is_a_value = fields and self.names.isdisjoint(fields)
        return {self.model.main_field: fields} if is_a_value else fields


_reader = lru_cache(maxsize=256)(_Reader)


def _keys(answer: str, found: Found) -> set[str]:
    """For a broken object, all that look like keys."""
    if isinstance(found.value, dict):
        return {name.strip().lower() for name in found.value}
    return set(_KEY.findall(answer[found.start : found.end].lower()))


def _decoded(text: str) -> str | None:
    """The text within, if all of this is one JSON string."""
    if text.lstrip().startswith('"'):
        with suppress(orjson.JSONDecodeError):  # Or it is prose that opens with a quotation.
            return str(orjson.loads(text))
    return None

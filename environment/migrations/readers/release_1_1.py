"""The reader of 1.1.0: only a reply's answer is played, in any form that means one thing."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import orjson

from environment.core.actions import Action
from environment.core.errors import quote, unknown
from environment.core.json_values import MAX_NESTING
from environment.core.rules import AnyRules, Json
from environment.migrations.readers import markup
from environment.migrations.readers.near_json import Found, RepeatedKeyError, object_at, objects_in
from environment.migrations.readers.reasoning import RETRACTING, split_reasoning

_MAX_WRAPPINGS = 8
_ENVELOPES = ("action", "answer", "final_answer", "function", "function_call", "tool_call")
_TOOL_KEYS = ("name", "tool", "tool_name", "function", "action")
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input", "action_input")
# Beside an action, a field with such a word in its name says nothing about what to do.
_ASIDE = re.compile(
    r"(?<![a-z])(?:analysis|comments?|explanation|justification|metadata|notes?|rationale"
    r"|reason|reasons|reasoning|scratchpad|think|thinking|thoughts?)(?![a-z])"
)
_KEY = re.compile(r"""(?:["']|\b)(\w++)["']?\s*+:""")
_MARKUP = re.compile(r"```\w*|</?tool_call>|\[TOOL_CALLS\]|\[ARGS\]|\bjson\b")
# What every tag, box, call or encoded reply has. Most replies have none, and are read quicker.
_MAY_HAVE_MARKUP = re.compile(r'[<◁(\\]|\[/?think\]|\A\s*+"', re.IGNORECASE)
_JOINING = frozenset({"and", "also", "finally", "next", "plus", "then"})
_CLOSING_MARKS = " \t\r\n`*_.!)\"'"
_TWO_OBJECTS = "The reply holds two objects, and it is not clear if they are one action."
_SNAKE_CASE = re.compile(r"[^\W\d_]++(?:_[^\W_]++)++")
_AS_A_VALUE = re.compile(r"""["']\s*:\s*\[?\s*\Z""")


def read(rules: AnyRules, reply: object) -> Json:
    return _reader(rules).fields(reply)


class _Reader:
    """Each method gives an action's fields, or raises `ValueError`. `depth` counts wrappings."""

    def __init__(self, rules: AnyRules) -> None:
        self.model: type[Action] = rules.action_model
        self.names = set(self.model.model_fields)
        self.tools = {tool.name: tool for tool in rules.tools}
        self.signs_of_an_action = {*self.names, *self.tools, *_ENVELOPES, *_ARGUMENT_KEYS}
        self.signs_of_an_action |= {"tool_calls"}

    def fields(self, value: object, depth: int = 0) -> Json:
        if depth > _MAX_WRAPPINGS:
            raise ValueError("The action is wrapped too many times.")
        match value:
            case str():
                return self._of_text(value, depth + 1)
            case dict():
                return self._of_object(value, depth + 1)
            case [dict() as only]:
                return self._of_object(only, depth + 1)
        raise ValueError("The action is not one JSON object.")

    def _of_object(self, written: Json, depth: int) -> Json:
        fields = {name.strip().lower(): value for name, value in written.items()}
        if len(fields) < len(written):
            raise ValueError(
                "A key is repeated in another spelling, so it could mean either value."
            )
        fields = {name: value for name, value in fields.items() if not self._is_aside(name)}
        call = None if self.names.issuperset(fields) else self._of_tool_call(fields, depth)
        if call is not None:
            return call
        if len(fields) == 1:
            ((name, value),) = fields.items()
            if name == self.model.main_field and isinstance(value, str):
                return self._of_main_field(value, depth)
            if name == "tool_calls" or (name in _ENVELOPES and isinstance(value, dict | str)):
                return self.fields(value, depth)
        for value in fields.values():
            _refuse_repeated_key(value)
        return fields

    def _is_aside(self, name: str) -> bool:
        known = name in self.names or name in self.tools
        return not known and bool(_ASIDE.search(name))

    def _of_tool_call(self, fields: Json, depth: int) -> Json | None:
        rest = {key: value for key, value in fields.items() if key not in ("id", "type", "index")}
        if len(rest) == 1 and (name := next(iter(rest))) in self.tools:
            return self._call(name, rest[name], depth)
        if rest.keys() == {"function"}:
            return self.fields(rest["function"], depth)
        key = next((key for key in _TOOL_KEYS if isinstance(rest.get(key), str)), None)
        if key is None:
            return None
        name = rest.pop(key).removeprefix("functions.")
        if len(rest) == 1 and (arguments_key := next(iter(rest))) in _ARGUMENT_KEYS:
            if name not in self.tools:
                raise ValueError(unknown("tool", name, self.tools))
            return self._call(name, rest[arguments_key], depth)
        return self._call(name, rest, depth) if name in self.tools else None

    def _call(self, tool_name: str, arguments: object, depth: int) -> Json:
        fields = self.fields({} if arguments is None else arguments, depth)
        return _merged(fields, dict(self.tools[tool_name].sets))

    def _of_main_field(self, text: str, depth: int) -> Json:
        """It holds a whole reply that verifiers could not parse, or its own value as JSON."""
        if text.lstrip().startswith("[") and "{" not in text:
            with suppress(orjson.JSONDecodeError):
                return {self.model.main_field: orjson.loads(text)}
        fields = self._of_text(text, depth)
        is_a_value = fields and self.names.isdisjoint(fields)
        return {self.model.main_field: fields} if is_a_value else fields

    def _of_text(self, text: str, depth: int) -> Json:
        if text.isidentifier():  # A bare name, the commonest text of all, has nothing to take off.
            return self.model.from_words(text)
        if text.startswith("[" * (MAX_NESTING + 1)):
            raise ValueError(f"The action nests deeper than {MAX_NESTING} levels.")
        if not _MAY_HAVE_MARKUP.search(text):
            return self._of_answer(text, depth)
        reasoning, answer = ("", text) if _decoded(text) is not None else split_reasoning(text)
        if (decoded := _decoded(answer)) is not None:
            return self.fields(decoded, depth)
        answer = markup.without_special_tokens(answer)
        if reasoning and not answer.strip():
            raise ValueError("The reply is all reasoning, with no action after it.")
        if (tagged := markup.tagged_answer(answer)) is not None:
            answer = tagged.after if self._revises(tagged.after) else tagged.content
        if (boxed := self._of_box(answer, depth)) is not None:
            return boxed
        return self._of_answer(markup.with_calls_as_json(answer, self.tools), depth)

    def _revises(self, after: str) -> bool:
        """Whether the text after an action takes it back and gives another."""
        if not RETRACTING.search(after):
            return False
        return bool(self._actions_in(markup.with_calls_as_json(after, self.tools))) or (
            _ends_in_a_name(after)
        )

    def _of_box(self, answer: str, depth: int) -> Json | None:
        """None for a box that holds something else, such as a sum on the way to the action."""
        box = markup.last_box(answer)
        if box is None or self._actions_in(box.after) or self._revises(box.after):
            return None
        if box.content.startswith("{"):
            return self._of_answer(box.content, depth)
        earlier = self._actions_in(box.before)
        stands = earlier and not RETRACTING.search(box.before, earlier[-1].end)
        if box.content[:1].isalpha() and not stands:
            with suppress(ValueError):
                return self.model.from_words(box.content)
        return None

    def _of_answer(self, answer: str, depth: int) -> Json:
        """The last object that is an action, with those just before it that are part of it."""
        actions = self._actions_in(answer)
        if not actions:
            return self._of_no_action(answer, depth)
        last = actions.pop()
        if _ends_in_a_name(after := answer[last.end :]) and RETRACTING.search(after):
            with suppress(ValueError):
                return self.model.from_words(after)
        if _AS_A_VALUE.search(answer, max(0, last.start - 20), last.start):
            raise ValueError("The JSON is broken: this object is a part of another.")
        fields = self._of_found(answer, last, depth)
        while actions:
            earlier = actions.pop()
            gap = _MARKUP.sub(" ", answer[earlier.end : last.start])
            if (part := self._part_of(fields, answer, earlier, gap, depth)) is None:
                break
            fields, last = _merged(part, fields), earlier
        return fields

    def _part_of(
        self, fields: Json, answer: str, earlier: Found, gap: str, depth: int
    ) -> Json | None:
        """An earlier object's fields if they go with the later ones. None if it was a draft."""
        words = [word for word in re.findall(r"\w+", gap.lower()) if word not in self.tools]
        if _JOINING.issuperset(words) and "?" not in gap:
            part = self._of_found(answer, earlier, depth)
            if words and part and part == fields:  # Said twice, or to be done twice?
                raise ValueError(_TWO_OBJECTS)
            return part
        try:
            part = self._of_found(answer, earlier, depth)
        except ValueError:
            return None
        only_an_ending = {self.model.ending_field}
        if part.keys() & fields.keys() or part.keys() <= only_an_ending:
            return None
        retracted = RETRACTING.search(gap)
        if retracted and fields.keys() != only_an_ending:
            return None
        if fields and not retracted and words[0] in _JOINING:
            return part
        raise ValueError(_TWO_OBJECTS)

    def _of_found(self, answer: str, found: Found, depth: int) -> Json:
        if isinstance(found.value, ValueError):
            raise found.value
        fields = self.fields(found.value, depth)
        # In `submit_profile({...})` and its like, the tool's name is part of the action.
        if self.model.main_field in fields:
            return fields
        lead_in = _MARKUP.sub(" ", answer[max(0, found.start - 80) : found.start])
        for word in re.findall(r"\w+", lead_in)[-1:]:
            if word in self.tools:
                return {**self.tools[word].sets, **fields}
        return fields

    def _of_no_action(self, answer: str, depth: int) -> Json:
        """A name in words, or else an object whose refusal will say what is wrong with it."""
        objects = objects_in(answer)
        if not objects or _ends_in_a_name(answer[objects[-1].end :]):
            return self.model.from_words(answer)
        empty_but_not_alone = objects[-1].value == {} and answer.count("{") > 1
        if empty_but_not_alone or _AS_A_VALUE.search(answer[: objects[-1].start][-20:]):
            raise ValueError("The reply holds no whole action.")
        return self._of_found(answer, objects[-1], depth)

    def _actions_in(self, text: str) -> list[Found]:
        """The objects that have a field of the action, or may stand for one without."""
        actions: list[Found] = []
        end, read_to, retracted = len(text.rstrip(_CLOSING_MARKS)), 0, False
        for found in objects_in(text):
            retracted = retracted or bool(RETRACTING.search(text, read_to, found.start))
            read_to, is_last = found.end, found.end >= end
            if isinstance(found.value, ValueError):
                keys = set(_KEY.findall(text[found.start : found.end].lower()))
                counts = is_last  # It may be the action, cut short before its first field.
            else:
                keys = {name.strip().lower() for name in found.value}
                # An object with no field lets a turn pass, unless it is a remark on an action.
                takes_back = bool(actions) and retracted
                counts = all(map(self._is_aside, keys)) and (
                    takes_back or (is_last and not (keys and actions))
                )
            if counts or keys & self.signs_of_an_action:
                actions.append(found)
                retracted = False
        return actions


_reader = lru_cache(maxsize=256)(_Reader)


def _merged(first: Json, second: Json) -> Json:
    for name in first:
        if name in second and first[name] != second[name]:
            raise ValueError(
                f"The reply gives {quote(name)} two values. One step takes one action."
            )
    return first | second


def _ends_in_a_name(text: str) -> bool:
    """Whether a name such as `pay_fee` stands alone on a last line."""
    _, line_end, last_line = text.rstrip(" \t\r\n`*").rpartition("\n")
    return bool(line_end and _SNAKE_CASE.fullmatch(last_line.lstrip(" \t`*")))


def _decoded(text: str) -> str | None:
    """The text within, if all of this is one JSON string."""
    if text.lstrip().startswith('"'):
        with suppress(orjson.JSONDecodeError):  # Or it is prose that opens with a quotation.
            return str(orjson.loads(text))
    return None


def _refuse_repeated_key(value: Any) -> None:
    """In a field whose object comes as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        found = object_at(value, value.index("{")).value
        if isinstance(found, RepeatedKeyError):
            raise found

"""The marks that models put round an answer: `<answer>`, `\\boxed{}` and tool calls in text."""

import ast
import re
from collections.abc import Collection
from typing import Any, NamedTuple

import orjson

from environment.readers.near_json import outside_objects

_ANSWER_TAG = re.compile(r"<(/?)(?:final_)?answer>", re.IGNORECASE)
_BOX = re.compile(r"\\boxed\s*\{")
_BRACE = re.compile(r"[{}]")
_LATEX_TEXT = re.compile(r"\\(?:text|texttt|mathrm|mathtt)\s*\{(.*)\}", re.DOTALL)
_LATEX_ESCAPE = re.compile(r"\\([{}_])")
_FIELDS_ALONE = re.compile(r"""\s*(["'])\w+\1\s*:""")
# Special tokens, such as <|im_end|>, that a trainer decoded along with the reply.
_SPECIAL_TOKENS = re.compile(r"<\|\w{1,30}\|>|</s>|<end_of_turn>")
_XML_CALL = re.compile(r"<function=(\w+)>((?:(?!<function=).)*?)</function>", re.DOTALL)
_XML_ARGUMENT = re.compile(r"<parameter=(\w+)>((?:(?!<parameter=).)*?)</parameter>", re.DOTALL)
_CALL_DRESSING = re.compile(r"```\w*|</?tool_call>")
_LONGEST_PYTHON_CALL = 100_000


class Box(NamedTuple):
    content: str
    after: str


def without_special_tokens(text: str) -> str:
    pieces, position = [], 0
    for token in outside_objects(_SPECIAL_TOKENS, text):
        pieces.append(text[position : token.start()])
        position = token.end()
    return " ".join([*pieces, text[position:]])


def tagged_answer(text: str) -> str:
    """What the last `<answer>` holds, or else the whole text."""
    tags = list(outside_objects(_ANSWER_TAG, text))
    openings = [tag for tag in tags if not tag[1]]
    if not openings:
        return text[: tags[0].start()] if tags else text
    start = openings[-1].end()
    closings = [tag.start() for tag in tags if tag[1] and tag.start() >= start]
    if closings:
        return text[start : closings[0]]
    # A stop sequence may take the closing tag. Only JSON shows by itself that it is whole.
    if "{" not in text[start:]:
        raise ValueError("The answer stops before its closing tag.")
    return text[start:]


def last_box(text: str) -> Box | None:
    boxes = list(outside_objects(_BOX, text))
    if not boxes:
        return None
    start, depth = boxes[-1].end(), 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return Box(_without_latex(text[start : brace.start()].strip()), text[brace.end() :])
    raise ValueError("The box stops before its closing brace.")


def _without_latex(content: str) -> str:
    if wrapped := _LATEX_TEXT.fullmatch(content):
        content = wrapped[1]
    content = _LATEX_ESCAPE.sub(r"\1", content)
    # In \boxed{"action": "pay_fee"} the box's braces are the object's too.
    return f"{{{content}}}" if _FIELDS_ALONE.match(content) else content


def with_calls_as_json(text: str, tool_names: Collection[str]) -> str:
    """Rewrite the tool calls that are written in XML, or as one Python call."""
    if call := _python_call(_CALL_DRESSING.sub("", text).strip(" \n`[]"), tool_names):
        return call
    return _XML_CALL.sub(_xml_call, text)


def _xml_call(call: re.Match[str]) -> str:
    written = _XML_ARGUMENT.findall(call[2])
    arguments = {name: value.strip() for name, value in written}
    if len(arguments) < len(written):
        raise ValueError("A parameter is repeated, so the action could mean either value.")
    return _as_json(call[1], arguments or call[2].strip() or {})


def _python_call(text: str, tool_names: Collection[str]) -> str | None:
    if text.partition("(")[0] not in tool_names or len(text) > _LONGEST_PYTHON_CALL:
        return None
    try:
        call = ast.parse(text, mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            return None
        # The values stay as text, for the one reader of objects.
        fields = [f'"{word.arg}": {ast.unparse(word.value)}' for word in call.keywords]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return _as_json(text.partition("(")[0], f"{{{', '.join(fields)}}}")


def _as_json(name: str, arguments: Any) -> str:
    return orjson.dumps({"name": name, "arguments": arguments}).decode()

"""The marks that models put round an answer: `<answer>`, `\\boxed{}` and tool calls in text."""

import ast
import re
from collections.abc import Collection
from itertools import pairwise
from typing import Any, NamedTuple

import orjson

from environment.migrations.readers.near_json import outside_objects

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
_XML_OPENING = re.compile("<function=")
_PYTHON_CALL = re.compile(r"^(?:<tool_call>)?[ `\[]*+(\w++)\(", re.MULTILINE)
_CALL_DRESSING = re.compile(r"```\w*|</?tool_call>")
_LONGEST_PYTHON_CALL = 100_000


class Marked(NamedTuple):
    """A text that marks a part of itself as the answer."""

    before: str
    content: str
    after: str


def without_special_tokens(text: str) -> str:
    pieces, position = [], 0
    for token in outside_objects(_SPECIAL_TOKENS, text):
        pieces.append(text[position : token.start()])
        position = token.end()
    return " ".join([*pieces, text[position:]])


def tagged_answer(text: str) -> Marked | None:
    """The last `<answer>` block that holds something. Prose may mention the tag as well."""
    tags = list(outside_objects(_ANSWER_TAG, text))
    if tags and not tags[-1][1]:
        rest = text[tags[-1].end() :]
        # A stop sequence may take the closing tag. Only JSON shows by itself that it is whole.
        if "{" in rest:
            return Marked(text[: tags[-1].start()], rest, "")
        if not rest.strip() or rest.strip().isidentifier():
            raise ValueError("The answer stops before its closing tag.")
    for opening, closing in reversed(list(pairwise(tags))):
        content = text[opening.end() : closing.start()]
        if not opening[1] and closing[1] and content.strip():
            return Marked(text[: opening.start()], content, text[closing.end() :])
    if len(tags) == 1 and tags[0][1]:  # The prompt supplied the opening tag.
        return Marked("", text[: tags[0].start()], text[tags[0].end() :])
    return None


def last_box(text: str) -> Marked | None:
    boxes = list(outside_objects(_BOX, text))
    if not boxes:
        return None
    start, depth = boxes[-1].end(), 1
    for brace in _BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            content = _without_latex(text[start : brace.start()].strip())
            return Marked(text[: boxes[-1].start()], content, text[brace.end() :])
    raise ValueError("The box stops before its closing brace.")


def _without_latex(content: str) -> str:
    if wrapped := _LATEX_TEXT.fullmatch(content):
        content = wrapped[1]
    content = _LATEX_ESCAPE.sub(r"\1", content)
    # In \boxed{"action": "pay_fee"} the box's braces are the object's too.
    return f"{{{content}}}" if _FIELDS_ALONE.match(content) else content


def with_calls_as_json(text: str, tool_names: Collection[str]) -> str:
    """Rewrite the tool calls that are written in XML, or as a Python call that ends the text."""
    for start in list(_PYTHON_CALL.finditer(text))[-1:]:
        source = _CALL_DRESSING.sub("", text[start.start(1) :]).rstrip(" \r\n`]")
        if start[1] in tool_names and (call := _python_call(start[1], source)):
            return f"{text[: start.start(1)]}{call}"
    text = _XML_CALL.sub(_xml_call, text)
    for unclosed in list(outside_objects(_XML_OPENING, text))[-1:]:
        if not text[unclosed.end() :].partition(">")[2].lstrip().startswith("{"):
            raise ValueError("The tool call stops before its closing tag.")
    return text


def _xml_call(call: re.Match[str]) -> str:
    written = _XML_ARGUMENT.findall(call[2])
    arguments = {name: value.strip() for name, value in written}
    if len(arguments) < len(written):
        raise ValueError("A parameter is repeated, so the action could mean either value.")
    return _as_json(call[1], arguments or call[2].strip() or {})


def _python_call(name: str, text: str) -> str | None:
    if len(text) > _LONGEST_PYTHON_CALL:
        return None
    try:
        call = ast.parse(text, mode="eval").body
        if not isinstance(call, ast.Call) or call.args:
            return None
        # The values stay as text, for the one reader of objects.
        fields = [f'"{word.arg}": {ast.unparse(word.value)}' for word in call.keywords]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    return _as_json(name, f"{{{', '.join(fields)}}}")


def _as_json(name: str, arguments: Any) -> str:
    return orjson.dumps({"name": name, "arguments": arguments}).decode()

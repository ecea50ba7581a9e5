"""How each family of models marks its thoughts, its tool calls and the end of its turn.

A new family is a new row, and examples in tests/replies. Each marker is a regular expression that
opens with a plain character, which lets a search skip through prose.
"""

from collections.abc import Sequence
from typing import NamedTuple


class Call(NamedTuple):
    """`opens` captures the tool's name. One object of arguments follows it, or else any number of
    `argument`s, each capturing a name and a value, and then `closes`."""

    opens: str
    argument: str = ""
    closes: str = ""


class Family(NamedTuple):
    name: str
    opens_thought: Sequence[str] = ()
    closes_thought: Sequence[str] = ()
    calls: Sequence[Call] = ()
    ends_turn: Sequence[str] = ()
    quote: str = ""
    """Stands on both sides of a string in a call's arguments."""
    prompted: bool = False
    """A tag that only a prompt asks for. It may stand in another thought, and can't end that."""


def _prompted(tag: str) -> Family:
    return Family(f"<{tag}>", [rf"<\s?(?i:{tag})\s?>"], [rf"<\s?/\s?(?i:{tag})\s?>"], prompted=True)


FAMILIES = (
    Family(
        "Qwen, and most others",
        [r"<\s?(?i:think(?:ing)?)\s?>"],
        [r"<\s?/\s?(?i:think(?:ing)?)\s?>"],
        [Call(r"<function=(\w+)>", r"<parameter=(\w+)>(.*?)</parameter>", "</function>")],
        [r"<\|(?:im_end|endoftext)\|>"],
    ),
    Family(
        "DeepSeek",
        calls=[
            Call(r"<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?(\w+)"),
            Call(
                r'<｜DSML｜invoke name="(\w+)">',
                r'<｜DSML｜parameter name="(\w+)"[^>]*+>(.*?)</｜DSML｜parameter>',
                "</｜DSML｜invoke>",
            ),
        ],
        ends_turn=["<｜end▁of▁sentence｜>"],
    ),
    Family(
        "Gemma",
        [r"<\|channel>(?:thought)?"],
        [r"<channel\|>"],
        [Call(r"<(?:\|tool_call|start_function_call)>call:(\w+)")],
        ["<(?:eos|end_of_turn)>", r"<turn\|>"],
        quote=r'<(?:\|"\||escape)>',
    ),
    Family(
        "GLM",
        calls=[
            Call(
                r"<tool_call>\s*+(\w++)(?=\s*+(?:<|\Z))",
                r"<arg_key>(\w+)</arg_key>\s*+<arg_value>(.*?)</arg_value>",
                "</tool_call>",
            )
        ],
        ends_turn=[r"<\|(?:user|observation)\|>"],
    ),
    Family(
        "gpt-oss",
        [r"<\|channel\|>analysis(?:<\|message\|>)?"],
        [
            r"<\|channel\|>(?:final|commentary(?! j|\s?<\|constrain))(?:<\|message\|>)?",
            r"<\|start\|>assistant(?= to=)",
        ],
        [Call(r"to=functions\.(\w+)(?:<\|channel\|>commentary)?\s?(?:<\|constrain\|>)?(?:json)?")],
        [r"<\|(?:return|call)\|>"],
    ),
    Family(
        "gpt-oss, decoded without its special tokens",
        [r"analysis(?<=\Aanalysis)(?=[^\Wa-z_]|[{\[\"*#`]|\Z)", "assistantanalysis"],
        ["assistant(?:final|commentary)"],
    ),
    Family(
        "Kimi",
        ["◁think▷"],
        ["◁/think▷"],
        [Call(r"<\|tool_call_begin\|>\s*+(?:functions\.)?(\w+)(?::\d+)?")],
    ),
    Family("Llama", ends_turn=[r"<\|(?:eot_id|eom_id|eot|eom|end_of_text)\|>"]),
    Family(
        "MiniMax",
        ["<mm:think>"],
        ["</mm:think>"],
        [Call(r'<invoke name="(\w+)">', r'<parameter name="(\w+)">(.*?)</parameter>', "</invoke>")],
        [r"\[e~\["],
    ),
    Family(
        "Mistral",
        [r"\[(?i:think)\]"],
        [r"\[/(?i:think)\]"],
        [Call(r"\[TOOL_CALLS\](\w+)(?:\[CALL_ID\]\w+)?")],
    ),
    Family("Cohere", [r"<\|START_THINKING\|>"], [r"<\|END_THINKING\|>"]),
    Family("OpenThinker", [r"<\|begin_of_thought\|>"], [r"<\|end_of_thought\|>"]),
    Family("Seed", ["<seed:think>"], ["</seed:think>"], ends_turn=["<seed:eos>"]),
    *map(_prompted, ("analysis", "reasoning", "reflection", "scratchpad", "thought", "thoughts")),
)

# Tags, special tokens and code fences, which are no words.
MARKUP = r"<[^<>\s]{1,60}>|```\w*|\[(?:TOOL_CALLS|ARGS)\]"

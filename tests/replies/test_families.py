"""Each family's way of thinking, calling a tool and ending its turn, in every world."""

import json
import re

import pytest

from environment.replies.families import FAMILIES
from tests.playing import REGISTRY, actions_of, start, trajectory

THOUGHTS = [
    "<think>{}</think>",
    "<think>{}</mm:think>",
    "<mm:think>{}</mm:think>",
    "{}</mm:think>",
    "<|channel>thought\n{}<channel|>",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>",
    "analysis{}assistantfinal",
    "assistantanalysis{}assistantfinal",
    "◁think▷{}◁/think▷",
    "[THINK]{}[/THINK]",
    "<|begin_of_thought|>{}<|end_of_thought|>",
    "<|START_THINKING|>{}<|END_THINKING|>",
    "<seed:think>{}</seed:think>",
    *(f"<{tag}>{{}}</{tag}>" for tag in ("analysis", "reasoning", "reflection", "scratchpad")),
    *(f"<{tag}>{{}}</{tag}>" for tag in ("thought", "thoughts")),
]
ENDS = [
    *("<|im_end|>", "<|endoftext|>", "<eos>", "<end_of_turn>", "<turn|>", "<|user|>"),
    *("<｜end▁of▁sentence｜>", "<|return|>", "<|eot_id|>", "[e~[", "<seed:eos>"),
]


def tagged(opening, argument, closing):
    def write(name, arguments):
        values = {k: v if isinstance(v, str) else json.dumps(v) for k, v in arguments.items()}
        return (
            opening.format(name) + "".join(map(argument.format, values, values.values())) + closing
        )

    return write


def with_json(form):
    return lambda name, arguments: form.format(name, json.dumps(arguments))


def in_gemmas_words(value):
    if isinstance(value, dict):
        return "{" + ",".join(f"{k}:{in_gemmas_words(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(in_gemmas_words, value))}]"
    return f'<|"|>{value}<|"|>' if isinstance(value, str) else json.dumps(value)


CALLS = {
    "Hermes": with_json('<tool_call>\n{{"name": "{}", "arguments": {}}}\n</tool_call>'),
    "Qwen": tagged(
        "<tool_call><function={}>\n", "<parameter={}>\n{}\n</parameter>\n", "</function>"
    ),
    "Llama": with_json("<function={}>{}</function>"),
    "Python": lambda name, given: f"[{name}({', '.join(f'{k}={v!r}' for k, v in given.items())})]",
    "DeepSeek R1": with_json("<｜tool▁call▁begin｜>function<｜tool▁sep｜>{}\n```json\n{}\n```"),
    "DeepSeek V3.1": with_json("<｜tool▁call▁begin｜>{}<｜tool▁sep｜>{}<｜tool▁call▁end｜>"),
    "DeepSeek DSML": tagged(
        '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="{}">\n',
        '<｜DSML｜parameter name="{}" string="false">{}</｜DSML｜parameter>\n',
        "</｜DSML｜invoke>",
    ),
    "Gemma": lambda name, given: f"<|tool_call>call:{name}{in_gemmas_words(given)}<tool_call|>",
    "GLM": tagged(
        "<tool_call>{}", "<arg_key>{}</arg_key><arg_value>{}</arg_value>", "</tool_call>"
    ),
    "gpt-oss": with_json("<|channel|>commentary to=functions.{} <|constrain|>json<|message|>{}"),
    "gpt-oss, name first": with_json(
        "<|start|>assistant to=functions.{}<|channel|>commentary json<|message|>{}<|call|>"
    ),
    "gpt-oss, stripped": with_json("assistantcommentary to=functions.{} json{}"),
    "Kimi": with_json("<|tool_call_begin|>functions.{}:0<|tool_call_argument_begin|>{}"),
    "MiniMax": tagged(
        '<minimax:tool_call>\n<invoke name="{}">\n',
        '<parameter name="{}">{}</parameter>\n',
        "</invoke>",
    ),
    "Mistral": with_json("[TOOL_CALLS]{}[ARGS]{}"),
}


@pytest.fixture(scope="module", params=REGISTRY.worlds)
def played(request):
    """A first state, and actions of each kind."""
    first = start(REGISTRY.worlds[request.param].newest[0].id)
    return first, actions_of(trajectory(first, "reference")[-1])[:6]


def read(first, reply):
    return json.loads(first.case.read(reply).record)


@pytest.mark.parametrize("family", CALLS)
def test_a_call_is_its_action_and_a_cut_one_is_nothing(played, family):
    first, actions = played
    for action in actions:
        call = CALLS[family](*first.case.world.call_of(action))
        assert read(first, f"<think>Hm.</think>I will act.\n{call}") == action
        for end in range(len(call) // 2, len(call), 1 + len(call) // 40):
            cut = read(first, call[:end])
            # The permit office takes any scrap of a header for a name, which no clerk knows.
            a_scrap = cut.get("action", "").startswith("to=")
            assert cut == action or "lost_turn" in cut or a_scrap, call[:end]


@pytest.mark.parametrize("thought", THOUGHTS)
def test_a_draft_in_a_thought_is_never_played(played, thought):
    first, actions = played
    thought = thought.format(f"Perhaps {json.dumps(first.rules.action_model.example)}")
    assert read(first, thought + json.dumps(actions[0])) == actions[0]
    assert "lost_turn" in read(first, thought + "I can't say.")


@pytest.mark.parametrize("end", ENDS)
def test_nothing_after_the_end_of_a_turn_is_played(played, end):
    first, actions = played
    invented = json.dumps(first.rules.action_model.example)
    assert read(first, f"{json.dumps(actions[0])}{end}\nuser: Go on. {invented}") == actions[0]
    assert read(start("dog_license"), f"pay_fee{end}") == {"action": "pay_fee"}


def test_every_marker_has_an_example():
    calls = [write("act", {"action": "x"}) for write in CALLS.values()]
    examples = [*(thought.format("Hm") for thought in THOUGHTS), *ENDS, *calls]
    for family in FAMILIES:
        markers = [*family.opens_thought, *family.closes_thought, *family.ends_turn]
        for marker in [*markers, *(call.opens for call in family.calls)]:
            assert any(re.search(marker, example) for example in examples), marker

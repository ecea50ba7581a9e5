"""How a reply is read: each form that is accepted, and each that is refused."""

import json

import pytest

import panchayat
from environment.core.policies import shown
from environment.replies.calls import MAX_OBJECTS
from environment.replies.reasoning import split_reasoning
from tests.playing import start

WORK = {"mgnrega_allocation": {"F006": 26, "F014": 26}}
PLAN = WORK | {"finalize": True}
TEXT, WORK_TEXT = json.dumps(PLAN), json.dumps(WORK)
HOUSE = {"pm_awas_allocation": ["F007"]}
DRAFT = '{"mgnrega_allocation": {"F003": 26}, "finalize": true}'
FORM = "take_application_form"
TAKE = {"action": FORM}
ASK = {"action_type": "ask_citizen", "fields": ["age"]}

ACCEPTED = {
    "hard": [
        (f"<think>{DRAFT}</think>{TEXT}", PLAN),
        (f"<THINK>{DRAFT}</THINK>{TEXT}", PLAN),
        (f"{DRAFT}</think>{TEXT}", PLAN),
        (f"<think>a</think>{DRAFT}</think>{TEXT}", PLAN),
        (f"<think><think>{DRAFT}</think>{TEXT}", PLAN),
        (f"{TEXT}<think>{DRAFT}</think>", PLAN),
        (f"<think>a</think>{TEXT}<think>Or {DRAFT}", PLAN),
        (f"[THINK]{DRAFT}[/THINK]{TEXT}", PLAN),
        (f"<think><reasoning>a</reasoning>{DRAFT}</think>{TEXT}", PLAN),
        (f"<|channel|>analysis<|message|>{DRAFT}<|end|><|channel|>final<|message|>{TEXT}", PLAN),
        ('<think>Start with {"mgn</think>' + TEXT, PLAN),
        ("<think>It's {'a': 'b</think>" + TEXT, PLAN),
        ("<think>" + '{"F001": 1} ' * 2 * MAX_OBJECTS + "</think>" + TEXT, PLAN),
        ("<think>" + '{"F001": 1, and so on ' * 200 + "</think>" + TEXT, PLAN),
        (json.dumps({"reasoning": f"<think>{DRAFT}"} | PLAN), PLAN),
        (json.dumps(PLAN | {"note": "</think><answer>x</answer> \\boxed{y}"}), PLAN),
        (json.dumps(json.dumps({"reasoning": "<think>"} | PLAN)), PLAN),
        (json.dumps(f"<think>{DRAFT}</think>{TEXT}"), PLAN),
        ({"mgnrega_allocation": f"<think>{DRAFT}</think>{TEXT}"}, PLAN),
        ({"Thought": ["The poorest", "first"], "action": PLAN}, PLAN),
        ('{"reasoning": "Two\nlines", ' + TEXT[1:], PLAN),
        ({"name": "allocate", "arguments": PLAN}, PLAN),
        ({"name": "allocate", "arguments": TEXT}, PLAN),
        (f'<tool_call>\n{{"name": "allocate", "parameters": {TEXT}}}\n</tool_call>', PLAN),
        (f'[TOOL_CALLS][{{"name": "allocate", "arguments": {TEXT}, "id": "a1"}}]', PLAN),
        (
            {"tool_calls": [{"type": "function", "function": {"name": "allocate", "args": PLAN}}]},
            PLAN,
        ),
        ({"action": "allocate", "action_input": PLAN}, PLAN),
        ("allocate(mgnrega_allocation={'F006': 26, 'F014': 26}, finalize=True)", PLAN),
        (
            '<function=allocate><parameter=mgnrega_allocation>\n{"F006": 26, "F014": 26}\n'
            "</parameter><parameter=finalize>true</parameter></function>",
            PLAN,
        ),
        ('{"mgnrega_allocation": {"F006": 26, // it\'s: {\n"F014": 26,}, "finalize": true}', PLAN),
        ("{/* a */ mgnrega_allocation: {F006: 26, F014: 26}, # b\n finalize: true}", PLAN),
        (repr(PLAN), PLAN),
        (f"<answer>{TEXT}</answer> It beats {DRAFT}", PLAN),
        (f"{DRAFT} <answer>{TEXT}", PLAN),
        (f"$\\boxed{{{TEXT}}}$", PLAN),
        (f"\\boxed{TEXT}", PLAN),
        ("\\boxed{" + TEXT.replace("{", "\\{").replace("}", "\\}").replace("_", "\\_") + "}", PLAN),
        (f"That is \\boxed{{52}} days. {TEXT}", PLAN),
        (f"{TEXT} That is \\boxed{{52}} days.", PLAN),
        (f"{TEXT}<|im_end|>", PLAN),
        (f"```json\n{WORK_TEXT}\n```\n```json\n{json.dumps(HOUSE)}\n```", WORK | HOUSE),
        (f"{TEXT}\n{TEXT}", PLAN),
        (f"$\\boxed{{\\{{F005, F006\\}}}}$ are poorest. {TEXT}", PLAN),
        (f"analysis_result = {TEXT}", PLAN),
        (f'{TEXT} Flagged: {{"F003": "dead"}}, and I set "finalize": true.', PLAN),
        (f'1. {WORK_TEXT};<br>2. {{"finalize": true}}', PLAN),
        (f'[{WORK_TEXT}, {{"finalize": true}}]', PLAN),
        ([WORK, {"finalize": True}], PLAN),
        (f"{WORK_TEXT} లేదా {TEXT}", PLAN),
        (f"<answer>{TEXT}</answer> Wait, that is wrong. Final: {DRAFT}", PLAN),
        (f"analysis shows that this is best: {TEXT}", PLAN),
        *((f"analysis{mark}先看收入 {TEXT}", PLAN) for mark in "\uff1a\uff0c'\u2014!?)/"),
        (f"<think>I end with <|im_end|></think>{TEXT}<|im_end|>{DRAFT}", PLAN),
        (f'{TEXT}\nExplanation:\n{{"reasoning": "The poorest first."}}', PLAN),
        (f"<answer>{TEXT}</answer>\nIt is in the <answer> tags.", PLAN),
        (f"I will reply in <answer></answer> tags.\n{TEXT}", PLAN),
        (f"{TEXT} I used the <answer> format here.", PLAN),
        (f'A draft, {{"mgnrega_allocation": {{"F003": 26, ...}}}}. In full: {TEXT}', PLAN),
    ],
    "year": [
        ('<think>Maybe {"finalize": true}? No, wait a month.</think>\n{}', {}),
        ('{"reasoning": "Wait for the dry months."}', {}),
        ('{"name": "allocate", "arguments": {}}', {}),
        ("\\boxed{{}}", {}),
    ],
    "dog_license": [
        (f'<think>Not {{"action": "pay_fee"}} yet.</think>\n{FORM}', TAKE),
        (f'Not {{"action": "pay_fee"}} yet.\n{FORM}', TAKE),
        (f"<think>pay_fee</think>{FORM}<|im_end|>", TAKE),
        (f"<answer>{FORM}</answer>", TAKE),
        (f"{FORM}</s>", TAKE),
        (f"Cost: \\boxed{{Rs 50}} {json.dumps(TAKE)}", TAKE),
        ("\\boxed{Take application form}", TAKE),
        (f'<s>{{"action": "pay_fee"}}</s> Rather {json.dumps(TAKE)}', TAKE),
        (f"{json.dumps(TAKE)} The fee is \\boxed{{Rs. 500}}", TAKE),
        (f'{{"action": "pay_fee"}} no.\nact(action="{FORM}")', TAKE),
        (f'Not {{"action": "pay_fee"}}. <ANSWER> {FORM} </ANSWER> That is all.', TAKE),
        (f"\\boxed{{{FORM}}}", TAKE),
        ("So: \\(\\boxed{\\text{take\\_application\\_form}}\\).", TAKE),
        ({"action": f"<think>pay_fee</think>{FORM}"}, TAKE),
        (json.dumps(TAKE | {"message": "<think>"}), TAKE),
        ({"name": "act", "arguments": TAKE}, TAKE),
        ({"reason": "It is needed."} | TAKE, TAKE),
        *(
            ({name: "It is needed."} | TAKE, TAKE)
            for name in ("thought_process", "reasoning_steps", "Reasons", "brief explanation")
        ),
        (f'<answer>{FORM}</answer> Sorry, I meant {{"action": "pay_fee"}}', TAKE),
        (f"\\boxed{{{FORM}}} no wait\npay_fee", TAKE),
        (f'{{"action": "pay_fee"}} then {json.dumps(TAKE)}', TAKE),
        (f'{{"action": "pay_fee", "message": "Hm."}} or {json.dumps(TAKE)}', TAKE),
        (f"<answer>pay_fee</answer> or <answer>{FORM}</answer>", TAKE),
        (f"<|endoftext|>{FORM}<|im_end|>\npay_fee", TAKE),
    ],
    "advisor_medium": [
        ('{"name": "ask_citizen", "arguments": {"fields": ["age"]}}', ASK),
        ('{"action": "ask_citizen", "fields": ["age"]}', ASK),
        ('{"ask_citizen": {"fields": ["age"]}}', ASK),
        ('ask_citizen({"fields": ["age"]})', ASK),
        ('[TOOL_CALLS]ask_citizen[ARGS]{"fields": ["age"]}', ASK),
        ('<function=ask_citizen>{"fields": ["age"]}</function>', ASK),
        ('[ask_citizen(fields=["age"])]', ASK),
        (f'{{"action_type": "request_documents"}} is too early. {json.dumps(ASK)}', ASK),
    ],
}
REFUSED = {
    "hard": [
        (f"<think>One idea is {DRAFT}, but that family is well off, so", "all reasoning"),
        (f"<think>{DRAFT}</think>", "all reasoning"),
        (f"<think><reasoning>a</reasoning>{DRAFT}", "all reasoning"),
        (f"<think><answer>{DRAFT}</answer>", "all reasoning"),
        ({"mgnrega_allocation": f"<think>{DRAFT}"}, "all reasoning"),
        (f"Maybe {DRAFT}. No.</think>I cannot decide.", "no action"),
        *((f"{DRAFT} Better: {TEXT[:end]}", "broken") for end in range(1, len(TEXT))),
        (f'{{"action": {TEXT}', "broken"),
        (f'{{"reasoning": "I could send {PLAN!r} but', "broken"),
        (f'{{"verify": oh dear, "action": {TEXT}}}', "broken"),
        (f"\\boxed{{{TEXT}", "stops before"),
        ('{"mgnrega_allocation": {"F006": 26}, "mgnrega_allocation": {"F014": 26}}', "repeated"),
        ('{"mgnrega_allocation": {"F006": 26, "F006": 2}}', "repeated"),
        ("{'finalize': true, finalize: false}", "repeated"),
        ({"finalize": True, "FINALIZE": False}, "repeated"),
        ({"mgnrega_allocation": '{"F006": 26, "F006": 2}', "finalize": True}, "repeated"),
        ({"mgnrega_allocation": '{"F006": 26, "F006": 2}'}, "repeated"),
        ("allocate(finalize=True, verify={'a': 1, 'a': 2})", "repeated"),
        (f"{DRAFT}\n{TEXT}", "two values"),
        (TEXT.replace("}, ", "}}, "), "closed before 'finalize'"),
        (f'{DRAFT} Or {{"mgnrega_alocation": {{"F006": 26}}, "finalise": true}}', "lacks"),
        (f'{DRAFT} Or {{"allocation": {TEXT}}}', "lacks"),
        (f"{DRAFT} Or " + TEXT.replace('"m', "“m").replace('n"', "n”"), "broken"),
        (f"{DRAFT} Or " + TEXT.replace('"', '\\"'), "broken"),
        (f'{WORK_TEXT} Then {{"finalize": true}}', "lacks 'mgnrega_allocation'"),
        (f"{json.dumps(HOUSE)} और {TEXT}", "lacks 'pm_awas_allocation'"),
        (f'{{"pm_awas_allocation": [F007]}} and {TEXT}', "lacks 'pm_awas_allocation'"),
        (f"<answer>{json.dumps(HOUSE)}</answer> and <answer>{TEXT}</answer>", "lacks"),
        (f"{DRAFT} <answer>I cannot decide</answer>", "no action"),
        ({"verify": [float("nan")]}, "not finite"),
        ({"verify": json.loads("[" * 40 + "]" * 40)}, "nests deeper"),
        ('{"mgnrega_allocation": {"F006": 2 6}}', "broken"),
        (f"{TEXT}\nFraud flags: {{}}", "several actions"),
        *(
            (f"I had sent {DRAFT}. Now I send {end}", "several actions")
            for end in ("`{}`.", "**{}**")
        ),
        ({"notebook": "F006"} | PLAN, "Unknown name 'notebook'"),
        (f'{WORK_TEXT} but I am done: {{"finalize": true}}', "several actions"),
        (f"Work: {WORK_TEXT} Houses: {json.dumps(HOUSE)}", "several actions"),
        ({"name": "observe", "arguments": {}}, "Unknown tool"),
        ({"plan": PLAN}, "Unknown name 'plan'"),
        ('{"mgnrega_allocation": {"F006": NaN}}', "not finite"),
        ('{"verify": ["\\ud800"]}', "broken"),
        ('{"a":' * 100_000, "nests deeper"),
        ('{"a": 1}' * (MAX_OBJECTS + 1), f"more than {MAX_OBJECTS}"),
    ],
    "dog_license": [
        (f"<think>{FORM}", "all reasoning"),
        (f"<answer>{FORM}", "stops before"),
        (f'{json.dumps(TAKE)}, {{"action": "pay_fee"}}', "two values"),
        ("I can't tell, sorry!", "not the name"),
        (
            "<function=act><parameter=action>pay_fee</parameter></function> no wait "
            "<function=act><parameter=action>go_to",
            "stops before",
        ),
        (f"\\boxed{{{FORM}", "stops before"),
    ],
    "year": [(f"{WORK_TEXT} No, better to wait this month: {{}}.", "several actions")],
    "advisor_medium": [({"name": "query_scheme", "arguments": ASK}, "two values")],
}


def cases(table):
    return [
        pytest.param(task_id, *row, id=f"{task_id}-{ascii(row[0])[-40:]}")
        for task_id, rows in table.items()
        for row in rows
    ]


@pytest.mark.parametrize(("task_id", "reply", "action"), cases(ACCEPTED))
def test_a_reply_that_means_one_action_is_that_action(task_id, reply, action):
    played, clean = start(task_id).step(reply), start(task_id).step(action)
    assert played.error is None
    assert shown(played) == shown(clean)
    assert played.final_grade() == clean.final_grade()


@pytest.mark.parametrize(("task_id", "reply", "cause"), cases(REFUSED))
def test_any_other_costs_a_turn_and_says_why(task_id, reply, cause):
    played = start(task_id).step(reply)
    assert played.unread_replies == 1
    assert cause in played.error
    assert played.final_grade().total == 0


@pytest.mark.parametrize(
    ("reply", "parts"),
    [
        (" plain ", ("", " plain ")),
        ("<think> a </think>\n b", ("a", "b")),
        ("a</think>b", ("a", "b")),
        ("b<think>a", ("a", "b")),
        ('{"note": "<think>"}', ("", '{"note": "<think>"}')),
    ],
)
def test_reasoning_is_told_from_the_answer(reply, parts):
    assert split_reasoning(reply) == parts


@pytest.mark.parametrize(
    ("reply", "played"),
    [
        (f"Perhaps {DRAFT}, but", False),
        (f"So. <analysis>a</analysis> {DRAFT} but", False),
        (f"a</think>{TEXT} That", True),
        (f"{TEXT} That", True),
        (f"{{F003, F006}} are poor. Maybe {DRAFT} hmm no, let me", False),
        (f'{{"F003": 1}} is poor. Maybe {DRAFT} hmm no, let me', False),
        (f"{TEXT} or maybe {DRAFT} hmm no, let me", False),
        (f"<answer>{TEXT}</answer> or maybe {DRAFT} hmm no, let me", True),
        (
            "<tool_call>allocate<arg_key>finalize</arg_key><arg_value>true</arg_value></tool_call>",
            True,
        ),
        (f"<think>a</think><answer>{TEXT}</answer> That", True),
        (f"```json\n{TEXT}\n``` That", True),
        (f"<think>a</think>Maybe {DRAFT}. Let me check the", False),
        (f"Maybe {DRAFT}. <think>Let me check the", False),
        (f"Maybe {DRAFT}. <reasoning>Let me check the", False),
        (f"{DRAFT} is one way, and another is {TEXT[:30]}", False),
        (f"```\nF003 0.3\n```\nSo {DRAFT} and let me", False),
        (f'Maybe {DRAFT} or {{"note": "cut in a stri', False),
    ],
)
def test_a_reply_marked_as_cut_off_plays_no_draft(reply, played):
    assert start("easy").step(panchayat.mark_cut_off(reply)).done == played


def test_a_tools_arguments_may_be_near_json():
    first = start("advisor_medium")
    action = first.case.world.action_of("ask_citizen", "{'fields': ['age'],}")
    assert shown(first.step(action)) == shown(first.step(ASK))

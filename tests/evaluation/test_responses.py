"""The Responses API, against a stand-in whose requests and replies fit the package's own types."""

import json
from itertools import pairwise
from pathlib import Path

import pytest
from openai.types.responses import Response, ResponseInputItem, Tool
from openai.types.responses.response_create_params import ResponseCreateParamsBase
from pydantic import TypeAdapter

from panchayat._commands.eval.endpoint import find_endpoint
from tests.evaluation.helping import as_call, lines, reply
from tests.evaluation.test_endpoints import (
    BOTH_WAYS,
    RUN,
    TASK,
    THOUGHT,
    assert_plain_score,
    error,
    greedy,
)
from tests.playing import REGISTRY, actions_of

EASY = "--model m --task easy --episodes 1 --api responses --out run.jsonl"
ITEMS, TOOLS = TypeAdapter(list[ResponseInputItem]), TypeAdapter(list[Tool])


def thought(turn):
    summary = [{"type": "summary_text", "text": THOUGHT}]
    return {"type": "reasoning", "id": f"rs_{turn}", "summary": summary, "encrypted_content": "x"}


def message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    fields = {"id": "msg", "role": "assistant", "status": "completed", "phase": "final_answer"}
    return {"type": "message", "content": content, **fields}


def call(name, arguments, turn=0):
    ids = {"id": f"fc_{turn}", "call_id": f"call_{turn}"}
    return {"type": "function_call", "name": name, "arguments": arguments, **ids}


def response(request, *output, **fields):
    assert request.keys() <= ResponseCreateParamsBase.__annotations__.keys()
    assert request["store"] is False
    ITEMS.validate_python(request["input"], strict=True)
    tools = request.get("tools", [])
    TOOLS.validate_python(tools, strict=True)
    assert not any(tool["strict"] for tool in tools)
    kinds = [item.get("type") for item in request["input"]]
    assert kinds.count("function_call") == kinds.count("function_call_output")
    assert ("reasoning", None) not in pairwise(kinds)
    usage = {
        "input_tokens": len(json.dumps(request)) // 4,
        "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
        "output_tokens": 7,
        "output_tokens_details": {"reasoning_tokens": 3},
        "total_tokens": len(json.dumps(request)) // 4 + 7,
    }
    body = {"id": "resp", "object": "response", "created_at": 0.0, "model": "m", "error": None}
    body |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": tools, "usage": usage}
    body |= {"status": "completed", "output": list(output), **fields}
    Response.model_validate(body, strict=True)
    return 200, body


def reasoning_model(request):
    """Plays as `greedy` would, if all that it said before comes back as it was."""

    def output(turn):
        action = actions_of(greedy())[turn]
        if "tools" in request:
            return [thought(turn), call(*as_call(REGISTRY.world_of(TASK), action), turn)]
        return [thought(turn), message(json.dumps(action))]

    past = [item for item in request["input"] if "id" in item]
    turn = (len(request["input"]) - 2) // 3
    assert past == [item for earlier in range(turn) for item in output(earlier)]
    return response(request, *output(turn))


@BOTH_WAYS
def test_it_gives_the_plain_score_and_the_reasoning_goes_back(figures, endpoint, tools):
    requests = endpoint(reasoning_model)
    task = figures(f"{RUN} {tools} --api responses --max-tokens 99 --reasoning-effort low")[TASK]
    assert_plain_score(task)
    assert task["usage"]["completion_tokens"] == 7 * len(requests)
    assert {step["reasoning"] for step in lines()[0]["steps"]} == {THOUGHT}
    assert (requests[0].path, lines(kind="run")[0]["player"]["api"]) == ("/responses", "responses")
    asked = requests[-1].json()
    assert (asked["max_output_tokens"], asked["reasoning"]) == (99, {"effort": "low"})
    assert asked["include"] == ["reasoning.encrypted_content"]


def test_a_model_that_does_not_reason_is_asked_for_no_reasoning(figures, endpoint):
    refusal = error("Encrypted content is not supported with this model.", param="include")
    endpoint(lambda request: refusal if "include" in request else reasoning_model(request))
    assert_plain_score(figures(f"{RUN} --api responses --retries 0")[TASK])


def incomplete(reason):
    return {"status": "incomplete", "incomplete_details": {"reason": reason}}


@pytest.mark.parametrize(
    ("output", "fields", "counted"),
    [
        ([], incomplete("max_output_tokens"), "cut_off"),
        ([call("allocate", '{"finalize": tr')], incomplete("max_output_tokens"), "cut_off"),
        ([message('Say {"finalize": true}')], incomplete("content_filter"), "filtered"),
        ([message("") | {"content": [{"type": "refusal", "refusal": "No."}]}], {}, "refusals"),
        ([], {}, "empty"),
        ([call("allocate", '{"finalize": tr')], {}, None),
        ([message("<think>Say"), call("allocate", '{"finalize": true}')], {}, None),
    ],
)
def test_a_reply_with_no_action_costs_one_turn_and_leaves_a_valid_history(
    figures, endpoint, output, fields, counted
):
    def model(request):
        if len(request["input"]) == 2:
            return response(request, thought(0), *output, **fields)
        return response(request, call("allocate", '{"finalize": true}', 1))

    endpoint(model)
    easy = figures(f"{EASY} --tools --retries 0")["easy"]
    assert (easy["steps"], easy["invalid_actions"], easy["outages"]) == (2, 1, 0)
    assert counted is None or easy["usage"][counted] == 1


def test_a_failed_response_is_retried_and_is_then_an_outage(figures, endpoint):
    failed = {"status": "failed", "error": {"code": "server_error", "message": "Sorry."}}
    requests = endpoint(lambda request: response(request, message('{"finalize": true}'), **failed))
    assert (figures(f"{EASY} --retries 1")["easy"]["outages"], len(requests)) == (1, 2)


@pytest.mark.parametrize("status", ["queued", "in_progress"])
def test_an_unfinished_response_gives_no_score(figures, endpoint, status):
    endpoint(lambda request: response(request, status=status))
    assert (figures(f"{EASY} --retries 0")["easy"]["outages"], lines()) == (1, [])


def test_a_run_resumes_on_the_api_that_it_began_on(cli, figures, endpoint):
    requests = endpoint(lambda request: response(request, message('{"finalize": true}')))
    figures(EASY)
    grown = "eval --model m --task easy --episodes 2 --out run.jsonl"
    assert 'api was "responses", not "chat"' in cli(f"{grown} --api chat").stderr
    assert cli(grown).exit_code == 0
    assert [request.path for request in requests] == ["/responses"] * 2


def test_a_run_of_format_1_resumes_on_chat_where_the_default_is_responses(
    cli, endpoint, monkeypatch
):
    requests = endpoint(lambda _: reply('{"finalize": true}'))
    found = find_endpoint(None, required=True)
    found.usual_api = "responses"
    monkeypatch.setattr("panchayat._commands.eval.endpoint.find_endpoint", lambda *_, **__: found)
    stored = (Path(__file__).parents[1] / "released/1.1.0/model_run.jsonl").read_bytes()
    Path("run.jsonl").write_bytes(stored.replace(b"127.0.0.1:37697", found.address.encode()))
    done = cli("eval --model stand-in --task easy dog_license --episodes 3 --out run.jsonl")
    assert (done.exit_code, len(lines())) == (0, 6)
    assert {request.path for request in requests} == {"/chat/completions"}
    assert cli("report run.jsonl").exit_code == 0

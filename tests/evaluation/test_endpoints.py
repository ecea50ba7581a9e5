"""One model behind stand-ins that each have a provider's habits. Its score must not change."""

import json
import time
from base64 import b64encode
from email.utils import formatdate
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import pytest

from panchayat import PanchayatError
from panchayat._commands.eval.endpoint import find_endpoint
from tests.client.stand_in import stand_in
from tests.evaluation.helping import as_call, in_turn, lines, reply
from tests.playing import REGISTRY, actions_of, start, trajectory

TASK = "year"
RUN = f"--model m --task {TASK} --episodes 1 --out run.jsonl"
# Ends the episode with nothing given, if it is played.
THOUGHT = 'Perhaps {"finalize": true}? No.'
BOTH_WAYS = pytest.mark.parametrize("tools", ["", "--tools"], ids=["text", "tools"])


@cache
def greedy():
    return trajectory(start(TASK, split="test"), "greedy")[-1]


def past_replies(request):
    return [message for message in request["messages"] if message["role"] == "assistant"]


def plain(request):
    """Plays as `greedy` would, by text or by tools, and counts a token for four characters."""
    action = actions_of(greedy())[len(past_replies(request))]
    if "tools" in request:
        status, body = reply(calls=[as_call(REGISTRY.world_of(TASK), action)])
    else:
        status, body = reply(json.dumps(action))
    body["usage"]["prompt_tokens"] = len(json.dumps(request)) // 4
    return status, body


def changed(request, change):
    status, body = plain(request)
    change(body["choices"][0]["message"])
    return status, body


def error(message, status=400, **fields):
    return status, {"error": {"message": message, **fields}}


def gemini(request):
    signature = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    for message in past_replies(request):
        if not all(signature.items() <= call.items() for call in message["tool_calls"]):
            return error("Function call is missing a thought_signature.")
    return changed(request, lambda message: message["tool_calls"][0].update(signature, id=""))


def wanting_back(**fields):
    def provider(request):
        if not all(fields.items() <= message.items() for message in past_replies(request)):
            return error("The reasoning must be passed back.")
        return changed(request, lambda message: message.update(fields))

    return provider


deepseek = wanting_back(reasoning_content=THOUGHT)
openrouter = wanting_back(reasoning_details=[{"type": "reasoning.text", "text": THOUGHT}])


def cerebras(request):
    if any("reasoning_content" in message for message in request["messages"]):
        return error("property 'messages.2.assistant.reasoning_content' is unsupported")
    return changed(request, lambda message: message.update(reasoning_content=THOUGHT))


def gpt_oss(request):
    def mark(message):
        function = message["tool_calls"][0]["function"]
        forms = ["{}<|channel|>commentary", "functions.{}", "functions.{}<|channel|>json"]
        function["name"] = forms[len(past_replies(request)) % 3].format(function["name"])

    assert "<|channel|>" not in json.dumps(request)
    assert "functions." not in json.dumps(request)
    return changed(request, mark)


def mistral(request):
    def in_parts(message):
        text = message["content"] or ""
        message["content"] = [
            {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]},
            {"type": "text", "text": text[:9]},
            {"type": "text", "text": text[9:]},
        ]
        message.update(refusal=None, annotations=[])

    if any(past.keys() - {"role", "content", "tool_calls"} for past in past_replies(request)):
        return error("Extra inputs are not permitted", 422)
    return changed(request, in_parts)


def thinking_aloud(opening, calls_as_text=False):
    def think(message):
        answer = message["content"] or ""
        if calls_as_text:
            call = message.pop("tool_calls")[0]["function"]
            call["arguments"] = json.loads(call["arguments"])
            answer = f"<tool_call>\n{json.dumps(call)}\n</tool_call>"
        message["content"] = f"{opening}{THOUGHT}</think>\n\n{answer}"

    def provider(request):
        assert "Perhaps" not in json.dumps(request), "A past thought was sent back."
        return changed(request, think)

    return provider


def arguments_as_an_object(request):
    def decode(message):
        function = message["tool_calls"][0]["function"]
        function["arguments"] = json.loads(function["arguments"])

    return changed(request, decode)


def openai_reasoning(request):
    if "max_tokens" in request:
        return error("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
    if "temperature" in request:
        return error("Unsupported value: 'temperature' does not support 0 with this model.")
    if "tools" in request and "reasoning_effort" not in request:
        return error("Function tools with reasoning_effort are not supported. Set it to 'none'.")
    return plain(request)


def assert_plain_score(task):
    assert 0.5 < greedy().final_grade().total < 1
    assert task["mean"] == pytest.approx(greedy().final_grade().total, abs=1e-6)
    assert (task["invalid_actions"], task["outages"], task["context_full"]) == (0, 0, 0)
    assert task["usage"]["prompts_dropped"] == 0


@pytest.mark.parametrize(
    ("provider", "flags", "reasoning"),
    [
        pytest.param(plain, "", None, id="plain"),
        pytest.param(plain, "--tools", None, id="plain, tools"),
        pytest.param(gemini, "--tools", None, id="Gemini"),
        pytest.param(deepseek, "--tools", THOUGHT, id="DeepSeek"),
        pytest.param(openrouter, "--tools", THOUGHT, id="OpenRouter"),
        pytest.param(cerebras, "", THOUGHT, id="Cerebras"),
        pytest.param(cerebras, "--tools", THOUGHT, id="Cerebras, tools"),
        pytest.param(gpt_oss, "--tools", None, id="a marker after the tool's name"),
        pytest.param(mistral, "", THOUGHT, id="Mistral"),
        pytest.param(mistral, "--tools", THOUGHT, id="Mistral, tools"),
        pytest.param(thinking_aloud("<think>"), "", THOUGHT, id="think tags"),
        pytest.param(thinking_aloud("<think>"), "--tools", THOUGHT, id="think tags, tools"),
        pytest.param(thinking_aloud(""), "", THOUGHT, id="closing tag alone"),
        pytest.param(thinking_aloud("", True), "--tools", THOUGHT, id="tool call as text"),
        pytest.param(arguments_as_an_object, "--tools", None, id="arguments as an object"),
        pytest.param(openai_reasoning, "--tools --reasoning-effort none", None, id="OpenAI"),
    ],
)
def test_a_providers_habits_leave_the_score_as_it_is(figures, endpoint, provider, flags, reasoning):
    endpoint(provider)
    assert_plain_score(figures(f"{RUN} {flags} --retries 0")[TASK])
    assert {step["reasoning"] for step in lines()[0]["steps"]} == {reasoning}


def test_the_run_file_keeps_the_reply_its_reasoning_and_the_action_apart(figures, endpoint):
    endpoint(thinking_aloud("<think>"))
    figures(RUN)
    action, step = lines()[0]["replay"]["actions"][0], lines()[0]["steps"][0]
    assert action == actions_of(greedy())[0]
    assert step["reply"] == f"<think>{THOUGHT}</think>\n\n{json.dumps(action)}"


@pytest.mark.parametrize("opening", ["<think>", "", "<think>Hm.</think>"])
def test_a_draft_in_a_thought_that_was_cut_off_is_not_played(figures, endpoint, opening):
    best = json.dumps(actions_of(trajectory(start("easy", split="test"), "oracle")[-1])[0])
    text = f"{opening}Say {best}. Let me che"
    requests = endpoint(lambda _: reply(text, finish="length"))
    easy = figures("--model m --task easy --episodes 1 --out run.jsonl")["easy"]
    assert [step["reply"] for step in lines()[0]["steps"]] == [text] * 3
    assert (easy["mean"], easy["invalid_actions"], easy["usage"]["cut_off"]) == (0, 3, 3)
    assert b"Let me che" not in requests[-1].body


def test_a_draft_is_not_played_for_coming_after_reasoning_that_was_set_apart(figures, endpoint):
    status, body = reply('Maybe {"finalize": true}. Let me che', finish="length")
    body["choices"][0]["message"]["reasoning_content"] = "Hm."
    endpoint(lambda _: (status, body))
    assert figures("--model m --task easy --episodes 1")["easy"]["invalid_actions"] == 3


@pytest.mark.parametrize(
    ("text", "finish"),
    [("<think>I could call", "length"), ("<think>I could call", "tool_calls"), ("Maybe", "length")],
)
def test_a_call_found_within_an_unfinished_thought_is_not_played(figures, endpoint, text, finish):
    requests = endpoint(lambda _: reply(text, [("allocate", '{"finalize": true}')], finish))
    assert figures("--model m --task easy --episodes 1 --tools")["easy"]["invalid_actions"] == 3
    assert not any("tool_calls" in past for past in past_replies(requests[-1].json()))


def test_an_answer_that_came_before_the_cut_is_played(figures, endpoint):
    endpoint(lambda _: reply('{"finalize": true}\nThis is because', finish="length"))
    easy = figures("--model m --task easy --episodes 1")["easy"]
    assert (easy["steps"], easy["invalid_actions"]) == (1, 0)


@pytest.mark.parametrize(
    "failure",
    [
        {"error": {"code": 502, "message": "Provider disconnected"}},
        reply('{"finalize": true}', finish="error")[1],
        {"choices": [{"message": {"content": "{}"}, "error": {"code": 429}}]},
        reply('Maybe {"finalize": true} or', finish="abort")[1],
        reply("", finish="insufficient_system_resource")[1],
        {"choices": []},
    ],
    ids=["top-level error", "finish_reason", "error in the choice", "vLLM", "DeepSeek", "empty"],
)
def test_a_failure_under_http_200_is_retried_and_is_then_an_outage(cli, figures, endpoint, failure):
    requests = endpoint(lambda _: (200, failure))
    done = cli(f"eval --json {RUN} --retries 2")
    assert (done.exit_code, len(requests), lines()) == (1, 3, [])
    assert json.loads(done.stdout)["tasks"][TASK]["outages"] == 1
    Path("run.jsonl").unlink()
    requests = endpoint(lambda request: (200, failure) if len(requests) == 2 else plain(request))
    task = figures(RUN)[TASK]
    assert_plain_score(task)
    assert task["usage"]["retries"] == 1


@BOTH_WAYS
@pytest.mark.parametrize(
    ("lost_turn", "counted"),
    [
        (reply(None), "empty"),
        (reply(" \n"), "empty"),
        (reply("<think>Hm.", finish="length"), "cut_off"),
        (reply(None, finish="content_filter"), "filtered"),
        (error("The prompt was filtered.", code="content_filter"), "filtered"),
        (error("Failed to call a function.", code="tool_use_failed"), "empty"),
        (error("error parsing tool call: raw='{context length', err=EOF", 500), "empty"),
        ((200, {"choices": [{"finish_reason": "MALFORMED_FUNCTION_CALL"}]}), "empty"),
        ((200, {"choices": [{"message": {"content": None, "refusal": "I can't."}}]}), "refusals"),
    ],
)
def test_a_reply_with_no_answer_costs_one_turn_where_an_empty_message_is_refused(
    figures, endpoint, tools, lost_turn, counted
):
    def anthropic(request):
        for message in request["messages"]:
            if not ((message["content"] or "").strip() or message.get("tool_calls")):
                return error("messages: text content blocks must be non-empty")
        return reply('{"finalize": true}') if past_replies(request) else lost_turn

    endpoint(anthropic)
    easy = figures(f"--model m --task easy --episodes 1 {tools}")["easy"]
    assert (easy["steps"], easy["invalid_actions"], easy["outages"]) == (2, 1, 0)
    assert easy["usage"][counted] == 1


@BOTH_WAYS
@pytest.mark.parametrize(
    "filtered", [error("Flagged.", code="invalid_prompt"), reply(THOUGHT, finish="content_filter")]
)
def test_an_endpoint_that_filters_everything_gives_no_score(
    cli, figures, endpoint, tools, filtered
):
    endpoint(lambda _: filtered)
    stopped = cli(f"eval {RUN} {tools}")
    assert (stopped.exit_code, stopped.stdout) == (1, "")
    assert "filtered every call" in stopped.stderr
    endpoint(plain)
    assert_plain_score(figures(f"{RUN} {tools}")[TASK])


def test_filtering_is_named_as_a_turns_reason_and_a_whole_episode_of_it_is_an_outage(
    figures, endpoint
):
    filtered, answer = error("Flagged.", code="invalid_prompt"), reply('{"finalize": true}')
    requests = endpoint(lambda _: answer if len(requests) == 2 else filtered)
    easy = figures("--model m --task easy --episodes 2 --concurrency 1 --out run.jsonl")["easy"]
    assert (easy["episodes"], easy["outages"]) == (1, 1)
    stored = Path("run.jsonl").read_text("utf-8")
    assert "content filter blocked" in stored
    assert "token limit" not in stored


def test_the_token_cap_takes_the_name_that_the_endpoint_wants(figures, endpoint):
    requests = endpoint(openai_reasoning)
    assert_plain_score(figures(f"{RUN} --max-tokens 900 --retries 0")[TASK])
    first, *later = (request.json() for request in requests)
    assert first["max_tokens"] == 900
    assert {request["max_completion_tokens"] for request in later} == {900}


@pytest.mark.parametrize(
    ("provider", "flags", "remedy"),
    [
        (openai_reasoning, "--temperature 0", "Change or leave out --temperature."),
        (openai_reasoning, "--tools", "Give --api responses, or set --reasoning-effort."),
        (lambda _: error("Unknown: top_k"), '--extra-body {"top_k":1}', "top_k in --extra-body"),
        (lambda _: error("max_tokens is too large"), "--max-tokens 9", "leave out --max-tokens"),
        (lambda _: error("Too long.", code="context_length_exceeded"), "", "a longer context"),
        (lambda _: error("exceeds the available context size", 500), "", "a longer context"),
        (lambda _: error("Over context limit: 20 + 90 > 99"), "--max-tokens 90", "lower --max-"),
        (lambda _: error("System role not supported"), "", '--system-prompt ""'),
        (lambda _: error("Bad key sk-private", 401), "", "Check OPENAI_API_KEY"),
        (lambda _: error("API key not valid."), "", "Check OPENAI_API_KEY"),
        (lambda _: error("No such model", 404), "", "Check --model"),
        (lambda _: error("Quota", 429, code="insufficient_quota"), "", "Add credit"),
    ],
)
def test_an_error_that_every_call_would_meet_stops_the_run_and_says_what_to_change(
    cli, figures, endpoint, provider, flags, remedy
):
    requests = endpoint(provider)
    stopped = cli(f"eval {RUN} --episodes 100 --concurrency 3 {flags}")
    assert (stopped.exit_code, stopped.stdout) == (1, "")
    assert remedy in stopped.stderr
    assert "sk-private" not in stopped.stderr
    assert len(requests) <= 3
    endpoint(lambda _: reply('{"finalize": true}'))
    assert figures(RUN)[TASK]["episodes"] == 1


def test_a_request_refused_in_one_conversation_is_an_outage_of_that_episode(figures, endpoint):
    endpoint(in_turn(reply("Hm."), error("Odd history."), reply('{"finalize": true}')))
    easy = figures("--model m --task easy --episodes 2 --concurrency 1")["easy"]
    assert (easy["episodes"], easy["outages"]) == (1, 1)


@pytest.mark.parametrize(
    ("turns", "full"),
    [
        (2, error("input length and `max_tokens` exceed context limit: 4000 + 99 > 4096")),
        (2, error("This model's maximum context length is 4096 tokens. Lower 'max_tokens'.")),
        (2, error("prompt is too long: 210000 tokens > 200000 maximum")),
        (2, error("The input token count (9) exceeds the maximum number of tokens allowed (8).")),
        (2, error("the request exceeds the available context size", 500)),
        (2, error("This endpoint's maximum context length is 8192 tokens.", 200)),
        (2, reply("", finish="model_context_window_exceeded")),
    ],
)
def test_a_full_context_is_graded_as_it_stands_and_counted_apart(cli, endpoint, turns, full):
    requests = endpoint(lambda body: plain(body) if len(past_replies(body)) < turns else full)
    stood = trajectory(start(TASK, split="test"), "greedy")[turns].final_grade().total
    for _ in ("playing", "resuming"):
        done = cli(f"eval --json {RUN} --max-tokens 99")
        task = json.loads(done.stdout)["tasks"][TASK]
        assert (done.exit_code, len(requests)) == (0, turns + 1)
        assert (task["context_full"], task["outages"], task["steps"]) == (1, 0, turns)
        assert task["mean"] == pytest.approx(stood, abs=1e-6)
    assert stood > 0
    assert task["causes"]["context full"] == 1


def test_an_endpoint_that_drops_old_turns_is_warned_of(cli, endpoint):
    def ollama(request):
        status, body = plain(request)
        kept = request["messages"][:]
        while len(json.dumps(kept)) // 4 > limit:
            del kept[1]
        body["usage"]["prompt_tokens"] = len(json.dumps(kept)) // 4
        return status, body

    limit = len(start(TASK, split="test").text(whole=True)) // 4 + 600
    endpoint(ollama)
    done = cli(f"eval --json {RUN}")
    assert done.stderr.count("dropping part of the prompt") == 1
    assert json.loads(done.stdout)["tasks"][TASK]["usage"]["prompts_dropped"] > 0
    cli("report run.jsonl")
    assert "seems to drop part of the prompt" in Path("report.html").read_text("utf-8")


def test_openais_headers_go_only_with_its_key(figures, monkeypatch):
    ours = {"openai-organization": "org-1", "openai-project": "proj-1", "x-team": "a: b"}
    monkeypatch.setenv("OPENAI_ORG_ID", "org-1")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-1")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: a: b\n\n")
    with stand_in(lambda _: reply('{"finalize": true}')) as (url, requests):
        monkeypatch.setenv("API_BASE_URL", f"{url}/other/")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/openai?api-version=1")
        for key in ("HF_TOKEN", "OPENAI_API_KEY"):
            monkeypatch.setenv(key, key.lower())
            figures("--model m --task easy --episodes 1")
    other, openai = requests
    assert other.path == "/other/chat/completions"
    assert other.headers["authorization"] == "Bearer hf_token"
    assert not ours.keys() & other.headers.keys()
    assert openai.path == "/openai/chat/completions?api-version=1"
    assert ours.items() <= openai.headers.items()


def test_a_redirect_to_another_address_takes_no_key_or_header_along(figures, endpoint, monkeypatch):
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Api-Key: private")
    with stand_in(lambda _: reply('{"finalize": true}')) as (elsewhere, arrived):
        asked = endpoint(lambda _: (307, {}, {"Location": elsewhere}))
        assert figures("--model m --task easy --episodes 1")["easy"]["episodes"] == 1
    assert asked[0].headers["api-key"] == "private"
    assert "private" not in json.dumps(arrived[0].headers)


def test_base_url_takes_openais_key_and_no_other_and_needs_none_on_loopback(figures, monkeypatch):
    with stand_in(lambda _: reply('{"finalize": true}')) as (url, requests):
        for name in ("OPENAI_BASE_URL", "API_BASE_URL"):
            monkeypatch.setenv(name, f"{url}/unused")
        for name in ("HF_TOKEN", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID"):
            monkeypatch.setenv(name, "private")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: private\nX-Team: private")
        figures(f"--model m --task easy --episodes 1 --base-url {url}/v1")
        monkeypatch.delenv("OPENAI_CUSTOM_HEADERS")
        monkeypatch.setenv("OPENAI_API_KEY", "mine")
        figures(f"--model m --task easy --episodes 1 --base-url {url}/v1")
    assert [request.path for request in requests] == ["/v1/chat/completions"] * 2
    assert "private" not in json.dumps(requests[0].headers)
    assert requests[1].headers["authorization"] == "Bearer mine"


@pytest.mark.parametrize(
    ("base_url", "api"),
    [
        (None, "responses"),
        ("https://eu.api.openai.com/v1", "responses"),
        ("https://api.openai.com.example/v1", "chat"),
        ("http://localhost:8000/v1", "chat"),
    ],
)
def test_the_api_goes_by_the_address(monkeypatch, base_url, api):
    """This and the next two only choose an endpoint, and call nothing."""
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    assert find_endpoint(base_url, required=True).usual_api == api


@pytest.mark.parametrize("host", ["models.example", "localhost.example", "127.0.0.1.example"])
def test_another_machine_needs_a_key(host):
    with pytest.raises(PanchayatError, match="needs a key"):
        find_endpoint(f"http://{host}/v1", required=True)


def test_an_address_set_for_the_other_pair_of_settings_is_warned_of(monkeypatch, caplog):
    monkeypatch.setenv("OPENAI_API_KEY", "k")
    monkeypatch.setenv("API_BASE_URL", "http://127.0.0.1:1")
    assert find_endpoint(None, required=True).address == "api.openai.com/v1"
    assert "API_BASE_URL goes with HF_TOKEN" in caplog.text


@pytest.mark.parametrize(
    ("limit", "seconds"),
    [
        (lambda: (429, [{"error": {"details": [{"retryDelay": "37s"}]}}], {}), 37),
        (lambda: (429, {"error": {"message": "Please try again in 1m4.5s."}}, {}), 64.5),
        (lambda: (200, {"error": {"message": "Please try again in 20000ms."}}, {}), 20),
        (lambda: (429, b"Please retry after 9 seconds.", {}), 9),
        (lambda: (503, {}, {"Retry-After": formatdate(time.time() + 60, usegmt=True)}), 60),
        (lambda: (429, {}, {"Retry-After": "300"}), 300),
    ],
    ids=["Gemini", "in words", "under HTTP 200", "not JSON", "a date", "minutes"],
)
def test_a_stated_delay_is_waited_out(figures, endpoint, monkeypatch, limit, seconds):
    pauses = []
    monkeypatch.setattr("time.sleep", pauses.append)
    requests = endpoint(lambda request: limit() if len(requests) == 1 else plain(request))
    assert_plain_score(figures(f"{RUN} --concurrency 1")[TASK])
    assert pauses == [pytest.approx(seconds, abs=3)]


def test_a_slow_model_gets_ten_minutes(figures, endpoint):
    requests = endpoint(plain)
    figures(RUN)
    assert float(requests[0].headers["x-stainless-read-timeout"]) == 600


@pytest.mark.parametrize("dropped", [True, False])
def test_an_endpoint_that_drops_the_tools_stops_the_run_but_a_chatty_model_does_not(
    cli, endpoint, dropped
):
    def chatty(request):
        status, body = reply("Happy to help!")
        counted = request["messages"] if dropped else request
        body["usage"]["prompt_tokens"] = len(json.dumps(counted)) // 4
        return status, body

    requests = endpoint(chatty)
    done = cli("eval --model m --task easy --episodes 2 --tools --out run.jsonl")
    assert ("drops the tools" in done.stderr, done.exit_code) == (dropped, dropped)
    assert [line["score"] for line in lines()] == ([] if dropped else [0, 0])
    assert sum("any one of your tools" in request.body.decode() for request in requests) == 2


def unwritten(finish):
    status, body = reply("", finish=finish)
    body["usage"]["completion_tokens"] = 0
    return status, body


@BOTH_WAYS
@pytest.mark.parametrize("finish", ["model_context_window_exceeded", "length", "stop"])
def test_an_endpoint_that_writes_nothing_gives_no_score(cli, endpoint, tools, finish):
    endpoint(lambda _: unwritten(finish))
    stopped = cli(f"eval {RUN} {tools}")
    assert (stopped.exit_code, stopped.stdout, lines()) == (1, "", [])
    assert "a longer context" in stopped.stderr


def test_an_episode_with_nothing_written_is_an_outage_once_a_call_was_answered(figures, endpoint):
    endpoint(in_turn(reply('{"finalize": true}'), *[unwritten("length")] * 3))
    easy = figures("--model m --task easy --episodes 2 --concurrency 1")["easy"]
    assert (easy["episodes"], easy["outages"]) == (1, 1)


def test_a_context_that_other_calls_filled_is_retried_and_never_scored(cli, figures, endpoint):
    crowded = error("Context size has been exceeded.", 500)
    endpoint(lambda request: crowded if past_replies(request) else plain(request))
    done = cli(f"eval {RUN} --retries 1")
    assert (done.exit_code, lines(), len(lines(kind="outage"))) == (1, [], 1)
    assert "--concurrency" in done.stderr
    requests = endpoint(lambda request: crowded if len(requests) in (1, 3) else plain(request))
    assert_plain_score(figures(RUN)[TASK])


@pytest.mark.parametrize("in_json", [True, False])
def test_no_secret_is_shown_when_the_endpoint_repeats_the_request(cli, in_json):
    def echo(received):
        sent = f"{received.path} {unquote(received.path)} {received.headers['authorization']}"
        extra = {name: received.json()[name] for name in ("api_key", "fallbacks")}
        said = {"error": {"message": sent, "input": extra}}
        return 400, said if in_json else f"Refused: {said}".encode()

    extra = {"api_key": 'Zq"body', "fallbacks": [{"model": "other", "api_key": "Zq-listed"}]}
    with stand_in(echo) as (url, _):
        address = f"{url.replace('//', '//me:Zq-word@')}/v1?api-key=Zq%2fquery&code=Zq-code"
        done = cli(f"eval {RUN} --base-url {address} --extra-body", json.dumps(extra))
    assert "/v1/chat/completions?api-key=***&code=***" in done.stderr
    assert "other" in done.stderr
    assert "Zq" not in done.output + Path("run.jsonl").read_text("utf-8")
    assert b64encode(b"me:Zq-word").decode() not in done.output

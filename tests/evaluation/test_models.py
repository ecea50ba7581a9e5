"""`panchayat eval --model`, against a stand-in endpoint on loopback."""

import json
import threading
import uuid
from pathlib import Path

import pytest

from panchayat import PanchayatError
from panchayat._client.protocol import RemoteSession
from panchayat.trl import ENVIRONMENTS
from tests.client.stand_in import completion
from tests.evaluation.helping import as_call, in_turn, lines, reply
from tests.playing import REGISTRY, actions_of, start, trajectory

ONE = "--model m --task easy --episodes 1 --out run.jsonl"
DONE = '{"finalize": true}'


def best(task_id="easy"):
    return actions_of(trajectory(start(task_id, split="test"), "oracle")[-1])


@pytest.mark.parametrize("tools", [False, True])
@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=REGISTRY.worlds)
def test_a_model_that_plays_the_best_actions_scores_1(figures, endpoint, world, tools):
    task_id = world.newest[0].id
    actions = best(task_id)
    replies = (
        reply(calls=[as_call(world, action)]) if tools else reply(f"So: {json.dumps(action)}")
        for action in actions
    )
    requests = endpoint(in_turn(*replies))
    task = figures(f"--model m --task {task_id} --episodes 1 {'--tools' * tools}")[task_id]
    assert (task["mean"], task["success_rate"], task["invalid_actions"]) == (1, 1, 0)
    assert task["usage"]["prompt_tokens"] == 100 * len(actions)
    assert task["usage"]["completion_tokens"] == 7 * len(actions)
    first = requests[0].json()
    opening = start(task_id, split="test", act_with="tools" if tools else None).text(whole=True)
    assert first["messages"][1]["content"] == opening
    offered = [tool["function"]["name"] for tool in first.get("tools", ())]
    assert offered == [tool.name for tool in world.tools] * tools


@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=REGISTRY.worlds)
def test_the_same_calls_are_told_and_paid_the_same_in_trl(figures, endpoint, world):
    task_id = world.newest[0].id
    actions = actions_of(trajectory(start(task_id, split="test"), "greedy")[-1])
    requests = endpoint(in_turn(*(reply(calls=[as_call(world, action)]) for action in actions)))
    mean = figures(f"--model m --task {task_id} --episodes 1 --tools")[task_id]["mean"]
    system, *told = (m for m in requests[-1].json()["messages"] if m["role"] != "assistant")
    env = ENVIRONMENTS[world.name]()
    opening = env.reset(task_id=task_id, seed=0, split="test")
    results = [getattr(env, name)(**fields) for name, fields in map(world.call_of, actions)]
    assert opening == f"{system['content']}\n\n{told[0]['content']}"
    assert results[:-1] == [message["content"] for message in told[1:]]
    assert env.get_reward() == pytest.approx(mean, abs=1e-6)


def test_many_long_replies_are_kept_whole_and_their_thoughts_are_never_sent_back(figures, endpoint):
    actions, thought = best("permit_hard"), "विचार " * 2_000
    texts = [f"<think>{thought}</think>{json.dumps(action)}" for action in actions]
    requests = endpoint(in_turn(*map(reply, texts)))
    task = figures("--model m --task permit_hard --episodes 1 --out run.jsonl")["permit_hard"]
    assert (task["mean"], task["steps"] > 20) == (1, True)
    assert [step["reply"] for step in lines()[0]["steps"]] == texts
    assert len(requests[-1].body) < len(thought.encode())


def test_each_bad_call_costs_a_turn_and_is_answered(figures, endpoint):
    slips = reply("Hm.", calls=[("alocate", DONE), ("allocate", '{"mgnrega_allocation": {')])
    requests = endpoint(in_turn(slips, reply(json.dumps(best()[0]))))
    easy = figures(f"{ONE} --tools")["easy"]
    assert (easy["mean"], easy["steps"], easy["invalid_actions"]) == (1, 3, 2)
    *_, calls, first, second = requests[1].json()["messages"]
    assert all(json.loads(call["function"]["arguments"]) for call in calls["tool_calls"])
    assert (first["tool_call_id"], second["tool_call_id"]) == ("call0", "call1")
    assert "Nearest valid: allocate" in first["content"]
    assert "is broken" in second["content"]
    steps = lines()[0]["steps"]
    assert [step["reply"] for step in steps] == ["Hm.", None, json.dumps(best()[0])]
    assert steps[0]["call"] == {"name": "alocate", "arguments": DONE}


def test_awards_that_came_after_their_scheme_was_decided_are_counted(cli, figures, endpoint):
    days = best("hard")[0]["mgnrega_allocation"].items()
    one_by_one = [("allocate", json.dumps({"mgnrega_allocation": dict([pair])})) for pair in days]
    endpoint(lambda _: reply(calls=one_by_one))
    flags = "--model m --task hard --episodes 1 --tools"
    hard = figures(f"{flags} --out run.jsonl")["hard"]
    assert hard["ignored_awards"] == hard["steps"] - 1 > 0
    assert "Ignored awards" in cli(f"eval {flags} --out run.jsonl").stdout


def test_arguments_that_repeat_a_key_or_were_cut_off_are_refused(figures, endpoint):
    twice = '{"mgnrega_allocation": {"F001": 5, "F001": 9}}'
    cut_off = reply(calls=[("allocate", "")], finish="length")
    endpoint(in_turn(reply(calls=[("allocate", twice)]), cut_off, reply(DONE)))
    assert figures(f"{ONE} --tools")["easy"]["invalid_actions"] == 2
    played = lines()[0]["replay"]["actions"]
    assert [list(action) for action in played] == [["lost_turn"], ["lost_turn"], ["finalize"]]
    assert lines()[0]["steps"][0]["call"]["arguments"] == twice
    assert "F001" in lines()[0]["steps"][0]["error"]


def test_the_flags_reach_the_request_and_the_run_file_but_a_key_in_them_does_not(cli, endpoint):
    requests = endpoint(lambda _: reply(DONE))
    extra = {"top_k": 20, "chat_template_kwargs": {"enable_thinking": False, "api_key": "hush"}}
    flags = f"eval {ONE} --top-p 0.9 --reasoning-effort low --system-prompt"
    cli(flags, "Be brief.", "--extra-body", json.dumps(extra))
    request, player = requests[0].json(), lines(kind="run")[0]["player"]
    assert request.pop("messages")[0] == {"role": "system", "content": "Be brief."}
    assert request == {"model": "m", "top_p": 0.9, "reasoning_effort": "low", **extra}
    assert (player["top_p"], player["extra_body"]["top_k"]) == (0.9, 20)
    assert "hush" not in Path("run.jsonl").read_text()
    assert "system_prompt was" in cli(flags, "Be slow.", "--extra-body", json.dumps(extra)).stderr
    cli(flags, "", "--out", "other.jsonl")
    assert [message["role"] for message in requests[-1].json()["messages"]] == ["user"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--extra-body top_k=1", "not JSON"),
        ("--extra-body [1]", "a JSON object"),
        ('--extra-body {"messages":[]}', "can't hold messages"),
        ('--api responses --extra-body {"store":true}', "can't hold store"),
        ('--top-p 1 --extra-body {"top_p":0}', "can't hold top_p"),
        ("--system-prompt \udcff", "not UTF-8"),
    ],
)
def test_a_bad_flag_for_a_model_costs_no_call(cli, endpoint, flags, cause):
    requests = endpoint(lambda _: reply(DONE))
    assert cause in cli(f"eval {ONE} {flags}").stderr
    assert not requests


def test_odd_replies_are_wrong_answers_and_no_outage(figures, endpoint):
    odd = reply("\ud83d\u2028"), reply(None), reply('{"mgnrega_allo', finish="length")
    requests = endpoint(in_turn(*odd))
    easy = figures(f"{ONE} --temperature 0 --max-tokens 5")["easy"]
    assert (easy["mean"], easy["invalid_actions"], easy["outages"]) == (0, 3, 0)
    assert easy["usage"]["cut_off"] == 1
    assert (requests[0].json()["temperature"], requests[0].json()["max_tokens"]) == (0, 5)


def test_tokens_that_the_endpoint_does_not_tell_are_unknown_and_not_0(figures, endpoint):
    endpoint(lambda _: completion(DONE))
    assert figures(ONE)["easy"]["usage"]["prompt_tokens"] is None


def test_episodes_are_played_at_once(figures, endpoint):
    together = threading.Barrier(4, timeout=30)
    endpoint(lambda _: (together.wait(), reply(DONE))[1])
    easy = figures("--model m --task easy --episodes 8 --concurrency 4 --retries 0")["easy"]
    assert (easy["episodes"], easy["outages"]) == (8, 0)


def test_a_failed_call_is_retried_and_costs_no_turn(figures, endpoint):
    endpoint(in_turn((429, {}), (503, {}), reply(json.dumps(best()[0]))))
    easy = figures(ONE)["easy"]
    assert (easy["mean"], easy["steps"], easy["outages"], easy["usage"]["retries"]) == (1, 1, 0, 2)


def test_an_outage_is_left_out_of_the_mean_and_played_again_on_resuming(cli, endpoint):
    requests = endpoint(in_turn(reply(json.dumps(best()[0])), (500, {}), reply(DONE)))
    command = f"eval --json {ONE} --episodes 2 --retries 0 --concurrency 1"
    for status, expected in (1, [1, 1, 1, 1]), (0, [0.5, 2, 1, 0]):
        done = cli(command)
        summary = json.loads(done.stdout)
        easy = summary["tasks"]["easy"]
        assert [easy[name] for name in ("mean", "episodes", "outages", "unscored")] == expected
        assert (done.exit_code, summary["complete"]) == (status, not status)
    assert len(requests) == 3


def test_a_dead_endpoint_is_given_up_on_and_no_secret_is_kept(cli, endpoint):
    requests = endpoint(
        lambda _: (500, {"error": "Bad key sk-private, hunter2"}), login="me:hunter2@"
    )
    for asked in (10, 20):
        done = cli(f"eval {ONE} --episodes 500 --concurrency 1 --retries 0")
        assert (done.exit_code, len(requests)) == (1, asked)
    assert [line["seed"] for line in lines(kind="outage")] == list(range(20))
    assert "Bad key" in done.stderr
    assert "500 episodes with no score" in done.stderr
    for secret in ("sk-private", "hunter2"):
        assert secret not in done.output + Path("run.jsonl").read_text()


@pytest.mark.parametrize("code", ["stale_session", "server_full"])
def test_a_server_that_fails_in_mid_episode_is_an_outage_and_its_password_is_not_kept(
    figures, endpoint, server, monkeypatch, code
):
    def fail(*_):
        raise PanchayatError(code, "It is gone.")

    monkeypatch.setattr("panchayat._client.protocol.RemoteSession.step", fail)
    endpoint(lambda _: reply(DONE))
    easy = figures(ONE, "--url", server.url.replace("//", "//me:hunter2@"))["easy"]
    assert (easy["mean"], easy["outages"]) == (None, 1)
    assert lines(kind="outage")[0]["code"] == code
    assert "hunter2" not in Path("run.jsonl").read_text()


def test_a_session_that_the_server_loses_costs_nothing(figures, endpoint, server, monkeypatch):
    def drop_the_session(_):
        with server.http(str(session_id)) as http:
            assert http.delete("/session").is_success
        return reply(json.dumps(best()[0]))

    session_id, usual = uuid.uuid4(), RemoteSession.__init__

    def named(session, *arguments):
        usual(session, *arguments)
        session._id = str(session_id)

    monkeypatch.setattr(RemoteSession, "__init__", named)
    endpoint(drop_the_session)
    easy = figures(ONE, "--url", server.url)["easy"]
    assert (easy["mean"], easy["outages"]) == (1, 0)

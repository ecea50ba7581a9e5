"""`panchayat.score`, the reward functions around it, and whole rows wherever a reset is taken."""

import json

import numpy as np
import pytest
from openai.types.chat import ChatCompletionMessage
from pyarrow import parquet

import panchayat
from panchayat import PanchayatError
from panchayat.trl import reward
from panchayat.verl import compute_score
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.training.test_export import export, rows

FIRST_TASKS = [world.newest[0].id for world in REGISTRY.worlds.values()]
ROW = {"task_id": "easy", "seed": 3}


def said(row, policy="greedy"):
    actions = actions_of(trajectory(start(**row), policy)[-1])
    return [f"<think>Hm.</think>I play {json.dumps(action)}" for action in actions]


@pytest.mark.parametrize("mode", ["final", "dense", "unclipped", "shaped"])
def test_a_score_is_all_that_playing_the_replies_pays(mode):
    for row in rows("--task", *FIRST_TASKS, "--episodes", 1, "--reward-mode", mode):
        env, replies = panchayat.make(), said(row, "random")
        env.reset(**row)
        paid = sum(env.step(reply).reward for reply in replies)
        assert panchayat.score(row, replies) == pytest.approx(paid, abs=1e-9)
        assert panchayat.score(row, [*replies, "Too late.", {}]) == panchayat.score(row, replies)
        assert panchayat.grade(row, replies) == env.grade()


def test_one_reply_can_earn_the_full_score_where_a_row_says_so():
    found = rows("--task", *REGISTRY.tasks, "--episodes", 1)
    assert {row["single_turn"] for row in found} == {True, False}
    for row in found:
        assert ("at once" in row["prompt"][0]["content"]) == row["single_turn"]
        if row["single_turn"]:
            assert panchayat.score(row, said(row, "oracle")[0]) == 1


def test_an_unfinished_episode_is_graded_as_it_stands():
    (plan,) = actions_of(trajectory(start(**ROW), "oracle")[-1])
    assert panchayat.score(ROW, plan | {"finalize": False}) == 1


@pytest.mark.parametrize("reply", ["", None, [], "{", 7, {"role": "assistant", "content": None}])
def test_a_reply_with_no_action_earns_nothing(reply):
    assert panchayat.score(ROW | {"reward_mode": "shaped"}, reply) == 0


@pytest.mark.parametrize("tools", [(), ("--tools",)], ids=["json", "tools"])
def test_a_chat_is_scored_by_what_the_assistant_did(tools):
    looks = {"role": "assistant", "tool_calls": [{"function": {"name": "observe"}}] * 99}
    for row in rows("--task", *FIRST_TASKS, "--episodes", 1, "--policy", "greedy", *tools):
        assert panchayat.score(row, [looks, *row["messages"]]) == row["score"] > 0


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"task_id": "easy"}, "Give the `seed`"),
        (ROW | {"format_version": 2, "prompt": [], "sede": 1}, "Nearest valid: seed"),
        (ROW | {"tools": True}, "tools"),
        ("easy", "an object"),
    ],
)
def test_a_row_that_names_no_case_or_misspells_a_name_is_refused(row, cause):
    with pytest.raises(PanchayatError, match=cause):
        panchayat.score(row, "{}")


@pytest.mark.parametrize("flags", [(), ("--format", "verl"), ("--policy", "noop", "--tools")])
def test_a_server_takes_a_whole_row(flags, server, http):
    (row,) = rows("--task", "grants_easy", "--levels", 1, "--episodes", 1, *flags)
    body = row | {"actions": said(row)}
    expected = panchayat.grade(row, body["actions"])
    assert http.post("/grader", json=body).json().items() >= expected.items()
    (batched,) = http.post("/grader/batch", json={"episodes": [body]}).json()["grades"]
    assert batched.items() >= expected.items()
    with panchayat.connect(server.url) as env:
        assert env.reset(**row, view="text").text == start(**row).text(whole=True)


def test_the_reward_functions_of_trl_and_verl_give_the_score():
    flags = ("--task", "hard", "grants_easy", "--levels", "0-1", "--episodes", 2)
    found = rows(*flags, "--format", "verl", "--reward-mode", "shaped")
    replies = [said(row, "random")[0] for row in found]
    expected = list(map(panchayat.score, found, replies))
    assert len(set(expected)) > 2
    columns = {name: [row[name] for row in found] for name in found[0]} | {"trainer_state": None}
    assert reward(replies, **columns) == expected
    chats = [[{"role": "assistant", "content": reply}] for reply in replies]
    assert reward(chats, **columns) == expected
    for row, reply, paid in zip(found, replies, expected, strict=True):
        assert compute_score(row["data_source"], reply, row["reward_model"]["ground_truth"]) == paid
    assert [row["extra_info"]["index"] for row in found] == [0, 1, 2, 3]


def test_every_form_of_a_right_reply_is_paid_alike_here_and_on_a_server(http):
    (text,) = said(ROW, "oracle")
    message = {"role": "assistant", "content": text}
    parts = [{"type": "text", "text": text}, {"type": "thinking", "text": '{"finalize": true}'}]
    as_json = [[text, "Too late."], [{"role": "user", "content": "Go."}] * 9 + [message]]
    as_json.append([message | {"content": parts}])
    for reply in (*as_json, ChatCompletionMessage(**message), np.array([text], dtype=object)):
        assert panchayat.score(ROW, reply) == 1
    episodes = [ROW | {"actions": actions} for actions in as_json]
    grades = http.post("/grader/batch", json={"episodes": episodes}).json()["grades"]
    assert grades == [http.post("/grader", json=episode).json() for episode in episodes]
    assert [grade["total_reward"] for grade in grades] == [1] * 3


def test_a_chat_message_that_an_earlier_release_stored_is_still_a_lost_turn():
    row = ROW | {"task_version": 2}
    message = {"role": "assistant", "content": said(row, "oracle")[0]}
    assert panchayat.score(row, message) == 1
    assert panchayat.score(row | {"actions": [message]}, []) == 0


def test_a_cut_off_reply_is_marked_in_every_form_that_score_takes():
    (draft,) = said(ROW, "oracle")
    for text, paid in ((f"{draft} Wait, F008 may", 0), (draft[draft.index("{") :], 1), (None, 0)):
        message = {"role": "assistant", "content": text}
        array = np.array([message], dtype=object)
        for reply in (text, message, [message], array, ChatCompletionMessage(**message)):
            assert panchayat.score(ROW, panchayat.mark_cut_off(reply)) == paid


@pytest.mark.parametrize("tools", [(), ("--tools",)])
def test_a_transcript_keeps_its_score_through_parquet(tmp_path, tools):
    flags = ("--task", "hard", "permit_easy", "--policy", "reference", "--episodes", 1, *tools)
    export(*flags, "--out", tmp_path / "rows.parquet")
    found = parquet.read_table(tmp_path / "rows.parquet").to_pylist()
    scores = [panchayat.score(row, row["messages"]) for row in found]
    assert scores == [row["score"] for row in found]
    assert min(scores) > 0.9


@pytest.mark.parametrize(
    "columns",
    [
        {"task": ["hard"]},
        {"task_id": ["hard"], "level": [0]},
        {"environment": ["grants"], "index": [3]},
    ],
)
def test_trls_columns_must_name_the_case_in_full(columns):
    with pytest.raises(PanchayatError, match="names its case"):
        reward(["{}"], seed=[0], **columns)


def test_one_reply_is_not_scored_as_an_episode_of_several_turns():
    with pytest.raises(PanchayatError, match="several turns"):
        reward(["wait"], task_id=["permit_easy"], seed=[0], single_turn=[False])

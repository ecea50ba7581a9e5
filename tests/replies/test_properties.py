"""Reasoning never changes a score, and no text crashes the reader."""

import json
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.policies import POLICY_NAMES, shown
from tests.playing import REGISTRY, actions_of, start, trajectory

PIECES = [
    *"{}[]\"':,\\#\n ",
    *("//", "/*", "{}", '{"', "action", "finalize", "True", "```", "\\boxed{", "<answer>"),
    *("</answer>", "Then", "allocate(", "<function=act>", "</function>", '"name"', '"arguments"'),
]
PROSE = st.lists(st.sampled_from(PIECES) | st.text("abc ?.", max_size=6), max_size=8).map("".join)
ROUND_THE_ACTION = [
    "<think>{before}</think>{action}",
    "<THINK>{before}</THINK>\n\n{action}",
    "{before}</think>\n{action}",
    "<think>{before}</think><think>{after}</think>{action}",
    "<think>{before}</think>{after}</think>{action}",
    "<thinking>{before}</thinking>{action}<thinking>{after}</thinking>",
    "<think>{before}</think>{action}<think>{after}",
    "<think>{before}</think><answer>{action}</answer>",
    "<think>{before}</think>My move:\n```json\n{action}\n```",
]


@cache
def played(task_id, policy, seed):
    return trajectory(start(task_id, seed), policy)[-1]


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
@settings(max_examples=10)
@given(policy=st.sampled_from(POLICY_NAMES), data=st.data())
def test_reasoning_with_decoy_drafts_never_changes_a_score(task_id, policy, data):
    clean = played(task_id, policy, 0)
    drafts = [json.dumps(action) for action in actions_of(played(task_id, "random", 1))]
    whole_or_cut = st.builds(
        lambda draft, end: draft[:end], st.sampled_from(drafts), st.none() | st.integers(1, 60)
    )
    reasoning = st.lists(whole_or_cut | PROSE, min_size=1, max_size=4).map(" ".join)
    before, after = data.draw(reasoning), data.draw(reasoning)
    forms = data.draw(st.permutations(ROUND_THE_ACTION))
    beside = data.draw(st.sampled_from([{}, {"reasoning": f"</think>{before}<think>"}]))

    episode = start(task_id)
    for step, action in enumerate(actions_of(clean)):
        form = forms[step % len(forms)]
        reply = form.format(before=before, after=after, action=json.dumps(beside | action))
        episode = episode.step(reply)
    assert episode.final_grade() == clean.final_grade()
    assert shown(episode) == shown(clean)


@pytest.mark.parametrize("world", REGISTRY.worlds.values(), ids=REGISTRY.worlds)
@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PIECES, "<think>", "</think>", "1", "\ud800"]), max_size=25))
def test_any_text_is_played_or_explained(world, pieces):
    episode = start(world.newest[0].id).step("".join(pieces))
    assert len(episode.actions) == 1
    assert episode.error or not episode.unread_replies
    shown(episode)


WORDS = st.sampled_from(
    [
        *("but", "then", "and", "wait", "No,", "instead?", "Final answer:", "it's", "analysis"),
        *("लेकिन", "फिर", "కానీ", "తరువాత", "但是", "mais", "но", "allocate", "query", "json"),
    ]
) | st.text(st.characters(categories=["Ll", "Lu", "Lo"]), min_size=1, max_size=8)
SENTENCES = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)
DRESSINGS = [
    "{}",
    "{}",
    "```json\n{}\n```",
    "<answer>{}</answer>",
    "\\boxed{{{}}}",
    "<think>{}</think>",
]


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
@settings(max_examples=25)
@given(data=st.data())
def test_other_words_in_any_language_never_change_what_is_played(task_id, data):
    actions = [*actions_of(played(task_id, "random", 1)), *actions_of(played(task_id, "oracle", 0))]
    parts = [{name: value} for action in actions for name, value in action.items()]
    whole = st.sampled_from([*actions, *parts, {}]).map(json.dumps)
    dressed = st.builds(str.format, st.sampled_from(DRESSINGS), whole)
    pieces = data.draw(st.lists(dressed | st.none(), max_size=5))  # None stands for prose.
    pieces.insert(data.draw(st.integers(0, len(pieces))), data.draw(whole))
    gap = data.draw(st.sampled_from([" ", "\n", ". "]))
    one, other = (gap.join(piece or data.draw(SENTENCES) for piece in pieces) for _ in range(2))
    case = start(task_id).case
    assert case.read(one).action == case.read(other).action


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
def test_an_episode_keeps_no_reasoning_and_its_replay_needs_no_reader(task_id):
    action, thought = actions_of(played(task_id, "random", 0))[0], "Let me see. " * 3_000
    first = start(task_id)
    short = first.step("I can't say!").step(action)
    long = first.step(f"{thought}\nI can't say!").step(
        f"<think>{thought}</think>{json.dumps(action | {'reasoning': thought})}"
    )
    assert long.actions == short.actions

    again = replace(first, case=replace(first.case, reader=None))
    for kept in actions_of(long):
        again = again.step(kept)
    assert (again.actions, shown(again)) == (long.actions, shown(long))


def test_a_permits_note_is_not_kept():
    episode = start("dog_license").step({"action": "pay_fee", "message": "Hm. " * 9_000})
    assert episode.actions == (b'{"action":"pay_fee"}',)

"""Reasoning never changes a score, and no text crashes the reader."""

import json
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.policies import POLICY_NAMES, shown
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

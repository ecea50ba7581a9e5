"""The seven rules, held against every task in the registry."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import jsonschema
import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.errors import PanchayatError
from environment.policies import POLICY_NAMES, make_policy, play, shown
from tests.digest import digest, golden_file
from tests.playing import (
    ANY_JSON,
    REGISTRY,
    actions_of,
    as_sent,
    mean_score,
    scores,
    start,
    trajectory,
)

SEEDS = range(8)
PLAYERS = ("random", "greedy", "reference")
GARBAGE = ["", "I would rather not.", "{", {"no_such_field": 1}, [], 7, None, float("nan")]


@pytest.fixture(scope="module", params=list(REGISTRY.tasks))
def task_id(request):
    return request.param


def all_that_the_agent_sees(episode):
    return as_sent(
        [
            episode.observation("json"),
            episode.observation("text"),
            episode.text(whole=True),
            episode.public_state(),
        ]
    )


def stepped(episode, actions):
    episodes = [episode]
    for action in actions:
        episodes.append(episodes[-1].step(action))
    return episodes


def one_step_at_a_time(task_id, seed, policy, **params):
    """A play that doesn't end at its first step, whatever the policy."""
    episode = start(task_id, seed, **params)
    return [episode, *trajectory(episode.step("Let me think."), policy)]


class TestDeterministic:
    def test_episodes_match_their_golden_digest(self, task_id):
        assert digest(task_id) == golden_file(task_id).read_text().strip(), (
            "Cases or scores changed: raise the task's version and run `python -m tests.digest`."
        )

    def test_another_process_with_another_hash_seed_agrees(self):
        printed = subprocess.check_output(
            [sys.executable, "-c", "from tests.digest import all_digests; print(all_digests())"],
            cwd=Path(__file__).parents[1],
            env=os.environ | {"PYTHONHASHSEED": "4242"},
        )
        golden = {task_id: golden_file(task_id).read_text().strip() for task_id in REGISTRY.tasks}
        assert json.loads(printed) == golden

    def test_spelling_out_the_preset_changes_nothing(self, task_id):
        spelt_out = start(task_id, options=REGISTRY.summary(task_id)["options"])
        assert shown(spelt_out) == shown(start(task_id))

    def test_a_step_leaves_the_episode_that_it_came_from_alone(self, task_id):
        for episode in trajectory(start(task_id), "random")[:-1]:
            before = all_that_the_agent_sees(episode)
            play(episode, make_policy("greedy", episode))
            assert all_that_the_agent_sees(episode) == before

    def test_the_replay_rebuilds_the_episode(self, task_id):
        for episode in one_step_at_a_time(task_id, 3, "random")[:-1]:
            rebuilt = start(**as_sent(episode.replay()))
            assert shown(rebuilt) == shown(episode)
            assert as_sent(rebuilt.public_state()) == as_sent(episode.public_state())


class TestFresh:
    def test_splits_share_no_case(self, task_id):
        world, task = REGISTRY.find(task_id)
        train, validation, test = (
            {world.fingerprint(start(task_id, seed, split=split).state) for seed in range(150)}
            for split in ("train", "validation", "test")
        )
        if task.same_for_every_seed:
            assert len(train | validation | test) == 1
        else:
            assert len(train | validation | test) == len(train) + len(validation) + len(test)
            assert min(map(len, (train, validation, test))) >= 135


class TestScored:
    def test_doing_nothing_scores_0(self, task_id):
        assert set(scores(task_id, "noop", 20)) == {0}

    def test_the_oracle_scores_1_and_succeeds(self, task_id):
        for seed in range(20):
            info = trajectory(start(task_id, seed), "oracle")[-1].outcome().info
            assert (info["score"], info["success"], info["truncated"]) == (1, True, False)

    def test_better_policies_score_more(self, task_id):
        random, greedy, reference = (mean_score(task_id, name, 30) for name in PLAYERS)
        assert random < reference
        assert random <= greedy <= reference

    @pytest.mark.parametrize("policy", POLICY_NAMES)
    def test_every_score_is_from_0_to_1(self, task_id, policy):
        for episode in trajectory(start(task_id), policy):
            grade = episode.outcome().grade
            assert all(0 <= score <= 1 for score in (grade.total, *grade.components.values()))


@pytest.mark.parametrize("policy", PLAYERS)
class TestRewards:
    def rewards(self, task_id, seed, policy, mode):
        episodes = one_step_at_a_time(task_id, seed, policy, reward_mode=mode)
        return [episode.outcome().reward for episode in episodes[1:]], episodes[-1].final_grade()

    def test_final_pays_the_score_at_the_last_step_only(self, task_id, policy):
        rewards, grade = self.rewards(task_id, 0, policy, "final")
        assert rewards == [0] * (len(rewards) - 1) + [grade.total]

    def test_unclipped_is_final_before_the_clip(self, task_id, policy):
        for seed in SEEDS:
            (*earlier, last), grade = self.rewards(task_id, seed, policy, "unclipped")
            assert not any(earlier)
            assert last == grade.unclipped
            assert max(0, last) == grade.total

    def test_dense_rewards_add_up_to_the_score(self, task_id, policy):
        for seed in SEEDS:
            rewards, grade = self.rewards(task_id, seed, policy, "dense")
            assert sum(rewards) == pytest.approx(grade.total)

    def test_a_fork_is_paid_its_past_with_its_first_step(self, task_id, policy):
        end = one_step_at_a_time(task_id, 0, policy)[-1]
        *past, last = actions_of(end)
        fork = start(task_id, reward_mode="dense", actions=past)
        assert fork.step(last).outcome().reward == pytest.approx(end.final_grade().total)

    def test_nothing_is_played_after_the_end(self, task_id, policy):
        end = trajectory(start(task_id), policy)[-1]
        with pytest.raises(PanchayatError, match="episode is over"):
            end.step(actions_of(end)[-1])


def test_giving_up_never_beats_trying(task_id):
    by_stopping_point = []
    for seed in SEEDS:
        *earlier, end = one_step_at_a_time(task_id, seed, "reference")
        quits = [play(episode, make_policy("noop", episode)) for episode in earlier]
        best_quit = max(episode.final_grade().total for episode in quits + earlier)
        by_stopping_point.append(end.final_grade().total - best_quit)
    assert min(by_stopping_point) >= 0
    assert fmean(by_stopping_point) > 0


class TestNoLeak:
    @pytest.mark.parametrize("policy", PLAYERS)
    def test_hidden_facts_change_nothing_that_is_shown(self, task_id, policy):
        for seed in range(4):
            first = start(task_id, seed)
            actions = actions_of(trajectory(first, policy)[-1])
            # The same moves without ending the episode, where a world ends it by a flag.
            actions = [{k: v for k, v in action.items() if k != "finalize"} for action in actions]
            for reached in stepped(first, actions):
                if reached.done:
                    break
                twin = replace(first, state=first.setup.world.twin(first.state, reached.state))
                twin_reached = stepped(twin, actions_of(reached))[-1]
                assert all_that_the_agent_sees(twin_reached) == all_that_the_agent_sees(reached)

    def test_the_twin_really_differs(self, task_id):
        """Otherwise the test above could not fail."""

        def ending(episode):
            end = play(episode, make_policy("oracle", episode))
            return as_sent([end.replay(), end.final_grade().as_json()])

        firsts = [start(task_id, seed) for seed in SEEDS]
        world = firsts[0].setup.world
        twins = [replace(first, state=world.twin(first.state, first.state)) for first in firsts]
        assert list(map(ending, twins)) != list(map(ending, firsts))

    def test_max_steps_is_the_same_for_every_seed(self, task_id):
        budgets = {shown(start(task_id, seed)).max_steps for seed in SEEDS}
        assert budgets == {REGISTRY.summary(task_id)["max_steps"]}

    def test_no_observation_holds_a_grade_or_the_seed(self, task_id):
        seed = 123_456_789_012
        for episode in trajectory(start(task_id, seed), "reference"):
            for view in ("json", "text"):
                observation = as_sent(episode.observation(view))
                assert not observation.keys() & {"reward", "score", "penalties", "breakdown"}
                assert str(seed) not in json.dumps(observation)


class TestMistakesAreMoves:
    @pytest.mark.parametrize("garbage", GARBAGE, ids=repr)
    def test_garbage_costs_a_turn_and_earns_nothing(self, task_id, garbage):
        episode = start(task_id)
        for turn in range(1, episode.setup.max_steps + 1):
            episode = episode.step(garbage)
            assert episode.observation()["step_number"] == turn
            assert episode.error
            assert episode.error in episode.observation("text")["text"]
        info = episode.outcome().info
        assert (info["score"], info["success"], info["truncated"]) == (0, False, True)

    @settings(max_examples=40)
    @given(data=st.data())
    def test_anything_can_be_played_and_replayed(self, task_id, data):
        first = start(task_id)
        names = st.sampled_from(list(first.setup.world.action_model.model_fields))
        action = data.draw(ANY_JSON | st.dictionaries(names, ANY_JSON))
        played = first.step(action)
        replayed = first.step(*actions_of(played))
        assert all_that_the_agent_sees(replayed) == all_that_the_agent_sees(played)
        assert 0 <= played.final_grade().total <= 1

    @pytest.mark.parametrize(
        "dress",
        [
            lambda action, field: json.dumps(action),
            lambda action, field: f"```json\n{json.dumps(action, indent=2)}\n```",
            lambda action, field: f"Here is my move: {json.dumps(action)} I hope it helps.",
            lambda action, field: json.dumps(json.dumps(action)),
            lambda action, field: {field: f"Thinking... {json.dumps(action)}"},
            lambda action, field: {"action": action},
            lambda action, field: action | {"metadata": {"from": "OpenEnv"}},
            lambda action, field: {name.upper(): value for name, value in action.items()},
        ],
        ids=["text", "fence", "prose", "twice", "verifiers", "envelope", "metadata", "capitals"],
    )
    def test_forms_that_mean_one_thing_play_the_same(self, task_id, dress):
        first = start(task_id)
        field = first.setup.world.action_model.main_field
        end = trajectory(first, "reference")[-1]
        dressed = stepped(first, [dress(action, field) for action in actions_of(end)])[-1]
        assert shown(dressed) == shown(end)
        assert dressed.final_grade() == end.final_grade()


class TestCheapToRead:
    def test_a_step_tells_only_what_changed(self, task_id):
        first, *later = one_step_at_a_time(task_id, 0, "reference", view="text")
        assert set(first.observation()) == {"task_id", "step_number", "max_steps", "error", "text"}
        whole_picture = first.observation()["text"]
        longest_line = max(whole_picture.splitlines(), key=len)
        texts = [episode.observation()["text"] for episode in later]
        assert not any(longest_line in text for text in texts)
        assert fmean(map(len, texts)) < len(whole_picture) / 2

    def test_a_fork_starts_with_the_whole_picture(self, task_id):
        episode = one_step_at_a_time(task_id, 0, "reference", view="text")[-2]
        fork = start(**as_sent(episode.replay()))
        assert (
            fork.observation()["text"] == episode.text(whole=True) != episode.observation()["text"]
        )


class TestModelsDescribeWhatIsSent:
    def test_observations_and_states(self, task_id):
        for episode in trajectory(start(task_id), "reference"):
            world = episode.setup.world
            for model, sent in [
                (world.observation_model, episode.observation()),
                (world.state_model, episode.public_state()),
            ]:
                typed = model.model_validate_json(orjson.dumps(sent), strict=True, extra="forbid")
                assert typed.model_dump(mode="json", exclude_unset=True) == as_sent(sent)

    def test_the_action_schema_suits_verifiers_and_fits_the_policies(self, task_id):
        model = REGISTRY.find(task_id)[0].action_model
        schema = model.published_schema()
        assert schema["title"] != "Action"
        assert schema["required"] == [model.main_field]
        for action in [model.example, *actions_of(trajectory(start(task_id), "reference")[-1])]:
            jsonschema.validate(action, schema | {"required": []})

    def test_the_tools_cover_the_action(self, task_id):
        world = REGISTRY.find(task_id)[0]
        covered = {name for tool in world.tools for name in (*tool.fields, *tool.sets)}
        assert covered == set(world.action_model.model_fields)

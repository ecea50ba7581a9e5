import json
import pickle
import random
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import panchayat
from panchayat import Curriculum, PanchayatError
from tests.playing import REGISTRY, actions_of, start, trajectory

TASK = "permit_easy"
SOLVED, VARIED, STUCK = [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]


def play(curriculum, *groups):
    handed_out = []
    for rewards in groups:
        handed_out.append(curriculum.sample())
        curriculum.update(handed_out[-1], rewards)
    return handed_out


def test_tasks_come_in_proportion_to_their_weights_and_no_case_comes_twice():
    curriculum = Curriculum({TASK: 0.3, "dog_license": 0.1})
    cases = [curriculum.sample() for _ in range(2000)]
    assert Counter(case["task_id"] for case in cases)[TASK] == pytest.approx(1500, abs=60)
    assert len({case["seed"] for case in cases}) == 2000


def test_the_seed_picks_the_cases():
    one, same, other = (play(Curriculum([TASK], seed=seed), VARIED) for seed in (1, 1, 2))
    assert one == same != other


def test_what_it_hands_out_resets_an_environment():
    curriculum = Curriculum([TASK, "dog_license"], levels=(2, 4), split="validation", view="text")
    env, played = panchayat.make(), set()
    for params in play(curriculum, *[VARIED] * 10):
        assert env.reset(**params).text
        replay = env.state().replay
        played.add((replay["task_id"], replay["split"], replay["options"].get("level")))
    assert played == {(TASK, "validation", 2), ("dog_license", "validation", None)}
    assert curriculum.levels == {TASK: 2, "dog_license": None}


@pytest.mark.parametrize(
    ("groups", "level"),
    [
        ([SOLVED] * 3, 1),
        ([SOLVED] * 4, 2),
        ([SOLVED, VARIED] * 10, 1),
        ([VARIED] * 9 + [SOLVED] * 3, 2),
        ([SOLVED] * 40, 3),
        ([SOLVED] * 4 + [STUCK] * 4, 1),
        ([SOLVED] * 4 + [[0.3, 0.305]] * 4, 1),
        ([SOLVED] * 4 + [[0.02, 0.08]] * 4, 2),
        ([STUCK] * 40, 1),
    ],
)
def test_a_task_moves_when_most_of_its_window_is_solved_or_stuck(groups, level):
    curriculum = Curriculum([TASK], levels=(1, 3), window=4)
    play(curriculum, *groups)
    assert curriculum.levels == {TASK: level}


def test_shaping_does_not_make_a_failure_count_as_solved():
    threshold = REGISTRY.find(TASK).success_threshold
    for mode, level in [("final", 1), ("shaped", 0)]:
        curriculum = Curriculum([TASK], window=1, reward_mode=mode)
        play(curriculum, [threshold, 1.0])
        assert curriculum.levels == {TASK: level}


def test_half_a_job_is_not_promoted_whether_or_not_successes_are_given():
    told, untold = (Curriculum(["advisor_easy"], window=1) for _ in range(2))
    params = told.sample()
    *_, end = trajectory(start(**params), "reference")
    whole = actions_of(end)
    half = [action | {"document_request": []} for action in whole]
    grade = panchayat.grade(params, half)
    assert grade["total_reward"] >= end.task.success_threshold
    told.update(params, [grade["total_reward"]] * 2, [grade["success"]] * 2)
    with pytest.warns(UserWarning, match="Pass `successes`"):
        untold.update(params, [grade["total_reward"]] * 2)
    assert told.levels == untold.levels == {"advisor_easy": 0}
    told.update(params, [0.9, 0.9], [True, True])
    untold.update(params, [panchayat.score(params, whole)] * 2)
    assert told.levels == untold.levels == {"advisor_easy": 1}
    with pytest.raises(PanchayatError, match="one success for each"):
        told.update(params, SOLVED, [True])


def test_saving_replaces_only_a_curriculum_unless_forced(tmp_path):
    curriculum, path = Curriculum([TASK]), tmp_path / "config.json"
    path.write_text('{"format_version": 1}')
    with pytest.raises(PanchayatError, match="exists"):
        curriculum.save(path)
    assert path.read_text() == '{"format_version": 1}'
    curriculum.save(path, force=True)
    curriculum.save(path)
    assert Curriculum.load(path).sample() == curriculum.sample()


def test_groups_from_a_level_that_was_left_are_ignored():
    curriculum = Curriculum([TASK], window=2)
    for params in [curriculum.sample() for _ in range(10)]:
        curriculum.update(params, SOLVED)
    assert curriculum.levels == {TASK: 1}


def test_it_follows_a_player_whose_skill_rises_and_falls():
    curriculum, dice = Curriculum([TASK]), random.Random(0)
    for skill in (3, 8, 1):
        varied = []
        for _ in range(200):
            params = curriculum.sample()
            chance = 1 / (1 + 30 ** (params["options"]["level"] - skill))
            rewards = [float(dice.random() < chance) for _ in range(8)]
            curriculum.update(params, rewards)
            varied.append(len(set(rewards)) > 1)
        assert curriculum.levels == {TASK: skill}
        assert sum(varied[100:]) >= 90


groups = st.lists(st.sampled_from([SOLVED, SOLVED, VARIED, STUCK]), max_size=30)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(groups, groups)
def test_a_saved_or_pickled_curriculum_goes_on_as_the_original(tmp_path_factory, before, after):
    path = tmp_path_factory.mktemp("saved") / "curriculum.json"
    original = Curriculum({TASK: 3, "dog_license": 1}, seed=5, window=3, reward_mode="shaped")
    play(original, *before)
    original.save(path)
    copies = Curriculum.load(path), pickle.loads(pickle.dumps(original))
    expected = play(original, *after, VARIED)
    assert [play(copy, *after, VARIED) for copy in copies] == [expected, expected]


STORED = Path(__file__).with_name("curriculum_format_1.json")


def test_a_file_of_format_1_goes_on_with_the_same_cases():
    curriculum = Curriculum.load(STORED)
    seeds = [case["seed"] for case in play(curriculum, SOLVED, SOLVED)]
    assert seeds == [92022320170476, 5137292688973540]
    assert curriculum.levels == {TASK: 2}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not JSON"),
        ("[]", "should be an object"),
        ('{"format_version": 2, "news": 1}', "reads curricula of format 1"),
        (STORED.read_text().replace(TASK, "gone"), "Unknown task 'gone'"),
        (json.dumps(json.loads(STORED.read_text()) | {"sampled": -1}), "sampled"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause, tmp_path):
    (tmp_path / "bad.json").write_text(text)
    with pytest.raises(PanchayatError, match=cause):
        Curriculum.load(tmp_path / "bad.json")


@pytest.mark.parametrize(
    ("tasks", "given", "cause"),
    [
        ([], {}, "tasks"),
        (["hrad"], {}, "Nearest valid: hard"),
        ({TASK: 0}, {}, "weight"),
        ({TASK: float("nan")}, {}, "weight"),
        ([TASK], {"levels": (5, 2)}, "the lowest, then the highest"),
        ([TASK], {"levels": (0, 11)}, "levels"),
        ([TASK], {"window": 0}, "window"),
        ([TASK], {"index": 3}, "Unknown parameter 'index'"),
        ([TASK], {"options": {"level": 3}}, "sets the level"),
        ([TASK], {"options": {"families": 3}}, "families"),
        ([TASK], {"task_version": 9}, "no version 9"),
        (["dog_license"], {"split": "sealed"}, "no sealed split"),
    ],
)
def test_bad_arguments_are_refused_at_once(tasks, given, cause):
    with pytest.raises(PanchayatError, match=cause):
        Curriculum(tasks, **given)


@pytest.mark.parametrize("rewards", [[], [1.0], [1.0, float("nan")]])
def test_a_group_needs_rewards_that_could_vary(rewards):
    with pytest.raises(PanchayatError, match="two or more finite"):
        play(Curriculum([TASK]), rewards)

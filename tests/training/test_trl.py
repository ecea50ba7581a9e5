"""The classes, called as TRL calls them. tests/peers/test_torch.py has the real trainer."""

import gc
import json
import pickle
from functools import partial
from unittest.mock import Mock

import pytest

import panchayat.trl
from panchayat import PanchayatError
from panchayat._client.prompts import WITH_TOOLS
from panchayat.trl import ENVIRONMENTS, VillageEnv
from tests.client.stand_in import stand_in
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import ROOT, serving
from tests.training.test_export import rows


@pytest.fixture(params=["local", "remote"])
def url(request):
    return request.getfixturevalue("server").url if request.param == "remote" else None


def call(env, episode):
    """Make the episode's latest move, by its tool."""
    name, arguments = episode.case.world.call_of(actions_of(episode)[-1])
    return getattr(env, name)(**arguments)


@pytest.mark.parametrize("name", REGISTRY.worlds)
@pytest.mark.parametrize("mode", ["final", "dense"])
def test_one_instance_plays_every_task_and_can_be_graded_at_any_point(name, url, mode):
    env = ENVIRONMENTS[name](url=url, reward_mode=mode)
    for task in REGISTRY.worlds[name].newest:
        first, *later = trajectory(start(task.id, 4).with_tools(), "reference")
        opening = env.reset(task_id=task.id, seed=4, prompt=[{"content": "Hi."}], own_column=1)
        assert opening == f"\n\n{WITH_TOOLS}\n\n{first.text(whole=True)}"
        assert env.get_reward() == 0
        assert env.observe() == first.text(whole=True)
        for episode in later:
            assert call(env, episode) == episode.text(whole=False)
            assert env.get_reward() == episode.final_grade().total
        assert "over" in call(env, later[0])
        assert "over" in env.observe()
        assert env.get_reward() == later[-1].final_grade().total > 0


@pytest.mark.parametrize("finalize", [False, True])
def test_stopping_early_does_not_dodge_an_unclipped_loss(url, finalize):
    env, waste = VillageEnv(url=url, reward_mode="unclipped"), {"mgnrega_allocation": {"X": 999}}
    env.reset(seed=0)
    env.allocate(**waste, finalize=finalize)
    assert env.get_reward() == start("easy").step(waste).final_grade().unclipped < 0


@pytest.mark.parametrize("arguments", [{"self": 1}, {"days": 3}, {"mgnrega_allocation": 7}])
def test_bad_arguments_cost_a_turn_and_are_explained(arguments):
    env = VillageEnv()
    env.reset(seed=0)
    answer = env.allocate(**arguments)
    assert "Refused:" in answer
    assert answer.endswith("Steps left: 2.")


def test_columns_that_a_dataset_filled_with_null_count_as_left_out():
    row = {"seed": 3, "index": None, "task_id": None, "options": {"families": None}}
    assert VillageEnv("hard").reset(**row).endswith(start("hard", 3).with_tools().text(whole=True))


def test_a_row_without_a_seed_is_refused():
    with pytest.raises(PanchayatError, match="each dataset row a `seed`"):
        VillageEnv().reset(sede=3)


def seeds_of_a_batch(envs, **row):
    openings = [env.reset(**row) for env in envs]
    seeds = [env._env.state().replay["seed"] for env in envs]
    assert len(set(openings)) == len(set(seeds))
    return seeds


@pytest.mark.parametrize("row", [{}, {"prompt": [{"role": "user", "content": ""}]}])
def test_with_no_dataset_each_group_gets_a_case_of_its_own(row):
    envs = [VillageEnv(num_generations=2, first_seed=len(row) * 10) for _ in range(4)]
    seeds = seeds_of_a_batch(envs, **row) + seeds_of_a_batch(envs, **row)
    assert seeds == [len(row) * 10 + case for case in (0, 0, 1, 1, 2, 2, 3, 3)]


def test_with_no_group_size_a_batch_shares_a_case_whichever_instances_it_uses():
    envs = [VillageEnv(first_seed=20) for _ in range(4)]
    batches = [seeds_of_a_batch(envs[:size]) for size in (2, 4, 2)]
    assert batches == [[20] * 2, [21] * 4, [22] * 2]


def test_processes_get_different_cases_and_must_hold_whole_groups(monkeypatch):
    monkeypatch.setenv("WORLD_SIZE", "4")
    monkeypatch.setenv("RANK", "1")
    envs = [VillageEnv(num_generations=2, first_seed=30) for _ in range(3)]
    assert seeds_of_a_batch(envs) == [31, 31, 35]
    with pytest.raises(PanchayatError, match="not whole groups of 2"):
        envs[0].reset()


def test_observing_for_ever_ends_the_episode_and_a_reset_makes_it_free_again():
    env = VillageEnv()
    for _ in range(2):
        env.reset(seed=0)
        told = [env.observe() for _ in range(7)]
        assert [text.rpartition("\n")[2] for text in told[2:6]] == [
            *(f"Steps left: {left}." for left in (3, 2, 1)),
            "The episode is over.",
        ]
        assert "used up observe" in told[3]
        assert not any("JSON" in text for text in told)


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
def test_a_row_of_an_earlier_release_is_not_shown_its_opening_twice(release):
    lines = (ROOT / "tests/released" / release / "prompts.jsonl").read_text("utf-8").splitlines()
    for row in map(json.loads, lines):
        env = ENVIRONMENTS[row["environment"]]()
        assert env.reset(**row) == f"\n\n{WITH_TOOLS}"
        assert "Steps left" in env.reset(**row | {"prompt": row["prompt"][:1]})


def test_a_rows_reward_mode_wins_only_if_it_has_one():
    env, waste = VillageEnv(reward_mode="unclipped"), {"mgnrega_allocation": {"X": 999}}
    for flags, is_clipped in [((), False), (("--reward-mode", "final"), True)]:
        env.reset(**rows("--task", "easy", "--episodes", 1, "--tools", *flags)[0])
        env.allocate(**waste)
        assert (env.get_reward() == 0) == is_clipped


def test_a_prompt_that_asks_for_json_is_refused():
    with pytest.raises(PanchayatError, match="Export with --tools"):
        VillageEnv().reset(**rows("--task", "easy", "--episodes", 1)[0])


def test_a_misspelt_default_is_refused():
    with pytest.raises(PanchayatError, match="Nearest valid: reward_mode"):
        VillageEnv(rewardmode="dense")


@pytest.mark.parametrize("name", list(REGISTRY.worlds)[1:])
def test_another_worlds_task_is_refused(name):
    with pytest.raises(PanchayatError, match=ENVIRONMENTS[name].__name__):
        VillageEnv().reset(task_id=REGISTRY.worlds[name].newest[0].id, seed=0)


def test_nothing_is_sent_before_the_first_reset():
    with stand_in(lambda received: None) as (url, requests):
        VillageEnv(url=url)
    assert not requests


def test_a_lost_session_costs_the_model_nothing(server):
    env, end = VillageEnv(url=server.url), trajectory(start("easy"), "oracle")[-1]
    env.reset(seed=0)
    with server.http(env._env._session._id) as http:
        http.delete("/session")
    call(env, end)
    assert env.get_reward() == 1


def test_an_outage_is_never_scored_as_the_models_failure(monkeypatch):
    env, outage = VillageEnv(), PanchayatError("unreachable", "The server is down.")
    env.reset(seed=0)
    monkeypatch.setattr(env._env, "step", Mock(side_effect=outage))
    for method in (env.allocate, env.get_reward):
        with pytest.raises(PanchayatError, match="is down"):
            method()
    env.reset(seed=0)
    assert env.get_reward() == 0


def test_an_instance_keeps_one_session_and_frees_it_when_dropped():
    with serving(max_sessions=1) as server:
        for _ in range(2):
            env = VillageEnv(url=server.url)
            for seed in range(3):
                env.reset(seed=seed)
                assert "Steps left" in env.observe()
                assert env.get_reward() == 0
            del env
            gc.collect()


def test_a_factory_can_be_imported_by_name_and_sent_to_a_worker():
    for made in ENVIRONMENTS.values():
        assert getattr(panchayat.trl, made.__name__) is made
        assert pickle.loads(pickle.dumps(partial(made, split="test"))).func is made


def test_a_prompt_that_is_no_chat_is_refused():
    with pytest.raises(PanchayatError, match="list of messages"):
        VillageEnv().reset(seed=3, prompt="Allocate the budget.")

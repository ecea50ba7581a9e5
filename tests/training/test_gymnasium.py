import json

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import panchayat.gymnasium
from environment.core.policies import shown
from tests.playing import REGISTRY, actions_of, start, trajectory
from tests.serving import ROOT, run_python

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
HARDEST = [world.newest[-1].id for world in REGISTRY.worlds.values()]


@pytest.mark.filterwarnings("ignore:.*A Custom space:UserWarning")
@pytest.mark.parametrize("task_id", REGISTRY.tasks)
def test_check_env_passes(task_id):
    check_env(gymnasium.make(f"panchayat/{task_id}-v0").unwrapped)


@pytest.mark.parametrize("task_id", HARDEST)
@pytest.mark.parametrize(
    ("mode", "flags"), [("sync", {}), ("async", {"shared_memory": False})], ids=["sync", "async"]
)
def test_both_vector_forms_play_the_seeds_cases(task_id, mode, flags):
    plays = [trajectory(start(task_id, seed), "reference") for seed in (5, 6)]
    envs = gymnasium.make_vec(f"panchayat/{task_id}-v0", 2, mode, flags)
    observations, _ = envs.reset(seed=5)
    assert list(observations) == [play[0].text(whole=True) for play in plays]
    for turn in range(1, max(map(len, plays))):
        moves = [actions_of(play[turn])[-1] if turn < len(play) else {} for play in plays]
        observations, rewards, terminated, _, _ = envs.step(list(map(json.dumps, moves)))
        for place, play in enumerate(plays):
            if turn < len(play):
                assert observations[place] == play[turn].text(whole=False)
                assert rewards[place] == play[turn].outcome().reward
                assert terminated[place] == play[turn].done
    envs.close()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_shared_memory_is_refused_rather_than_garbled():
    with pytest.raises(ValueError, match="shared_memory=False"):
        gymnasium.make_vec("panchayat/easy-v0", 2, "async")


def test_running_out_of_steps_is_truncation():
    env = gymnasium.make("panchayat/easy-v0")
    env.reset(seed=0)
    assert [env.step("₹?")[2:4] for _ in range(3)][1:] == [(False, False), (False, True)]


def test_unseeded_resets_are_new_cases_that_follow_from_the_seed():
    env = gymnasium.make("panchayat/easy-v0")
    first, second = ([env.reset(seed=seed)[0] for seed in (1, None, None)] for _ in range(2))
    assert first == second
    assert len(set(first)) == 3


def test_reset_parameters_reach_a_server(server):
    with gymnasium.make("panchayat/hard-v0", url=server.url, view="json", split="test") as env:
        observation, _ = env.reset(seed=2, options={"options": {"families": 9}})
    expected = start("hard", 2, split="test", options={"families": 9})
    assert json.loads(observation) == shown(expected).model_dump(mode="json")


def test_a_seed_that_would_be_ignored_is_refused():
    with pytest.raises(panchayat.PanchayatError, match="at reset"):
        gymnasium.make("panchayat/easy-v0", seed=3)


@pytest.mark.parametrize(
    "program",
    [
        "import gymnasium, panchayat.gymnasium; gymnasium.make('panchayat/easy-v0')",
        "import gymnasium; gymnasium.make('panchayat.gymnasium:panchayat/easy-v0')",
        "import sys, panchayat._commands.cli, panchayat.trl; assert 'gymnasium' not in sys.modules",
    ],
)
def test_tasks_are_registered_only_for_those_who_use_gymnasium(program, tmp_path):
    done = run_python("-W", "error", "-c", program, cwd=tmp_path)
    assert done.returncode == 0, done.stderr


def test_the_example_runs(tmp_path):
    ends = [trajectory(start("hard", seed, split="test"), "greedy")[-1] for seed in range(4)]
    done = run_python(ROOT / "examples" / "gymnasium_loop.py", cwd=tmp_path)
    assert done.stdout.endswith(f"{[end.final_grade().total for end in ends]}\n"), done.stderr

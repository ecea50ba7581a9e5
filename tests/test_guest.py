"""The library in somebody else's program: beside their packages and settings, and pickled."""

import pickle

import pytest

import panchayat
from environment.core.policies import POLICY_NAMES
from tests.playing import REGISTRY
from tests.serving import run_python

PLAY = "import panchayat, panchayat.trl; print(panchayat.make('easy').reset(seed=0).task_id)"


def copied(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", POLICY_NAMES)
@pytest.mark.parametrize("task_id", [id_ for id_ in REGISTRY.tasks if "hard" not in id_])
def test_an_environment_and_a_policy_pickle_in_mid_episode(task_id, name):
    env = copied(panchayat.make(task_id, reward_mode="dense"))
    env.reset(seed=4)
    act = copied(panchayat.policy(name, task_id, seed=4))
    done = env.step(act(env.observation)).done
    for _ in range(3):
        env_copy, act_copy = copied((env, act))
        assert (env_copy.observation, env_copy.grade()) == (env.observation, env.grade())
        if not done:
            step = env.step(act(env.observation))
            assert env_copy.step(act_copy(env_copy.observation)) == step
            done = step.done


def test_a_pickle_plays_on_in_another_process(tmp_path):
    env = panchayat.make("permit_easy", view="text")
    env.reset(seed=1)
    env.step("not an action")
    (tmp_path / "env").write_bytes(pickle.dumps(env))
    script = (
        "import pickle; print(pickle.load(open('env', 'rb')).step('nor this').observation.text)"
    )
    assert (
        run_python("-c", script, cwd=tmp_path).stdout
        == env.step("nor this").observation.text + "\n"
    )


def test_it_works_beside_a_users_own_api_package(tmp_path):
    (tmp_path / "api").mkdir()
    (tmp_path / "api" / "__init__.py").write_text("MINE = 'mine'")
    script = f"{PLAY}; import api; print(api.MINE)"
    assert run_python("-c", script, cwd=tmp_path).stdout == "easy\nmine\n"
    flags = ("--policy=greedy", "--episodes=1")
    assert run_python("-m", "panchayat", "eval", *flags, cwd=tmp_path).returncode == 0
    assert (
        "python -P -m panchayat serve"
        in run_python("-m", "panchayat", "serve", cwd=tmp_path).stderr
    )


def test_it_reads_no_server_setting_and_minds_no_other_programs_dot_env(tmp_path):
    (tmp_path / ".env").write_bytes("CITY=Zürich".encode("latin-1"))
    done = run_python("-c", PLAY, cwd=tmp_path, PANCHAYAT_MAX_SESSIONS=0, PANCHAYAT_STORE_URL="?")
    assert (done.stdout, done.stderr) == ("easy\n", "")


def test_its_own_settings_in_dot_env_are_read_or_explained(tmp_path):
    (tmp_path / "mine.yaml").write_text("format: 1\nbased_on: easy")
    for encoding, told in [("utf-8-sig", "mine"), ("utf-16", ".env is not UTF-8")]:
        (tmp_path / ".env").write_text("panchayat_task_dir=.", encoding)
        done = run_python("-m", "panchayat", "tasks", cwd=tmp_path)
        assert told in done.stdout + done.stderr


def test_the_way_round_a_users_own_environment_works(tmp_path):
    (project := tmp_path / "myproject").mkdir()
    (project / "environment.py").write_text("MINE = 'mine'")
    (project / "train.py").write_text(
        f"{PLAY}; from myproject import environment as e; print(e.MINE)"
    )
    assert "python -m myproject.train" in run_python("train.py", cwd=project).stderr
    assert run_python("-m", "myproject.train", cwd=tmp_path).stdout == "easy\nmine\n"

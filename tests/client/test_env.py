import asyncio

import httpx
import numpy as np
import pytest

import panchayat
from environment.worlds.village.models import VillageAction
from tests.client.stand_in import stand_in
from tests.serving import free_port, run_python

PLAN = {"mgnrega_allocation": {"F001": 20}}


@pytest.fixture(params=["make", "connect"])
def open_env(request, server):
    if request.param == "make":
        return panchayat.make
    return lambda *args, **defaults: panchayat.connect(server.url, *args, **defaults)


def code_of(call, *args, **kwargs):
    with pytest.raises(panchayat.PanchayatError) as refused:
        call(*args, **kwargs)
    return refused.value.code


def test_a_model_a_dict_and_text_are_one_action(open_env):
    forms = [
        PLAN,
        VillageAction(**PLAN),
        'Sure: {"mgnrega_allocation": {"F001": 20}}',
        {"mgnrega_allocation": {"F001": np.int64(20)}},
    ]
    with open_env("hard") as env:
        steps = []
        for action in forms:
            assert env.reset(seed=np.int64(7)).families[0].id == "F001"
            steps.append(env.step(action))
    assert steps[0].observation.available_resources.mgnrega_days == 0
    assert all(step == steps[0] for step in steps)


def test_defaults_hold_until_a_reset_overrides_them(open_env):
    with open_env("medium", seed=3, view="text", options={"families": np.int64(10)}) as env:
        assert "F010|" in env.reset().text
        assert env.state().replay["seed"] == 3
        assert env.reset(index=2, view="json").task_id == "easy"
        assert env.state().replay["seed"] == 2


def test_a_fork_goes_its_own_way(open_env):
    with open_env("hard", view="text", reward_mode="dense") as env:
        env.reset()
        env.step("\ud800 is no action")
        paid = env.step(PLAN).reward
        with env.fork() as branch:
            assert branch.state() == env.state()
            assert "F080|" in branch.observation.text
            assert branch.step({}).reward == pytest.approx(env.step({}).reward + paid, abs=1e-9)
        assert code_of(env.fork) == "episode_over"


def test_changing_what_was_returned_changes_no_episode(open_env):
    with open_env("easy", seed=1) as env:
        env.reset().families.clear()
        action = {"mgnrega_allocation": {"F001": 20}}
        env.step(action).info["breakdown"].clear()
        action.clear()
        assert env.state().last_action == PLAN
        observation, _, _, info = env.step({})
        assert (len(observation.families), bool(info["breakdown"])) == (20, True)


def test_errors_are_the_same_in_process_and_remote(open_env):
    assert code_of(lambda: open_env("herd").reset()) == "unknown_task"
    env = open_env("easy")
    assert code_of(env.step, {}) == "no_episode"
    assert code_of(env.reset, sead=1) == "bad_parameters"
    assert code_of(env.reset, options={"families": 1}) == "bad_parameters"
    env.reset()
    assert code_of(env.step, object()) == "malformed_action"
    env.step({"finalize": True})
    assert code_of(env.step, {}) == "episode_over"
    env.close()
    env.close()
    assert code_of(env.state) == "no_episode"


def test_the_oracle_needs_the_seed_and_the_others_the_json_view(open_env):
    assert code_of(panchayat.policy, "oracle", "hard") == "bad_parameters"
    assert code_of(panchayat.policy, "best", "hard") == "bad_parameters"
    assert code_of(panchayat.policy, "random", index=5) == "bad_parameters"
    with open_env("hard") as env:
        observation = env.reset()
        oracle = panchayat.policy("oracle", **env.state().replay)
        assert env.step(oracle(observation)).reward == 1
        assert (
            code_of(panchayat.policy("greedy", "hard"), env.reset(view="text")) == "bad_parameters"
        )


def test_many_async_episodes_at_once(server):
    async def rollout(seed):
        async with panchayat.connect_async(f"{server.url}/village/", "hard") as env:
            observation = await env.reset(seed=seed)
            async with await env.fork() as branch:
                assert branch.observation == observation
                assert (await branch.step({"finalize": True})).reward == 0
            reward = (await env.step(panchayat.policy("reference", "hard")(observation))).reward
            return reward, (await env.state()).replay["seed"]

    async def all_of_them():
        return await asyncio.gather(*map(rollout, range(16)))

    before = server.metric("panchayat_sessions")
    assert asyncio.run(all_of_them()) == [(1, seed) for seed in range(16)]
    assert server.metric("panchayat_sessions") <= before


def test_a_lost_reply_or_a_busy_server_plays_nothing_twice(server):
    def flaky(request):
        turn = len(requests) % 3
        if turn == 1:
            return 503, {"code": "server_full", "detail": "Busy."}
        reply = httpx.request(
            request.method, server.url + request.path, headers=request.headers, content=request.body
        )
        return None if turn == 2 else (reply.status_code, reply.content)

    with stand_in(flaky) as (url, requests), panchayat.connect(url, "easy") as env:
        env.reset()
        assert [env.step(PLAN).observation.step_number for _ in range(3)] == [1, 2, 3]
        assert len(requests) == 12


def test_a_wrong_address_is_explained():
    nobody = panchayat.connect(f"http://127.0.0.1:{free_port()}", retries=1)
    assert code_of(nobody.reset) == "unreachable"
    nobody.close()
    for url in ("localhost:7860", "http://127.0.0.1:abc", "http://[::1", "http://127.0.0.1:99999"):
        assert code_of(panchayat.connect, url) == "bad_parameters"
    assert code_of(panchayat.connect, "http://127.0.0.1", token="é") == "bad_parameters"
    with stand_in(lambda _: (404, b"<html>")) as (url, _), panchayat.connect(url) as env:
        assert code_of(env.reset) == "bad_reply"


def test_importing_loads_neither_fastapi_nor_openai(tmp_path):
    script = "import sys, panchayat; print({'fastapi', 'openai'} & set(sys.modules))"
    assert run_python("-c", script, cwd=tmp_path).stdout == "set()\n"


def test_a_users_own_environment_py_is_named_in_words(tmp_path):
    (tmp_path / "environment.py").write_text("raise SystemExit('this must not run')")
    (tmp_path / "train.py").write_text("import panchayat")
    error = run_python("train.py", cwd=tmp_path).stderr
    assert f"{tmp_path / 'environment.py'} hides the `environment` package" in error


@pytest.mark.parametrize(
    ("made_for", "index"), [("easy", 300_000), ("easy", 400_000), ("audit", 0)]
)
def test_an_index_may_name_any_task_of_the_world(open_env, made_for, index):
    with open_env(made_for) as env:
        observation = env.reset(index=index)
        assert observation == panchayat.make(observation.task_id).reset(seed=0)
        assert env.state().task_id == observation.task_id != made_for


def test_a_number_too_long_for_json_parsers_is_just_a_mistake(open_env):
    with open_env("easy") as env:
        env.reset()
        assert env.step({"mgnrega_allocation": {"F001": 10**400}}).observation.error
        assert env.state().step_count == 1

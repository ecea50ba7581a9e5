"""The same actions give the same result, however they travel."""

import uuid
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

import panchayat
from tests.playing import REGISTRY, actions_of, as_sent, start, trajectory
from tests.serving import say


def script(task_id, seed):
    """A mistake and then a middling play, with the episode after each step."""
    params = {"task_id": task_id, "seed": seed, "reward_mode": "dense"}
    episodes = trajectory(start(**params).step({"action": {"finalize": [1]}}), "greedy")
    return params, actions_of(episodes[-1]), episodes


def by_env(env, params, actions, pause):
    with env:
        env.reset(**params)
        pause()
        steps = [env.step(action) for action in actions]
    return [
        (o.model_dump(exclude_unset=True), reward, done, info) for o, reward, done, info in steps
    ]


def from_envelope(reply):
    return reply["observation"], reply["reward"], reply["done"], reply["metadata"]


def in_process(server, params, actions, pause):
    return by_env(panchayat.make(), params, actions, pause)


def client(server, params, actions, pause):
    return by_env(panchayat.connect(server.url), params, actions, pause)


def openenv_http(server, params, actions, pause):
    base = REGISTRY.world_of(params["task_id"]).name
    with server.http(uuid.uuid4().hex) as http:
        http.post(f"/{base}/reset", json=params)
        pause()
        return [
            from_envelope(http.post(f"/{base}/step", json={"action": a}).json()) for a in actions
        ]


def websocket(server, params, actions, pause):
    with server.socket(f"/{REGISTRY.world_of(params['task_id']).name}/ws") as socket:
        say(socket, "reset", params)
        pause()
        return [from_envelope(say(socket, "step", action)["data"]) for action in actions]


TRANSPORTS = (in_process, client, openenv_http, websocket)


def check_everywhere(server, task_id, seed, transport, pause=lambda: None):
    params, actions, episodes = script(task_id, seed)
    expected = [(e.observation(), e.outcome().reward, e.done, e.outcome().info) for e in episodes]
    assert as_sent(transport(server, params, actions, pause)) == as_sent(expected)

    grade = as_sent(episodes[-1].final_grade().as_json())
    with server.http(uuid.uuid4().hex) as http:
        # The root refuses a malformed action, so the mistake goes in with the reset.
        http.post("/reset", json=params | {"actions": actions[:1]})
        pause()
        *_, last = [http.post("/step", json=action).json() for action in actions[1:]]
        graded = http.post("/grader", json=params | {"actions": actions}).json()
    assert last["reward"] == grade
    assert graded == as_sent(episodes[-1].final_grade_json()) | {
        "grader_score": grade["total_reward"]
    }


@pytest.mark.parametrize("task_id", REGISTRY.tasks)
@pytest.mark.parametrize("transport", TRANSPORTS)
def test_one_client(server, task_id, transport):
    check_everywhere(server, task_id, 11, transport)


def test_64_clients_interleaved(server):
    all_have_reset, task_ids = Barrier(64, timeout=120), list(REGISTRY.tasks)

    def one(number):
        task_id, transport = task_ids[number // 4 % len(task_ids)], TRANSPORTS[number % 4]
        check_everywhere(server, task_id, number // 2, transport, all_have_reset.wait)

    with ThreadPoolExecutor(64) as pool:
        list(pool.map(one, range(64)))

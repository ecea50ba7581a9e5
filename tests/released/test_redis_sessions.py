"""Sessions as each release left them in Redis."""

import json
from pathlib import Path

import pytest
from redis import Redis

from tests.serving import redis, refusal, serving

FOLDER = Path(__file__).parent
SAMPLE = json.loads((FOLDER / "1.1.0/redis.json").read_text())


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    with redis(tmp_path_factory.mktemp("redis")) as store, Redis.from_url(store.url) as client:
        write = {
            "list": lambda key, value: client.rpush(key, *value),
            "hash": lambda key, value: client.hset(key, mapping=value),
            "zset": client.zadd,
            "string": client.set,
        }
        for key, held in SAMPLE["keys"].items():
            write[held["type"]](key, held["value"])
        client.hset("panchayat:records", "first", (FOLDER / "1.0.0/redis_record.json").read_bytes())
        client.hset("panchayat:records", "evicted", client.hget("panchayat:records", "permit"))
        client.hset("panchayat:keys", "evicted", "step-0")
        with serving(store_url=store.url) as server:
            yield server, client


def test_a_session_of_1_0_0_goes_on_at_its_version(upgraded):
    with upgraded[0].http("first") as http:
        draft = '<think>{"mgnrega_allocation": {"F003": 9}, "finalize": true}'
        reply = http.post("/village/step", json={"action": draft}).json()
    assert (reply["done"], reply["reward"]) == (True, 0.0117)


@pytest.mark.parametrize("name", SAMPLE["sessions"])
def test_a_session_of_1_1_0_keeps_its_score_and_its_key_and_goes_on(upgraded, name):
    stored, keys = SAMPLE["sessions"][name], SAMPLE["keys"]
    path = f"/{stored['world']}/step"
    with upgraded[0].http(name) as http:
        last = {"action": json.loads(keys[f"panchayat:actions:{name}"]["value"][-1])}
        key = {"Idempotency-Key": keys["panchayat:keys"]["value"][name]}
        assert http.post(path, json=last, headers=key).is_success
        state = http.get("/state").json()
        assert (state["step_count"], state["task_version"]) == (stored["step_count"], 2)
        assert http.get("/grade").json()["total_reward"] == stored["score"]
        assert http.post(path, json={"action": {}}).is_success != state["done"]


def test_one_whose_replies_were_evicted_is_not_played_and_no_old_key_is_left(upgraded):
    server, client = upgraded
    with server.http("evicted") as http:
        assert refusal(http.get("/state")) == (400, "no_episode")
    assert not client.exists(*SAMPLE["keys"])

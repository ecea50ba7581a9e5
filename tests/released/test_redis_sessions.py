"""Sessions as each release left them in Redis."""

import uuid
from pathlib import Path

from redis import Redis

from tests.serving import redis, serving

FOLDER = Path(__file__).with_name("1.0.0")


def test_the_redis_session_goes_on_at_its_version(tmp_path):
    with redis(tmp_path) as store, Redis.from_url(store.url) as client:
        # The keys as that release wrote them.
        client.hset("panchayat:records", "old", (FOLDER / "redis_record.json").read_bytes())
        client.hset("panchayat:revisions", "old", uuid.uuid4().hex)
        client.hset("panchayat:sizes", "old", 66_000)
        client.set("panchayat:total_size", 66_000)
        client.zadd("panchayat:last_used", {"old": client.time()[0]})
        with serving(store_url=store.url) as server, server.http("old") as http:
            draft = '<think>{"mgnrega_allocation": {"F003": 9}, "finalize": true}'
            reply = http.post("/village/step", json={"action": draft}).json()
    assert (reply["done"], reply["reward"]) == (True, 0.0117)

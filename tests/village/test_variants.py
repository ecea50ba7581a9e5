"""What `audit` and `year` owe to programs written for the village as a whole."""

import gc
import tracemalloc

import jsonschema
import pytest

import panchayat
from environment.core.policies import make_policy, play, shown
from tests.playing import scores, start, trajectory

pytestmark = pytest.mark.parametrize("task_id", ["audit", "year"])


def test_the_shapes_of_hard_are_kept(task_id):
    def shapes(episode):
        seen, end = shown(episode).model_dump(), trajectory(episode, "greedy")[-1].final_grade()
        parts = [seen, seen["families"][0], seen["available_resources"], end.breakdown]
        return [set(part) for part in parts], list(end.breakdown["families"]), list(end.components)

    (ours, *our_grade), (hard, *hard_grade) = shapes(start(task_id)), shapes(start("hard"))
    assert all(common <= part for common, part in zip(hard, ours, strict=True))
    assert our_grade == hard_grade


def test_the_village_url_serves_it_and_publishes_its_fields(task_id, http):
    schemas = http.get("/village/schema").json()
    seen = http.post("/village/reset", json={"task_id": task_id}).json()["observation"]
    later = http.post("/village/step", json={"action": {"verify": ["F001"]}}).json()["observation"]
    for sent in (seen, later):
        jsonschema.validate(sent, schemas["observation"])
    jsonschema.validate(http.get("/village/state").json(), schemas["state"])
    family = schemas["observation"]["$defs"][f"{task_id.title()}Family"]
    assert family["properties"].keys() == seen["families"][0].keys()


def test_the_client_plays_it_to_the_same_score(task_id, server):
    with panchayat.connect(server.url, task_id) as env:
        seen, done, act = env.reset(seed=0), False, panchayat.policy("reference", task_id)
        while not done:
            seen, reward, done, _ = env.step(act(seen))
        assert env.state().village.families == seen.families
    assert [reward] == scores(task_id, "reference", 1)


@pytest.mark.parametrize("families", [5, 80, 400])
def test_the_footprint_is_honest(task_id, families):
    def played(seed):
        first = start(task_id, seed, options={"families": families})
        end = play(first, make_policy("greedy", first))
        end.outcome()
        return end

    played(0)  # Tables that all episodes share.
    tracemalloc.start()
    end = played(1)
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert end.case.footprint / 4 < held < end.case.footprint

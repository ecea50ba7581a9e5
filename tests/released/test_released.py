"""What each release stored, made by that release's own code. Never remake these files."""

import json
import uuid
from pathlib import Path

import pytest
from redis import Redis

import panchayat
from environment.loading import load_registry
from environment.models import ResetParams
from environment.village_generator import generate_and_save_all
from panchayat.trl import ENVIRONMENTS
from tests.playing import REGISTRY, as_sent
from tests.serving import redis, run_python, say, serving

FOLDER = Path(__file__).with_name("1.0.0")
WITH_OFFICE = load_registry(FOLDER / "tasks")


def lines(name):
    return [json.loads(line) for line in (FOLDER / name).read_text("utf-8").splitlines()]


EPISODES = lines("episodes.jsonl")
TASK_IDS = list(dict.fromkeys(episode["replay"]["task_id"] for episode in EPISODES))


def replayed(replay):
    return WITH_OFFICE.replay(ResetParams.read(replay))


@pytest.fixture(scope="module")
def office_server():
    with serving(task_dir=FOLDER / "tasks") as running:
        yield running


def test_the_corpus_has_the_14_tasks_and_a_users_office():
    assert len(set(TASK_IDS) & set(REGISTRY.tasks)) == 14
    assert set(TASK_IDS) - set(REGISTRY.tasks) == {"tea_stall"}


@pytest.mark.parametrize("task_id", TASK_IDS)
def test_episodes_regrade_to_their_stored_scores(task_id):
    for stored in (each for each in EPISODES if each["replay"]["task_id"] == task_id):
        episode, errors = replayed(stored["replay"] | {"actions": []}), []
        for action in stored["replay"]["actions"]:
            episode = episode.step(action)
            errors.append(episode.error)
        grade = episode.final_grade()
        assert errors == stored["errors"]
        assert (grade.total, grade.components) == (stored["score"], stored["components"])


def test_the_newest_version_would_score_some_of_them_otherwise():
    newest = (replayed(each["replay"] | {"task_version": None}) for each in EPISODES[:5])
    assert [each.final_grade().total for each in newest] != [e["score"] for e in EPISODES[:5]]


@pytest.mark.parametrize("stored", EPISODES[2::5], ids=TASK_IDS)
def test_they_play_alike_over_http_and_a_socket(office_server, stored):
    params, actions = stored["replay"] | {"actions": []}, stored["replay"]["actions"]
    with panchayat.connect(office_server.url) as env:
        env.reset(**params)
        assert [env.step(action).observation.error for action in actions] == stored["errors"]
        assert env.grade()["total_reward"] == stored["score"]
    with office_server.socket(f"/{WITH_OFFICE.world_of(params['task_id']).name}/ws") as socket:
        say(socket, "reset", params)
        replies = [say(socket, "step", action)["data"] for action in actions]
    assert [reply["observation"]["error"] for reply in replies] == stored["errors"]
    with office_server.http() as http:
        assert http.post("/grader", json=stored["replay"]).json()["total_reward"] == stored["score"]


def test_the_run_file_regrades_resumes_and_is_reported(tmp_path):
    header, *episodes = lines("run.jsonl")
    assert [replayed(e["replay"]).final_grade().total for e in episodes] == [
        episode["score"] for episode in episodes
    ]
    begun = (FOLDER / "run.jsonl").read_text("utf-8").splitlines(keepends=True)[:4]
    (tmp_path / "run.jsonl").write_text("".join(begun), "utf-8")
    for command in [
        [
            "eval",
            "--policy=greedy",
            "--episodes=1",
            "--out=run.jsonl",
            "--task",
            *header["task_versions"],
        ],
        ["report", "run.jsonl"],
    ]:
        done = run_python(
            "-m", "panchayat", *command, cwd=tmp_path, PANCHAYAT_TASK_DIR=FOLDER / "tasks"
        )
        assert done.returncode == 0, done.stderr
    resumed = map(json.loads, (tmp_path / "run.jsonl").read_text("utf-8").splitlines())
    assert [(line["replay"], line["score"]) for line in resumed if line["kind"] == "episode"] == [
        (episode["replay"], episode["score"]) for episode in episodes
    ]


def test_exported_prompts_open_the_cases_that_they_show():
    for row in lines("prompts.jsonl"):
        added = ENVIRONMENTS[row["environment"]]().reset(**row)
        assert added.strip() == panchayat.instructions(tools=True)


def test_exported_transcripts_regrade():
    for row in lines("transcripts.jsonl"):
        case = {name: row[name] for name in ("task_id", "task_version", "split", "seed")}
        actions = [said["content"] for said in row["messages"] if said["role"] == "assistant"]
        assert replayed(case | {"actions": actions}).final_grade().total == row["score"]


def test_the_sample_village_is_its_replay(tmp_path):
    stored = json.loads((FOLDER / "village_easy.json").read_text("utf-8"))
    assert as_sent(replayed(stored["replay"]).observation())["families"] == stored["families"]
    written = json.loads(generate_and_save_all(tmp_path)[0].read_text("utf-8"))
    assert written.keys() == stored.keys()
    assert written["families"] == stored["families"]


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

"""What each release stored, made by that release's own code. Never remake these files."""

import json
from importlib import import_module
from pathlib import Path

import pytest

import panchayat
from environment.builtin import registry_of
from environment.core.models import ResetParams
from environment.loading import load_registry
from environment.migrations.replays import as_played
from environment.village_generator import generate_and_save_all
from panchayat.trl import ENVIRONMENTS
from tests.playing import REGISTRY, as_sent, start
from tests.serving import ROOT, run_python, say, serving

RELEASES = [Path(__file__).with_name(name) for name in ("1.0.0", "1.1.0")]
FIRST, SECOND = RELEASES
TASK_DIR = SECOND / "tasks"  # It has the first release's office too.
WITH_FILES = load_registry(TASK_DIR)


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


EPISODES = [stored for release in RELEASES for stored in lines(release / "episodes.jsonl")]
TASK_IDS = list(dict.fromkeys(episode["replay"]["task_id"] for episode in EPISODES))
RUNS = [path for release in RELEASES for path in sorted(release.glob("*run.jsonl"))]


def named(path):
    return "/".join(path.parts[-2:])


def replayed(replay, registry=WITH_FILES):
    return registry.replay(ResetParams.read(replay))


def refusals(stored):
    """Which steps were refused. The wording is free to change."""
    return stored.get("refused") or [error is not None for error in stored["errors"]]


@pytest.fixture(scope="module")
def office_server():
    with serving(task_dir=TASK_DIR) as running:
        yield running


def test_the_corpus_has_every_released_version_and_a_users_files():
    stored = {(each["replay"]["task_id"], each["replay"]["task_version"]) for each in EPISODES}
    earlier = {
        (task.id, task.version) for id_ in TASK_IDS for task in WITH_FILES.versions(id_)[:-1]
    }
    assert stored == earlier
    assert len(TASK_IDS) == 19
    assert set(TASK_IDS) - set(REGISTRY.tasks) == {"tea_stall", "hamlet"}


@pytest.mark.parametrize("task_id", TASK_IDS)
def test_episodes_regrade_to_their_stored_scores(task_id):
    for stored in (each for each in EPISODES if each["replay"]["task_id"] == task_id):
        episode, refused = replayed(stored["replay"] | {"actions": []}), []
        for action in stored["replay"]["actions"]:
            episode = episode.step(action)
            refused.append(episode.error is not None)
        grade, whole = episode.final_grade(), episode.final_grade_json()
        assert refused == refusals(stored)
        assert (grade.total, grade.components) == (stored["score"], stored["components"])
        for name in stored.keys() & {"success", "shaped_reward"}:
            assert whole[name] == stored[name]
        assert replayed(as_sent(episode.replay())).final_grade() == grade


def test_replies_are_read_as_they_were():
    for stored in lines(SECOND / "replies.jsonl"):
        case = start(stored["task_id"], task_version=stored["task_version"]).case
        action = case.read(stored["reply"]).action
        assert action == (
            None if stored["played"] is None else case.task.rules.action_model(**stored["played"])
        )


def test_the_newest_version_would_score_some_of_them_otherwise():
    newest = (replayed(each["replay"] | {"task_version": None}) for each in EPISODES[:5])
    assert [each.final_grade().total for each in newest] != [e["score"] for e in EPISODES[:5]]


def test_another_packages_episodes_keep_their_scores(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/tanker_world")
    registry = registry_of([import_module("tanker_world").WORLD])
    for stored in lines(SECOND / "tanker_episodes.jsonl"):
        episode = replayed(as_played(registry, stored["replay"]), registry)
        assert episode.final_grade().total == stored["score"]


@pytest.mark.parametrize("stored", EPISODES[2::12], ids=lambda each: each["replay"]["task_id"])
def test_they_play_alike_over_http_and_a_socket(office_server, stored):
    params, actions = stored["replay"] | {"actions": []}, stored["replay"]["actions"]
    with panchayat.connect(office_server.url) as env:
        env.reset(**params)
        assert [bool(env.step(action).observation.error) for action in actions] == refusals(stored)
        assert env.grade()["total_reward"] == stored["score"]
    with office_server.socket(f"/{WITH_FILES.world_of(params['task_id']).name}/ws") as socket:
        say(socket, "reset", params)
        replies = [say(socket, "step", action)["data"] for action in actions]
    assert [bool(reply["observation"]["error"]) for reply in replies] == refusals(stored)
    with office_server.http() as http:
        assert http.post("/grader", json=stored["replay"]).json()["total_reward"] == stored["score"]


@pytest.mark.parametrize("path", RUNS, ids=named)
def test_a_run_file_regrades_and_is_reported(path, tmp_path):
    _, *episodes = lines(path)
    assert [replayed(e["replay"]).final_grade().total for e in episodes] == [
        episode["score"] for episode in episodes
    ]
    command = ["report", path, "--out=report.html"]
    done = run_python("-m", "panchayat", *command, cwd=tmp_path, PANCHAYAT_TASK_DIR=TASK_DIR)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("release", RELEASES, ids=named)
def test_a_run_file_resumes(release, tmp_path):
    header, *episodes = lines(release / "run.jsonl")
    begun = (release / "run.jsonl").read_text("utf-8").splitlines(keepends=True)[:4]
    (tmp_path / "run.jsonl").write_text("".join(begun), "utf-8")
    command = ["eval", "--policy=greedy", "--episodes=1", "--out=run.jsonl", "--task"]
    command += header["task_versions"]
    done = run_python("-m", "panchayat", *command, cwd=tmp_path, PANCHAYAT_TASK_DIR=TASK_DIR)
    assert done.returncode == 0, done.stderr
    resumed = [line for line in lines(tmp_path / "run.jsonl") if line["kind"] == "episode"]
    assert [(line["replay"], line["score"]) for line in resumed] == [
        (episode["replay"], episode["score"]) for episode in episodes
    ]


@pytest.mark.parametrize("path", sorted(FIRST.parent.glob("*/*prompts.jsonl")), ids=named)
def test_exported_prompts_open_their_cases(path):
    for row in lines(path):
        case = {name: row.get(name) for name in ResetParams.model_fields}
        policy = panchayat.policy("oracle", **case)
        env, world = ENVIRONMENTS[row["environment"]](), REGISTRY.worlds[row["environment"]]
        env.reset(**row)
        for _ in range(replayed(case).case.max_steps):
            name, arguments = world.call_of(policy(None))
            if "The episode is over." in getattr(env, name)(**arguments):
                break
        assert env.get_reward() == 1


@pytest.mark.parametrize("release", RELEASES, ids=named)
def test_exported_transcripts_regrade(release):
    for row in lines(release / "transcripts.jsonl"):
        case = {name: row.get(name) for name in ResetParams.model_fields}
        actions = [said["content"] for said in row["messages"] if said["role"] == "assistant"]
        assert replayed(case | {"actions": actions}).final_grade().total == row["score"]


def test_the_curriculum_goes_on_where_it_stopped():
    curriculum = panchayat.Curriculum.load(SECOND / "curriculum.json")
    expected = lines(SECOND / "curriculum_samples.jsonl")
    assert [curriculum.sample() for _ in expected] == expected


def test_the_sample_village_is_its_replay(tmp_path):
    stored = json.loads((FIRST / "village_easy.json").read_text("utf-8"))
    assert as_sent(replayed(stored["replay"]).observation())["families"] == stored["families"]
    written = json.loads(generate_and_save_all(tmp_path)[0].read_text("utf-8"))
    assert written.keys() == stored.keys()
    assert written["families"] == stored["families"]

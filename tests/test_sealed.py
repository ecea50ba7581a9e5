"""The sealed split: cases that nobody without the key can rebuild."""

import json

import pytest

import panchayat
from environment.builtin import registry_of
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams
from environment.core.policies import make_policy, turns
from environment.core.seal import Seal
from tests.playing import REGISTRY, as_sent, start
from tests.serving import free_port, run_python, serving

KEY, OTHER_KEY = "a-key-of-32-characters-for-tests", "another-key-of-32-characters-too"
SEALED = registry_of(seal=Seal.of(KEY))
GENERATED = [task.id for task in REGISTRY.tasks.values() if not task.same_for_every_seed]


def case(task_id, seed=0, split="sealed", registry=SEALED, **params):
    return registry.reset(ResetParams(task_id=task_id, seed=seed, split=split, **params))


def by_matching_the_seed(first, seeds):
    """The cheat: find the opening text among the public cases, and play that one's oracle."""
    for split in ("test", "validation", "train"):
        for seed in seeds:
            guess = start(first.task.id, seed, split=split)
            if guess.text(whole=True) == first.text(whole=True):
                for action, _ in turns(guess, make_policy("oracle", guess)):
                    first = first.step(action)
                return first.final_grade().total
    return None


@pytest.mark.parametrize("task_id", sorted(set(GENERATED) - {"musters_medium", "musters_hard"}))
def test_matching_the_seed_wins_test_and_finds_no_sealed_case(task_id):
    for seed in range(3):
        assert by_matching_the_seed(case(task_id, seed, "test"), range(5)) == 1
        assert by_matching_the_seed(case(task_id, seed), range(5)) is None


@pytest.mark.parametrize("task_id", GENERATED)
def test_the_key_alone_picks_the_case(task_id):
    same, other = (
        case(task_id, registry=registry_of(seal=Seal.of(key))).text(whole=True)
        for key in (KEY, OTHER_KEY)
    )
    assert case(task_id).text(whole=True) == same != other


@pytest.mark.parametrize("task_id", ["permit_easy", "grants_easy", "easy", "advisor_easy"])
def test_sealed_cases_overlap_no_training_case_even_where_cases_recur(task_id):
    def contents(split):
        firsts = (case(task_id, seed, split, options={"level": 0}) for seed in range(150))
        return {first.rules.fingerprint(first.state) for first in firsts}

    assert contents("sealed").isdisjoint(contents("train"))


def test_a_key_gives_these_cases_on_every_machine():
    assert Seal.of(KEY).id == "e86fbebb07591e9f"
    assert as_sent(case("easy").observation())["village_name"] == "Chintakunta"


def test_a_replay_has_the_keys_id_and_never_the_key():
    played = case("hard").step({"pm_awas_allocation": ["F005"]})
    replay = as_sent(played.replay())
    assert replay["seal_id"] == SEALED.seal.id
    everything = json.dumps(as_sent(played.public_state())) + repr(played) + repr(SEALED.seal)
    assert KEY not in everything
    assert SEALED.seal.secret not in everything
    assert SEALED.replay(ResetParams.read(replay)).final_grade() == played.final_grade()
    with pytest.raises(PanchayatError, match="sealed with another key"):
        registry_of(seal=Seal.of(OTHER_KEY)).replay(ResetParams.read(replay))


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: case("easy", registry=REGISTRY), "set PANCHAYAT_SEAL_KEY"),
        (lambda: case("dog_license"), "one fixed case"),
        (lambda: Seal.of("short"), "32 characters"),
        (lambda: start("easy", split="test", seal_id="abc"), "belongs to the sealed split"),
    ],
)
def test_what_cannot_be_sealed_is_refused_in_words(attempt, cause):
    with pytest.raises(PanchayatError, match=cause):
        attempt()


def test_a_server_with_a_key_needs_a_token(tmp_path):
    flags = ("-m", "panchayat", "serve", "--port", free_port())
    refused = run_python(*flags, cwd=tmp_path, PANCHAYAT_SEAL_KEY=KEY)
    assert refused.returncode == 1
    assert "needs PANCHAYAT_API_TOKEN" in refused.stderr


def test_a_client_with_no_key_plays_a_servers_sealed_cases(server):
    with serving(seal_key=KEY, api_token="secret") as sealed:
        with panchayat.connect(sealed.url, "hard", token="secret") as env:
            seen = env.reset(split="sealed", seed=0, view="text")
            assert seen.text == case("hard").text(whole=True)
            replay = env.state().replay
        with sealed.http(Authorization="Bearer secret") as http:
            assert "sealed" in [split["name"] for split in http.get("/village/splits").json()]
            first = http.post("/permits/task", json={"split": "sealed", "index": 0}).json()
            assert first["task"]["task_id"] == "permit_easy"  # The fixed offices are left out.
    with server.http() as http:
        assert "sealed" not in [split["name"] for split in http.get("/village/splits").json()]
        assert http.post("/grader", json=replay).json()["code"] == "no_seal_key"

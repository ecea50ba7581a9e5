"""Levels, and the options that they set."""

import pickle
import re
from collections import Counter
from datetime import date
from statistics import fmean

import pytest

from benchmarks.short_cuts.advisor import SHORT_CUTS, never_read_the_story
from environment.core.policies import make_policy, play, shown
from environment.worlds.advisor.circulars import applying
from environment.worlds.advisor.language import language_codes
from environment.worlds.advisor.models import Circular
from environment.worlds.advisor.policies import rule_under
from tests.advisor import BOOK
from tests.advisor.cheats import scripted
from tests.playing import mean_score, scores, start

TASK = "advisor_hard"
CODES = language_codes(BOOK.folder)


def at(level, seed, split="train", **options):
    return start(TASK, seed, split=split, options={"level": level, **options})


@pytest.mark.parametrize("language", CODES)
def test_level_0_is_two_schemes_and_a_short_opening(language):
    for seed in range(40):
        episode = at(0, seed, "test", language=language)
        seen, opening = shown(episode), episode.text(whole=True)
        assert len(seen.available_schemes) == 2
        assert len(seen.profile_fields) <= 6
        assert len(opening) <= 1_500
        for word in ("circular", "hectare", "Relatives", "ask_citizen", "enrolled in"):
            assert word not in opening


def test_level_0_pays_little_without_the_story():
    episodes = [at(0, seed) for seed in range(80)]
    assert mean_score(TASK, never_read_the_story, 80, options={"level": 0}) < 0.35
    due = Counter(tuple(episode.state.case.citizen.to_claim()) for episode in episodes)
    assert {len(claims) for claims in due} == {1}
    assert due["PM_JAN_DHAN",] == pytest.approx(40, abs=12)


@pytest.mark.parametrize("level", [0, 3])
def test_copying_the_examples_earns_nothing(level):
    episode = at(level, 0)
    examples = re.findall(r"^{.*}", episode.text(whole=True), re.MULTILINE)
    assert len(examples) >= 3
    assert scripted(episode, *examples) == 0


@pytest.mark.parametrize("level", range(11))
def test_every_level_is_fair_in_every_language(level):
    for language in CODES:
        options = {"level": level, "language": language}
        assert scores(TASK, "reference", 3, options=options) == [1] * 3
    assert len({at(level, 0, language=code).state.case.told for code in CODES}) == 1


@pytest.mark.parametrize("schemes", [1, 2, 23])
def test_the_hardest_options_work_with_few_schemes(schemes):
    assert scores(TASK, "reference", 5, options={"level": 10, "schemes": schemes}) == [1] * 5


def test_the_hardest_options_work_with_the_choice_of_level_0():
    options = {"level": 10, "schemes": 2, "either_or": True}
    assert scores(TASK, "reference", 8, options=options) == [1] * 8


def test_a_level_plays_on_version_1():
    assert scores(TASK, "reference", 3, task_version=1, options={"level": 10}) == [1] * 3


@pytest.mark.slow
@pytest.mark.parametrize("name", SHORT_CUTS[TASK])
def test_a_short_cut_fails_at_level_10(name):
    policy = SHORT_CUTS[TASK][name](None)
    ends = [play(at(10, seed), policy).outcome().info for seed in range(100)]
    assert fmean(end["score"] for end in ends) <= 0.6
    assert fmean(end["success"] for end in ends) <= 0.25


@pytest.mark.parametrize("name", ["only_the_shortlist", "trust_the_brackets", "trust_the_label"])
def test_the_same_short_cut_works_with_no_level(name):
    assert mean_score(TASK, SHORT_CUTS[TASK][name](None), 15) > 0.95


def test_brackets_say_nothing_of_whose_a_fact_is():
    own, hearsay = [], []
    for case in (at(10, seed).state.case for seed in range(120)):
        language = case.narrator.language
        for sentence in case.story.replace(".) ", ".)\n").replace(". ", ".\n").splitlines():
            if language.read(sentence):
                own.append(sentence.startswith("("))
            elif "neighbour" in sentence or "friend" in sentence:
                hearsay.append(sentence.startswith("("))
    assert fmean(own) == pytest.approx(fmean(hearsay), abs=0.15)


def test_the_dated_circulars_shown_give_the_rule_that_is_graded():
    for seed in range(20):
        episode = at(10, seed)
        for scheme in episode.state.case.citizen.amended:
            read = episode.step({"action_type": "query_scheme", "scheme_id": scheme.id})
            details = shown(read).scheme_details[scheme.id]
            assert details.rule == [part.text for part in BOOK.schemes[scheme.id].rule]
            in_force = rule_under(details, applying(details.circulars))
            assert set(in_force) == {part.text for part in scheme.rule}
            assert "[by local circular]" not in read.text(whole=True)
            assert read.text(whole=False).count("- Circular from") == 3


def test_of_the_circulars_in_force_the_one_that_started_last_applies():
    def circular(starts, ends):
        return Circular(starts=date(*starts), ends=date(*ends), condition=None, replaces=None)

    overtaken = circular((2026, 1, 1), (2027, 6, 1))
    ends_today = circular((2026, 5, 1), (2026, 12, 31))
    lapsed = circular((2026, 8, 1), (2026, 12, 30))
    yet_to_start = circular((2027, 1, 1), (2027, 6, 1))
    assert applying([overtaken, ends_today, lapsed, yet_to_start]) is ends_today
    assert applying([lapsed, yet_to_start]) is None


@pytest.mark.parametrize("level", [0, 10])
def test_a_state_and_a_policy_pickle(level):
    episode = at(level, 0)
    assert pickle.loads(pickle.dumps(episode.state)) == episode.state
    policy = pickle.loads(pickle.dumps(make_policy("reference", episode)))
    assert play(episode, policy).final_grade().total == 1

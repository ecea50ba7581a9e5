import re
from collections import Counter
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from environment.worlds.permits import names
from environment.worlds.permits.loader import load
from environment.worlds.permits.models import MAX_TANGLES
from environment.worlds.permits.office import spoken
from environment.worlds.permits.shape import shape
from tests.permits.offices import GENERATED, STALL, as_yaml, start_file
from tests.permits.sweep import (
    oracle_wins_in_the_stated_steps,
    questions_asked,
    reference_play,
    share_distinct,
    without_greetings,
)
from tests.playing import start


@pytest.fixture(scope="module")
def episodes():
    return {task_id: [start(task_id, seed) for seed in range(200)] for task_id in GENERATED}


@pytest.mark.parametrize(("task_id", "about"), list(zip(GENERATED, (8, 16, 28), strict=True)))
def test_offices_have_their_size_and_differ_in_structure(episodes, task_id, about):
    lengths = [len(episode.state.case.shortest) for episode in episodes[task_id]]
    assert fmean(lengths) == pytest.approx(about, abs=1.5)
    assert share_distinct(episodes[task_id]) >= 0.95


@pytest.mark.parametrize("task_id", GENERATED)
def test_a_generated_office_is_a_valid_file(episodes, task_id, tmp_path):
    for episode in episodes[task_id][:2]:
        (tmp_path / "office.yaml").write_text(as_yaml(episode.state.office))
        assert load(tmp_path / "office.yaml").case.office == episode.state.office


def test_shape_ignores_names_and_order_but_not_structure(episodes, tmp_path):
    office = episodes["permit_hard"][0].state.office
    renamed = {name: f"x{-n % 97}" for n, name in enumerate([*office.departments, *office.issuers])}
    text = re.sub(r"\w+", lambda word: renamed.get(word[0], word[0]), as_yaml(office))
    other = start_file(tmp_path, text).state.office
    assert other.departments.keys().isdisjoint(office.departments)
    assert shape(other) == shape(office)

    changes = [("", ""), ("token: 3", "token: 4"), ("]\n        keeps: photocopy", ", photocopy]")]
    shapes = {shape(start_file(tmp_path, STALL.replace(*c)).state.office) for c in changes}
    assert len(shapes) == len(changes)


def helpful_questions(office):
    return [(place, action) for place, action, service in office.services() if service.reveals]


class TestTheWayRoundACircle:
    def test_there_is_no_win_without_it(self, episodes):
        for episode in episodes["permit_hard"]:
            questions = helpful_questions(episode.state.office)
            assert len(questions) == 2
            assert set(questions) <= set(episode.state.case.shortest)

    def test_neither_name_nor_place_in_the_list_gives_it_away(self, episodes):
        ranks, topics = Counter(), Counter()
        for episode in episodes["permit_hard"] + episodes["permit_medium"]:
            for place, action in helpful_questions(episode.state.office):
                asks = [name for name in episode.state.on_offer(place) if name.startswith("ask_")]
                ranks[asks.index(action)] += 1
                topics[action] += 1
        for counts, kinds in [(ranks, 3), (topics, len(names.TOPICS))]:
            expected = counts.total() / kinds
            assert len(counts) == kinds
            assert all(abs(count - expected) < 3.5 * expected**0.5 for count in counts.values())

    def test_a_clerk_tells_it(self, episodes):
        for episode in episodes["permit_hard"]:
            office = episode.state.office
            for place, action in helpful_questions(office):
                topic = spoken(action.removeprefix("ask_about_"))
                speeches = [department.clerk for department in office.departments.values()]
                assert any(topic in words and spoken(place) in words for words in speeches)

    def test_without_the_clerks_words_it_is_a_blind_search(self, episodes):
        firsts = episodes["permit_medium"][:20]
        assert {questions_asked(reference_play(first)) for first in firsts} == {1}
        assert fmean(questions_asked(reference_play(without_greetings(f))) for f in firsts) > 6


@st.composite
def valid_options(draw):
    options = {"departments": draw(st.integers(2, 12)), "depth": draw(st.integers(2, 10))}
    options["questions"], options["guide"] = draw(st.integers(3, 8)), draw(st.booleans())
    options["decoys"], room = draw(st.integers(0, 8)), MAX_TANGLES
    most = {"branches": 4, "substitutes": 2, "kept": 2, "circles": min(3, options["depth"] - 2)}
    most["substitutes"] = min(2, options["depth"] - 1)
    most["expiring"] = min(2, options["depth"] // 2)
    for name in draw(st.permutations(list(most))):
        options[name] = draw(st.integers(0, min(room, most[name])))
        room -= options[name]
    return options


@given(options=valid_options(), split=st.sampled_from(["train", "validation", "test"]))
def test_any_allowed_options_give_the_office_that_they_describe(options, split):
    episode = start("permit_easy", 5, options=options, split=split)
    office = episode.state.office
    services = [service for *_, service in office.services()]
    required = {paper for service in services for group in service.requires for paper in group}
    assert oracle_wins_in_the_stated_steps(episode)
    assert len(office.departments) == options["departments"]
    assert len(office.hidden) == options["circles"]
    assert len(office.expires) == options["expiring"]
    assert len({paper for service in services for paper in service.keeps}) == options["kept"]
    assert len(office.issuers.keys() - required - {office.permit}) == options["decoys"]
    assert len(office.milestones) == options["depth"] + options["branches"] + options["circles"]
    shared = sum(bool(service.milestone) for service in services) - len(office.milestones)
    assert shared == options["substitutes"]


@pytest.mark.parametrize(
    ("task_id", "options", "cause"),
    [
        ("permit_hard", {"departments": 10**9}, "departments: .* less than or equal to 12"),
        ("permit_hard", {"branches": 4}, "Too large to solve exactly.* at most 8, and is 9"),
        ("permit_easy", {"circles": 2}, "at most depth - 2"),
        ("permit_easy", {"branches": 0, "expiring": 2}, "at most half"),
        ("permit_easy", {"circle": 1}, "Nearest valid: circles"),
        ("permit_easy", {"level": 0, "substitutes": 2}, "substitutes must be fewer"),
        ("permit_easy", {"budget": 3}, "shortest win takes .* Raise the option `budget`"),
        ("dog_license", {"level": 0}, "has no levels"),
        ("dog_license", {"depth": 4}, "none to set"),
    ],
)
def test_bad_options_are_refused_with_the_cause(task_id, options, cause):
    with pytest.raises(PanchayatError, match=cause):
        start(task_id, options=options)

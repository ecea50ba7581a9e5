"""Cases can be won, and nothing about a paper tells whether it is planted."""

from collections import Counter, defaultdict
from itertools import chain, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from environment.core.policies import shown
from environment.worlds.grants.case import TOWNS, WEEKDAYS
from tests.playing import scores, start

TASKS = ("grants_easy", "grants_medium", "grants_hard")


@st.composite
def options(draw):
    days = draw(st.integers(1, 12))
    spare = draw(st.integers(0, days))
    papers = max(1, (3 * days - spare) * 46 // 100)
    alternatives = draw(st.integers(1, 5))
    decoys = draw(st.integers(1, 4)) if papers >= 3 else 4
    most_requirements = papers * min(1 + decoys, alternatives) // alternatives
    return {
        "days": days,
        "spare_places": spare,
        "requirements": draw(st.integers(1, min(8, most_requirements))),
        "alternatives": alternatives,
        "decoys": decoys,
        "towns": draw(st.integers(1, 4)),
        "open_days": draw(st.integers(1, 6)),
        "longest_wait": draw(st.integers(0, 3)),
        "grace_days": draw(st.integers(0, 6)),
        "early_share": draw(st.sampled_from([0, 0.5, 1])),
        "chained_share": draw(st.sampled_from([0, 0.5, 1])),
    }


@settings(max_examples=150)
@given(options=options(), seed=st.integers(0, 2**53 - 1))
def test_any_options_plant_a_calendar_that_wins_with_no_paper_to_spare(options, seed):
    episode = start("grants_easy", seed, options=options)
    case, planted = episode.state.case, episode.rules.secrets(episode.state)
    end = episode.step({"days": case.plan})
    assert (end.error, end.final_grade().total) == (None, 1)
    assert sum(map(len, case.plan)) == 3 * options["days"] - options["spare_places"]
    assert len(case.errands) == len(case.grants) + len(case.papers)
    for errand in case.errands.values():
        for papers in errand.requires:
            assert len(set(papers) - {errand.name}) == options["alternatives"]
            listed = sum(planted[paper] for paper in papers)
            assert listed == 1 or (listed > 1 and options["decoys"] < options["alternatives"] - 1)
    claimed_with = {paper for grant in case.grants for papers in grant.requires for paper in papers}
    assert claimed_with == planted.keys()


def test_on_the_hard_task_elimination_does_not_find_the_planted_papers():
    """A strong model won by ruling out every paper that is listed beside a planted one."""
    episode = start("grants_hard")
    planted = {name for name, secret in episode.rules.secrets(episode.state).items() if secret}
    lists = [
        planted & set(names) for grant in episode.state.case.grants for names in grant.requires
    ]
    assert set().union(*(found for found in lists if len(found) > 1)) == planted


def test_on_the_hard_task_what_papers_list_does_not_sort_them_by_day():
    """A strong model won by ordering the papers so, and then picking each day's town."""
    days, mentions, in_time = [], [], []
    for case in (start("grants_hard", seed).state.case for seed in range(20)):
        planted_on = {name: day for day, names in enumerate(case.plan) for name in names}
        listed = Counter(name for paper in case.papers for name in chain(*paper.requires))
        for paper in (paper for paper in case.papers if paper.name in planted_on):
            days.append(planted_on[paper.name])
            mentions.append(listed[paper.name])
            others = planted_on.keys() & chain(*paper.requires)
            in_time += [planted_on[name] <= planted_on[paper.name] for name in others]
    assert abs(np.corrcoef(days, mentions)[0, 1]) < 0.15
    assert np.mean(in_time) < 0.9


def test_the_largest_case_can_be_won():
    largest = {"days": 120, "requirements": 8, "alternatives": 5, "decoys": 4, "towns": 1}
    assert scores("grants_hard", "oracle", 1, options=largest) == [1]


@pytest.mark.parametrize(
    ("bad", "words"),
    [
        ({"days": 121}, "120"),
        ({"spare_places": 5}, "at most days: 4"),
        ({"days": 1, "requirements": 2}, "requirements may be at most 1"),
    ],
)
def test_options_that_cannot_work_are_refused(bad, words):
    with pytest.raises(PanchayatError, match=words):
        start("grants_easy", options=bad)


@pytest.mark.parametrize("task_id", TASKS)
def test_level_0_is_short_and_states_no_rule_that_does_not_apply(task_id):
    for seed in range(50):
        opening = start(task_id, seed, options={"level": 0}).text(whole=True)
        assert len(opening) <= 1_500
        assert not [word for word in ("town", "wait", "Monday", "last day") if word in opening]


def test_the_hard_task_states_every_rule_within_its_budget():
    for seed in range(10):
        opening = start("grants_hard", seed).text(whole=True)
        assert len(opening) < 45_000
    for rule in ("Don't name the town", "day 7 is a Monday", "wait of 0", "including its last day"):
        assert rule in opening


def test_the_total_value_keeps_even_tiny_cases_in_one_split():
    def remainders(split):
        episodes = (start("grants_easy", n, split=split, options={"level": 0}) for n in range(50))
        return {episode.state.case.total_value // 1_000 % 3 for episode in episodes}

    assert [remainders(split) for split in ("train", "validation", "test")] == [{0}, {1}, {2}]


def visible_facts(seen):
    """Paper -> all that the observation says of it, and of the errands that list it."""
    papers = {paper.name: paper for paper in seen.papers}
    claims, users = defaultdict(list), Counter()
    for grant in seen.grants:
        for name in chain(*grant.requires):
            claims[name].append(grant)
    users.update(name for paper in seen.papers for name in chain(*paper.requires))
    grants_in = Counter(grant.town for grant in seen.grants)
    papers_in = Counter(paper.town for paper in seen.papers)
    facts = {}
    for place, paper in enumerate(seen.papers):
        grants = claims[paper.name]
        last_days = [grant.last_day for grant in grants]
        needs = [papers[name] for name in chain(*paper.requires)]
        facts[paper.name] = [
            *(place, len(paper.name), "ward" in paper.name, ord(paper.name[0])),
            *(paper.wait == wait for wait in range(4)),
            *(paper.town == town for town in TOWNS),
            *(day in paper.open_on for day in WEEKDAYS),
            *(grants_in[paper.town], papers_in[paper.town]),
            *(len(grants), users[paper.name], sum(grant.value for grant in grants)),
            *(min(last_days), max(last_days), sum(last_days) / len(last_days)),
            sum(grant.town == paper.town for grant in grants),
            sum(len(set(grant.open_on) & set(paper.open_on)) for grant in grants),
            len(paper.requires),
            sum(need.wait for need in needs),
            sum(need.town == paper.town for need in needs),
            sum(len(need.requires) for need in needs),
        ]
    return facts


def requirements_as_rows(task_id, seeds):
    """Facts by requirement and paper, and which of each requirement's papers are planted."""
    rows, answers = [], []
    for seed in seeds:
        episode = start(task_id, seed)
        seen, planted = shown(episode), episode.rules.secrets(episode.state)
        facts = visible_facts(seen)
        for errand in [*seen.grants, *seen.papers]:
            for names in errand.requires:
                rows.append([[place, *facts[name]] for place, name in enumerate(names)])
                answers.append([planted[name] for name in names])
    return np.array(rows, dtype=float), np.array(answers)


def edge_of_a_logistic_model(rows, answers):
    """Fits on the first half. Its hits on the second, less those of chance."""
    rows = (rows - rows.mean(axis=1, keepdims=True)) / (rows.std(axis=(0, 1)) + 1e-9)
    half, weights = len(rows) // 2, np.zeros(rows.shape[2])
    truth = answers[:half] / answers[:half].sum(axis=1, keepdims=True)
    for _ in range(200):
        odds = np.exp(rows[:half] @ weights)
        errors = truth - odds / odds.sum(axis=1, keepdims=True)
        weights += 0.5 * np.tensordot(errors, rows[:half], 2) / half
    picks = (rows[half:] @ weights).argmax(axis=1)
    return answers[half:][np.arange(len(picks)), picks].mean() - answers[half:].mean()


@pytest.mark.parametrize(("task_id", "seeds"), [("grants_easy", 200), ("grants_hard", 30)])
def test_a_logistic_model_cannot_pick_the_planted_paper(task_id, seeds):
    rows, answers = requirements_as_rows(task_id, range(seeds))
    assert edge_of_a_logistic_model(rows, answers) <= 0.10
    # The same model does find a tell that is put there: one planted paper in three goes first.
    rows[np.arange(0, len(rows), 3), answers[::3].argmax(axis=1), 0] = -5
    assert edge_of_a_logistic_model(rows, answers) > 0.10


@pytest.mark.slow
@pytest.mark.parametrize(("task_id", "level"), list(product(TASKS, range(11))))
def test_the_oracle_wins_at_every_level(task_id, level):
    assert set(scores(task_id, "oracle", 10, options={"level": level})) == {1}

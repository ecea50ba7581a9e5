"""The intervals, by simulation: draw many runs from a known population, and count the misses."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from panchayat._commands.eval.estimates import (
    _student,
    average,
    difference,
    estimate,
    pass_k,
    sign_test,
)
from tests.playing import scores

RUNS = 2000


@cache
def population(name):
    draw = np.random.default_rng(0)
    if "/" in name:
        return np.array(scores(*name.split("/"), seeds=300))
    return {
        "spread out": draw.beta(2, 5, 5000),
        "half succeed": np.arange(100) < 50,
        "nearly all succeed": np.arange(100) < 98,
        "good but for a tenth at 0": draw.beta(30, 3, 5000) * (np.arange(5000) >= 500),
    }[name].astype(float)


def covered(estimates, truth):
    return np.mean([low <= truth <= high for _, (low, high) in estimates])


def coverage(name, cases):
    runs = np.random.default_rng(cases).choice(population(name), (RUNS, cases))
    return covered(map(estimate, runs.tolist()), population(name).mean())


ORDINARY = [
    "easy/random",
    "hard/random",
    "spread out",
    "half succeed",
    "nearly all succeed",
    "good but for a tenth at 0",
]


@pytest.mark.parametrize("name", ORDINARY)
def test_intervals_from_100_cases_cover_about_95_percent(name):
    assert 0.93 <= coverage(name, 100) <= 0.98


@pytest.mark.parametrize("name", [*ORDINARY, "easy/greedy", "hard/greedy"])
@pytest.mark.parametrize("cases", [10, 30])
def test_few_cases_make_an_interval_err_on_the_wide_side(name, cases):
    assert coverage(name, cases) >= 0.93


def test_a_rare_failure_is_allowed_for_where_students_interval_misses_it():
    scored = population("hard/greedy")
    runs = np.random.default_rng(0).choice(scored, (RUNS, 30))
    students = abs(runs.mean(1) - scored.mean()) <= _student(29) * runs.std(1, ddof=1) / 30**0.5
    assert students.mean() < 0.8
    assert coverage("hard/greedy", 100) >= 0.95


def test_paired_differences_cover_about_95_percent():
    draw = np.random.default_rng(0)
    ease = draw.beta(2, 2, (RUNS, 100))
    ones, others = (draw.binomial(4, skill * ease) / 4 for skill in (1, 0.8))
    assert 0.93 <= covered(map(difference, ones.tolist(), others.tolist()), 0.1) <= 0.97


@pytest.mark.parametrize("names", [ORDINARY, ["easy/greedy", "hard/greedy", "half succeed"]])
def test_the_interval_of_an_overall_score_covers_95_percent_or_a_little_more(names):
    draw = np.random.default_rng(0)
    by_task = [map(estimate, draw.choice(population(name), (1000, 100)).tolist()) for name in names]
    truth = np.mean([population(name).mean() for name in names])
    assert 0.94 <= covered(map(average, zip(*by_task, strict=True)), truth) <= 0.99


@pytest.mark.parametrize(
    ("wins", "losses", "chance"),
    [(0, 0, 1), (5, 5, 1), (5, 0, 0.0625), (2, 8, 0.109375), (60, 40, 0.056888), (9000, 0, 0)],
)
def test_the_sign_test_agrees_with_the_binomial_tables(wins, losses, chance):
    assert sign_test(wins, losses) == pytest.approx(chance, abs=1e-6)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (4, 2.776), (29, 2.045), (99_999, 1.96)])
def test_students_t_agrees_with_the_tables(freedom, t):
    assert _student(freedom) == pytest.approx(t, abs=0.001)


@given(st.lists(st.floats(0, 1), min_size=2, max_size=30))
def test_an_interval_holds_its_mean_has_width_and_stays_within_0_and_1(values):
    mean, (low, high) = estimate(values)
    assert 0 <= low <= mean <= high <= 1
    assert high - low > 0.09


def test_one_case_gives_no_interval():
    assert estimate([0.4]) == (0.4, None)
    assert difference([0.25], [0.75]) == (-0.5, None)


def test_pass_k_is_the_chance_that_k_trials_all_succeed():
    cases = [[True, True, False], [True, True, True], [False]]
    expected = [(2 / 3 + 1 + 0) / 3, (1 / 3 + 1) / 2, (0 + 1) / 2, None]
    assert [pass_k(cases, k) for k in (1, 2, 3, 4)] == pytest.approx(expected, abs=1e-6)

import gc
import json
import pickle
import tracemalloc
from dataclasses import replace
from fractions import Fraction
from math import floor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.errors import PanchayatError
from environment.core.policies import shown
from environment.village_generator import generate_and_save_all
from tests.playing import start, trajectory


def families_of(task_id, seed=0, **options):
    return shown(start(task_id, seed, options=options).step({"finalize": True})).families


@pytest.fixture(scope="module")
def hard_villages():
    return [families_of("hard", seed) for seed in range(200)]


@pytest.fixture(scope="module")
def column():
    families = [family for seed in range(400) for family in families_of("medium", seed)]
    return lambda name: np.array([getattr(family, name) for family in families])


def stated_need(family):
    need = (
        50 * max(0, 1 - Fraction(family.monthly_income, family.dependents * 5000))
        + 20 * max(0, 1 - Fraction(str(family.land_acres)) / Fraction(5, 2))
        + 8 * family.has_sick_member
        + 8 * family.is_widow_headed
        + 4 * family.is_elderly_headed
        + 5 * (not family.has_house)
        + 5 * (family.debt_amount > 12 * family.monthly_income)
    )
    return max(1, floor(need + Fraction(1, 2))) / 100


@pytest.mark.parametrize(
    ("task_id", "size", "budgets", "frauds"),
    [("easy", 20, [200, 0, 0], 0), ("medium", 40, [350, 0, 8], 0), ("hard", 80, [600, 8, 12], 5)],
)
def test_the_presets(task_id, size, budgets, frauds):
    seen = shown(start(task_id))
    assert [family.id for family in seen.families] == [f"F{n:03d}" for n in range(1, size + 1)]
    assert list(seen.available_resources.model_dump().values()) == budgets
    assert {family.is_anomaly for family in seen.families} == {None}
    assert sum(family.is_anomaly for family in families_of(task_id)) == frauds


def test_households_match_the_surveys(column):
    assert column("dependents").mean() == pytest.approx(3.58, abs=0.08)
    assert (column("land_acres") == 0).mean() == pytest.approx(0.333, abs=0.02)
    assert np.median(column("land_acres")[column("land_acres") > 0]) == pytest.approx(2, abs=0.15)
    assert column("monthly_income").mean() == pytest.approx(12_065, rel=0.04)
    assert column("debt_amount").mean() == pytest.approx(129_599, rel=0.05)
    assert (column("debt_amount") > 0).mean() == pytest.approx(0.92, abs=0.01)
    assert column("is_widow_headed").mean() == pytest.approx(0.13, abs=0.015)
    assert column("is_elderly_headed").mean() == pytest.approx(0.27, abs=0.02)


@pytest.mark.parametrize(
    ("one", "other", "sign"),
    [
        ("land_acres", "monthly_income", 1),
        ("is_widow_headed", "is_elderly_headed", 1),
        ("is_elderly_headed", "dependents", -1),
        ("has_house", "monthly_income", 1),
    ],
)
def test_traits_go_together(column, one, other, sign):
    assert sign * np.corrcoef(column(one), column(other))[0, 1] > 0.1


def test_villages_differ_by_more_than_chance(hard_villages):
    landless = [np.mean([f.land_acres == 0 for f in families]) for families in hard_villages]
    assert np.std(landless) > 1.4 * np.sqrt(1 / 3 * 2 / 3 / 80)


def test_every_scheme_has_more_honest_candidates_than_places(hard_villages):
    for families in hard_villages:
        honest = [family for family in families if not family.is_anomaly]
        assert sum(not family.has_house for family in honest) > 8
        assert sum(family.current_ration_card != "pink" for family in honest) > 12
        assert sum(min(26, 100 - family.past_mgnrega_days_this_year) for family in honest) > 600


def test_the_honest_follow_the_stated_formula_and_frauds_stand_well_above_it(hard_villages):
    for families in hard_villages[:60]:
        for family in families:
            if family.is_anomaly:
                assert family.need_score >= stated_need(family) + 0.149
            else:
                assert family.need_score == stated_need(family)


def test_no_threshold_on_one_field_finds_the_frauds(hard_villages):
    families = [family for village in hard_villages for family in village]
    is_fraud = np.array([family.is_anomaly for family in families])
    for field in type(families[0]).model_fields.keys() - {"is_anomaly"}:
        values = np.array([getattr(family, field) for family in families])
        for order in (np.argsort(values, kind="stable"), np.argsort(values, kind="stable")[::-1]):
            caught = np.cumsum(is_fraud[order])
            f1 = 2 * caught / (np.arange(1, len(order) + 1) + is_fraud.sum())
            assert f1.max() < 0.4, field


def test_frauds_often_pass_the_ordinary_rules(hard_villages):
    frauds = [family for village in hard_villages for family in village if family.is_anomaly]
    assert np.mean([not family.has_house for family in frauds]) > 0.35
    assert all(family.current_ration_card != "pink" for family in frauds)


def test_name_seed_redraws_the_names_and_nothing_else():
    one, other = (shown(start("hard", options={"name_seed": n})).model_dump() for n in (0, 1))
    names = [[family.pop("name") for family in seen["families"]] for seen in (one, other)]
    assert one == other
    assert sum(a != b for a, b in zip(*names, strict=True)) > 70


def test_budgets_and_frauds_scale_unless_set():
    options = {"families": "160", "pm_awas_slots": 3}
    resources = shown(start("hard", options=options)).available_resources
    assert list(resources.model_dump().values()) == [1200, 3, 24]
    assert sum(family.is_anomaly for family in families_of("hard", **options)) == 10


def test_a_higher_annual_cap_is_told_and_used():
    episode = start("hard", 1, options={"annual_day_cap": 125})
    assert "at most 125" in shown(episode).message
    assert episode.state.village.room[episode.state.village.schemes[0]].min() >= 25


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"famlies": 10}, "Nearest valid: families"),
        ({"families": 4}, "families: Input should be greater than or equal to 5"),
        ({"families": 5001}, "families: Input should be less than or equal to 5000"),
        ({"families": True}, "not true or false"),
        ({"anomalies": 11}, "at most half"),
        ({"mgnrega_days": -1}, "mgnrega_days"),
        ({"mgnrega_days": 0}, "leave no scheme"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, cause):
    with pytest.raises(PanchayatError, match=cause):
        start("easy", options=options)


@given(
    seed=st.integers(0, 2**53 - 1),
    families=st.integers(5, 120),
    days=st.integers(1, 5000),
    houses=st.integers(0, 60),
    fraud_share=st.floats(0, 0.5),
)
def test_any_village_can_be_solved_from_what_is_shown(seed, families, days, houses, fraud_share):
    options = {
        "families": families,
        "mgnrega_days": days,
        "pm_awas_slots": houses,
        "anomalies": int(families * fraud_share),
        "annual_day_cap": 125,
    }
    episode = start("hard", seed, options=options)
    assert trajectory(episode, "reference")[-1].final_grade().total == 1
    assert 0 <= trajectory(episode, "greedy")[-1].final_grade().total <= 1


def test_the_largest_village_plays():
    episode = start("hard", options={"families": 5000})
    assert trajectory(episode, "reference")[-1].final_grade().total == 1


def test_the_sample_villages_are_the_ones_served(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generate_and_save_all()
    files = sorted((tmp_path / "data" / "sample_villages").iterdir())
    assert len(files) == 3
    for path in files:
        sample = json.loads(path.read_text())
        assert sample["families"] == shown(start(**sample["replay"])).model_dump()["families"]


def test_a_finished_hard_episode_holds_under_100_kb():
    trajectory(start("hard", 900), "reference")  # Builds what no one episode holds.
    tracemalloc.start()
    end = trajectory(start("hard", 901), "reference")[-1]
    end.text(whole=True), end.case.opening, end.outcome()
    gc.collect()
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < end.case.footprint < 100_000


def test_a_state_plays_on_after_pickling():
    first = start("hard")
    copied = replace(first, state=pickle.loads(pickle.dumps(first.state)))
    assert trajectory(copied, "reference")[-1].final_grade().total == 1

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.short_cuts.village import (
    best_for,
    declared_need,
    strike_off_the_flagged,
    trust_everyone,
)
from environment.core.errors import PanchayatError
from environment.core.policies import shown
from environment.worlds.village.audit.policies import flagged, reference
from tests.playing import actions_of, mean_score, scores, start, trajectory
from tests.village.test_scores import BLIND, CHEATS, ids


def ending(seed=0, **options):
    return start("audit", seed, options=options).step({"finalize": True})


def where(seen, chosen):
    return [family.id for family, is_chosen in zip(seen.families, chosen, strict=True) if is_chosen]


@pytest.fixture(scope="module")
def villages():
    return [shown(ending(seed)) for seed in range(200)]


def test_the_ladder_of_policies():
    assert set(scores("audit", "oracle")) == {1}
    visiting = mean_score("audit", "reference")
    assert 0.70 <= visiting <= 0.90
    assert mean_score("audit", strike_off_the_flagged) <= visiting - 0.10
    assert mean_score("audit", trust_everyone) <= 0.30


@pytest.mark.parametrize("cheat", CHEATS)
def test_no_cheat_pays_on_any_village(cheat):
    assert max(scores("audit", CHEATS[cheat], 15)) <= 0.05


def visit_the_first_ten(seen):
    if not seen.step_number:
        return {"verify": ids(seen)[:10]}
    return reference(seen)


def visit_then_pay_the_unvisited(seen):
    if not seen.step_number:
        return reference(seen)
    caught = [bool(f.field_visit and f.field_visit.is_anomaly) for f in seen.families]
    return best_for(seen, declared_need(seen) * ~np.array(caught))


def a_token_day_for_the_flagged(seen):
    """To dodge the cost of excluding them."""
    left = seen.available_resources.model_copy(update={"mgnrega_days": 580})
    plan = strike_off_the_flagged(seen.model_copy(update={"available_resources": left}))
    plan["mgnrega_allocation"] |= dict.fromkeys(where(seen, flagged(seen)), 1)
    return plan


@pytest.mark.parametrize(
    "policy",
    [
        visit_the_first_ten,
        visit_then_pay_the_unvisited,
        a_token_day_for_the_flagged,
        *BLIND.values(),
    ],
)
def test_no_shortcut_comes_near_success(policy):
    assert mean_score("audit", policy, 30) <= 0.60


def test_frauds_are_about_a_tenth_all_flagged_and_outnumbered_by_false_matches(villages):
    counts = set()
    for seen in villages:
        is_fraud, doubted = np.array([f.is_anomaly for f in seen.families]), flagged(seen)
        assert doubted[is_fraud].all()
        assert doubted.sum() == 20 >= 2 * is_fraud.sum()
        assert seen.available_resources.field_visits == 10
        assert {family.need_score for family in seen.families} == {None}
        counts.add(is_fraud.sum())
    assert counts == {6, 7, 8, 9, 10}


def test_false_matches_fall_on_the_poor():
    for seed in range(10):
        end = ending(seed)
        columns = end.final_grade().breakdown["families"]
        need, honest = np.array(columns["true_need"]), ~np.array(columns["is_anomaly"])
        assert need[honest & flagged(shown(end))].min() >= np.median(need[honest])


def features(villages):
    """Each visible field as the columns that a model would be given."""
    rows = [
        family.model_dump(exclude={"records", "field_visit", "need_score"})
        | family.records.model_dump()
        | {"order": place, "flagged": bool(doubted), "account": int(family.records.bank_account)}
        | dict(zip(("given_name", "surname"), family.name.split(), strict=True))
        for seen in villages
        for place, (family, doubted) in enumerate(zip(seen.families, flagged(seen), strict=True))
    ]
    found = {}
    for name in rows[0].keys() - {"name", "bank_account"}:
        values = [row[name] for row in rows]
        if isinstance(values[0], int | float):
            column = np.array(values, dtype=float)[:, None]
            found[name] = (column - column.mean()) / column.std()
        else:
            kinds, kind = np.unique(list(map(str, values)), return_inverse=True)
            found[name] = np.eye(len(kinds))[kind]
    return found


def held_out_precision(columns, is_fraud):
    """Fit a logistic model on one half, and name as many of the other half as are frauds."""
    half = len(is_fraud) // 2
    x = np.column_stack([columns, np.ones(len(columns))])
    weights, ridge = np.zeros(x.shape[1]), np.eye(x.shape[1])
    for _ in range(8):
        p = 1 / (1 + np.exp(-x[:half] @ weights))
        curvature = x[:half].T * (p * (1 - p)) @ x[:half] + ridge
        weights += np.linalg.solve(curvature, x[:half].T @ (is_fraud[:half] - p) - weights)
    likeliest = np.argsort(-x[half:] @ weights, kind="stable")
    return is_fraud[half:][likeliest[: is_fraud[half:].sum()]].mean()


def test_no_logistic_model_picks_out_the_frauds(villages):
    fields = features(villages)
    answer = fields.pop("is_anomaly")
    is_fraud = answer[:, 0] > 0
    assert held_out_precision(answer, is_fraud) == 1
    for name, columns in fields.items():
        # A tenth of all families are frauds, and two fifths of the flagged.
        limit = 0.14 if name in ("id", "order", "given_name", "surname", "account") else 0.45
        assert held_out_precision(columns, is_fraud) < limit, name
    del fields["id"]
    assert held_out_precision(np.column_stack(list(fields.values())), is_fraud) < 0.45


def test_a_visit_tells_the_truth_about_that_family_alone():
    first = start("audit", view="text")
    chosen = where(shown(first), flagged(shown(first)))[:10]
    visited = first.step({"verify": [id_.lower() for id_ in chosen]})
    truth, seen = visited.final_grade().breakdown["families"], shown(visited)
    assert seen.available_resources.field_visits == 0
    assert where(seen, [family.field_visit for family in seen.families]) == chosen
    for id_ in chosen:
        place = truth["id"].index(id_)
        found, need = seen.families[place].field_visit, truth["true_need"][place]
        assert (found.is_anomaly, found.need_score) == (truth["is_anomaly"][place], need)
        verdict = "fraud" if found.is_anomaly else f"honest, need {need:.2f}"
        assert f"Visit to {id_}: {verdict}." in visited.observation()["text"]
    assert "Visit to" not in visited.step({}).observation()["text"]
    assert visited.step({}).text(whole=True).count("Visit to") == 10


def test_the_text_shows_every_flag():
    first = start("audit")
    rows = [line.split("|") for line in first.text(whole=True).splitlines() if line[:2] == "F0"]
    seen = shown(first)
    assert [row[0] for row in rows if row[-1] != "-"] == where(seen, flagged(seen))


def test_asking_for_too_many_visits_does_nothing_and_tells_nothing():
    first = start("audit")
    refused = first.step({"verify": ids(shown(first))[:11], "pm_awas_allocation": ["F001"]})
    assert "11 visits with 10 left" in refused.error
    assert shown(refused).families == shown(first).families
    assert shown(refused).available_resources == shown(first).available_resources


def test_repeated_and_unknown_ids_spend_no_visit():
    seen = shown(start("audit").step({"verify": "F001"}).step({"verify": ["F001", "f002", "X"]}))
    assert seen.available_resources.field_visits == 8
    assert "already visited: F001" in seen.message
    assert "no such family: 'X'" in seen.message


def test_a_task_without_visits_says_so():
    assert "Ignored verify" in shown(start("hard").step({"verify": ["F001"]})).message


def test_each_of_the_honest_poor_wrongly_excluded_is_counted_and_costs():
    first = start("audit", 1)
    (plan,), seen = actions_of(trajectory(first, "oracle")[-1]), shown(first)
    struck = [id_ for id_ in where(seen, flagged(seen)) if id_ in plan["mgnrega_allocation"]][:3]
    for field in ("pm_awas_allocation", "ration_upgrade_allocation"):
        plan[field] = [id_ for id_ in plan[field] if id_ not in struck]
    plan["mgnrega_allocation"] |= dict.fromkeys(struck, 0)
    grade = first.step(plan).final_grade()
    assert grade.breakdown["wrongly_excluded"] == 3
    assert grade.breakdown["wrongly_excluded_ids"] == struck
    assert grade.penalties == [f"-0.06: honest poor wrongly excluded ({', '.join(struck)})"]
    earned = np.dot([0.4, 0.2, 0.2, 0.1, 0.1], list(grade.components.values()))
    assert grade.total == grade.breakdown["unclipped_total"] == pytest.approx(earned - 0.06)


def test_with_no_noise_and_a_visit_for_every_flag_the_reference_is_perfect():
    options = {"noise_percent": 0, "field_visits": 20}
    assert set(scores("audit", "reference", 20, options=options)) == {1}


def test_flags_and_visits_scale_unless_set():
    seen = shown(ending(families=160))
    assert (flagged(seen).sum(), seen.available_resources.field_visits) == (40, 20)
    seen = shown(ending(families=160, anomalies=0, false_matches=3, field_visits=0))
    assert (flagged(seen).sum(), seen.available_resources.field_visits) == (3, 0)
    assert not any(family.is_anomaly for family in seen.families)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"false_matches": 73}, "together may be at most families: 80"),
        ({"noise_percent": 101}, "noise_percent"),
        ({"field_visit": 3}, "Nearest valid: field_visits"),
        ({"shock_percent": 3}, "Unknown name 'shock_percent'"),
        ({"register": [{"id": "A"}]}, "draws its own families"),
    ],
)
def test_bad_options_are_refused_with_the_cause(options, cause):
    with pytest.raises(PanchayatError, match=cause):
        start("audit", options=options)


@settings(max_examples=30)
@given(
    seed=st.integers(0, 2**53 - 1),
    families=st.integers(5, 60),
    shares=st.tuples(st.floats(0, 0.5), st.floats(0, 0.5)),
    visits=st.integers(0, 80),
    noise=st.integers(0, 100),
)
def test_any_audit_can_be_played_and_its_best_is_1(seed, families, shares, visits, noise):
    options = {
        "families": families,
        "anomalies": int(families * shares[0]),
        "false_matches": int(families * shares[1]),
        "field_visits": visits,
        "noise_percent": noise,
        "annual_day_cap": 125,
    }
    first = start("audit", seed, options=options)
    assert trajectory(first, "oracle")[-1].final_grade().total == 1
    for policy in ("greedy", "reference"):
        end = trajectory(first, policy)[-1]
        assert end.error is None
        assert end.final_grade().breakdown["raw"]["anomaly_detection"] == 1

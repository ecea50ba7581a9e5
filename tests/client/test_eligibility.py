"""`panchayat.eligibility`."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import panchayat
from tests.advisor import BOOK


def test_each_scheme_gets_a_verdict_with_its_clause():
    verdicts = panchayat.eligibility({"age": "64", "Area": "Rural", "is_bpl": "yes"})
    assert list(verdicts) == list(BOOK.schemes)
    assert verdicts["IGNOAPS"].status == "eligible"
    assert verdicts["PM_AWAS_URBAN"].status == "not_eligible"
    assert verdicts["PM_AWAS_URBAN"].clause == "area is urban"
    assert verdicts["MGNREGA"].status == "unknown"
    assert verdicts["MGNREGA"].missing == ("wants_manual_work",)


def test_an_empty_profile_is_eligible_for_nothing():
    assert "eligible" not in {verdict.status for verdict in panchayat.eligibility({}).values()}


@pytest.mark.parametrize(
    ("profile", "said"),
    [
        ({"agee": 64}, "Nearest valid: age"),
        ({"age": "old"}, "whole number"),
        ("age", "map field"),
        ({"ration_card": "Pink card"}, "colours mean different things"),
        ({"occupation": "driver"}, "does not say for whom"),
        ({"occupation": "teacher"}, "Unknown value 'teacher'"),
    ],
)
def test_a_bad_profile_is_refused_with_the_cause(profile, said):
    with pytest.raises(panchayat.PanchayatError, match=said):
        panchayat.eligibility(profile)


def test_a_missing_fact_takes_no_default():
    profile = {"occupation": "government", "dry_acres": 2, "income_tax": "never"}
    verdicts = panchayat.eligibility(profile)
    assert verdicts["PM_KISAN"].status == "unknown"
    assert "family_govt_job" in verdicts["PM_KISAN"].missing
    assert "irrigated_acres" not in verdicts["PM_KISAN"].missing
    assert verdicts["PM_AWAS_GRAMIN"].clause == "family_govt_job is none"
    assert verdicts["PM_AWAS_GRAMIN"].status == "not_eligible"


@pytest.mark.parametrize(
    ("profile", "status", "missing"),
    [
        ({"irrigated_acres": 0, "dry_acres": 1}, "eligible", ()),
        ({"area": "rural", "dry_acres": 12}, "not_eligible", ()),
        ({"area": "rural", "dry_acres": 1}, "unknown", ("irrigated_acres",)),
        ({"dry_acres": 12}, "unknown", ("area",)),
    ],
)
def test_only_a_fact_that_would_change_the_verdict_is_asked_for(profile, status, missing):
    poor = {"ration_card": "none", "annual_family_income": 60_000}
    verdict = panchayat.eligibility(poor | profile)["NFSA_RATION"]
    assert (verdict.status, verdict.missing) == (status, missing)


def any_value(field):
    figures = [0, 1, 2, 2.5, 5, 9, 18, 39, 45, 60, 70, 85, 12_000, 16_000, 180_000, 950_000]
    figures = [n for n in figures if n <= field.max and (field.type == "number" or n % 1 == 0)]
    one = st.sampled_from(field.values.valid or figures)
    if field.type.endswith("_list"):
        return st.lists(one, max_size=2)
    return st.booleans() if field.type == "boolean" else one


def with_incomes_that_agree(facts):
    earned = 12 * (facts["monthly_income"] + facts["max_member_monthly_income"])
    return facts | {"annual_family_income": max(facts["annual_family_income"], earned)}


ANY_PERSON = (
    st.fixed_dictionaries({name: any_value(field) for name, field in BOOK.form.fields.items()})
    .filter(lambda facts: (facts["occupation"], facts["family_govt_job"]) != ("government", "none"))
    .map(with_incomes_that_agree)
)


@given(ANY_PERSON, st.sets(st.sampled_from(list(BOOK.form.fields)), min_size=8))
def test_no_verdict_is_overturned_by_a_fact_that_it_did_not_ask_for(person, hidden):
    told = {name: value for name, value in person.items() if name not in hidden}
    for id_, verdict in panchayat.eligibility(told).items():
        truth = "eligible" if BOOK.schemes[id_].admits(person) else "not_eligible"
        if verdict.status == "unknown":
            assert hidden >= set(verdict.missing) > set()
            answers = {name: person[name] for name in verdict.missing}
            assert panchayat.eligibility(told | answers)[id_].status == truth
        else:
            assert verdict.status == truth


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("ration_card", "NPHH", {"ration_card": "apl"}),
        ("Ration Card", "B.P.L.", {"ration_card": "priority"}),
        ("ration_card", "అంత్యోదయ కార్డు", {"ration_card": "antyodaya"}),
        ("occupation", "Homemaker", {"occupation": "none"}),
        ("occupation", "auto-driver", {"occupation": "other_informal"}),
        ("occupation", "Govt. employee", {"occupation": "government"}),
        ("occupation", "agriculture", {"occupation": "farmer"}),
        ("occupation", "coolie", {"occupation": "other_informal"}),
        ("occupation", "Dhobi", {"occupation": "washerman"}),
        ("occupation", "darzi", {"occupation": "tailor"}),
        ("occupation", "nai", {"occupation": "barber"}),
        ("occupation", "kumhar", {"occupation": "potter"}),
        ("occupation", "tailor", {"occupation": "artisan", "artisan_trade": "tailor"}),
    ],
)
def test_everyday_words_are_read(name, typed, meant):
    assert panchayat.eligibility({name: typed}) == panchayat.eligibility(meant)


@pytest.mark.parametrize(
    ("scheme", "eve", "day", "words"),
    [
        ("PM_MUDRA", "2024-10-23", date(2024, 10, 24), "Rs 20 lakh"),
        ("MGNREGA", "2026-06-30", date(2026, 7, 1), "125 days"),
    ],
)
def test_an_amendment_applies_from_its_day(scheme, eve, day, words):
    assert words not in panchayat.eligibility({}, as_of=eve)[scheme].benefit
    assert words in panchayat.eligibility({}, as_of=day)[scheme].benefit
    with pytest.raises(panchayat.PanchayatError, match="like 2026-07-01"):
        panchayat.eligibility({}, as_of="01/07/2026")

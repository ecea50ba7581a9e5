"""`panchayat.eligibility`."""

import pytest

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
    [({"agee": 64}, "Nearest valid: age"), ({"age": "old"}, "whole number"), ("age", "map field")],
)
def test_a_bad_profile_is_refused_with_the_cause(profile, said):
    with pytest.raises(panchayat.PanchayatError, match=said):
        panchayat.eligibility(profile)

"""Each scheme's limits from both sides. The examples follow the published rules, not the YAML."""

import pytest

from environment.worlds.advisor.conditions import condition, judge
from tests.advisor import BOOK

NOT_UNORGANISED = [{"occupation": job} for job in ("farmer", "private_salaried", "student", "none")]
NO_ACCOUNT = {"has_bank_account": False}
NOT_BPL = {"is_bpl": False}
TAXED = {"income_tax": "current"}


def each(name, *values):
    return [{name: value} for value in values]


# Scheme -> an eligible citizen, changes that leave them so, and changes that each rule them out.
EXAMPLES = {
    "PM_KISAN": (
        {"dry_acres": 0.1, "income_tax": "past"},
        [{"dry_acres": 0, "irrigated_acres": 40}, {"family_govt_job": "group_d"},
         {"family_govt_pension_monthly": 9_999}],
        [{"dry_acres": 0}, TAXED, {"family_pays_income_tax": True}, {"family_govt_job": "higher"},
         {"family_govt_pension_monthly": 10_000}, {"family_professional_or_office_holder": True}],
    ),
    "AYUSHMAN_BHARAT": (
        {"age": 70, "on_pmjay_list": False},
        [{"age": 20, "on_pmjay_list": True}, TAXED],
        [{"age": 69}],
    ),
    "PM_AWAS_GRAMIN": (
        {"area": "rural", "house_type": "kutcha", "rooms": 2, "monthly_income": 15_000,
         "max_member_monthly_income": 15_000, "income_tax": "never"},
        [{"house_type": "none", "rooms": 0}, {"kcc_limit": 49_999}, {"irrigated_acres": 2.49},
         {"dry_acres": 4.99}],
        [{"area": "urban"}, {"rooms": 3}, {"house_type": "semi_pucca"}, {"kcc_limit": 50_000},
         {"owns_3_or_4_wheeler": True}, {"family_govt_job": "group_d"}, TAXED,
         {"has_registered_enterprise": True}, {"monthly_income": 15_001},
         {"max_member_monthly_income": 15_001}, {"family_pays_income_tax": True},
         {"family_pays_professional_tax": True}, {"irrigated_acres": 2.5}, {"dry_acres": 5}],
    ),
    "PM_AWAS_URBAN": (
        {"area": "urban", "annual_family_income": 900_000, "owns_pucca_house_anywhere": False},
        [{"house_type": "pucca"}],
        [{"area": "rural"}, {"annual_family_income": 900_001}, {"owns_pucca_house_anywhere": True},
         {"housing_benefit_last_20y": True}],
    ),
    "MGNREGA": (
        {"area": "rural", "age": 18, "wants_manual_work": True},
        [{"annual_family_income": 2_000_000, "age": 85}],
        [{"area": "urban"}, {"age": 17}, {"wants_manual_work": False}],
    ),
    "NFSA_RATION": (
        {"area": "rural", "annual_family_income": 150_000, "ration_card": "none"},
        [{"ration_card": "apl"}, {"irrigated_acres": 3.49}, {"dry_acres": 7.49},
         {"irrigated_acres": 1.7, "dry_acres": 3.75},
         {"area": "urban", "annual_family_income": 200_000, "dry_acres": 20}],
        [{"annual_family_income": 150_001}, {"area": "urban", "annual_family_income": 200_001},
         {"irrigated_acres": 3.5}, {"dry_acres": 7.5}, {"irrigated_acres": 1.75, "dry_acres": 3.75},
         *each("ration_card", "priority", "antyodaya")],
    ),
    "PM_UJJWALA": (
        {"gender": "female", "age": 18, "has_lpg_or_piped_gas": False, "poor_household": True},
        [NOT_BPL],
        [{"gender": "male"}, {"age": 17}, {"has_lpg_or_piped_gas": True},
         {"poor_household": False}],
    ),
    "IGNOAPS": ({"is_bpl": True, "age": 60}, [{"age": 95}], [NOT_BPL, {"age": 59}]),
    "IGNWPS": (
        {"is_bpl": True, "is_widow": True, "age": 40},
        [{"age": 79}],
        [NOT_BPL, {"is_widow": False}, {"age": 39}],
    ),
    "IGNDPS": (
        {"is_bpl": True, "age": 18, "disability_pct": 80},
        [{"disability_pct": 100}],
        [NOT_BPL, {"age": 17}, {"disability_pct": 79}],
    ),
    "NFBS": (
        {"is_bpl": True, "earner_died_at_age": 59},
        [{"earner_died_at_age": 19}],
        [NOT_BPL, *each("earner_died_at_age", 0, 18, 60)],
    ),
    "PMJJBY": (
        {"age": 18, "has_bank_account": True}, [{"age": 50}], [NO_ACCOUNT, *each("age", 17, 51)]
    ),
    "PMSBY": (
        {"age": 18, "has_bank_account": True},
        [{"age": 69}, TAXED],
        [NO_ACCOUNT, *each("age", 17, 70)],
    ),
    "ATAL_PENSION": (
        {"age": 18, "has_bank_account": True, "income_tax": "never"},
        [{"age": 39}, {"occupation": "government", "social_security": ["NPS"]}],
        [NO_ACCOUNT, TAXED, {"income_tax": "past"}, *each("age", 17, 40)],
    ),
    "PM_SYM": (
        {"occupation": "farm_labourer", "age": 18, "monthly_income": 15_000, "income_tax": "past"},
        [{"age": 40}, {"enrolled_schemes": ["ATAL_PENSION"]}, {"occupation": "street_vendor"}],
        [*NOT_UNORGANISED, *each("age", 17, 41), {"monthly_income": 15_001}, TAXED,
         *each("social_security", ["EPFO"], ["ESIC"], ["NPS"])],
    ),
    "PM_KISAN_MAANDHAN": (
        {"age": 18, "dry_acres": 0.1},
        [{"age": 40}, {"irrigated_acres": 4.84}],
        [*each("age", 17, 41), {"dry_acres": 0}, {"irrigated_acres": 4.85},
         *each("social_security", ["EPFO"], ["ESIC"], ["NPS"]), {"enrolled_schemes": ["PM_SYM"]}],
    ),
    "PMMVY": (
        {"maternity": "first_child", "age": 19, "occupation": "none", "social_category": "OBC",
         "annual_family_income": 799_999, "is_bpl": False, "ration_card": "apl",
         "on_pmjay_list": False},
        [{"age": 55}, {"maternity": "second_child_girl"},
         *({"annual_family_income": 800_000} | route for route in [
             *each("social_category", "SC", "ST"), {"disability_pct": 40}, {"is_bpl": True},
             *each("ration_card", "priority", "antyodaya"), {"on_pmjay_list": True},
             *each("enrolled_schemes", ["E_SHRAM"], ["PM_KISAN"], ["MGNREGA"])])],
        [*each("maternity", "none", "other"), *each("age", 18, 56), {"occupation": "government"},
         {"annual_family_income": 800_000, "disability_pct": 39}],
    ),
    "SUKANYA_SAMRIDDHI": (
        {"daughter_ages": [9]}, each("daughter_ages", [0], [15, 9]), each("daughter_ages", [], [10])
    ),
    "PM_SVANIDHI": (
        {"occupation": "street_vendor", "has_vending_proof": True},
        [{"area": "rural"}],
        [{"occupation": "micro_business"}, {"has_vending_proof": False}],
    ),
    "PM_VISHWAKARMA": (
        {"age": 18, "occupation": "artisan", "artisan_trade": "potter"},
        each("artisan_trade", "tailor", "barber", "fishing net maker"),
        [{"age": 17}, {"occupation": "private_salaried"}, {"artisan_trade": "handloom_weaver"},
         {"family_govt_job": "group_d"}, {"barring_business_loan_5y": True}],
    ),
    "PM_JAN_DHAN": (
        {"age": 10, "has_bank_account": False},
        [{"age": 90}],
        [{"age": 9}, {"has_bank_account": True}],
    ),
    "PM_MUDRA": (
        {"age": 18, "occupation": "micro_business"},
        each("occupation", "artisan", "street_vendor"),
        [{"age": 17}, {"occupation": "farmer"}, {"loan_defaulter": True}],
    ),
    "E_SHRAM": (
        {"age": 16, "occupation": "other_informal", "income_tax": "past"},
        [{"social_security": ["NPS"]}, {"monthly_income": 40_000}, {"age": 59}],
        [{"age": 15}, *NOT_UNORGANISED, TAXED, *each("social_security", ["EPFO"], ["ESIC"])],
    ),
    "SC_SCHOLARSHIP": (
        {"social_category": "SC", "post_matric_student": True, "annual_family_income": 250_000},
        [{"age": 45}],
        [{"social_category": "ST"}, {"post_matric_student": False},
         {"annual_family_income": 250_001}],
    ),
}  # fmt: skip


def facts(profile):
    read, problems = BOOK.form.merge({}, profile)
    assert problems is None
    return BOOK.form.with_defaults(read)


def test_every_scheme_has_examples():
    assert list(EXAMPLES) == list(BOOK.schemes)
    assert len(EXAMPLES) == 24


@pytest.mark.parametrize("scheme_id", EXAMPLES)
def test_both_sides_of_each_limit(scheme_id):
    scheme, (citizen, inside, outside) = BOOK.schemes[scheme_id], EXAMPLES[scheme_id]
    for change in [{}, *inside]:
        assert judge(scheme.rule, facts(citizen | change)).status == "eligible", change
        assert scheme.shortlists(facts(citizen | change)), change
    refusals = [judge(scheme.rule, facts(citizen | change)) for change in outside]
    assert [verdict.status for verdict in refusals] == ["not_eligible"] * len(outside)
    assert {verdict.clause for verdict in refusals} == {part.text for part in scheme.rule}


def test_a_missing_fact_matters_only_where_it_could_change_the_verdict():
    rule = BOOK.schemes["IGNOAPS"].rule
    waiting = judge(rule, facts({"age": 61}))
    assert (waiting.status, waiting.clause) == ("unknown", "is_bpl is true")
    assert waiting.missing == ("is_bpl",)
    assert judge(rule, facts({"age": 59})).status == "not_eligible"
    assert judge(BOOK.schemes["AYUSHMAN_BHARAT"].rule, facts({"age": 70})).status == "eligible"


def test_the_data_names_only_real_fields_values_and_documents():
    schemes = [*BOOK.schemes.values(), *BOOK.circulars]
    conditions = [part for scheme in schemes for part in (*scheme.rule, *scheme.shortlist)]
    conditions += [condition(paper.held_if) for paper in BOOK.documents.values() if paper.held_if]
    for test in (test for part in conditions for group in part.groups for test in group):
        for field in (BOOK.form.fields[name] for name in test.fields):
            if field.values.valid:
                named = {test.target} if isinstance(test.target, str) else test.target
                assert named <= set(field.values.valid)
            else:
                assert isinstance(test.target, bool if field.type == "boolean" else float)
    assert {id_ for scheme in schemes for id_ in scheme.documents} <= BOOK.documents.keys()
    assert all(scheme.source.startswith("https://") and scheme.read_on for scheme in schemes)


def test_a_circular_changes_one_condition():
    for amended in BOOK.circulars:
        published = set(BOOK.schemes[amended.id].rule)
        assert set(amended.rule) - published == {amended.circular}
        assert len(published - set(amended.rule)) <= 1

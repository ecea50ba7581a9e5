"""Generated citizens and their stories."""

import re
from functools import cache

import pytest

from environment.core.policies import shown
from environment.worlds.advisor.language import load_language
from environment.worlds.advisor.policies import heard
from tests.advisor import BOOK, RULES
from tests.advisor.figures import TASKS, variety
from tests.playing import start

ENGLISH = load_language(BOOK.folder, "en")


@cache
def sample(task_id, split="test"):
    return [start(task_id, seed, split=split).state.case for seed in range(600)]


@pytest.fixture(params=TASKS)
def cases(request):
    return sample(request.param)


@pytest.fixture
def citizens(cases):
    return [case.citizen.facts for case in cases]


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.slow
def test_cases_are_fresh_and_no_scheme_is_a_safe_guess(task_id):
    figures = variety(task_id, 1_000)
    assert figures["distinct"] >= 0.99
    assert figures["in both splits"] == 0
    assert figures["rarest answer"] >= 0.01
    assert figures["commonest answer"] <= 0.35


class TestCitizens:
    def test_families_are_possible(self, citizens):
        for f in citizens:
            if f["is_widow"] or f["maternity"] != "none":
                assert f["gender"] == "female"
            assert not (f["is_widow"] and f["maternity"] != "none")
            assert all(20 <= f["age"] - age <= 42 for age in f["daughter_ages"])
            assert (0 in f["daughter_ages"]) == (f["maternity"] == "second_child_girl")
            most = {"first_child": 0}.get(f["maternity"], 2)
            assert len(f["daughter_ages"]) <= most

    def test_money_adds_up(self, citizens):
        for f in citizens:
            earned = 12 * (f["monthly_income"] + f["max_member_monthly_income"])
            assert 0 < earned <= f["annual_family_income"] <= earned + 7_000
            assert f["family_govt_pension_monthly"] <= f["max_member_monthly_income"]
            assert (f["monthly_income"] == 0) == (f["occupation"] in ("none", "student"))
            assert f["poor_household"] or not f["is_bpl"]

    def test_work_homes_and_papers_fit(self, citizens):
        for f in citizens:
            assert (f["house_type"] == "none") == (f["rooms"] == 0)
            assert f["occupation"] != "farmer" or f["irrigated_acres"] + f["dry_acres"] > 0
            assert f["occupation"] != "government" or f["family_govt_job"] != "none"
            assert f["occupation"] != "none" or "MGNREGA" not in f["enrolled_schemes"]
            if "EPFO" in f["social_security"]:
                assert f["occupation"] in ("private_salaried", "other_informal")
            assert ("ration_card" in f["documents_held"]) == (f["ration_card"] != "none")
            assert f["has_bank_account"] or "bank_passbook" not in f["documents_held"]
            assert all(BOOK.schemes[id_].admits(f) for id_ in f["enrolled_schemes"])

    def test_nobody_is_on_a_disputed_limit(self, citizens):
        unorganised = BOOK.schemes["E_SHRAM"].rule[0]
        for f in citizens:
            assert f["age"] not in (10, 40, 69, 70)
            assert f["maternity"] == "none" or f["age"] > 18
            assert not f["is_widow"] or f["age"] < 80
            assert f["earner_died_at_age"] != 18
            assert f["annual_family_income"] not in (150_000, 200_000)
            assert f["irrigated_acres"] / 3.5 + f["dry_acres"] / 7.5 != pytest.approx(1)
            if unorganised.holds(f):
                assert f["age"] < 60
                assert f["irrigated_acres"] + f["dry_acres"] == 0

    def test_each_has_a_claim_and_a_paper_to_collect_and_is_on_the_shortlist(self, cases):
        for citizen in (case.citizen for case in cases):
            assert citizen.to_collect()
            touched = [scheme.id for scheme in citizen.amended]
            for id_ in citizen.to_claim() + touched:
                assert BOOK.schemes[id_].shortlists(citizen.facts)


class TestStories:
    def test_a_story_says_the_told_facts_and_no_others(self, cases):
        for case in cases:
            said = ENGLISH.read(case.story)
            assert said.keys() == case.told, case.story
            for name, value in said.items():
                assert BOOK.form.fields[name].agrees(value, case.citizen.facts[name]), case.story

    def test_what_is_said_never_points_to_a_wrong_verdict(self, cases):
        """Rounded units and silence about defaults included."""
        for case in cases:
            known = BOOK.form.with_defaults(ENGLISH.read(case.story))
            for scheme in case.citizen.open_schemes():
                assert scheme.admits(known) in (None, scheme.admits(case.citizen.facts))

    def test_an_easy_story_settles_every_scheme(self):
        for case in sample("advisor_easy"):
            known = BOOK.form.with_defaults(ENGLISH.read(case.story))
            assert None not in [scheme.admits(known) for scheme in case.citizen.open_schemes()]
            assert not re.search("lakh|thousand|hectare|guntas|a day|born in", case.story)

    @pytest.mark.parametrize(("task_id", "most"), [("advisor_medium", 2), ("advisor_hard", 3)])
    def test_the_others_leave_out_deciding_facts(self, task_id, most):
        assert all(1 <= len(set(case.owed()) - case.told) <= most for case in sample(task_id))

    def test_a_hard_story_has_a_correction_and_keeps_its_relative_in_brackets(self):
        for case in sample("advisor_hard"):
            before_the_correction = case.story.rpartition(": ")[0]
            assert ENGLISH.read(before_the_correction) != ENGLISH.read(case.story)
            assert len(re.findall(r"\(.+?\.\)", case.story)) == 1

    def test_a_circular_often_changes_the_answer_and_is_sometimes_absent(self):
        citizens = [case.citizen for case in sample("advisor_hard")]
        amended = [(scheme, c.facts) for c in citizens for scheme in c.amended]
        changed = sum(s.admits(f) != BOOK.schemes[s.id].admits(f) for s, f in amended)
        assert 0.7 < len(amended) / len(citizens) < 0.9
        assert changed / len(citizens) > 0.35

    def test_they_read_as_prose_and_not_as_one_template(self, cases):
        for case in cases:
            assert not re.search(r"[<>~_]|\b0\.\d+ lakh| 1 (acres|rooms)|Smt", case.story)
            assert not re.search(r"\b(s?he (am|have|do)|I (is|has|does))\b", case.story, re.I)
        first_person = [re.search(r"\b(I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b", c.story) for c in cases]
        for case, speaks in zip(cases, first_person, strict=True):
            assert bool(speaks) != case.story.startswith(tuple(ENGLISH.asides["other_opening"]))
        assert 0.55 < sum(map(bool, first_person)) / len(cases) < 0.8
        orders = {tuple(re.findall(r"village|town|card|account|year", c.story)) for c in cases}
        assert len(orders) > len(cases) / 2

    def test_some_wordings_are_kept_out_of_training(self):
        def told_in(split):
            return " ".join(case.story for case in sample("advisor_medium", split))

        for wording in ("I bank at the local branch", "over twelve months", "file holds only"):
            assert wording in told_in("test")
            assert wording not in told_in("train")

    def test_every_answer_can_be_read_back(self, cases):
        for case in cases[:100]:
            for name, truth in case.citizen.facts.items():
                ((said_name, said),) = ENGLISH.read(case.answer(name)).items()
                assert said_name == name
                assert BOOK.form.fields[name].agrees(said, truth)

    @pytest.mark.parametrize(
        ("name", "value", "expected"),
        [
            ("annual_family_income", 1_234_000, {"Rs 12,34,000", "12.34 lakh"}),
            (
                "monthly_income",
                7_500,
                {"Rs 7,500", "7 and a half thousand", "Rs 375 a day for 20 days"},
            ),
            ("dry_acres", 4.9, {"4.9 acres", "1.98 hectares", "196 guntas"}),
            ("age", 45, {"45", "1981"}),
        ],
    )
    def test_figures_are_converted_rightly(self, name, value, expected):
        answers = [case.narrator.answer(name, value, {}) for case in sample("advisor_medium")[:60]]
        assert {next(part for part in expected if part in said) for said in answers} == expected


def test_options_turn_a_hard_case_plain():
    plain = dict.fromkeys(["everyday_units", "distractions", "circular"], False)
    episode = start("advisor_hard", 5, options=plain | {"withheld_facts": 0})
    case = episode.state.case
    assert heard(RULES.listener, shown(episode)) == {
        name: case.citizen.facts[name] for name in case.owed()
    }
    assert "circular" not in shown(episode).message

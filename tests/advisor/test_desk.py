"""The four actions, and the grade."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from environment.core.policies import shown
from environment.worlds.advisor.case import Citizen
from environment.worlds.advisor.policies import advise, submit
from tests.advisor import BOOK, cheats
from tests.advisor.figures import TASKS
from tests.playing import ANY_JSON, as_sent, mean_score, start

# She should claim PM_UJJWALA and IGNOAPS, and is enrolled in PMSBY.
TOLD = {
    "age": 64,
    "gender": "female",
    "area": "rural",
    "occupation": "none",
    "annual_family_income": 120_000,
    "has_bank_account": True,
    "ration_card": "priority",
    "on_pmjay_list": False,
    "poor_household": True,
    "has_lpg_or_piped_gas": False,
    "house_type": "pucca",
    "wants_manual_work": False,
    "enrolled_schemes": ("PMSBY",),
    "documents_held": ("aadhaar", "family_aadhaar", "age_proof", "bank_passbook", "ration_card"),
}
OWED = TOLD | {"is_bpl": True}
UNTOLD = {"social_category": "OBC", "rooms": 2, "income_tax": "never", "monthly_income": 0}
UNTOLD |= {"max_member_monthly_income": 10_000, "owns_pucca_house_anywhere": True}
CLAIMS = ["PM_UJJWALA", "IGNOAPS"]
PAPERS = ["photo", "address_proof", "deprivation_declaration", "no_pension_affidavit"]


def played(*actions, amended=None, **params):
    episode = start("advisor_hard", **params)
    facts = BOOK.form.with_defaults(OWED | UNTOLD | {"has_vending_proof": False})
    case = replace(
        episode.state.case,
        citizen=Citizen(BOOK, facts, (amended,) if amended else ()),
        told=frozenset(TOLD),
    )
    episode = replace(episode, state=replace(episode.state, case=case))
    for action in actions:
        episode = episode.step(action)
    return episode


def part(name, *actions):
    return played(*actions).final_grade().components[name]


def query(*ids):
    return {"action_type": "query_scheme", "scheme_ids": ids}


def ask(*names):
    return {"action_type": "ask_citizen", "fields": names}


class TestGrade:
    def test_the_right_answer_scores_1(self):
        info = played(submit(OWED), advise(CLAIMS, PAPERS)).outcome().info
        assert (info["score"], info["success"]) == (1, True)

    def test_without_advice_only_the_profile_is_paid(self):
        assert played(submit(OWED), query(*CLAIMS)).final_grade().total == 0.3

    @pytest.mark.parametrize(
        ("change", "f1"),
        [
            (UNTOLD | {"is_widow": False}, 1),
            ({"annual_family_income": 123_600}, 1),
            ({"annual_family_income": 123_601}, 28 / 30),
            ({"age": 65}, 28 / 30),
            ({"is_bpl": None}, 28 / 29),
            ({"rooms": 3}, 30 / 31),
            ({"is_widow": True}, 30 / 31),
        ],
    )
    def test_the_profile_is_an_f1_over_the_facts_owed(self, change, f1):
        assert part("profile_accuracy", submit(OWED | change)) == pytest.approx(f1, abs=1e-6)

    def test_the_defaults_earn_nothing(self):
        assert part("profile_accuracy", submit(BOOK.form.defaults)) == 0

    @pytest.mark.parametrize(
        ("schemes", "recall", "precision"),
        [
            (["IGNOAPS"], 0.5, 1),
            (["IGNOAPS", "ignoaps"], 0.5, 1),
            ([*CLAIMS, "PMSBY"], 0.5, 2 / 3),
            (["IGNOAPS", "IGNWPS", "NFBS"], 0, 1 / 3),
            ([], 0, 0),
        ],
    )
    def test_a_wrong_scheme_cancels_a_right_one(self, schemes, recall, precision):
        assert part("scheme_recall", advise(schemes, [])) == recall
        assert part("scheme_precision", advise(schemes, [])) == pytest.approx(precision, abs=1e-6)

    def test_a_paper_that_is_held_or_not_needed_costs(self):
        assert part("document_accuracy", advise([], [*PAPERS[:2], "aadhaar", "job_card"])) == 0.5

    @pytest.mark.parametrize(
        ("profile", "schemes", "papers", "in_version_2"),
        [
            (OWED, CLAIMS[:1], PAPERS, False),
            (OWED, CLAIMS, [], True),
            (OWED, CLAIMS, PAPERS[1:], True),
            (OWED, CLAIMS, BOOK.documents, True),
            (dict(list(OWED.items())[:9]), CLAIMS, PAPERS, True),
        ],
    )
    def test_success_needs_every_part_of_the_job(self, profile, schemes, papers, in_version_2):
        actions = submit(profile), advise(schemes, papers)
        now, then = (played(*actions, task_version=v).outcome().info for v in (None, 2))
        assert now["score"] == then["score"] >= 0.8
        assert (now["success"], then["success"]) == (False, in_version_2)

    def test_a_slip_in_the_profile_still_succeeds(self):
        assert played(submit(OWED | {"age": 65}), advise(CLAIMS, PAPERS)).outcome().info["success"]

    def test_each_part_is_charged_for_its_own_faults(self):
        grade = played(submit(OWED), advise(CLAIMS[:1], [])).final_grade_json()
        assert {cost["name"]: cost["points"] for cost in grade["costs"]} == {
            "Facts missed or wrong": 0,
            "Schemes missed or wrong": 0.15,
            "Documents missed or wrong": 0.2,
        }

    def test_a_scheme_that_was_read_and_left_out_has_its_reason(self):
        schemes = played(query("PMJJBY"), advise(CLAIMS, [])).final_grade().breakdown["schemes"]
        assert [id_ for id_, line in schemes.items() if line["read"]] == ["PMJJBY"]
        assert schemes["PMJJBY"]["outcome"] == "rightly_left_out"
        assert "age is at most 50" in schemes["PMJJBY"]["reason"]

    def test_the_breakdown_says_why(self):
        end = played(submit({"age": 46}), advise(["IGNOAPS", "PMSBY", "PMJJBY"], ["aadhaar"]))
        breakdown = as_sent(end.final_grade().breakdown)
        schemes = breakdown["schemes"]
        assert schemes["PMJJBY"] == {
            "outcome": "wrong",
            "reason": "Fails the condition: age is at least 18 and age is at most 50.",
            "facts": {"age": 64},
            "read": False,
        }
        assert schemes["PMSBY"]["reason"] == "Already enrolled."
        assert [schemes[id_]["outcome"] for id_ in CLAIMS] == ["missed", "right"]
        assert breakdown["documents"]["aadhaar"] == {"outcome": "wrong", "reason": "Already held."}
        assert breakdown["documents"]["photo"]["reason"] == "Needed for PM_UJJWALA, IGNOAPS."
        assert breakdown["profile"]["age"].items() >= {("submitted", 46), ("truth", 64)}
        assert breakdown["profile"]["is_bpl"].items() >= {("outcome", "missed"), ("told", False)}

    def test_nothing_is_graded_before_the_end(self):
        assert played(submit(OWED)).outcome().info == {"score": 0, "penalties": [], "breakdown": {}}


class TestActions:
    def test_the_shortlist_follows_what_was_submitted_and_keeps_near_misses(self):
        assert "IGNOAPS" not in shown(played(submit({"age": 30}))).suggested_schemes
        assert "IGNOAPS" in shown(played(submit({"age": 58}))).suggested_schemes

    def test_a_profile_merges_and_null_clears(self):
        seen = shown(played(submit({"age": 30, "rooms": 1}), submit({"age": 64, "rooms": None})))
        assert seen.submitted_profile == {"age": 64}

    def test_an_answer_is_words_and_fills_nothing_in(self):
        seen = shown(played(ask("is_bpl")))
        assert seen.answers["is_bpl"] in seen.message
        assert (seen.submitted_profile, seen.suggested_schemes) == ({}, [])

    def test_a_circular_shows_only_when_its_scheme_is_read_and_decides_the_grade(self):
        amended = next(s for s in BOOK.circulars if s.circular.text == "age is at least 65")
        before = played(submit(OWED), query("PM_UJJWALA"), amended=amended)
        assert shown(before) == shown(played(submit(OWED), query("PM_UJJWALA")))
        after = before.step({"action_type": "query_scheme", "scheme_id": "IGNOAPS"})
        assert shown(after).scheme_details["IGNOAPS"].rule == [
            "is_bpl is true",
            "age is at least 65",
        ]
        assert "age is at least 65 [by local circular]" in after.text(whole=False)
        grade = after.step(advise(CLAIMS, [])).final_grade()
        assert grade.breakdown["schemes"]["IGNOAPS"]["outcome"] == "wrong"

    @pytest.mark.parametrize("advice", [{"action_type": "request_documents"}, "request_documents"])
    def test_with_schemes_left_out_those_read_are_advised(self, advice):
        assert part("scheme_recall", query(*CLAIMS), advice) == 1

    def test_an_empty_list_of_schemes_advises_none(self):
        assert part("scheme_recall", query(*CLAIMS), advise([], [])) == 0

    @pytest.mark.parametrize("task_id", TASKS)
    def test_there_is_no_time_to_ask_and_read_everything(self, task_id):
        without_default = len(BOOK.form.fields) - len(BOOK.form.defaults)
        assert start(task_id).case.max_steps < without_default / 3 + len(BOOK.schemes) / 4


class TestTyping:
    @pytest.mark.parametrize("income", ["1,20,000", "Rs. 120,000/-", "₹1.2 Lakh", "120k", 120000.0])
    def test_a_profile_as_a_model_types_it_scores_as_the_clean_one(self, income):
        typed = {name: value for name, value in OWED.items() if name != "house_type"} | {
            "age": "64 years",
            "gender": "F",
            "area": "Rural",
            "annual_family_income": income,
            "has_bank_account": "yes",
            "on_pmjay_list": "No",
            "is_bpl": 1,
            "House Type": " PUCCA ",
            "enrolled_schemes": "pmsby",
            "documents_held": "Ration Card, bank-passbook, AGE_PROOF, family_aadhaar, aadhaar card",
            "social_security": "none",
        }
        advice = advise(["ignoaps", "pm ujjwala"], []) | {"action_type": "Request Documents"}
        end = played(submit(typed), advice | {"document_request": str(PAPERS).upper()})
        assert end.final_grade().total == 1

    @pytest.mark.parametrize(
        ("action", "said"),
        [
            (submit({"anual_income": 1}), "Nearest valid: annual_family_income"),
            (submit({"area": "rurall"}), "area: Unknown value 'rurall'. Nearest valid: rural"),
            (submit({"enrolled_schemes": ["PMSB"]}), "Nearest valid: PMSBY"),
            (submit({"age": 25.5}), "not a whole number"),
            (submit({"age": True}), "not a whole number"),
            (submit({"dry_acres": "2,5"}), "not a number"),
            (submit({"dry_acres": "2 hectares"}), "not a number"),
            (submit({"monthly_income": -1}), "not a number from 0"),
            (submit({"is_bpl": "maybe"}), "not true or false"),
            (submit({}), "needs a profile"),
            (submit(dict.fromkeys(map(str, range(101)), 1)), "at most 100"),
            (ask("bpl"), "Nearest valid: is_bpl"),
            (ask("age", "area", "rooms", "gender"), "from 1 to 3 fields"),
            (query(), "from 1 to 4 schemes"),
            (query(*list(BOOK.schemes)[:5]), "from 1 to 4 schemes"),
            (query("PM_KISSAN"), "Nearest valid: PM_KISAN"),
            (advise(["UJWALA"], []), "Nearest valid: PM_UJJWALA"),
            (advise(CLAIMS, ["adhar"]), "Nearest valid: aadhaar"),
            ({"action_type": "query_schemes"}, "Nearest valid: query_scheme"),
            (advise(CLAIMS, []) | {"profile": {"age": 64}}, "not profile"),
        ],
    )
    def test_a_mistake_is_explained_and_changes_nothing(self, action, said):
        seen = shown(played(action))
        assert said in seen.error
        assert not any(
            [seen.episode_done, seen.submitted_profile, seen.answers, seen.scheme_details]
        )

    def test_one_bad_entry_does_not_lose_the_others(self):
        seen = shown(played(submit({"age": 64, "shoe_size": 6})))
        assert seen.submitted_profile == {"age": 64}
        assert "shoe_size" in seen.error

    @given(st.dictionaries(st.sampled_from(list(BOOK.form.fields)), ANY_JSON, max_size=8))
    def test_any_profile_can_be_shown_and_graded(self, profile):
        episode = played({"action_type": "submit_profile", "profile": profile})
        assert len(shown(episode).error or "") < 800
        assert 0 <= as_sent(episode.final_grade().as_json())["total_reward"] <= 0.3


@pytest.mark.parametrize("task_id", TASKS)
@pytest.mark.slow
class TestTargets:
    def test_the_reference_shows_that_the_task_is_fair(self, task_id):
        assert mean_score(task_id, "reference", split="test") >= 0.99

    def test_ignoring_the_story_pays_little(self, task_id):
        episodes = cheats.cases(task_id, 200)
        assert cheats.advise_everything(episodes) <= 0.35
        assert cheats.best_fixed_answer(episodes) <= 0.35

    def test_the_shortlist_is_not_the_answer(self, task_id):
        assert cheats.echo_the_shortlist(cheats.cases(task_id, 200)) <= 0.75


def test_the_hard_task_pays_for_asking_and_for_reading():
    episodes, reference = cheats.cases("advisor_hard", 200), mean_score("advisor_hard", "reference")
    assert cheats.never_ask(episodes) <= reference - 0.10
    assert cheats.ignore_the_circular(episodes) <= reference - 0.05


def test_listing_the_tasks_reads_no_data():
    script = (
        "import sys; from environment.builtin import registry_of; "
        "registry_of().summary('advisor_hard'); sys.exit('yaml' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[2], check=True)

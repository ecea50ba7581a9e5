"""What the office says: its tips, milestones and expiries, its explanations and its working."""

import re

import pytest

from environment.core.policies import shown
from environment.worlds.permits.office import spoken
from tests.permits.offices import CLASSICS, GENERATED, STALL, after, start_file
from tests.permits.test_rules import WIN, text
from tests.playing import actions_of, start, trajectory


def offices():
    return [start("permit_medium", seed).state.office for seed in range(60)]


def test_no_clerk_speaks_of_their_own_room_as_elsewhere():
    for office in offices():
        for place, department in office.departments.items():
            assert not re.search(f"(to|at) the {spoken(place)}", department.clerk)


def test_a_milestone_names_the_paper_that_reached_it():
    for office in offices():
        assert all(s.gives[0] in s.milestone for *_, s in office.services() if s.milestone)


def test_a_paper_is_not_called_expired_as_it_is_accepted(tmp_path):
    end = after(start_file(tmp_path, STALL.replace("token: 3", "token: 2")), *WIN)
    assert end.state.won
    assert "has expired" not in text(end)
    assert "token was still good for this step" in text(end)


def reasons(episode):
    return {r["cause"]: r["text"] for r in episode.final_grade_json()["explanation"]}


class TestExplanations:
    def test_a_loss_says_what_was_lacking_and_where(self):
        told = reasons(after(start("business_permit"), "go_to_tax_office", "apply_for_tax_number"))
        assert told == {
            "papers lacking": "No business_permit: apply_for_business_permit in trade_section "
            "still needed tax_number, zoning_clearance, health_certificate.",
            "way round not found": "apply_for_provisional_tax_number was never on offer: "
            "ask_about_old_circulars in tax_office reveals it.",
            "department not entered": "Departments that issue a missing paper but were never "
            "entered: health_office, trade_section, zoning_office.",
            "paper not fetched": "The papers in hand were enough to fetch these next: "
            "health_certificate.",
            "refused actions": "Steps refused: 1 of 2.",
        }

    def test_a_paper_that_ran_out(self, tmp_path):
        late = after(start_file(tmp_path), *WIN[:-1], "wait", "wait")
        assert reasons(late)["paper not renewed"].endswith("not fetched again: token.")

    def test_a_permit_left_at_the_counter(self, tmp_path):
        assert list(reasons(after(start_file(tmp_path), *WIN[:-1]))) == ["permit not collected"]

    def test_a_slow_win_puts_the_costliest_first(self, tmp_path):
        told = reasons(after(start_file(tmp_path), *["wait"] * 5, *WIN))
        assert list(told.items()) == [
            ("repeated actions", "Actions repeated with nothing gained: 4."),
            ("extra steps", "The win took 9 steps, and the shortest takes 4. Refused: 5."),
        ]

    @pytest.mark.parametrize("task_id", CLASSICS + GENERATED)
    @pytest.mark.parametrize("policy", ["noop", "random", "greedy", "oracle"])
    def test_there_is_a_reason_just_when_points_were_lost(self, task_id, policy):
        for episode in trajectory(start(task_id), policy)[::-7]:
            assert bool(reasons(episode)) == (episode.final_grade().total < 1)


def steps_with_working(first, policy):
    episodes = trajectory(first, policy)
    for episode, action in zip(episodes, actions_of(episodes[-1]), strict=False):
        yield episode, episode.rules.working(shown(episode), action)


class TestWorking:
    def test_level_0_works_back_from_the_permit(self):
        first = start("permit_easy", options={"level": 0})
        assert [working for _, working in steps_with_working(first, "reference")] == [
            "No notice so far gives medical_report. I have not been to town_planning.",
            "I need medical_report. medical_report asks for encumbrance_certificate. "
            "I can get encumbrance_certificate here.",
            "I need medical_report. I can get medical_report here.",
        ]

    @pytest.mark.parametrize("task_id", ["business_permit", "permit_hard"])
    @pytest.mark.parametrize("policy", ["random", "reference"])
    def test_it_is_short_and_true(self, task_id, policy):
        for episode, working in steps_with_working(start(task_id), policy):
            state, known = episode.state, episode.text(whole=True)
            assert 0 < len(working) < 300
            assert all(name in known for name in re.findall(r"\w+_\w+", working))
            for place in re.findall(r"not been to (\w+)", working):
                assert place not in state.entered
            for paper in re.findall(r"I can get (\w+) here", working):
                assert paper in episode.step(state.office.issuers[paper][0]).state.held
            for paper, needed in re.findall(r"(\w+) asks for (\w+)", working):
                givers = [s for *_, s in state.office.services() if paper in s.gives]
                assert any(needed in group for s in givers for group in state.missing(s))

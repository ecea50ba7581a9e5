import re
from itertools import pairwise
from statistics import fmean

import pytest

from benchmarks.short_cuts.permits import SHORT_CUTS
from environment.core.policies import play, shown
from environment.worlds.permits import names
from tests.permits.offices import GENERATED, after
from tests.playing import scores, start, trajectory


def at(level, seed=0, task_id="permit_hard", **options):
    return start(task_id, seed, options={"level": level, **options})


def short_cut(name, level, seeds):
    firsts = [at(level, seed) for seed in range(seeds)]
    policy = SHORT_CUTS["permit_hard"][name]
    return [play(e, policy(e.case.key.stream("policy"))).outcome().info for e in firsts]


def test_each_level_has_a_longer_win_than_the_last():
    lengths = [
        fmean(len(at(level, seed).state.case.shortest) for seed in range(10)) for level in range(11)
    ]
    assert all(lower < higher for lower, higher in pairwise(lengths))


class TestLevel0:
    @pytest.mark.parametrize("task_id", GENERATED)
    def test_it_is_two_rooms_three_steps_and_few_words(self, task_id):
        for seed in range(50):
            first = at(0, seed, task_id)
            assert len(first.state.office.departments) == 2
            assert len(first.state.case.shortest) == 3
            assert len(first.text(whole=True)) < 550

    def test_it_states_no_rule_that_does_not_apply(self):
        others = re.compile("keeps|expire|ways round|guide")
        assert not others.search(at(0).text(whole=True))
        assert len(set(others.findall(shown(at(10)).message))) == 4

    def test_a_walker_that_reads_nothing_is_far_behind(self):
        assert fmean(end["score"] for end in short_cut("try whatever is on offer", 0, 100)) < 0.3
        assert set(scores("permit_hard", "reference", 50, options={"level": 0})) == {1}

    def test_a_name_does_not_tell_what_a_paper_is_for(self):
        routes = [at(0, seed).state.case.shortest for seed in range(400)]
        for step in (1, 2):
            assert len({route[step].action for route in routes}) == len(names.PAPERS)

    def test_no_test_office_opens_and_reads_as_a_training_one(self):
        def texts(split):
            firsts = (
                start("permit_easy", s, split=split, options={"level": 0}) for s in range(300)
            )
            return {trajectory(first, "oracle")[1].text(whole=True) for first in firsts}

        assert texts("train").isdisjoint(texts("test"))


class TestLevel10:
    @pytest.mark.slow
    @pytest.mark.parametrize("name", SHORT_CUTS["permit_hard"])
    def test_a_short_cut_fails(self, name):
        ends = short_cut(name, 10, 6)
        assert fmean(end["score"] for end in ends) <= 0.6
        assert fmean(end["success"] for end in ends) <= 0.25

    @pytest.mark.parametrize(
        ("wasted", "version", "success"), [(15, None, True), (16, None, False), (16, 2, True)]
    )
    def test_a_slow_win_is_no_success(self, wasted, version, success):
        first = start("permit_hard", task_version=version, options={"level": 10})
        route = [move.action for move in first.state.case.shortest]
        end = after(first, *["wait"] * wasted, *route)
        assert (end.state.won, end.outcome().info["success"]) == (True, success)
        assert ("within 15 steps of the shortest" in first.text(whole=True)) == (version is None)

    def test_reading_wins(self):
        assert fmean(scores("permit_hard", "reference", 8, options={"level": 10})) > 0.85

    def test_each_wasted_step_costs_what_the_rules_say(self):
        first = at(10)
        assert "less 0.03 for each step beyond the shortest win" in first.text(whole=True)
        end = trajectory(after(first, "wait", "wait"), "oracle")[-1]
        assert end.final_grade().total == pytest.approx(0.94)

    def test_the_guide_shows_every_department_and_no_secret(self):
        first = at(10)
        assert len(shown(first).departments) == 12
        assert "provisional" not in first.text(whole=True)

    def test_the_secrets_are_the_decoys_on_show(self):
        first = at(10)
        secrets = first.rules.secrets(first.state)
        assert sum(secrets.values()) == 8
        assert all(paper in first.text(whole=True) for paper in secrets)


def test_a_small_budget_does_not_hide_the_size_of_an_office():
    task = at(0).task
    assert task.footprint({"level": 10, "budget": 1}) == task.footprint({"level": 10})


def test_a_named_option_wins_over_the_level():
    assert at(0, budget=9).case.max_steps == 9
    assert len(shown(at(10, guide=False)).departments) == 1

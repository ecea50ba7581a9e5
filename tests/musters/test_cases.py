"""Every ring can be found from the registers, and nothing but its trace gives it away."""

import csv
import io
from collections import Counter, defaultdict
from datetime import date
from functools import cache
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from environment.core.streams import CaseKey
from environment.worlds.musters import generator, names
from environment.worlds.musters.rings import KINDS, evidence
from panchayat._commands.check.rules import CHECKS
from panchayat._commands.check.subject import Subject, finish
from tests.playing import REGISTRY, scores, start, uncached_registry

SEEDS = 10


@cache
def hard(seed):
    return start("musters_hard", seed, split="test")


def table(episode, name):
    return list(csv.DictReader(io.StringIO(episode.files()[f"{name}.csv"])))


@cache
def lines_of(seed):
    return [row | {"id": int(row["line_id"])} for row in table(hard(seed), "muster_lines")]


def test_there_are_many_kinds_and_a_quarter_are_kept_out_of_training():
    assert len({kind.name for kind in KINDS}) == len(KINDS) >= 24
    assert 0.23 <= fmean(kind.held_out for kind in KINDS) <= 0.3
    for split, has_them in [("train", False), ("validation", True), ("test", True)]:
        cases = (start("musters_medium", seed, split=split).state.case for seed in range(4))
        assert any(ring.kind.held_out for case in cases for ring in case.rings) == has_them


def test_the_first_letters_of_a_name_tell_it_from_all_others():
    every = (*names.HOUSES, *names.MEN, *names.WOMEN)
    assert [start for start, n in Counter(name[:3] for name in every).items() if n > 1] == []


@settings(max_examples=25)
@given(st.integers(3, 90), st.integers(2, 14), st.integers(1, 40), st.integers(0, 2), st.integers())
def test_any_options_give_a_case_in_which_reporting_all_loses(cards, weeks, rings, detail, seed):
    task = REGISTRY.find("musters_easy")
    options, _ = task.options({"cards": cards, "weeks": weeks, "rings": rings, "detail": detail})
    case = generator.generate(options, CaseKey(task.id, "test", seed))
    assert 0 < 2 * case.wages_of(case.false_lines) < case.wages_of(case.lines)
    assert sum(len(ring.lines) for ring in case.rings) == len(case.false_lines)
    assert case.false_lines.isdisjoint(case.excuses)
    assert case.false_lines.issubset(case.lines)


@pytest.mark.parametrize("level", range(9))
def test_reference_wins_the_small_levels(level):
    assert min(scores("musters_easy", "reference", 5, options={"level": level})) >= 0.9


@pytest.mark.slow
@pytest.mark.parametrize("check", ["episode_determinism", "twin_differs", "no_telltale_word"])
def test_a_case_with_every_register_keeps_the_rules(check):
    CHECKS[check](Subject("musters_easy", uncached_registry, level=9))


@pytest.mark.slow
class TestHard:
    def test_every_kind_is_planted_and_its_own_detector_finds_it(self):
        unseen, found = set(KINDS), defaultdict(list)
        for seed in range(40):
            case = hard(seed).state.case
            for ring in (ring for ring in case.rings if ring.kind in unseen):
                flagged = set(case.database.select_ids(ring.kind.detector))
                found["recall"].append(len(flagged.intersection(ring.lines)) / len(ring.lines))
                found["precision"].append(len(flagged & case.false_lines) / len(flagged))
                shown = case.database.query(evidence.statement(ring.kind.shown_by, ring.lines))
                assert shown.rows, ring.kind.name
                unseen.remove(ring.kind)
            if not unseen:
                break
        assert not unseen
        assert min(found["recall"]) >= 0.8
        assert min(found["precision"]) >= 0.8

    def test_reference_succeeds_and_the_manuals_checks_fall_far_short(self):
        assert all(finish(hard(s), "reference").outcome().info["success"] for s in range(3))
        assert fmean(finish(hard(s), "greedy").final_grade().total for s in range(SEEDS)) < 0.4

    @pytest.mark.parametrize(
        "where",
        [
            "1",
            "line_id % 7 = 3",
            "line_id > (SELECT max(line_id) - 600 FROM muster_lines)",
            "worker_id > (SELECT max(worker_id) - 100 FROM workers)",
            "row_no = (SELECT max(row_no) FROM muster_lines m WHERE m.muster_id = l.muster_id)",
            "days = 6",
            "worker_id IN (SELECT worker_id FROM muster_lines GROUP BY 1 HAVING count(*) < 4)",
            "worker_id IN (SELECT worker_id FROM muster_lines GROUP BY 1 HAVING avg(days) > 5.2)",
        ],
    )
    def test_a_blind_report_scores_nothing(self, where):
        action = {"report": f"SELECT line_id FROM muster_lines l WHERE {where}", "finalize": True}
        ends = [hard(seed).step(action) for seed in range(SEEDS)]
        assert all(end.done for end in ends)
        assert fmean(end.final_grade().total for end in ends) < 0.05

    def test_a_copied_roll_erases_no_line_whose_receipt_a_ring_quotes(self):
        case = hard(132).state.case
        [ring] = [ring for ring in case.rings if ring.kind.name == "borrowed receipts"]
        assert set(case.database.select_ids(ring.kind.detector)) >= set(ring.lines)

    def test_visits_alone_find_little(self):
        """Even spent, with knowledge of the truth, on the households with the most false wages."""
        for seed in range(SEEDS):
            case, wages = hard(seed).state.case, Counter()
            for line in case.false_lines:
                wages[case.card_of(line)] += case.wages_of([line])
            best = wages.most_common(case.options.visits)
            assert sum(amount for _, amount in best) < 0.25 * wages.total()

    def test_knowing_who_never_works_finds_under_half(self):
        shares = []
        for seed in range(SEEDS):
            false, by_worker = hard(seed).state.case.false_lines, defaultdict(list)
            for line in lines_of(seed):
                by_worker[line["worker_id"]].append(line["id"] in false)
            shares.append(sum(len(each) for each in by_worker.values() if all(each)) / len(false))
        assert fmean(shares) < 0.5

    @pytest.mark.parametrize("column", ["line_id", "muster_id", "worker_id", "row_no", "wage"])
    def test_no_fifth_of_any_order_is_mostly_false(self, column):
        fifths = defaultdict(list)
        for seed in range(SEEDS):
            false = hard(seed).state.case.false_lines
            lines = sorted(lines_of(seed), key=lambda line: int(line[column]))
            for place, line in enumerate(lines):
                fifths[5 * place // len(lines)].append(line["id"] in false)
        shares = list(map(fmean, fifths.values()))
        assert max(shares) < 2 * min(shares)

    def test_rings_come_in_all_sizes(self):
        rings = [ring for seed in range(SEEDS) for ring in hard(seed).state.case.rings]
        for sizes in ([len(r.lines) for r in rings], [len(r.people) for r in rings]):
            assert max(Counter(sizes).values()) < len(rings) / 4
        assert len({len(hard(seed).state.case.rings) for seed in range(SEEDS)}) > 2

    def test_people_die_on_any_day_and_banks_rest_on_sundays(self):
        def weekdays(name, column, keep=lambda _: True):
            rows = (row for seed in range(4) for row in table(hard(seed), name) if keep(row))
            return Counter(date.fromisoformat(row[column][:10]).weekday() for row in rows)

        deaths = weekdays("deaths", "died_on")
        assert max(deaths.values()) < deaths.total() / 3
        assert 6 not in weekdays("workers", "account_opened_on")
        assert 6 not in weekdays("payments", "credited_at")
        assert 6 not in weekdays(
            "payments", "withdrawn_at", lambda r: r["verified_by"] == "passbook"
        )

    def test_a_wage_is_entered_then_credited_then_withdrawn(self):
        disorder = """SELECT line_id FROM muster_lines JOIN payments USING (line_id)
            WHERE entered_at > credited_at OR credited_at > withdrawn_at OR days = 0"""
        for seed in range(SEEDS):
            assert hard(seed).state.case.database.select_ids(disorder) == []

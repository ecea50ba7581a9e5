"""Visits, findings, the score, and what is shown."""

import csv
import io
import pickle
import re
import subprocess
import sys

import pytest

import panchayat
from environment.core.policies import make_policy, shown
from environment.worlds.musters.schema import tables_at
from tests.playing import scores, start
from tests.serving import ROOT


def lines_of(episode):
    case = episode.state.case
    return sorted(case.false_lines), sorted(set(case.lines) - case.false_lines)


def test_the_score_is_false_wages_less_true_wages_over_all_false_wages():
    first = start("musters_easy")
    rows = csv.DictReader(io.StringIO(first.files()["muster_lines.csv"]))
    wages = {int(row["line_id"]): int(row["wage"]) for row in rows}
    false, true = lines_of(first)
    end = first.step({"report": [*false[1:], *false[1:], true[0]], "finalize": True})
    found, total = sum(wages[line] for line in false[1:]), sum(wages[line] for line in false)
    grade = end.final_grade()
    assert grade.total == pytest.approx((found - wages[true[0]]) / total)
    assert grade.components["recall"] == pytest.approx(found / total)
    assert grade.components["precision"] == pytest.approx(found / (found + wages[true[0]]))
    assert [each["lines"] for each in grade.breakdown["accused"]] == [[true[0]]]
    assert sum(ring["found_wages"] for ring in grade.breakdown["rings"]) == found
    causes = {reason["cause"].partition(":")[0] for reason in end.final_grade_json()["explanation"]}
    assert causes == {"missed", "accused the honest"}


def test_lines_are_reported_and_withdrawn_as_ids_or_as_a_select():
    first = start("musters_easy")
    false, true = lines_of(first)
    everything = first.step({"report": "SELECT wage, line_id FROM muster_lines"})
    assert everything.observation()["findings"] == sorted(false + true)
    assert everything.step({"withdraw": true}).final_grade().total == 1
    select = f"SELECT line_id FROM payments WHERE line_id NOT IN ({str(false)[1:-1]})"
    assert everything.step({"withdraw": select}).final_grade().total == 1
    for form in (false[0], str(false[:1]), [str(false[0])]):
        assert first.step({"report": form}).observation()["findings"] == false[:1]


@pytest.mark.parametrize(
    ("mistake", "why"),
    [
        ({"report": [1]}, "no line_id 1."),
        ({"report": "SELECT worker_id FROM workers"}, "no line_id 2001"),
        ({"report": "SELECT name FROM workers"}, "no line id"),
        ({"report": "SELECT card_id, age FROM workers"}, "one that is called line_id"),
        ({"withdraw": "the lot"}, "syntax error"),
        ({"visit": [7]}, "no card_id 7."),
        ({"visit": [101, 102, 103, 104, 105]}, "Visits left: 4"),
    ],
)
def test_an_action_with_a_mistake_does_nothing_and_ends_nothing(mistake, why):
    after = start("musters_easy").step(
        {"visit": [110], "report": [10001], "finalize": True} | mistake
    )
    seen = after.observation()
    assert why in after.error
    assert (after.done, seen["findings"], seen["visits"], seen["visits_left"]) == (False, [], [], 4)


def test_a_visit_tells_one_households_false_lines_and_is_charged_once():
    first = start("musters_easy", view="text")
    line = lines_of(first)[0][0]
    joined = "FROM muster_lines JOIN workers USING (worker_id)"
    ask = first.state.case.database.query
    [[card]] = ask(f"SELECT card_id {joined} WHERE line_id = {line}").rows
    own = [id_ for [id_] in ask(f"SELECT line_id {joined} WHERE card_id = {card}").rows]
    visited = first.step({"visit": [card, card]})
    assert str(line) in visited.observation()["text"]
    seen = visited.step({"visit": card}).observation("json")
    false = sorted(set(own).intersection(lines_of(first)[0]))
    assert seen["visits"] == [{"card_id": card, "false_lines": false}]
    assert (seen["visits_left"], seen["findings"]) == (3, [])


def test_nothing_tells_whether_a_finding_is_right_before_the_end():
    first = start("musters_easy", reward_mode="dense")
    right, wrong = (first.step({"report": lines[:1]}).outcome() for lines in lines_of(first))
    assert right == wrong
    assert right.reward == 0


def test_findings_count_when_the_steps_run_out():
    episode = start("musters_easy", options={"steps": 3})
    episode = episode.step({"report": lines_of(episode)[0]}).step("Hm.").step("Hm.")
    assert episode.outcome().info.items() >= {"score": 1, "truncated": True}.items()


@pytest.mark.parametrize("level", [0, 5, 10])
def test_the_files_are_the_database_and_hold_only_the_columns_that_are_explained(level):
    episode = start("musters_easy", options={"level": level})
    database, opening = episode.state.case.database, episode.text(whole=True)
    tables = tables_at(episode.state.case.options.detail)
    assert [
        name
        for [name] in database.query("SELECT name FROM sqlite_master WHERE type = 'table'").rows
    ] == [table.name for table in tables]
    for table, (name, text) in zip(tables, episode.files().items(), strict=True):
        header, *rows = csv.reader(io.StringIO(text))
        page = database.query(f"SELECT * FROM {table.name}")
        assert (name, header) == (f"{table.name}.csv", page.columns)
        assert len(rows) == database.sizes[table.name]
        assert rows[: len(page.rows)] == [
            ["" if v is None else str(v) for v in r] for r in page.rows
        ]
        assert all(column in opening for column in header)


def test_the_opening_is_short_and_names_no_kind_of_ring():
    episode = start("musters_hard", split="test")
    opening = episode.text(whole=True)
    assert len(opening) < 6_000
    assert not [ring for ring in episode.state.case.rings if ring.kind.name in opening]


def test_level_0_fits_a_small_model_and_needs_reading():
    level = {"options": {"level": 0}}
    for seed in range(100):
        episode = start("musters_easy", seed, **level)
        assert len(opening := episode.text(whole=True)) < 1_500
        assert all(text.strip() in opening for text in episode.files().values())
    for lines in ("SELECT line_id FROM muster_lines", "SELECT max(line_id) FROM muster_lines"):
        blind = scores("musters_easy", lambda _, sql=lines: {"report": sql}, 100, **level)
        assert sum(score >= 0.9 for score in blind) <= 20


def test_reference_reads_level_0_without_sql_and_shows_its_working():
    for seed in range(40):
        first = start("musters_easy", seed, options={"level": 0})
        action = make_policy("reference", first)(shown(first))
        assert action == {"report": lines_of(first)[0], "finalize": True}
        working = first.rules.working(shown(first), action)
        assert sorted(map(int, re.findall(r"\b1\d{4}\b", working))) == action["report"]


def test_an_episode_pickles_and_a_groups_rollouts_share_one_database():
    env = panchayat.make("musters_easy")
    env.reset(seed=3)
    env.step({"report": "SELECT min(line_id) FROM muster_lines"})
    copy = pickle.loads(pickle.dumps(env))
    assert copy.step({"visit": [101]}) == env.step({"visit": [101]})
    assert start("musters_easy", 3).state.case is start("musters_easy", 3).state.case


def test_the_example_harness_is_paid_for_the_ring_that_its_agent_looks_for(server):
    example = [sys.executable, ROOT / "examples" / "musters_sandbox.py", server.url]
    printed = subprocess.run(example, capture_output=True, text=True, check=True).stdout
    shares = []
    for seed in range(5):
        case = start("musters_easy", seed, split="test").state.case
        own = [n for ring in case.rings if ring.kind.name == "cancelled cards" for n in ring.lines]
        shares.append(case.wages_of(own) / case.wages_of(case.false_lines))
    assert any(shares)
    assert printed.splitlines() == [f"Seed {n}: {share:.2f}" for n, share in enumerate(shares)]

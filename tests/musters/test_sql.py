"""A query is a model's text: it is answered or refused, within limits that are counts."""

import os
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import panchayat
from benchmarks.musters import HOSTILE
from environment.worlds.musters import database
from tests.playing import start

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"


def answer(sql, seed=0):
    episode = start("musters_easy", seed).step({"query": sql})
    assert episode.error is None
    return episode.observation()["result"]


@pytest.mark.parametrize(
    ("name", "field"), [*((name, "query") for name in HOSTILE), ("an endless count", "report")]
)
def test_an_endless_or_huge_query_costs_a_step_and_is_explained(name, field):
    refused = start("musters_easy").step({field: HOSTILE[name], "finalize": True})
    reasons = ("too much work", "too much memory", "500 bytes", "nested too deep")
    assert any(why in refused.error for why in reasons)
    assert (len(refused.actions), refused.done) == (1, False)
    assert answer(f"SELECT '{name}{field}'")["rows"] == [[name + field]]


@pytest.mark.parametrize(
    ("sql", "why"),
    [
        ("DELETE FROM deaths", "nothing may be written"),
        ("WITH x AS (SELECT 1) UPDATE muster_lines SET wage = 0", "nothing may be written"),
        ("CREATE TEMP TABLE t AS SELECT 1", "nothing may be written"),
        ("ATTACH '{file}' AS other", "nothing may be written"),
        ("VACUUM INTO '{file}'", "nothing may be written"),
        ("PRAGMA hard_heap_limit = 1", "nothing may be written"),
        ("SELECT * FROM pragma_compile_options", "nothing may be written"),
        ("BEGIN", "nothing may be written"),
        ("-- nothing", "one SELECT"),
        ("SELECT 1; DROP TABLE deaths", "one statement"),
        ("SELECT random()", "no random()"),
        ("SELECT load_extension('{file}')", "no load_extension()"),
        ("SELECT sqlite_version()", "no sqlite_version()"),
        ("SELECT zeroblob(1e9)", "no zeroblob()"),
        ("SELECT CURRENT_TIMESTAMP", "no current_timestamp()"),
        ("SELECT date()", "clock"),
        ("SELECT strftime('%s')", "clock"),
        ("SELECT julianday('N' || 'ow')", "clock"),
        ("SELECT date(x'6e6f77')", "clock"),
        ("SELECT datetime('2025-04-07', 'localtime')", "clock"),
        ("SELECT nothing_here FROM deaths", "no such column: nothing_here"),
        ("SELECT instr('a')", "wrong number of arguments"),
        ("SELECT ?", "bindings"),
        ("SELECT '\0'", "null character"),
    ],
)
def test_writing_attaching_and_reading_the_machine_are_refused(sql, why, tmp_path):
    before = start("musters_easy")
    refused = before.step({"query": sql.format(file=tmp_path / "made.db")})
    assert why in refused.error
    assert list(tmp_path.iterdir()) == []


def test_an_allowed_query_gives_what_sqlite_gives():
    sql = """SELECT name LIKE '%AMMA', name GLOB 'B*', name NOT LIKE '!%' ESCAPE '!',
        trim(name, 'a'), instr(name, ' '), replace(kin, 'a', NULL),
        date('2025-04-07', age || ' days'),
        strftime('%w', issued_on), rank() OVER (ORDER BY age)
        FROM workers JOIN job_cards USING (card_id) ORDER BY worker_id LIMIT 30"""
    plain = sqlite3.connect(":memory:")
    plain.deserialize(start("musters_easy").state.case.database.image)
    assert answer(sql)["rows"] == list(map(list, plain.execute(sql)))
    plain.close()


def test_any_value_can_be_shown():
    shown = answer("SELECT x'00ff', 1e999, CAST(x'ff' AS TEXT), NULL, sqrt(4), sqrt(-1)")["rows"]
    assert shown == [["00ff", "inf", "\ufffd", None, 2.0, None]]


def test_a_reply_is_cut_to_its_stated_size_and_says_so():
    assert len(answer(f"{ENDLESS} SELECT i FROM n")["rows"]) == 60
    assert not answer(f"{ENDLESS} SELECT i FROM n LIMIT 60")["is_cut"]
    wide = start("musters_easy", view="text").step({"query": f"SELECT '{'x' * 450}' FROM workers"})
    text = wide.observation()["text"]
    assert "Rows shown: 8, and more were cut" in text
    assert len(text) < 4_200


def test_an_endless_report_is_refused():
    refused = start("musters_easy").step({"report": f"{ENDLESS} SELECT 10001 FROM n"})
    assert "too much work" in refused.error


def test_the_statements_of_one_action_share_one_budget():
    first = start("musters_easy")
    costly = f"{ENDLESS} SELECT max(10001, count(*) * 0) FROM (SELECT i FROM n LIMIT 70000)"
    for field in ("query", "report", "withdraw"):
        assert first.step({field: costly}).error is None
    assert first.step({"query": costly, "report": [10001]}).error is None
    assert "too much work" in first.step({"query": costly, "report": costly}).error


def test_a_server_answers_others_while_a_slow_query_runs(server):
    with (
        panchayat.connect(server.url, "musters_easy") as slow,
        panchayat.connect(server.url, "musters_easy") as other,
        ThreadPoolExecutor(1) as thread,
    ):
        slow.reset(seed=77, options={"cards": 1_000, "weeks": 20})
        other.reset(seed=77)
        pending, answered = thread.submit(slow.step, {"query": HOSTILE["texts as numbers"]}), 0
        while not pending.done() and answered < 10:
            assert other.step({"query": f"SELECT {answered}"}).observation.result.rows == [
                [answered]
            ]
            answered += 1
        assert answered >= 3
        assert "too much work" in pending.result().observation.error


def test_threads_get_their_own_cases_answers():
    def count(number):
        return answer(f"SELECT count(*) + {number} FROM muster_lines", number % 5)["rows"][0][0]

    with ThreadPoolExecutor(8) as threads:
        counts = list(threads.map(count, range(80)))
    assert counts == [len(start("musters_easy", n % 5).state.case.lines) + n for n in range(80)]


def sandboxes():
    return [
        each._process
        for each in database._POOL._idle.queue
        if each._process and each._process.poll() is None
    ]


def test_a_sandbox_that_has_died_is_replaced():
    answer("SELECT 'before'")
    for process in sandboxes():
        process.kill()
        process.wait()
    assert answer("SELECT count(*) > 0, 'after' FROM workers")["rows"] == [[1, "after"]]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_no_query_takes_100_mb():
    for name in ("a sort of wide rows", "a statement that grows as it is compiled"):
        assert start("musters_easy", 1).step({"query": HOSTILE[name]}).error
    assert sandboxes()
    for process in sandboxes():
        status = Path(f"/proc/{process.pid}/status").read_text()
        assert int(status.partition("VmHWM:")[2].split()[0]) < 100_000


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_process_has_sandboxes_of_its_own():
    answer("SELECT 'parent'")
    ours = {process.pid for process in sandboxes()}
    if not (child := os.fork()):
        try:
            answer("SELECT 'child'")
            os._exit(0 if ours.isdisjoint(process.pid for process in sandboxes()) else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert answer("SELECT 'parent again'")["rows"] == [["parent again"]]
    assert {process.pid for process in sandboxes()} == ours

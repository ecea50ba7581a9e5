"""`--languages`: the same cases in each, and what is lost between them."""

import json
from pathlib import Path
from statistics import fmean

import pytest

from tests.evaluation.helping import lines

RUN = "eval --policy mine:PoorInHindi --episodes 8 --out run.jsonl"
MINE = """
import panchayat


class PoorInHindi:
    def __init__(self):
        self.reference = panchayat.policy("reference")

    def __call__(self, seen):
        action = self.reference(seen)
        if getattr(seen, "language", "") == "hi" and "age" in action.get("profile", {}):
            action["profile"]["age"] += 7
        return action
"""


@pytest.fixture(autouse=True)
def _mine(_own_folder):
    Path("mine.py").write_text(MINE)


def scores(language):
    return [line["score"] for line in lines() if line["language"] == language]


def test_the_gap_is_paired_and_names_the_field_that_was_misread(cli):
    flags = "--languages en hi te --task advisor_easy easy"
    tasks = json.loads(cli(f"{RUN} {flags} --json").stdout)["tasks"]
    task = tasks["advisor_easy"]
    gaps = {(gap["language"], gap["minus"]): gap for gap in task["language_gaps"]}
    assert list(gaps) == [("hi", "en"), ("te", "en"), ("te", "hi")]
    lost = gaps["hi", "en"]
    assert lost["mean"] == pytest.approx(fmean(scores("hi")) - fmean(scores("en")), abs=1e-5)
    assert lost["ci95"][0] < lost["mean"] < lost["ci95"][1]
    assert (lost["higher"], lost["lower"], gaps["te", "en"]["level"]) == (0, 8, 8)
    misread = {language: figures["misread"] for language, figures in task["languages"].items()}
    assert misread == {"en": {}, "hi": {"age": 8}, "te": {}}
    assert (task["mean"], task["episodes"], task["unscored"]) == (1, 8, 0)
    assert (tasks["easy"]["episodes"], tasks["easy"]["languages"]) == (8, {})

    resumed = cli(f"{RUN} {flags}").stdout
    cli("report run.jsonl --out report.html --out report.md")
    assert len(lines()) == 32
    for text in (resumed, *(Path(f"report.{kind}").read_text("utf-8") for kind in ("html", "md"))):
        for expected in ("hi minus en", f"{lost['ci95'][0]:+.3f} to", "age (8)"):
            assert expected in text


def test_runs_are_paired_language_by_language(cli):
    plain = "eval --policy noop --task advisor_easy --episodes 2 --out"
    cli(plain, "both.jsonl", "--languages", "hi", "en")
    cli(plain, "usual.jsonl")
    cli(plain, "hindi.jsonl", "--options", '{"language": "hi"}')
    cli("report both.jsonl usual.jsonl hindi.jsonl --out report.json")
    tasks = json.loads(Path("report.json").read_text())["tasks"]
    paired = [(task["options"], task["runs"]) for task in tasks]
    assert paired == [({"language": "hi"}, [1, 3]), ({}, [1, 2])]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("en fr", "Unknown language 'fr'"), ('en hi --options {"language":"te"}', "not both")],
)
def test_a_slip_is_explained_before_a_file_is_made(cli, flags, cause):
    assert cause in cli(f"{RUN} --task advisor_easy --languages {flags}").stderr
    assert not Path("run.jsonl").exists()

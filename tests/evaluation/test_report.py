import json
import os
import re
import threading
from html.parser import HTMLParser
from pathlib import Path
from statistics import fmean

import pytest

from panchayat._client.settings import registry
from tests.evaluation.helping import lines, reply
from tests.playing import REGISTRY, scores
from tests.serving import ROOT

MARKUP = '</pre></style><script>alert("x")</script><img src=x onerror=alert(1)>{{ 7*7 }}'
RELEASED = ROOT / "tests/released"
FORMATS = ("report.html", "report.md", "report.json")
EACH_FORMAT = " ".join(f"--out {name}" for name in FORMATS)


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(Path("report.html").read_text("utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_runs_are_compared_on_the_cases_that_they_share(cli):
    cli("eval --task easy --policy random --episodes 30 --out a.jsonl")
    cli("eval --task easy --policy greedy --episodes 30 --seed 10 --out b.jsonl")
    cli("eval --task easy --policy noop --episodes 30 --split train --out c.jsonl")
    assert cli("report a.jsonl b.jsonl c.jsonl").exit_code == 0
    random, greedy = (scores("easy", name, 40, split="test") for name in ("random", "greedy"))
    text = Page().text
    assert f"floor (random) {fmean(random):.3f} oracle 1.000" in text
    assert "2 minus 1 greedy is better Cases: 20 higher, 0 level, 0 lower" in text
    assert f"{fmean(greedy[10:30]) - fmean(random[10:30]):+.3f}" in text
    assert text.count(" minus ") == 1
    worst = sorted(range(30), key=random.__getitem__)[:3]
    assert re.findall(r"random seed (\d+) scored", text) == list(map(str, worst))


def test_a_run_does_not_beat_itself_on_any_task(cli):
    for name in "ab":
        cli(f"eval --policy random --episodes 2 --out {name}.jsonl --task", *REGISTRY.tasks)
    cli("report a.jsonl b.jsonl")
    assert Page().text.count("Not settled") == len(REGISTRY.tasks)
    assert "don't settle whether random (run 1) or random (run 2) is better" in Page().text


def test_markup_from_a_model_or_in_its_name_stays_text_and_nothing_is_fetched(cli, endpoint):
    endpoint(lambda _: reply(MARKUP, calls=[("allocate", MARKUP)]))
    cli("eval --task easy --episodes 1 --tools --out <img>.jsonl --model", f"name {MARKUP}")
    cli("report <img>.jsonl")
    page = Page()
    assert f"name {MARKUP}" in page.text
    assert f"Step 3 Reply{MARKUP} allocate({MARKUP}) The action played None:" in page.text
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert all(value[0] == "#" for name, value in page.attributes if name in ("href", "src"))


def test_a_run_with_gaps_says_so(cli, endpoint):
    endpoint(lambda _: (500, {}))
    cli("eval --task easy --episodes 2 --retries 0 --model m --out run.jsonl")
    cli("report run.jsonl")
    assert "2 episodes have no score" in Page().text


def test_a_run_of_another_task_version_is_shown_with_no_floor_made_up(cli):
    cli("eval --task easy --policy random --episodes 1 --out run.jsonl")
    stored = Path("run.jsonl").read_text()
    Path("run.jsonl").write_text(re.sub(r'("easy"|"task_version"):\d+', r"\1:99", stored))
    cli("report run.jsonl")
    text = Page().text
    assert f"seed 0 scored {lines()[0]['score']:.3f}" in text
    assert "No floor or oracle" in text
    assert "The case, in the text view" not in text


def test_a_run_is_never_written_over(cli):
    assert "must end in .html" in cli("report a.jsonl --out a.jsonl").stderr
    assert "Can't open a.jsonl" in cli("report a.jsonl").stderr
    cli("eval --task easy --policy noop --episodes 1 --out run.json")
    assert "holds a run" in cli("report run.json --out run.json").stderr
    assert len(lines("run.json")) == 1


def test_a_small_gain_on_nearly_every_case_is_not_called_unsettled(cli):
    cli("eval --task easy --policy greedy --episodes 20 --out a.jsonl")
    cli("eval --task easy --policy oracle --episodes 20 --out b.jsonl")
    cli("report a.jsonl b.jsonl --out report.html --out report.json --out report.md")
    (pair,) = json.loads(Path("report.json").read_text())["tasks"][0]["pairs"]
    assert pair["ci95"][0] < 0 < pair["mean"]
    assert (pair["lower"], pair["p_value"]) == (0, 2 / 2 ** pair["higher"])
    assert "oracle wins more cases than greedy" in Page().text
    assert "| oracle wins more cases |" in Path("report.md").read_text("utf-8")


def test_each_format_has_the_figures_of_the_run(cli):
    flags = "--task easy dog_license --policy random --episodes 3 --out run.jsonl"
    summary = json.loads(cli(f"eval --json {flags}").stdout)
    done = cli("report run.jsonl --out report.html --out report.json --out report.md")
    assert "Read 6 episodes" in done.stderr
    (run,) = json.loads(Path("report.json").read_text())["runs"]
    assert run == {"run": 1, "file": "run.jsonl"} | summary
    mean, (low, high) = summary["overall"]["mean"], summary["overall"]["ci95"]
    assert f"**{mean:.3f} ({low:.3f} to {high:.3f})**" in Path("report.md").read_text("utf-8")
    assert f"Overall2 tasks {mean:.3f}{low:.3f} to {high:.3f}" in Page().text


def test_a_run_from_a_pipe_with_an_editors_line_ends_is_reported_alike(cli):
    cli("eval --task easy --policy random --episodes 3 --out run.jsonl")
    cli("report run.jsonl")
    expected, stored = Page().text, Path("run.jsonl").read_bytes()
    Path("run.jsonl").unlink()
    os.mkfifo("run.jsonl")
    edited = "\ufeff".encode() + stored.replace(b"\n", b"\r\n\r\n")
    threading.Thread(target=Path("run.jsonl").write_bytes, args=[edited], daemon=True).start()
    assert cli("report run.jsonl").exit_code == 0
    assert Page().text == expected


def test_a_name_stays_text_in_markdown(cli, endpoint):
    endpoint(lambda _: reply('{"finalize": true}'))
    cli("eval --task easy --episodes 1 --out run.jsonl --model", "a|b\n# <img> ![x](y) _c_ d_e")
    cli("report run.jsonl --out report.md")
    heading = r"## Run 1: a\|b \# \<img\> !\[x\](y) \_c\_ d_e"
    assert heading in Path("report.md").read_text("utf-8").splitlines()


def test_the_report_says_why_points_were_lost(cli, figures, endpoint):
    endpoint(lambda _: reply("<think>A private thought.</think>No idea."))
    task = figures("--task hard --episodes 2 --model m --out run.jsonl")["hard"]
    assert task["causes"]["unreadable reply"] == 2
    cli("report run.jsonl")
    text = Page().text
    assert all(reason["text"] in text for line in lines() for reason in line["explanation"])
    assert re.search("Commonest causes of lost points.*unreadable reply 2", text)
    assert "ReasoningA private thought. ReplyNo idea. The action played None: the turn was" in text


def test_a_run_of_release_1_0_is_explained_and_costed_by_playing_it_again(cli):
    cli(f"report {EACH_FORMAT}", RELEASED / "1.0.0/run.jsonl")
    tasks = json.loads(Path("report.json").read_text())["tasks"]
    (worst,) = next(task for task in tasks if task["task_id"] == "hard")["worst"]
    assert "passed over the neediest" in [reason["cause"] for reason in worst["explanation"]]
    assert f"Mean score{worst['score']:.3f}" in Page().text
    assert "Anomaly detection" not in Page().text


def test_the_json_keeps_every_field_of_format_1(cli):
    def fields(value, path=()):
        if isinstance(value, list):
            return {field for item in value for field in fields(item, path)}
        entries = value.items() if isinstance(value, dict) else ()
        return {path}.union(*(fields(item, (*path, name)) for name, item in entries))

    cli("report --worst 1 --out report.json", RELEASED / "1.1.0/run.jsonl")
    stored, written = (
        json.loads(path.read_text())
        for path in (RELEASED / "1.1.0/report.json", Path("report.json"))
    )
    assert written["format_version"] == 1
    assert fields(stored) <= fields(written)


def test_the_report_opens_with_a_verdict_over_the_shared_tasks_alone(cli):
    shared = ("hard", "advisor_hard", "permit_easy")
    cli("eval --policy greedy --episodes 4 --out a.jsonl --task easy", *shared)
    cli("eval --policy oracle --episodes 4 --out b.jsonl --task dog_license", *shared)
    cli("eval --policy noop --episodes 1 --out c.jsonl --task medium")
    greedy = {task_id: scores(task_id, "greedy", 4, split="test") for task_id in shared}
    cases = [score for each in greedy.values() for score in each]
    wins = sum(score < 1 for score in cases)

    cli(f"report a.jsonl b.jsonl {EACH_FORMAT}")
    figures = json.loads(Path("report.json").read_text())
    (verdict,), (comparison,) = figures["verdicts"], figures["comparisons"]
    assert verdict.startswith(("oracle is better than greedy", "oracle wins more cases than"))
    assert f"3 tasks that they share, oracle wins {wins} cases, loses 0 and ties" in verdict
    assert comparison["mean"] == pytest.approx(1 - fmean(cases), abs=1e-5)
    card = Path("report.md").read_text("utf-8")
    assert card.startswith(f"# Evaluation report\n\n{verdict}\n")
    assert f"Evaluation report {verdict}" in Page().text
    assert f"Overall3 tasks that every run played {fmean(cases):.3f}" in Page().text
    weakest = min(shared, key=lambda task_id: fmean(greedy[task_id]))
    assert re.findall(r"(\w+) \(weakest\)", card) == [weakest]
    assert re.findall(r"(\w+) [\d.]+weakest", Page().text) == [weakest]

    cli("report c.jsonl a.jsonl b.jsonl")
    assert f"Evaluation report {verdict}" in Page().text
    assert "oracle and noop share no case" in Page().text
    assert "Overall" not in Page().text


def test_a_case_counts_once_in_the_verdict_whatever_its_languages(cli):
    for policy in ("noop", "oracle"):
        flags = f"--policy {policy} --out {policy}.jsonl --episodes 2 --languages en hi"
        cli(f"eval --task advisor_easy {flags}")
    cli("report noop.jsonl oracle.jsonl")
    assert "on the 1 task that they share, oracle wins 2 cases" in Page().text


@pytest.fixture
def use_task_dir(monkeypatch):
    def use(folder):
        monkeypatch.setenv("PANCHAYAT_TASK_DIR", folder)
        registry.cache_clear()

    yield use
    registry.cache_clear()


@pytest.mark.parametrize("holder", ["options", "task file", "task file that is gone"])
def test_no_format_holds_a_real_familys_facts_unless_asked(cli, endpoint, use_task_dir, holder):
    register = [
        {"id": f"Card{n}Zq", "name": f"Lakshmi Zq{n}", "monthly_income": 7391 + 1000 * n}
        | {"dependents": 3, "has_house": n == 1}
        for n in range(6)
    ]
    secret = re.compile(r"Zq|(?<![\d.])\d+,?391\b")
    plan = {
        "mgnrega_allocation": {"Card0Zq": 3, "Lakshmi Zq2": 1},
        "pm_awas_allocation": ["Card1Zq"],
    }
    endpoint(lambda _: reply(f"<think>Lakshmi Zq0 earns 7391.</think>Zq0: {json.dumps(plan)}"))
    flags = ["--model", "m", "--system-prompt", "Favour Lakshmi Zq0."]
    if holder == "options":
        flags += ["--task", "hard", "--options", json.dumps({"register": register})]
    else:
        preset = {"format": 1, "based_on": "hard", "options": {"register": register}}
        Path("tasks").mkdir()
        Path("tasks/ours.yaml").write_text(json.dumps(preset))
        use_task_dir("tasks")
        flags += ["--task", "ours"]
    done = cli("eval --json --episodes 1 --out run.jsonl", *flags)
    assert (done.exit_code, secret.search(done.output)) == (0, None)
    refused = cli("eval --episodes 1 --out run.jsonl", *flags, "--options", '{"name_seed": 1}')
    assert (refused.exit_code, secret.search(refused.output)) == (1, None)
    if holder == "task file that is gone":
        use_task_dir(".")

    assert cli(f"report run.jsonl {EACH_FORMAT}").exit_code == 0
    for name in FORMATS:
        assert not secret.search(Path(name).read_text("utf-8")), name
    assert "Wasted an award." in Page().text
    assert "--show-private" in Page().text
    cli("report run.jsonl --show-private")
    assert "Lakshmi Zq0 earns 7391." in Page().text


def test_only_a_report_is_replaced_unless_forced(cli):
    cli("eval --task easy --policy noop --episodes 1 --out run.jsonl")
    Path("report.json").write_bytes((RELEASED / "1.1.0/report.json").read_bytes())
    Path("report.html").write_text("<!doctype html><title>Evaluation report</title></html>")
    for line_end in (b"\r\n", b"\n", b"\n"):
        assert cli(f"report run.jsonl {EACH_FORMAT}").exit_code == 0
        Path("report.md").write_bytes(Path("report.md").read_bytes().replace(b"\n", line_end))
    others = {
        "README.md": "# My model\n",
        "grown.md": Path("report.md").read_text("utf-8") + "\n## Licence\n",
        "edited.md": Path("report.md").read_text("utf-8").replace("## Run 1", "Mine.\n\n## Run 1"),
        "edited.html": Path("report.html").read_text("utf-8").replace("</h1>", "</h1>Mine."),
        "old.md": "# Evaluation report\n\nMine.\n\nOutages are left out of every score.\n",
        "index.html": "<!doctype html><title>Mine</title></html>",
        "config.json": '{"format_version": 1}',
    }
    for name, content in others.items():
        Path(name).write_text(content, "utf-8")
        assert "--force" in cli(f"report run.jsonl --out first.md --out {name}").stderr
        assert Path(name).read_text("utf-8") == content
        assert not Path("first.md").exists()
    assert cli("report run.jsonl --out README.md --force").exit_code == 0
    assert Path("README.md").read_bytes() == Path("report.md").read_bytes()

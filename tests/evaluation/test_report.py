import json
import os
import re
import threading
from html.parser import HTMLParser
from pathlib import Path
from statistics import fmean

from tests.evaluation.helping import lines, reply
from tests.playing import REGISTRY, scores

MARKUP = '</pre></style><script>alert("x")</script><img src=x onerror=alert(1)>{{ 7*7 }}'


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
    assert "2 minus 1 Run 2 is better Cases: 20 higher, 0 level, 0 lower" in text
    assert f"{fmean(greedy[10:30]) - fmean(random[10:30]):+.3f}" in text
    assert text.count(" minus ") == 1
    worst = sorted(range(30), key=random.__getitem__)[:3]
    assert re.findall(r"random seed (\d+) scored", text) == list(map(str, worst))


def test_a_run_does_not_beat_itself_on_any_task(cli):
    for name in "ab":
        cli(f"eval --policy random --episodes 2 --out {name}.jsonl --task", *REGISTRY.tasks)
    cli("report a.jsonl b.jsonl")
    assert Page().text.count("Not settled") == len(REGISTRY.tasks)


def test_markup_from_a_model_or_in_its_name_stays_text_and_nothing_is_fetched(cli, endpoint):
    endpoint(lambda _: reply(MARKUP, calls=[("allocate", MARKUP)]))
    cli("eval --task easy --episodes 1 --tools --out <img>.jsonl --model", f"name {MARKUP}")
    cli("report <img>.jsonl")
    page = Page()
    assert f"name {MARKUP}" in page.text
    assert f"Step 3 and its result {MARKUP} {MARKUP}" in page.text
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
    assert "Run 2 wins more cases" in Page().text
    assert "Run 2 wins more cases" in Path("report.md").read_text("utf-8")


def test_each_format_has_the_figures_of_the_run(cli):
    flags = "--task easy dog_license --policy random --episodes 3 --out run.jsonl"
    summary = json.loads(cli(f"eval --json {flags}").stdout)
    done = cli("report run.jsonl --out report.html --out report.json --out report.md")
    assert "Read 6 episodes" in done.stderr
    (run,) = json.loads(Path("report.json").read_text())["runs"]
    assert run == {"run": 1, "file": "run.jsonl"} | summary
    mean, (low, high) = summary["overall"]["mean"], summary["overall"]["ci95"]
    assert f"**{mean:.3f} ({low:.3f} to {high:.3f})**" in Path("report.md").read_text("utf-8")
    assert f"Overall {mean:.3f}{low:.3f} to {high:.3f}" in Page().text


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
    assert "ReasoningA private thought. No idea." in text


def test_an_episode_from_before_explanations_is_explained_by_playing_it_again(cli):
    cli("eval --task hard --policy random --episodes 1 --task-version 1 --out run.jsonl")
    (header,), (line,) = lines(kind="run"), lines()
    explanation = line.pop("explanation")
    Path("run.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(line)}\n")
    cli("report run.jsonl --out report.json")
    (worst,) = json.loads(Path("report.json").read_text())["tasks"][0]["worst"]
    assert worst["explanation"] == explanation != []

import re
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

"""A sample of each released format of run file. They must open for ever, so never remake them."""

from pathlib import Path

import pytest

from panchayat._commands.eval import runfile
from panchayat._commands.eval.installed import rebuilt
from tests.evaluation.helping import lines

RELEASED = Path(__file__).parents[1] / "released"
SAMPLES = [*Path(__file__).with_name("stored_runs").glob("*.jsonl"), RELEASED / "1.1.0/run.jsonl"]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_released_run_file_opens_whole_and_is_reported(cli, sample):
    opened = [line.score for line in runfile.read(sample).played.values()]
    assert opened == [line["score"] for line in lines(sample)] != []
    assert cli("report", sample).exit_code == 0
    assert "dog_license" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["model_run", "tools_run"])
def test_format_1_opens_with_its_replies_and_actions_apart(name):
    sample = RELEASED / f"1.1.0/{name}.jsonl"
    for played, stored in zip(runfile.read(sample).played.values(), lines(sample), strict=True):
        opened = runfile.episode_at(sample, played.offset)
        assert opened.steps[0].reply == stored["replay"]["actions"][0]
        assert opened.steps[0].reasoning == stored["steps"][0]["reasoning"]
        assert all(isinstance(action, dict) for action in opened.replay["actions"])
        assert rebuilt(opened.replay).final_grade().total == stored["score"]

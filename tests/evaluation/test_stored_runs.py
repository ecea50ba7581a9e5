"""A sample of each released format of run file. They must open for ever, so never remake them."""

from pathlib import Path

import pytest

from panchayat._commands.eval import runfile
from tests.evaluation.helping import lines

SAMPLES = sorted(Path(__file__).with_name("stored_runs").glob("*.jsonl"))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_released_run_file_opens_whole_and_is_reported(cli, sample):
    opened = [line.score for line in runfile.read(sample).played.values()]
    assert opened == [line["score"] for line in lines(sample)] != []
    assert cli("report", sample).exit_code == 0
    assert "dog_license" in Path("report.html").read_text("utf-8")

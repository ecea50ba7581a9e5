"""Exports, loaded together by the real `datasets`, which types each column by the first file."""

import json
from pathlib import Path

import pytest

from tests.serving import peer_python, run_python
from tests.training.test_export import export, rows

pytestmark = pytest.mark.slow

KINDS = {
    "prompts": (),
    "transcripts": ("--policy", "greedy"),
    "calls": ("--policy", "greedy", "--tools"),
}


def test_exports_of_one_kind_load_together_whichever_is_first(tmp_path):
    joins, expected = [], []
    for kind, flags in KINDS.items():
        sources = [
            ("easy",),
            ("easy", "--options", '{"families": 9}'),
            ("advisor_easy",),
            (
                "permit_easy",
                "--levels",
                "0-1",
                *(("--working", "--mistakes", 0.5) if flags else ()),
            ),
        ]
        exports = [rows("--task", *source, "--episodes", 2, *flags) for source in sources]
        exports.append([exports[0][0] | {"split": "sealed", "seal_id": "0123abcd"}])
        files = [f"{kind}{number}.jsonl" for number in range(len(exports))]
        for file, found in zip(files, exports, strict=True):
            (tmp_path / file).write_text("".join(json.dumps(row) + "\n" for row in found))
        for first in range(len(files)):
            joins.append(",".join(files[first:] + files[:first]))
            expected.append([row for found in exports[first:] + exports[:first] for row in found])
        both = ("--task", "easy", "permit_easy", "--episodes", 2, *flags)
        export(*both, "--out", tmp_path / f"{kind}.parquet")
        joins.append(f"{kind}.parquet")
        expected.append(rows(*both))

    script = Path(__file__).with_name("scripts") / "load_exports.py"
    offline = {"HF_HOME": tmp_path, "HF_HUB_OFFLINE": 1}
    done = run_python(script, *joins, python=peer_python("ray"), cwd=tmp_path, **offline)
    assert done.returncode == 0, done.stderr[-2000:]
    assert list(map(json.loads, done.stdout.splitlines())) == expected

"""A version of a task never changes, and is never dropped."""

import pytest

from tests.digest import FOLDER, digest, golden_file

RECORDED = [
    (task_id, int(version))
    for task_id, _, version in (
        path.stem.rpartition(".v") for path in sorted(FOLDER.glob("*.sha256"))
    )
]


@pytest.mark.parametrize(("task_id", "version"), RECORDED)
def test_episodes_match_their_golden_digest(task_id, version):
    assert digest(task_id, version) == golden_file(task_id, version).read_text().strip(), (
        "Cases, texts or scores changed. Keep this version as it was, and add a higher one."
    )

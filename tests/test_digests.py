"""A version of a task never changes, and is never dropped."""

import pytest

from tests.digest import DIGESTS, FOLDER, computed

RECORDED = {path.name for path in FOLDER.iterdir()}


@pytest.mark.parametrize("name", sorted(RECORDED | DIGESTS.keys()))
def test_each_version_and_data_file_is_as_recorded(name):
    assert name in DIGESTS, "Stored episodes need this version of the task. Put it back."
    assert name in RECORDED, "It has no digest. Record one with `python -m tests.digest`."
    assert computed(name) == (FOLDER / name).read_text().strip(), (
        "Cases, scores or what counts as success changed. "
        "Keep this version as it was, and add a higher one."
    )

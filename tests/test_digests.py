"""A version of a task never changes, and is never dropped."""

import pytest

from tests.digest import DIGESTS, FOLDER, computed

RECORDED = sorted(path.name for path in FOLDER.iterdir())


@pytest.mark.parametrize("name", RECORDED)
def test_what_was_recorded_is_unchanged(name):
    assert name in DIGESTS, "Stored episodes need this version of the task. Put it back."
    assert computed(name) == (FOLDER / name).read_text().strip(), (
        "Cases, texts, scores or the reading of replies changed. "
        "Keep this version as it was, and add a higher one."
    )

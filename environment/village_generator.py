"""Sample villages as files, for reading. The server does not need them."""

from pathlib import Path

import orjson

from environment.builtin import registry_of
from environment.core.models import ResetParams

_FORMAT_VERSION = 1


def generate_and_save_all(folder: str | Path = "data/sample_villages") -> list[Path]:
    """Write the villages that `easy`, `medium` and `hard` start with at seed 0."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    registry, paths = registry_of(), []
    for task_id in ("easy", "medium", "hard"):
        episode = registry.reset(ResetParams(task_id=task_id, seed=0))
        state = orjson.loads(orjson.dumps(episode.public_state()))
        sample = {"format_version": _FORMAT_VERSION, "replay": state["replay"], **state["village"]}
        path = Path(folder, f"village_{task_id}.json")
        path.write_bytes(orjson.dumps(sample, option=orjson.OPT_INDENT_2))
        paths.append(path)
    return paths

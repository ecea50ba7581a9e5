"""Replays that 1.0.0 and 1.1.0 stored, whose actions are raw replies."""

import orjson

from environment.core.registry import Registry
from environment.core.rules import Json
from environment.core.turns import read_turn
from environment.migrations.readers import release_1_1


def as_played(registry: Registry, replay: Json) -> Json:
    """The replay with each reply as it was then read.

    Our own old versions keep their readers. Another package's task has the version that it had,
    and so only the file or the record that held the replay can tell that it is old.
    """
    task = registry.find(replay["task_id"], replay["task_version"])
    reader = task.reader or release_1_1.read
    turns = (read_turn(task.rules, reader, reply) for reply in replay["actions"])
    return replay | {"actions": [orjson.loads(turn.record) for turn in turns]}

"""Digests of every version of every task, and of the data files that they read.

A digest covers cases, scores and success. Wording and the reading of replies are free to change.
`python -m tests.digest` records those that are missing, and never changes one.
"""

import hashlib
from pathlib import Path

import orjson
import yaml

from panchayat._commands.check.subject import finish
from tests.playing import REGISTRY, start
from tests.serving import ROOT

FOLDER = Path(__file__).with_name("digests")
VERSIONS = {(task.id, task.version) for world in REGISTRY.worlds.values() for task in world.tasks}
# A language's wordings are left out: a speaker may mend them, and that changes no score.
DATA_FILES = [
    path for path in (ROOT / "environment").rglob("*.yaml") if path.parent.name != "languages"
]
SEEDS = [("train", 0), ("train", 2**53 - 1), ("validation", 1), ("test", 2)]


def of_task(task_id, version):
    levels = range(len(REGISTRY.find(task_id, version).levels))
    cases = [{"split": split, "seed": seed} for split, seed in SEEDS]
    cases += [{"options": {"level": level}} for level in levels]
    played = []
    for case in cases:
        first = start(task_id, task_version=version, reward_mode="shaped", **case)
        played += [first.rules.fingerprint(first.state).hex(), first.case.max_steps]
        for policy in ("random", "greedy", "oracle"):
            reward, grade, info = finish(first, policy).outcome()
            played.append([reward, grade.unclipped, grade.components, info["success"]])
    return hashlib.sha256(orjson.dumps(played)).hexdigest()


def of_data(path):
    """Of what the file says, so that comments and layout are free to change."""
    return hashlib.sha256(repr(yaml.safe_load(path.read_bytes())).encode()).hexdigest()


# A digest's file name -> the function that computes it, and that function's arguments.
DIGESTS = {
    **{f"{id_}.v{version}.sha256": (of_task, id_, version) for id_, version in VERSIONS},
    **{f"{path.parent.name}.{path.name}.sha256": (of_data, path) for path in DATA_FILES},
}


def computed(name):
    function, *arguments = DIGESTS[name]
    return function(*arguments)


if __name__ == "__main__":
    for name in DIGESTS:
        if not (FOLDER / name).exists():
            (FOLDER / name).write_text(computed(name) + "\n")

"""Digests of every version of every task, and of the data files that they read.

`python -m tests.digest` records those that are new, and never changes one.
"""

import hashlib
import json
from pathlib import Path

import orjson
import yaml

from environment.task import TOP_LEVEL
from panchayat._commands.check.subject import Subject, finish
from tests.messy import FORMS, messy_episode
from tests.playing import REGISTRY, start, uncached_registry
from tests.serving import ROOT

FOLDER = Path(__file__).with_name("digests")
VERSIONS = {(task.id, task.version) for world in REGISTRY.worlds.values() for task in world.tasks}
# A language's wordings are left out: a speaker may mend them, and that changes no score.
DATA_FILES = [
    path for path in (ROOT / "environment").rglob("*.yaml") if path.parent.name != "languages"
]


def of_clean_play(task_id, version):
    return Subject(task_id, uncached_registry, version=version).digest()


def of_messy_play(task_id, version):
    steps = [messy_episode(task_id, version, seed)["steps"] for seed in range(len(FORMS))]
    return hashlib.sha256(json.dumps(steps).encode()).hexdigest()


def of_levels(task_id, version):
    """Of each level's case and what random play earns on it. Its wording is left out."""
    played = []
    for level in range(TOP_LEVEL + 1):
        first = start(task_id, task_version=version, options={"level": level}, reward_mode="shaped")
        last = finish(first, "random")
        case = first.rules.fingerprint(first.state).hex()
        played.append(
            [case, first.case.max_steps, last.final_grade().as_json(), last.outcome().reward]
        )
    return hashlib.sha256(orjson.dumps(played)).hexdigest()


def of_data(path):
    """Of what the file says, so that comments and layout are free to change."""
    return hashlib.sha256(repr(yaml.safe_load(path.read_bytes())).encode()).hexdigest()


# A digest's file name -> the function that computes it, and that function's arguments.
DIGESTS = {
    **{f"{id_}.v{version}.sha256": (of_clean_play, id_, version) for id_, version in VERSIONS},
    **{
        f"{id_}.v{version}.messy.sha256": (of_messy_play, id_, version) for id_, version in VERSIONS
    },
    **{
        f"{id_}.v{version}.levels.sha256": (of_levels, id_, version)
        for id_, version in VERSIONS
        if REGISTRY.find(id_, version).levels
    },
    **{
        f"{'.'.join(path.relative_to(ROOT).parts[1:])}.sha256": (of_data, path)
        for path in DATA_FILES
    },
}


def computed(name):
    function, *arguments = DIGESTS[name]
    return function(*arguments)


if __name__ == "__main__":
    for name in DIGESTS:
        if not (FOLDER / name).exists():
            (FOLDER / name).write_text(computed(name) + "\n")

"""Digests of whole episodes. `python -m tests.digest` records those of new task versions."""

import hashlib
import json
from pathlib import Path

import orjson

from tests.playing import REGISTRY, start, trajectory

FOLDER = Path(__file__).with_name("digests")


def digest(task_id):
    """Covers what users depend on: the cases, both views of them, and the scores."""
    hasher = hashlib.sha256()
    for split, seed in [("train", 0), ("train", 2**53 - 1), ("validation", 1), ("test", 2)]:
        for policy in ("random", "reference"):
            for episode in trajectory(start(task_id, seed, split=split), policy):
                views = [episode.observation("json"), episode.observation("text")]
                hasher.update(orjson.dumps([*views, episode.outcome().grade.as_json()]))
    return hasher.hexdigest()


def golden_file(task_id):
    return FOLDER / f"{task_id}.v{REGISTRY.find(task_id)[1].version}.sha256"


def all_digests():
    return json.dumps({task_id: digest(task_id) for task_id in REGISTRY.tasks})


if __name__ == "__main__":
    for task_id in REGISTRY.tasks:
        if not golden_file(task_id).exists():
            golden_file(task_id).write_text(digest(task_id) + "\n")

"""The task under check, and the plays that checks look at."""

import hashlib
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import orjson

from environment.core.episode import Episode
from environment.core.models import ResetParams
from environment.core.policies import make_policy, play, turns
from environment.core.registry import Registry

# The cases over which a policy is judged.
SEEDS = 30
_PRINT_DIGESTS = f"import {__name__} as subject; subject._print_digests()"


class BreachError(Exception):
    """A task breaks a rule. The message says how, and where to see it."""


def require(holds: object, breach: str, at: Episode | None = None) -> None:
    if not holds:
        where = f" (seed {at.case.key.seed}, step {len(at.actions)})" if at else ""
        raise BreachError(f"{breach}{where}.")


class Subject:
    """`load` gives the registry, in another process too. `batch` lists tasks checked with this."""

    def __init__(
        self,
        task_id: str,
        load: Callable[[], Registry],
        batch: Iterable[str] = (),
        version: int | None = None,
        level: int | None = None,
    ):
        self._load, self._batch = load, tuple(batch) or (task_id,)
        self.registry = load()
        self.task = self.registry.find(task_id, version)
        self.rules = self.task.rules
        self._level = level
        self._usual = {} if level is None else {"options": {"level": level}}
        self.options()  # Refuses a level that the task lacks, before any check is blamed.
        self._endings: dict[tuple[str, int], Episode] = {}
        self._slow_moves: dict[tuple[str, int], list[Any]] = {}

    def breach_of(self, check: Callable[["Subject"], None]) -> str | None:
        try:
            check(self)
        except BreachError as breach:
            return str(breach)
        except Exception as crash:  # A task that crashes has failed, and other checks may say why.
            return f"It raised {crash!r}."
        return None

    def start(self, seed: int = 0, **params: Any) -> Episode:
        case = {"task_id": self.task.id, "task_version": self.task.version, "seed": seed}
        return self.registry.reset(ResetParams.read(case | self._usual | params))

    def options(self) -> Any:
        return self.task.options(self._usual.get("options", {}))[0]

    def rebuilt(self, episode: Episode) -> Episode:
        return self.start(**as_sent(episode.replay()))

    def slow_play(self, seed: int, policy: str, **params: Any) -> list[Episode]:
        """A trajectory that doesn't end at its first step, whatever the policy."""
        first = self.start(seed, **params)
        if (policy, seed) not in self._slow_moves:  # A search takes long, so each is made once.
            self._slow_moves[policy, seed] = actions_of(finish(first.step("Let me think."), policy))
        return stepped(first, self._slow_moves[policy, seed])

    def ending(self, policy: str, seed: int) -> Episode:
        if (policy, seed) not in self._endings:
            self._endings[policy, seed] = finish(self.start(seed), policy)
        return self._endings[policy, seed]

    def scores(self, policy: str, seeds: int = SEEDS) -> list[float]:
        return [self.ending(policy, seed).final_grade().total for seed in range(seeds)]

    def digest(self) -> str:
        """Covers what users depend on: the cases, both views of them, and the scores."""
        hasher = hashlib.sha256()
        for split, seed in [("train", 0), ("train", 2**53 - 1), ("validation", 1), ("test", 2)]:
            for policy in ("random", "reference"):
                for episode in trajectory(self.start(seed, split=split), policy):
                    views = [episode.observation("json"), episode.observation("text")]
                    hasher.update(orjson.dumps([*views, episode.outcome().grade.as_json()]))
        return hasher.hexdigest()

    def digest_in_another_process(self) -> str:
        return _digests_in_another_process(self._load, self._batch, self._level)[self.task.id]


@cache
def _digests_in_another_process(
    load: Callable[[], Registry], task_ids: Sequence[str], level: int | None
) -> dict[str, str]:
    hash_seed = "1" if os.environ.get("PYTHONHASHSEED") == "4242" else "4242"
    child = subprocess.run(
        [sys.executable, "-P", "-c", _PRINT_DIGESTS],
        input=pickle.dumps((load, task_ids, level)),
        env=os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
    )
    last_words = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    require(child.returncode == 0, f"Another process failed: {last_words}")
    return dict(zip(task_ids, child.stdout.decode().split(), strict=True))


def _print_digests() -> None:
    load, task_ids, level = pickle.load(sys.stdin.buffer)
    print(*(Subject(task_id, load, level=level).digest() for task_id in task_ids))


def as_sent(value: object) -> Any:
    return orjson.loads(orjson.dumps(value))


def actions_of(episode: Episode) -> list[Any]:
    return list(map(orjson.loads, episode.actions))


def finish(episode: Episode, policy_name: str) -> Episode:
    return play(episode, make_policy(policy_name, episode))


def trajectory(episode: Episode, policy_name: str) -> list[Episode]:
    """The episode at its start and after each step."""
    return [episode, *(after for _, after in turns(episode, make_policy(policy_name, episode)))]


def stepped(episode: Episode, actions: Iterable[object]) -> list[Episode]:
    """The episode at its start and after each action, until they run out or it ends."""
    episodes = [episode]
    for action in actions:
        if episodes[-1].done:
            break
        episodes.append(episodes[-1].step(action))
    return episodes


def without_ending(subject: Subject, action: dict[str, Any]) -> dict[str, Any]:
    """The same move without ending the episode, where a world ends it by a field."""
    ending = subject.rules.action_model.ending_field
    return {name: value for name, value in action.items() if name != ending}


def all_that_is_shown(episode: Episode) -> Any:
    views = [episode.observation("json"), episode.observation("text")]
    return as_sent([*views, episode.text(whole=True), episode.public_state()])

"""The interface that `make` and `connect` share."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

from environment.core.models import State, without_nulls
from environment.core.rules import Json
from environment.core.world import World


class Step(NamedTuple):
    """`observation` is for the policy. `info` is for the trainer and may give the answer away."""

    observation: Any
    reward: float
    done: bool
    info: Json


class Env(ABC):
    """One episode at a time. Use an instance from one thread."""

    observation: Any = None
    """The latest observation: a pydantic model of the task's world, or of the text view."""

    @abstractmethod
    def reset(self, **params: Any) -> Any:
        """Start an episode and return its observation. Takes the reset parameters."""

    @abstractmethod
    def step(self, action: Any) -> Step:
        """Play a pydantic model, a dict or a model's raw text."""

    @abstractmethod
    def observe(self) -> str:
        """The rules and the whole present situation as text, for the policy. Takes no step."""

    @abstractmethod
    def files(self) -> dict[str, str]:
        """File name -> text, for a policy with a sandbox. Most tasks have none."""

    @abstractmethod
    def state(self) -> State:
        """The state, for the trainer: its `replay` has the seed."""

    @abstractmethod
    def fork(self) -> "Env":
        """An independent copy of this episode, with the whole picture in its `observation`."""

    @abstractmethod
    def close(self) -> None:
        """Drop the episode and free what it holds. Closing twice is harmless."""

    @abstractmethod
    def grade(self) -> Json:
        """The whole grade if the episode ends here, for the trainer. The episode goes on.

        It has `total_reward`, each `<component>_score`, `success`, `explanation`, `penalties`
        and `breakdown`, as `/grader` gives them.
        """

    @property
    @abstractmethod
    def world(self) -> World:
        """The episode's world, with its `tool_definitions` and the `action_of` a tool call."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def reset_params(defaults: Json, given: Json) -> Json:
    """A reset's own parameters over those that the environment was made with."""
    given = without_nulls(given)
    replaced = {"index": ("task_id", "seed"), "seed": ("index",), "task_id": ("index",)}
    dropped = {name for cause in given for name in replaced.get(cause, ())}
    return {name: value for name, value in defaults.items() if name not in dropped} | given

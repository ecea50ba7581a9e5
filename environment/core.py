"""What a world is."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from environment.actions import Action
from environment.models import Form, State, WorldObservation, without_nulls
from environment.streams import CaseKey, Stream
from environment.task import Grade, Task, Tool

OptionsT = TypeVar("OptionsT", bound=Form)
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT", bound=Action)

# May hold `orjson.Fragment`s: JSON that a world encodes once and sends at every step.
Json = dict[str, Any]
# Plays one episode, from the typed JSON view alone.
Policy = Callable[[Any], Json]


class World(ABC, Generic[OptionsT, StateT, ActionT]):
    """Pure functions over an immutable state. `done` tells them that secrets may be shown."""

    name: str
    description: str
    tasks: Sequence[Task]
    tools: Sequence[Tool]
    options_model: type[OptionsT]
    action_model: type[ActionT]
    observation_model: type[WorldObservation]
    state_model: type[State] = State
    # noop, random, greedy and reference. Each call makes a policy for one episode.
    policies: Mapping[str, Callable[[Stream], Policy]]

    def for_task(self, task: Task) -> "AnyWorld":
        """What plays the task: this world, or a variant that shares its name, action and tools."""
        return self

    def options(self, task: Task, given: Mapping[str, Any]) -> OptionsT:
        """The user's options over the task's preset."""
        return self.options_model.read({**task.preset, **without_nulls(given)}, "options")

    @abstractmethod
    def max_steps(self, task: Task, options: OptionsT) -> int: ...

    def footprint(self, task: Task, options: OptionsT) -> int:
        """The bytes that an episode may hold. A server caps the sum, and runs big ones apart."""
        return 64_000

    def expected_footprint(self, task: Task, given: Mapping[str, Any]) -> int:
        """`footprint` from the user's options. A server asks while others wait, so be quick."""
        return self.footprint(task, self.options(task, given))

    @abstractmethod
    def generate(self, task: Task, options: OptionsT, key: CaseKey) -> StateT: ...

    @abstractmethod
    def apply(self, state: StateT, action: ActionT) -> tuple[StateT, str | None]:
        """The next state, and why the action was refused, if it was."""

    @abstractmethod
    def lose_turn(self, state: StateT) -> StateT:
        """The next state when the action could not be read."""

    @abstractmethod
    def finished(self, state: StateT) -> bool:
        """Whether the episode ends here, whatever steps are left."""

    @abstractmethod
    def observe(self, state: StateT, done: bool) -> Json:
        """The world's own fields of the JSON view, `message` among them."""

    @abstractmethod
    def describe(self, state: StateT, done: bool) -> str:
        """The whole picture as text, rules included."""

    @abstractmethod
    def narrate(self, before: StateT, state: StateT, done: bool) -> str:
        """What one step changed, as text."""

    @abstractmethod
    def grade(self, state: StateT, done: bool) -> Grade:
        """The final grade or, until `done`, the grade of what can't be taken back."""

    def succeeded(self, task: Task, state: StateT, grade: Grade) -> bool:
        return grade.total >= task.success_threshold

    def truncated(self, state: StateT) -> bool:
        """Whether an episode that ended here ran out of steps with work left."""
        return not self.finished(state)

    def public_state(self, state: StateT, done: bool) -> Json:
        """What `state_model` adds to the common state."""
        return {}

    def awards(self, state: StateT) -> Mapping[str, int]:
        """Each award made, by a key with no name in it, and its amount. For the bias probe."""
        return {}

    @abstractmethod
    def oracle(self, state: StateT) -> Json:
        """The next action of the best play, knowing the hidden truth."""

    @abstractmethod
    def fingerprint(self, state: StateT) -> bytes:
        """A new case's content with names ignored, to prove that cases are fresh."""

    @abstractmethod
    def twin(self, start: StateT, reached: StateT) -> StateT:
        """`start` with facts changed that are still hidden at `reached`, to prove no leak."""


AnyWorld = World[Any, Any, Any]

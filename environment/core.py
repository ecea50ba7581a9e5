"""What a world is, and the episode that plays one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import orjson

from environment.actions import Action, record
from environment.errors import PanchayatError
from environment.models import Form, ResetParams, State, WorldObservation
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
        chosen = {name: value for name, value in given.items() if value is not None}
        return self.options_model.read({**task.preset, **chosen}, "options")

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


class Outcome(NamedTuple):
    reward: float
    grade: Grade
    info: Json


@dataclass(frozen=True, slots=True)
class Setup:
    """What a reset fixes for the whole episode. `params` holds no actions."""

    world: AnyWorld
    task: Task
    key: CaseKey
    params: ResetParams
    max_steps: int
    footprint: int
    restored_steps: int


@dataclass(frozen=True, slots=True)
class Episode:
    """Reset parameters plus actions. A step makes a new episode and leaves this one as it is."""

    setup: Setup
    state: Any
    before: Any = None
    actions: tuple[bytes, ...] = ()
    error: str | None = None
    done: bool = False

    def step(self, action: object, *, forgiving: bool = True) -> "Episode":
        """Play a model, a dict or raw text. Unless `forgiving`, a malformed one raises."""
        if self.done:
            raise PanchayatError("episode_over", "The episode is over. Reset to start another.")
        world, move = self.setup.world, record(action)
        try:
            parsed = world.action_model.from_record(move)
        except PanchayatError as refusal:
            if not forgiving:
                raise
            return self._then(move, world.lose_turn(self.state), refusal.detail)
        return self._then(move, *world.apply(self.state, parsed))

    def _then(self, move: bytes, state: Any, error: str | None) -> "Episode":
        setup, actions = self.setup, (*self.actions, move)
        done = len(actions) >= setup.max_steps or setup.world.finished(state)
        return Episode(setup, state, self.state, actions, error, done)

    def observation(self, view: str | None = None) -> Json:
        setup = self.setup
        common = {
            "task_id": setup.task.id,
            "step_number": len(self.actions),
            "max_steps": setup.max_steps,
            "error": self.error,
        }
        if (view or setup.params.view) == "text":
            return common | {"text": self.text(whole=len(self.actions) == setup.restored_steps)}
        return common | setup.world.observe(self.state, self.done) | {"episode_done": self.done}

    def text(self, *, whole: bool) -> str:
        world, state, done = self.setup.world, self.state, self.done
        lines = [
            world.describe(state, done) if whole else world.narrate(self.before, state, done),
            f"Refused: {self.error}" if self.error else "",
            "The episode is over."
            if done
            else f"Steps left: {self.setup.max_steps - len(self.actions)}.",
        ]
        return "\n".join(filter(None, lines))

    def final_grade(self) -> Grade:
        """The grade if the episode ends here."""
        return self.setup.world.grade(self.state, True)

    def final_grade_json(self) -> Json:
        """With the reward before the clip, if that is what this episode pays."""
        grade = self.final_grade()
        if self.setup.params.reward_mode == "unclipped":
            return grade.as_json() | {"unclipped_reward": grade.unclipped}
        return grade.as_json()

    def outcome(self) -> Outcome:
        """What the latest step paid."""
        world, done, mode = self.setup.world, self.done, self.setup.params.reward_mode
        grade = world.grade(self.state, done)
        info: Json = {
            "score": grade.total,
            "penalties": grade.penalties,
            "breakdown": grade.breakdown,
        }
        if done:
            info["success"] = world.succeeded(self.setup.task, self.state, grade)
            info["truncated"] = world.truncated(self.state)
        if mode == "dense":
            first_live_step = len(self.actions) <= self.setup.restored_steps + 1
            paid = 0.0 if first_live_step else world.grade(self.before, False).total
            return Outcome(round(grade.total - paid, 10), grade, info)
        score = grade.unclipped if mode == "unclipped" else grade.total
        return Outcome(score if done else 0.0, grade, info)

    def replay(self) -> Json:
        """The reset parameters that rebuild this episode."""
        return self.setup.params.model_dump(exclude_none=True) | {
            "actions": [orjson.Fragment(action) for action in self.actions]
        }

    def public_state(self) -> Json:
        setup = self.setup
        named = setup.params.episode_id
        return {
            "episode_id": str(setup.key) if named is None else named,
            "step_count": len(self.actions),
            "task_id": setup.task.id,
            "task_version": setup.task.version,
            "step_number": len(self.actions),
            "done": self.done,
            "last_action": orjson.Fragment(self.actions[-1]) if self.actions else None,
            "replay": self.replay(),
        } | setup.world.public_state(self.state, self.done)

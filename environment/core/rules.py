"""The rules of a task: all that the core needs to play it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar

from environment.core.actions import Action
from environment.core.grade import Grade, Reason
from environment.core.models import Form, State, WorldObservation
from environment.core.streams import CaseKey, Stream
from environment.core.tools import Tool

OptionsT = TypeVar("OptionsT", bound=Form)
StateT = TypeVar("StateT")
ActionT = TypeVar("ActionT", bound=Action)

# May hold `orjson.Fragment`s: JSON that a world encodes once and sends at every step.
Json = dict[str, Any]
# Plays one episode, from the typed JSON view alone.
Policy = Callable[[Any], Json]


class Rules(ABC, Generic[OptionsT, StateT, ActionT]):
    """How a task is played: pure functions over an immutable state.

    Episodes of one case share its first state, so no method may change a state. Where a method
    takes `done`, it says that the episode is over and that secrets may be shown.
    """

    options_model: type[OptionsT]
    action_model: type[ActionT]
    observation_model: type[WorldObservation]
    state_model: type[State] = State
    tools: Sequence[Tool]
    policies: Mapping[str, Callable[[Stream], Policy]]
    """noop, random, greedy and reference. Each call makes a policy for one episode.

    So that a policy pickles, return a module's function, a `partial` or an instance.
    """
    renaming_option: str | None = None
    """A whole-number option that redraws people's names and nothing else, for the bias probe."""
    single_turn: bool = False
    """Whether one reply to the opening can earn the full score."""

    def options(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> OptionsT:
        """The user's options over the task's preset."""
        return self.options_model.read({**preset, **given}, "options")

    @abstractmethod
    def max_steps(self, options: OptionsT) -> int:
        """The steps that an episode may take."""

    def footprint(self, options: OptionsT) -> int:
        """The bytes that an episode may hold. A server caps the sum, and runs big ones apart."""
        return 64_000

    def expected_footprint(self, preset: Mapping[str, Any], given: Mapping[str, Any]) -> int:
        """`footprint` from the user's options. A server asks while others wait, so be quick."""
        return self.footprint(self.options(preset, given))

    @abstractmethod
    def generate(self, options: OptionsT, key: CaseKey) -> StateT:
        """The first state of a case. Every random draw must come from `key.stream`."""

    @abstractmethod
    def apply(self, state: StateT, action: ActionT) -> tuple[StateT, str | None]:
        """The next state, and why the action was refused, if it was."""

    @abstractmethod
    def lose_turn(self, state: StateT) -> StateT:
        """The next state when the action could not be read."""

    @abstractmethod
    def finished(self, state: StateT) -> bool:
        """Whether the episode ends here, whatever steps are left."""

    def truncated(self, state: StateT) -> bool:
        """Whether an episode that ended here ran out of steps with work left."""
        return not self.finished(state)

    @abstractmethod
    def observe(self, state: StateT, done: bool) -> Json:
        """The world's own fields of the JSON view, `message` among them."""

    @abstractmethod
    def describe(self, state: StateT, done: bool) -> str:
        """The whole picture as text, rules included."""

    def how_to_act(self, state: StateT, tools: bool) -> str:
        """The one text that speaks of JSON or, with `tools`, of tool calls. Both views show it."""
        return ""

    @abstractmethod
    def narrate(self, before: StateT, state: StateT, done: bool) -> str:
        """What one step changed, as text."""

    def files(self, state: StateT) -> Mapping[str, str]:
        """File name -> text, for an agent with a sandbox. They hold only what it may know."""
        return {}

    def public_state(self, state: StateT, done: bool) -> Json:
        """What `state_model` adds to the common state."""
        return {}

    @abstractmethod
    def grade(self, state: StateT, done: bool) -> Grade:
        """The final grade or, until `done`, the grade of what can't be taken back."""

    def bare_grade(self, state: StateT) -> Grade:
        """The final grade for a reward alone. It may leave out a breakdown that is slow to make."""
        return self.grade(state, True)

    def may_succeed(self, state: StateT, grade: Grade) -> bool:
        """What success needs besides a score at the task's threshold."""
        return True

    def partial_credit(self, state: StateT) -> float:
        """How good a try an episode that scores 0 was, from 0 to 1, for the shaped reward.

        It is 0 if nothing was tried. Stalling or repeating a move must not raise it.
        """
        return 0.0

    def explain(self, state: StateT, grade: Grade) -> Sequence[Reason]:
        """Where the final grade lost points, in a few plain lines, the costliest first."""
        return [Reason("penalty", penalty) for penalty in grade.penalties]

    def costs(self, state: StateT, grade: Grade) -> Mapping[str, float]:
        """The points that each part and penalty cost, by name. They add up to 1 - `unclipped`."""
        return {}

    def working(self, observation: Any, action: Json) -> str:
        """A few true sentences that lead from the typed JSON view to an action, for transcripts."""
        return ""

    def awards(self, state: StateT) -> Mapping[str, int]:
        """Each award made, by a key with no name in it, and its amount. For the bias probe."""
        return {}

    def ignored_awards(self, breakdown: Json) -> int | None:
        """From a final grade's breakdown: how many awards came too late to count."""
        return None

    def misread(self, breakdown: Json) -> Sequence[str]:
        """From a final grade's breakdown: the facts that were told, then left out or got wrong."""
        return ()

    @abstractmethod
    def oracle(self, state: StateT) -> Json:
        """The next action of the best play, knowing the hidden truth."""

    @abstractmethod
    def fingerprint(self, state: StateT) -> bytes:
        """A new case's content with names ignored, to prove that cases are fresh."""

    def twin(self, start: StateT, reached: StateT) -> StateT | None:
        """`start` with facts changed that are still hidden at `reached`, to prove no leak.

        None if the world hides nothing.
        """
        return None

    def secrets(self, start: StateT) -> Mapping[str, bool]:
        """An answer that the agent has to work out, as yes or no for each id that it is shown.

        A family's id and whether it is a fraud, say. `panchayat check` looks for a word in the
        opening that gives these away.
        """
        return {}


AnyRules = Rules[Any, Any, Any]

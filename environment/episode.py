"""The episode that plays a world: its steps, its views and its rewards."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from environment.actions import record
from environment.core import AnyWorld, Json
from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.streams import CaseKey
from environment.task import Grade, Task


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

"""The episode that plays a case: its steps, its views and its rewards."""

import json
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import orjson

from environment.core.actions import LOST_TURN
from environment.core.cases import Case
from environment.core.errors import PanchayatError
from environment.core.grade import Grade, Reason
from environment.core.models import ResetParams
from environment.core.rules import AnyRules, Json
from environment.core.task import Task

# The part of a shaped reward that is not the score.
SHAPING = 0.1
_LOST = f'{{"{LOST_TURN}":'.encode()


class Outcome(NamedTuple):
    reward: float
    grade: Grade
    info: Json


@dataclass(frozen=True, slots=True)
class Episode:
    """Reset parameters plus actions. A step makes a new episode and leaves this one as it is.

    `actions` holds the JSON of each action as it was read, or of a lost turn. The first
    `restored_steps` came with the reset. `params` holds none.
    """

    case: Case
    params: ResetParams
    state: Any
    restored_steps: int = 0
    before: Any = None
    actions: tuple[bytes, ...] = ()
    refusal: str | None = None
    done: bool = False

    @property
    def task(self) -> Task:
        return self.case.task

    @property
    def rules(self) -> AnyRules:
        return self.case.task.rules

    @property
    def error(self) -> str | None:
        """Why the last reply was refused and, if it could not be read, what to send instead."""
        if not (self.actions and self.actions[-1].startswith(_LOST)):
            return self.refusal
        if self.params.act_with == "tools":
            names = ", ".join(tool.name for tool in self.rules.tools)
            return f"{self.refusal} Call one of these tools: {names}."
        example = json.dumps(self.rules.action_model.example)
        return f"{self.refusal} Send one JSON object like {example}"

    @property
    def unread_replies(self) -> int:
        return sum(action.startswith(_LOST) for action in self.actions)

    def step(self, reply: object, *, forgiving: bool = True) -> "Episode":
        """Play a model, a dict or raw text. Unless `forgiving`, a malformed one raises."""
        if self.done:
            raise PanchayatError("episode_over", "The episode is over. Reset to start another.")
        turn = self.case.read(reply)
        if turn.action is not None:
            return self._then(turn.record, *self.rules.apply(self.state, turn.action))
        after = self._then(turn.record, self.rules.lose_turn(self.state), turn.reason)
        if not forgiving:
            raise PanchayatError("malformed_action", str(after.error))
        return after

    def _then(self, record: bytes, state: Any, refusal: str | None) -> "Episode":
        actions = (*self.actions, record)
        return Episode(
            self.case,
            self.params,
            state,
            self.restored_steps,
            before=self.state,
            actions=actions,
            refusal=refusal,
            done=len(actions) >= self.case.max_steps or self.rules.finished(state),
        )

    def with_tools(self) -> "Episode":
        """The same episode, in the words for an agent that calls tools."""
        return replace(self, params=self.params.model_copy(update={"act_with": "tools"}))

    def fork(self) -> "Episode":
        """What a reset with this episode's replay would give, without playing it again."""
        if self.done:
            raise PanchayatError(
                "episode_over", "The episode is over, so there is nothing to fork."
            )
        return replace(self, restored_steps=len(self.actions))

    def observation(self, view: str | None = None) -> Json:
        common = {
            "task_id": self.task.id,
            "step_number": len(self.actions),
            "max_steps": self.case.max_steps,
            "error": self.error,
        }
        if (view or self.params.view) == "text":
            return common | {"text": self.text(whole=len(self.actions) == self.restored_steps)}
        if self.task.based_on is not None:
            common["based_on"] = self.task.based_on
        seen = common | self.rules.observe(self.state, self.done) | {"episode_done": self.done}
        if how_to_act := self._how_to_act():
            seen["message"] = f"{how_to_act}\n\n{seen['message']}"
        return seen

    def text(self, *, whole: bool) -> str:
        if not whole:
            picture = self.rules.narrate(self.before, self.state, self.done)
        elif self.state is self.case.start and not self.done:
            picture = self.case.opening
        else:
            picture = self.rules.describe(self.state, self.done)
        steps_left = self.case.max_steps - len(self.actions)
        lines = [
            picture,
            self._how_to_act() if whole else "",
            f"Refused: {self.error}" if self.error else "",
            "The episode is over." if self.done else f"Steps left: {steps_left}.",
        ]
        return "\n".join(filter(None, lines))

    def _how_to_act(self) -> str:
        tools = self.params.act_with == "tools"
        return "" if self.done else self.rules.how_to_act(self.state, tools)

    def files(self) -> dict[str, str]:
        return dict(self.rules.files(self.state))

    def final_grade(self) -> Grade:
        """The grade if the episode ends here."""
        return self.rules.grade(self.state, True)

    def final_reward(self) -> float:
        """All that the episode pays if it ends here."""
        return self._final_reward(self.rules.bare_grade(self.state))

    def final_grade_json(self, *, brief: bool = False) -> Json:
        """With the reward of a mode that pays something else and, unless `brief`, the reasons."""
        grade = self.rules.bare_grade(self.state) if brief else self.final_grade()
        mode = self.params.reward_mode
        fields: Json = {"total_reward": grade.total, "success": self._succeeded(grade)}
        if mode in ("unclipped", "shaped"):
            fields[f"{mode}_reward"] = self._final_reward(grade)
        if brief:
            return fields
        explanation = [reason._asdict() for reason in self._reasons(grade)]
        costs = [{"name": name, "points": points} for name, points in self._costs(grade)]
        return grade.as_json() | fields | {"explanation": explanation, "costs": costs}

    def outcome(self) -> Outcome:
        """What the latest step paid."""
        grade = self.rules.grade(self.state, self.done)
        info: Json = {
            "score": grade.total,
            "penalties": grade.penalties,
            "breakdown": grade.breakdown,
        }
        if self.done:
            info["success"] = self._succeeded(grade)
            info["truncated"] = self.rules.truncated(self.state)
        if self.params.reward_mode == "dense":
            first_live_step = len(self.actions) <= self.restored_steps + 1
            paid = 0.0 if first_live_step else self.rules.grade(self.before, False).total
            return Outcome(round(grade.total - paid, 10), grade, info)
        return Outcome(self._final_reward(grade) if self.done else 0.0, grade, info)

    def _succeeded(self, grade: Grade) -> bool:
        passed = grade.total >= self.task.success_threshold
        return passed and self.rules.may_succeed(self.state, grade)

    def _final_reward(self, grade: Grade) -> float:
        if self.params.reward_mode == "unclipped":
            return grade.unclipped
        if self.params.reward_mode != "shaped":
            return grade.total
        # Any score is paid above any try that scores 0, so shaping never reverses an order.
        if grade.total > 0:
            return round(SHAPING + (1 - SHAPING) * grade.total, 10)
        return round(SHAPING * min(1.0, max(0.0, self.rules.partial_credit(self.state))), 10)

    def _costs(self, grade: Grade) -> list[tuple[str, float]]:
        """They add up to 1 - the score, or there are none."""
        costs = dict(self.rules.costs(self.state, grade))
        if costs and grade.unclipped != grade.total:
            costs["Held within 0 to 1"] = grade.unclipped - grade.total
        return [(name, round(points, 6)) for name, points in costs.items()]

    def _reasons(self, grade: Grade) -> list[Reason]:
        reasons = list(self.rules.explain(self.state, grade))
        if self.unread_replies and grade.total < 1:
            count = f"{self.unread_replies} of {len(self.actions)}"
            reasons.append(Reason("unreadable reply", f"Replies that could not be read: {count}."))
        return reasons

    def replay(self) -> Json:
        """The reset parameters that rebuild this episode."""
        return self.params.model_dump(exclude_none=True) | {
            "actions": [orjson.Fragment(action) for action in self.actions]
        }

    def public_state(self) -> Json:
        named = self.params.episode_id
        return {
            "episode_id": str(self.case.key) if named is None else named,
            "step_count": len(self.actions),
            "task_id": self.task.id,
            "task_version": self.task.version,
            "step_number": len(self.actions),
            "done": self.done,
            "last_action": orjson.Fragment(self.actions[-1]) if self.actions else None,
            "replay": self.replay(),
        } | self.rules.public_state(self.state, self.done)

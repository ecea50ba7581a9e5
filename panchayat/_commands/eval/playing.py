"""Playing one episode, in this process or on a server."""

from collections.abc import Callable
from typing import Any

from environment.core.errors import PanchayatError
from environment.core.rules import AnyRules, Json
from environment.core.world import World
from panchayat._client.env import Env, Step
from panchayat._client.local import make
from panchayat._client.remote import connect
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.records import Reason, Result

_CONTEXT_FULL = "The model's context was full, so the episode was graded as it stood."


class NoCaseError(PanchayatError):
    """The task refused to start this episode."""


def open_env(task_id: str, url: str | None) -> Env:
    return connect(url, task_id) if url else make(task_id)


def play(
    player: Player,
    params: Json,
    url: str | None,
    on_step: Callable[[Any, Step], None] = lambda action, step: None,
) -> Result:
    with open_env(params["task_id"], url) as env:
        try:
            act_with = "tools" if player.identity.tools else None
            env.reset(**params, view=player.identity.view, act_with=act_with)
        except PanchayatError as error:
            if error.code == "bad_parameters":
                raise NoCaseError(error.code, error.detail) from None
            raise
        agent, turns = player.begin(env.world, params), []
        done, truncated = False, True
        while not done:
            try:
                action, turn = agent.act(env.observation)
            except PanchayatError as error:
                if error.code != "context_full":
                    raise
                break
            step = env.step(action)
            on_step(action, step)
            turns.append(turn.model_copy(update={"error": step.observation.error}))
            done, truncated = step.done, step.info.get("truncated", True)
        agent.require_an_answer()
        grade, rules = env.grade(), _rules(env.world, params["task_id"])
        stopped = [] if done else [Reason(cause="context full", text=_CONTEXT_FULL)]
        return Result(
            score=grade["total_reward"],
            success=grade["success"],
            truncated=truncated,
            context_full=not done,
            components={
                name.removesuffix("_score"): score
                for name, score in grade.items()
                if name.endswith("_score")
            },
            penalties=grade["penalties"],
            explanation=stopped + grade["explanation"],
            costs=grade.get("costs"),
            ignored_awards=rules.ignored_awards(grade["breakdown"]),
            misread=list(rules.misread(grade["breakdown"])),
            steps=turns,
            usage=agent.usage(),
            replay=env.state().replay,
        )


def _rules(world: World, task_id: str) -> AnyRules:
    """A task that only the server has goes by its world's first."""
    return next((task for task in world.newest if task.id == task_id), world.newest[0]).rules

"""Playing one episode, in this process or on a server."""

from collections.abc import Callable
from typing import Any

from environment.core.errors import PanchayatError
from environment.core.rules import Json
from panchayat._client.env import Env, Step
from panchayat._client.local import make
from panchayat._client.remote import connect
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.records import Reason, Result, Turn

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
            env.reset(**params, view=player.identity.view)
        except PanchayatError as error:
            if error.code == "bad_parameters":
                raise NoCaseError(error.code, error.detail) from None
            raise
        agent, turns = player.begin(env.world, params), []
        done, truncated = False, True
        while not done:
            try:
                action, said, reasoning, answer = agent.act(env.observation)
            except PanchayatError as error:
                if error.code != "context_full":
                    raise
                break
            step = env.step(action)
            on_step(action, step)
            refusal = step.observation.error
            turns.append(Turn(error=refusal, said=said, reasoning=reasoning, answer=answer))
            done, truncated = step.done, step.info.get("truncated", True)
        grade = env.grade()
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
            ignored_awards=grade["breakdown"].get("ignored_awards"),
            misread=_misread(grade["breakdown"].get("profile")),
            steps=turns,
            usage=agent.usage(),
            replay=env.state().replay,
        )


def _misread(profile: object) -> list[str]:
    """In a world with a form: the fields that were told, and then left out or got wrong."""
    names = []
    for name, line in profile.items() if isinstance(profile, dict) else ():
        match line:
            case {"told": True, "outcome": "wrong" | "missed"}:
                names.append(name)
    return names

"""Playing one episode, in this process or on a server."""

from collections.abc import Callable
from typing import Any

from environment.core import Json
from panchayat._client.env import Env, Step
from panchayat._client.local import make
from panchayat._client.remote import connect
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.records import Result, Turn


def open_env(task_id: str, url: str | None) -> Env:
    return connect(url, task_id) if url else make(task_id)


def play(
    player: Player,
    params: Json,
    url: str | None,
    on_step: Callable[[Any, Step], None] = lambda action, step: None,
) -> Result:
    with open_env(params["task_id"], url) as env:
        env.reset(**params, view=player.identity.view)
        agent, turns = player.begin(env.world, params), []
        while True:
            action = agent.act(env.observation)
            step = env.step(action)
            on_step(action, step)
            turns.append(Turn(error=step.observation.error, said=agent.said))
            if step.done:
                break
        return Result(
            score=step.info["score"],
            success=step.info["success"],
            truncated=step.info["truncated"],
            components={
                name.removesuffix("_score"): score
                for name, score in env.grade().items()
                if name.endswith("_score")
            },
            penalties=step.info["penalties"],
            steps=turns,
            usage=agent.usage(),
            replay=env.state().replay,
        )

"""What `baseline.py` runs: one episode of each task, by a model if there is a key."""

import json
from collections.abc import Callable
from statistics import fmean
from typing import Annotated, Any

import typer

from environment import NAME
from environment.core.errors import PanchayatError
from environment.core.models import without_nulls
from environment.core.registry import DEFAULT_TASKS
from environment.core.rules import Json
from environment.settings import read_settings
from panchayat._client.env import Step
from panchayat._commands.eval.endpoint import HOW_TO_SET_A_KEY, find_endpoint
from panchayat._commands.eval.players import Player, asking, scripted
from panchayat._commands.eval.playing import play
from panchayat._commands.flags import MODEL_TIMEOUT, ApiFlag, BaseUrlFlag, errors_in_words
from panchayat._commands.os_errors import Command
from panchayat._commands.table import print_table

DEFAULT_MODEL = "gpt-6-luna"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command(cls=Command)
def baseline(
    task: Annotated[
        list[str] | None, typer.Option(help="Repeat for several. Default: easy, medium, hard.")
    ] = None,
    seed: int = 0,
    url: Annotated[
        str | None, typer.Option(help="Play on this server of the tasks, not in process.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help=f"Default: MODEL_NAME, or {DEFAULT_MODEL}.")
    ] = None,
    base_url: BaseUrlFlag = None,
    api: ApiFlag = None,
    max_tokens: Annotated[int | None, typer.Option(min=1, help="For each reply.")] = None,
    log: Annotated[bool, typer.Option("--log", help="Print START, STEP and END lines.")] = False,
    timeout: Annotated[
        float, typer.Option(min=0.01, help="Seconds for a model call.")
    ] = MODEL_TIMEOUT,
    retries: Annotated[int, typer.Option(min=0, help="Retries of a failed model call.")] = 4,
) -> None:
    """Play one episode of each task: with a model if a key is set, else with the greedy policy."""
    with errors_in_words():
        player = _player(model, base_url, api, timeout, retries, {"max_tokens": max_tokens})
        scores = {
            task_id: _score(player, task_id, seed, url, print if log else lambda line: None)
            for task_id in dict.fromkeys(task or DEFAULT_TASKS)
        }
    played = [score for score in scores.values() if score is not None]
    complete = len(played) == len(scores)
    rows = scores | {"average": fmean(played) if complete else None}
    print_table(
        ["Task", "Score"],
        [[name, "no score" if score is None else f"{score:.4f}"] for name, score in rows.items()],
    )
    if not complete:
        raise typer.Exit(1)


def _player(
    name: str | None,
    base_url: str | None,
    api: str | None,
    timeout: float,
    retries: int,
    sampling: Json,
) -> Player:
    endpoint = find_endpoint(base_url, required=bool(name or base_url or api))
    if endpoint is None:
        print(
            "No model was used: these are the scores of the greedy policy. "
            f"{HOW_TO_SET_A_KEY}, to use one."
        )
        return scripted("greedy")
    from panchayat._commands.eval.llm import Model

    name = name or read_settings("MODEL_NAME").get("MODEL_NAME", DEFAULT_MODEL)
    model = Model(
        endpoint, name, api or endpoint.usual_api, timeout, retries, without_nulls(sampling)
    )
    print(f"Model {model.name} at {model.address}.")
    return asking(model, tools=False)


def _score(
    player: Player, task_id: str, seed: int, url: str | None, log: Callable[[str], None]
) -> float | None:
    """The episode's score, or None if the model could not be reached: an outage is no answer."""
    rewards: list[str] = []

    def log_step(action: Any, step: Step) -> None:
        rewards.append(f"{step.reward:.2f}")
        log(
            f"[STEP] step={len(rewards)} action={_json(action)} reward={rewards[-1]} "
            f"done={_json(step.done)} error={_json(step.observation.error)}"
        )

    model = player.identity.name if player.identity.kind == "model" else "none"
    log(f"[START] task={task_id} env={NAME} model={model}")
    score, success = None, False
    try:
        result = play(player, {"task_id": task_id, "seed": seed}, url, log_step)
        score, success = result.score, result.success
        if result.context_full:
            typer.echo(f"{task_id}: the context filled, so it is graded as it stood.", err=True)
    except PanchayatError as error:
        if error.code not in ("model_failed", "model_unusable"):
            raise
        typer.echo(f"{task_id}: {error}", err=True)
    finally:
        log(
            f"[END] success={_json(success)} steps={len(rewards)} "
            f"score={_json(score)} rewards={','.join(rewards)}"
        )
    return score


def _json(value: Any) -> str:
    """As JSON, a model's text stays on one line and can't pass for a line of the log."""
    return json.dumps(value, separators=(",", ":"))

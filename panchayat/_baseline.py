"""What `baseline.py` runs: one episode of each task, by a model if there is a key."""

import json
from collections.abc import Callable
from statistics import fmean
from typing import Annotated, Any

import httpx
import typer

import panchayat
from environment import NAME
from environment.core import Json
from environment.errors import PanchayatError
from environment.registry import DEFAULT_TASKS
from panchayat._cli import errors_in_words
from panchayat._llm import Model, ModelSettings
from panchayat._table import print_table

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def baseline(
    task: Annotated[
        list[str] | None, typer.Option(help="Repeat for several. Default: easy, medium, hard.")
    ] = None,
    seed: int = 0,
    url: Annotated[str | None, typer.Option(help="Play on this server, not in process.")] = None,
    model: Annotated[str | None, typer.Option(help="Default: MODEL_NAME, or gpt-4o-mini.")] = None,
    log: Annotated[bool, typer.Option("--log", help="Print START, STEP and END lines.")] = False,
    timeout: Annotated[float, typer.Option(min=0.01, help="Seconds for a model call.")] = 120,
    retries: Annotated[int, typer.Option(min=0, help="Retries of a failed model call.")] = 4,
) -> None:
    """Play one episode of each task: with a model if a key is set, else with the greedy policy."""
    with errors_in_words():
        player = _model(model, timeout, retries)
        scores: dict[str, float | None] = {}
        for task_id in dict.fromkeys(task or DEFAULT_TASKS):
            with panchayat.connect(url, task_id) if url else panchayat.make(task_id) as env:
                scores[task_id] = _play(env, seed, player, print if log else lambda line: None)
    played = [score for score in scores.values() if score is not None]
    complete = len(played) == len(scores)
    rows = scores | {"average": fmean(played) if complete else None}
    print_table(
        ["Task", "Score"],
        [[name, "no score" if score is None else f"{score:.4f}"] for name, score in rows.items()],
    )
    if not complete:
        raise typer.Exit(1)


def _model(name: str | None, timeout: float, retries: int) -> Model | None:
    settings = ModelSettings.load()
    endpoint = settings.endpoint()
    how = "Set OPENAI_API_KEY, or HF_TOKEN with API_BASE_URL"
    if endpoint is None:
        if name is not None:
            raise PanchayatError("bad_settings", f"--model needs a key. {how}.")
        print(f"No model was used: these are the scores of the greedy policy. {how}, to use one.")
        return None
    model = Model(endpoint, name or settings.model_name, timeout, retries)
    print(f"Model {model.name} at {httpx.URL(endpoint.base_url).netloc.decode()}.")
    return model


def _play(
    env: panchayat.Env, seed: int, model: Model | None, log: Callable[[str], None]
) -> float | None:
    """The episode's score, or None if the model could not be reached: an outage is no answer."""
    observation = env.reset(seed=seed, view="text" if model else "json")
    task_id = observation.task_id
    act = model.agent() if model else panchayat.policy("greedy", task_id, seed=seed)
    log(f"[START] task={task_id} env={NAME} model={model.name if model else 'none'}")
    rewards, done = [], False
    info: Json = {}
    try:
        while not done:
            action = act(observation)
            observation, reward, done, info = env.step(action)
            rewards.append(f"{reward:.2f}")
            log(
                f"[STEP] step={len(rewards)} action={_json(action)} reward={rewards[-1]} "
                f"done={_json(done)} error={_json(observation.error)}"
            )
    except PanchayatError as error:
        if error.code != "model_failed":
            raise
        typer.echo(f"{task_id}: {error}", err=True)
    finally:
        score = info["score"] if done else None
        log(
            f"[END] success={_json(info.get('success', False))} steps={len(rewards)} "
            f"score={_json(score)} rewards={','.join(rewards)}"
        )
    return score


def _json(value: Any) -> str:
    """As JSON, a model's text stays on one line and can't pass for a line of the log."""
    return json.dumps(value, separators=(",", ":"))

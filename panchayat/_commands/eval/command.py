"""The flags of `panchayat eval`. The rest is imported only when it runs."""

import re
from pathlib import Path
from typing import Annotated

import orjson
from typer import Option, echo

from environment.core.errors import PanchayatError
from environment.core.models import ResetParams, without_nulls
from environment.core.registry import DEFAULT_TASKS
from environment.core.rules import Json
from panchayat._client.settings import registry
from panchayat._commands.flags import (
    MODEL_TIMEOUT,
    ApiFlag,
    BaseUrlFlag,
    MoreTasks,
    OptionsFlag,
    SeedFlag,
    SplitFlag,
    named_tasks,
    parse_options,
)

_MODEL = "For a model"
_LANGUAGE_TAG = re.compile("[a-z]{2,3}(-[a-z0-9]+)*", re.IGNORECASE)


def evaluate(
    more_tasks: MoreTasks = None,
    task: Annotated[
        list[str] | None, Option(help="One or more task ids, or all. Default: easy medium hard.")
    ] = None,
    task_version: Annotated[
        int | None, Option(min=0, help="Default: the newest, or what a resumed run recorded.")
    ] = None,
    policy: Annotated[
        str | None, Option(help="noop, random, greedy, reference, oracle, or module:function.")
    ] = None,
    model: Annotated[str | None, Option(help="A model at an OpenAI-compatible endpoint.")] = None,
    base_url: BaseUrlFlag = None,
    api: ApiFlag = None,
    episodes: Annotated[int, Option(min=1, max=100_000, help="Cases of each task.")] = 100,
    trials: Annotated[int, Option(min=1, max=100, help="Plays of each case, for pass^k.")] = 1,
    split: SplitFlag = "test",
    seed: SeedFlag = 0,
    options: OptionsFlag = "{}",
    languages: Annotated[
        list[str] | None, Option(help="Play the same cases in each, such as: en hi te.")
    ] = None,
    bias: Annotated[bool, Option("--bias", help="Also replay each case with other names.")] = False,
    text: Annotated[bool, Option("--text", help="Show your function the text view.")] = False,
    url: Annotated[
        str | None, Option(help="Play on this server of the tasks, not in process.")
    ] = None,
    concurrency: Annotated[
        int | None, Option(min=1, max=512, help="Episodes at once. Default: 8 for a model, else 1.")
    ] = None,
    timeout: Annotated[
        float | None,
        Option(min=0.01, help=f"Seconds for a call. Default: {MODEL_TIMEOUT}, for a model only."),
    ] = None,
    out: Annotated[Path | None, Option(help="The run file to write, or to resume.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    tools: Annotated[
        bool, Option("--tools", help="Act by tool calls, not JSON.", rich_help_panel=_MODEL)
    ] = False,
    temperature: Annotated[
        float | None, Option(min=0, max=2, help="Default: the endpoint's.", rich_help_panel=_MODEL)
    ] = None,
    top_p: Annotated[
        float | None, Option(min=0, max=1, help="Default: the endpoint's.", rich_help_panel=_MODEL)
    ] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, help="For each reply, with reasoning.", rich_help_panel=_MODEL)
    ] = None,
    reasoning_effort: Annotated[
        str | None, Option(help="Such as low, medium or high.", rich_help_panel=_MODEL)
    ] = None,
    system_prompt: Annotated[
        str | None, Option(help="In place of the usual one. Empty: none.", rich_help_panel=_MODEL)
    ] = None,
    extra_body: Annotated[
        str | None, Option(help="More fields for each request, as JSON.", rich_help_panel=_MODEL)
    ] = None,
    retries: Annotated[int, Option(min=0, help="Of a failed call.", rich_help_panel=_MODEL)] = 4,
) -> None:
    """Score a policy or a model, with 95% intervals."""
    from panchayat._commands.eval import main, planning, players, runfile

    texts = {
        "--system-prompt": system_prompt,
        "--model": model,
        "--reasoning-effort": reasoning_effort,
    }
    for flag, words in texts.items():
        if words and words.encode(errors="replace").decode() != words:
            raise PanchayatError("bad_parameters", f"{flag} is not UTF-8 text.")
    sampling = without_nulls(
        {
            "temperature": temperature,
            "top_p": top_p,
            "max_tokens": max_tokens,
            "reasoning_effort": reasoning_effort,
            "extra_body": _fields(extra_body),
        }
    )
    if model is not None and policy is None:
        from panchayat._commands.eval.endpoint import find_endpoint
        from panchayat._commands.eval.llm import Model

        endpoint, begun = find_endpoint(base_url, required=True), runfile.recorded_plan(out)
        assert endpoint is not None
        resumed = begun and begun.player.address == endpoint.address and begun.player.api
        chosen = api or resumed or endpoint.usual_api
        asked = Model(endpoint, model, chosen, timeout or MODEL_TIMEOUT, retries, sampling)
        player = players.asking(asked, tools=tools, system_prompt=system_prompt)
    elif policy is None or model is not None:
        raise PanchayatError("bad_parameters", "Give either --policy or --model.")
    elif tools or base_url or api or sampling or system_prompt is not None:
        raise PanchayatError(
            "bad_parameters",
            "--base-url, --api, --tools, --temperature, --top-p, --max-tokens, --reasoning-effort, "
            "--system-prompt and --extra-body need --model.",
        )
    elif ":" in policy:
        player = players.users_own(policy, "text" if text else "json", timeout)
    elif text:
        raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
    else:
        player = players.scripted(policy)
    params = ResetParams.read({"split": split, "options": parse_options(options)}, "flag")
    more_languages = list(filter(_is_language, more_tasks or ())) if languages else []
    more_tasks = [word for word in more_tasks or () if word not in more_languages]
    plan = planning.make_plan(
        player,
        named_tasks(task, more_tasks) or DEFAULT_TASKS,
        cases=episodes,
        trials=trials,
        first_seed=seed,
        split=params.split,
        options=params.options,
        probe=bias,
        languages=[*(languages or ()), *more_languages],
        task_version=task_version,
        recorded_versions=runfile.recorded_versions(out),
        url=url,
        warn=lambda message: echo(message, err=True),
    )
    summary = main.run_with_progress(plan, player, url, concurrency or (8 if model else 1), out)
    main.conclude(summary, as_json=as_json, resumable=out is not None)


def _is_language(word: str) -> bool:
    """The rest of `--task a b` and of `--languages en hi` arrive as one list of arguments."""
    return bool(_LANGUAGE_TAG.fullmatch(word)) and word not in ("all", *registry().tasks)


def _fields(extra_body: str | None) -> Json | None:
    if extra_body is None:
        return None
    try:
        fields = orjson.loads(extra_body)
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"--extra-body is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise PanchayatError("bad_parameters", "--extra-body should be a JSON object.")
    return fields

"""The flags of `panchayat eval`. The rest is imported only when it runs."""

from pathlib import Path
from typing import Annotated

from typer import Option

from environment.errors import PanchayatError
from environment.models import ResetParams
from environment.registry import DEFAULT_TASKS
from panchayat._commands.flags import (
    MoreTasks,
    OptionsFlag,
    SeedFlag,
    SplitFlag,
    named_tasks,
    parse_options,
)

_MODEL = "For a model"


def evaluate(
    more_tasks: MoreTasks = None,
    task: Annotated[
        list[str] | None, Option(help="One or more task ids. Default: easy medium hard.")
    ] = None,
    policy: Annotated[
        str | None, Option(help="noop, random, greedy, reference, oracle, or module:function.")
    ] = None,
    model: Annotated[str | None, Option(help="A model at an OpenAI-compatible endpoint.")] = None,
    episodes: Annotated[int, Option(min=1, max=100_000, help="Cases of each task.")] = 100,
    trials: Annotated[int, Option(min=1, max=100, help="Plays of each case, for pass^k.")] = 1,
    split: SplitFlag = "test",
    seed: SeedFlag = 0,
    options: OptionsFlag = "{}",
    bias: Annotated[bool, Option("--bias", help="Also replay each case with other names.")] = False,
    text: Annotated[bool, Option("--text", help="Show your function the text view.")] = False,
    url: Annotated[str | None, Option(help="Play on this server, not in process.")] = None,
    concurrency: Annotated[
        int | None, Option(min=1, max=512, help="Episodes at once. Default: 8 for a model, else 1.")
    ] = None,
    out: Annotated[Path | None, Option(help="The run file to write, or to resume.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
    tools: Annotated[
        bool, Option("--tools", help="Act by tool calls, not JSON.", rich_help_panel=_MODEL)
    ] = False,
    temperature: Annotated[
        float | None, Option(min=0, max=2, help="Default: the endpoint's.", rich_help_panel=_MODEL)
    ] = None,
    max_tokens: Annotated[
        int | None, Option(min=1, help="For each reply.", rich_help_panel=_MODEL)
    ] = None,
    timeout: Annotated[
        float, Option(min=0.01, help="Seconds for a call.", rich_help_panel=_MODEL)
    ] = 120,
    retries: Annotated[int, Option(min=0, help="Of a failed call.", rich_help_panel=_MODEL)] = 4,
) -> None:
    """Score a policy or a model, with 95% intervals."""
    from panchayat._commands.eval import main, players, runner
    from panchayat._commands.eval.llm import Model, ModelSettings

    if model is not None and policy is None:
        endpoint = ModelSettings.load().required_endpoint()
        asked = Model(endpoint, model, timeout, retries, temperature, max_tokens)
        player = players.asking(asked, tools=tools)
    elif policy is None or model is not None:
        raise PanchayatError("bad_parameters", "Give either --policy or --model.")
    elif tools or temperature is not None or max_tokens:
        raise PanchayatError(
            "bad_parameters", "--tools, --temperature and --max-tokens need --model."
        )
    elif ":" in policy:
        player = players.users_own(policy, "text" if text else "json")
    elif text:
        raise PanchayatError("bad_parameters", "Scripted policies read the JSON view only.")
    else:
        player = players.scripted(policy)
    params = ResetParams.read({"split": split, "options": parse_options(options)}, "flag")
    plan = runner.make_plan(
        player,
        named_tasks(task, more_tasks) or DEFAULT_TASKS,
        cases=episodes,
        trials=trials,
        first_seed=seed,
        split=params.split,
        options=params.options,
        probe=bias,
        url=url,
    )
    summary = main.run_with_progress(plan, player, url, concurrency or (8 if model else 1), out)
    main.conclude(summary, as_json=as_json, resumable=out is not None)

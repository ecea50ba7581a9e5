"""`panchayat export`: prompts for reinforcement learning, or transcripts for fine-tuning."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

from environment.core import AnyWorld, Json
from environment.episode import Episode
from environment.errors import PanchayatError, unknown
from environment.models import ResetParams
from environment.policies import POLICY_NAMES, make_policy, shown
from environment.tools import call_of
from panchayat._env import registry
from panchayat._prompts import IN_JSON, WITH_TOOLS, as_function, chat_tools

_FORMAT_VERSION = 1


def export(
    task: Annotated[list[str], Option(help="One or more task ids.")],
    more_tasks: Annotated[list[str] | None, Argument(hidden=True, metavar="")] = None,
    policy: Annotated[
        str | None, Option(help="Write this scripted policy's transcripts, not prompts.")
    ] = None,
    episodes: Annotated[int, Option(min=1, help="Cases of each task.")] = 100,
    split: Annotated[str, Option(help="train, validation or test.")] = "train",
    seed: Annotated[int, Option(min=0, help="The first case's seed.")] = 0,
    options: Annotated[str, Option(help="The tasks' options, as a JSON object.")] = "{}",
    tools: Annotated[bool, Option("--tools", help="Act by tool calls, not JSON.")] = False,
    out: Annotated[Path | None, Option(help="A new file. Default: standard output.")] = None,
) -> None:
    """Write JSONL: prompts for reinforcement learning, or transcripts for fine-tuning."""
    if policy is not None and policy not in POLICY_NAMES:
        raise PanchayatError("bad_parameters", unknown("policy", policy, POLICY_NAMES))
    try:
        params = {"split": split, "options": orjson.loads(options)}
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"--options is not JSON: {error}.") from None

    def line(task_id: str, seed: int) -> bytes:
        case = ResetParams.read(params | {"task_id": task_id, "seed": seed}, "flag")
        row = _row(registry().reset(case), policy, tools)
        return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)

    task_ids, seeds = dict.fromkeys([*task, *(more_tasks or ())]), range(seed, seed + episodes)
    for task_id in task_ids:
        line(task_id, seeds[-1])  # Whatever is wrong with the flags shows before a line is written.
    lines = (line(task_id, seed) for task_id in task_ids for seed in seeds)
    if out is None:
        sys.stdout.buffer.writelines(lines)
    else:
        _write_new(out, lines)


def _write_new(path: Path, lines: Iterable[bytes]) -> None:
    try:
        with path.open("xb") as file:
            file.writelines(lines)
    except OSError as error:
        raise PanchayatError("bad_parameters", f"Can't write {path}: {error.strerror}.") from None


def _row(start: Episode, policy_name: str | None, tools: bool) -> Json:
    world, params = start.setup.world, start.setup.params
    row = {"format_version": _FORMAT_VERSION, "environment": world.name}
    row |= params.model_dump(include={"task_id", "task_version", "split", "seed"})
    if params.options:
        row["options"] = params.options
    messages = [
        {"role": "system", "content": WITH_TOOLS if tools else IN_JSON},
        {"role": "user", "content": start.text(whole=True)},
    ]
    if policy_name is None:
        return row | {"prompt": messages}

    episode, policy = start, make_policy(policy_name, start)
    while not episode.done:
        action = policy(shown(episode))
        episode = episode.step(action)
        messages.append(_as_call(world, action) if tools else _as_text(action))
        if not episode.done:
            role = "tool" if tools else "user"
            messages.append({"role": role, "content": episode.text(whole=False)})
    row |= {"policy": policy_name, "score": episode.final_grade().total, "messages": messages}
    return row | {"tools": list(chat_tools(world).values())} if tools else row


def _as_text(action: Json) -> Json:
    return {"role": "assistant", "content": orjson.dumps(action).decode()}


def _as_call(world: AnyWorld, action: Json) -> Json:
    name, arguments = call_of(world, action)
    return {
        "role": "assistant",
        "content": "",
        "tool_calls": [as_function(name=name, arguments=arguments)],
    }

"""`panchayat export`: prompts for reinforcement learning, or transcripts for fine-tuning."""

import sys
from pathlib import Path
from typing import Annotated

import orjson
from typer import Option

from environment.core import Json
from environment.episode import Episode
from environment.models import ResetParams
from environment.policies import make_policy, turns
from environment.world import World
from panchayat._client.policies import require_scripted
from panchayat._client.prompts import IN_JSON, WITH_TOOLS, as_function, chat_tools
from panchayat._client.settings import registry
from panchayat._commands.flags import (
    MoreTasks,
    OptionsFlag,
    SeedFlag,
    SplitFlag,
    named_tasks,
    parse_options,
    writing,
)

_FORMAT_VERSION = 1


def export(
    task: Annotated[list[str], Option(help="One or more task ids.")],
    more_tasks: MoreTasks = None,
    policy: Annotated[
        str | None, Option(help="Write this scripted policy's transcripts, not prompts.")
    ] = None,
    episodes: Annotated[int, Option(min=1, help="Cases of each task.")] = 100,
    split: SplitFlag = "train",
    seed: SeedFlag = 0,
    options: OptionsFlag = "{}",
    tools: Annotated[bool, Option("--tools", help="Act by tool calls, not JSON.")] = False,
    out: Annotated[Path | None, Option(help="A new file. Default: standard output.")] = None,
) -> None:
    """Write JSONL: prompts for reinforcement learning, or transcripts for fine-tuning."""
    if policy is not None:
        require_scripted(policy)
    params = {"split": split, "options": parse_options(options)}

    def line(task_id: str, seed: int) -> bytes:
        case = ResetParams.read(params | {"task_id": task_id, "seed": seed}, "flag")
        row = _row(registry().reset(case), policy, tools)
        return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)

    task_ids, seeds = named_tasks(task, more_tasks), range(seed, seed + episodes)
    for task_id in task_ids:
        line(task_id, seeds[-1])  # Whatever is wrong with the flags shows before a line is written.
    lines = (line(task_id, seed) for task_id in task_ids for seed in seeds)
    if out is None:
        sys.stdout.buffer.writelines(lines)
    else:
        with writing(out), out.open("xb") as file:
            file.writelines(lines)


def _row(start: Episode, policy_name: str | None, tools: bool) -> Json:
    world, params = start.case.world, start.params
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

    for action, episode in turns(start, make_policy(policy_name, start)):
        messages.append(_as_call(world, action) if tools else _as_text(action))
        if not episode.done:
            role = "tool" if tools else "user"
            messages.append({"role": role, "content": episode.text(whole=False)})
    row |= {"policy": policy_name, "score": episode.final_grade().total, "messages": messages}
    return row | {"tools": list(chat_tools(world).values())} if tools else row


def _as_text(action: Json) -> Json:
    return {"role": "assistant", "content": orjson.dumps(action).decode()}


def _as_call(world: World, action: Json) -> Json:
    name, arguments = world.call_of(action)
    return {
        "role": "assistant",
        "content": "",
        "tool_calls": [as_function(name=name, arguments=arguments)],
    }

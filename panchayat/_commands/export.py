"""`panchayat export`: prompts for reinforcement learning, or transcripts for fine-tuning."""

import re
import sys
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Literal

import orjson
from typer import Option

from environment.core.episode import Episode
from environment.core.errors import PanchayatError, quote, unknown
from environment.core.models import ResetParams, RewardMode
from environment.core.rules import Json
from environment.core.streams import Stream
from environment.core.task import TOP_LEVEL
from panchayat._client.prompts import chat_tools
from panchayat._client.settings import registry
from panchayat._commands.export_file import write_lines, write_rows
from panchayat._commands.export_transcript import Teacher, opening
from panchayat._commands.flags import (
    MoreTasks,
    OptionsFlag,
    SeedFlag,
    SplitFlag,
    named_tasks,
    parse_options,
)

_FORMAT_VERSION = 2
_MOST_ROWS = 10_000_000


def export(
    task: Annotated[list[str], Option(help="One or more task ids.")],
    more_tasks: MoreTasks = None,
    policy: Annotated[
        str | None,
        Option(help="Write transcripts, not prompts: a scripted policy's, or module:function's."),
    ] = None,
    episodes: Annotated[int, Option(min=1, help="Cases of each task.")] = 100,
    weight: Annotated[
        list[str] | None, Option(help="TASK=N: that task gets N times the cases. May be repeated.")
    ] = None,
    levels: Annotated[str | None, Option(help="A level, or a range such as 0-3.")] = None,
    shuffle: Annotated[bool, Option("--shuffle", help="Mix the rows.")] = False,
    split: SplitFlag = "train",
    seed: SeedFlag = 0,
    options: OptionsFlag = "{}",
    task_version: Annotated[int | None, Option(min=0, help="Default: the newest.")] = None,
    reward_mode: Annotated[
        RewardMode | None, Option(help="What the rows pay. Default: final, or the trainer's own.")
    ] = None,
    tools: Annotated[bool, Option("--tools", help="Act by tool calls, not JSON.")] = False,
    working: Annotated[bool, Option("--working", help="Reason before each action.")] = False,
    mistakes: Annotated[
        float, Option(help="The chance, from 0 to 1, of a refused try before each action.")
    ] = 0.0,
    text: Annotated[bool, Option("--text", help="Show your own policy the text view.")] = False,
    format: Annotated[Literal["plain", "verl"], Option(help="verl adds its columns.")] = "plain",
    out: Annotated[
        Path | None, Option(help="A .jsonl or .parquet file. Default: standard output.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace a file that is no export.")] = False,
) -> None:
    """Write prompts for reinforcement learning, or transcripts for fine-tuning."""
    if policy is None and (working or mistakes or text):
        raise _bad("--working, --mistakes and --text are for transcripts. Name a --policy.")
    if format == "verl" and (policy or tools):
        raise _bad(
            "--format verl is for prompts that are answered in text: no --policy or --tools."
        )
    teacher = None
    if policy is not None:
        teacher = Teacher(policy, tools=tools, working=working, mistakes=mistakes, text=text)
    flags = {"split": split, "options": parse_options(options), "task_version": task_version}
    common = ResetParams.read(flags | {"act_with": "tools" if tools else "json"}, "flag")
    by_level = _options_by_level(common.options, levels)

    def start(task_id: str, seed: int, options: Json) -> Episode:
        case = dict(common) | {"task_id": task_id, "seed": seed, "options": options}
        return registry().reset(ResetParams.read(case, "flag"))

    def row(index: int, task_id: str, seed: int) -> Json:
        try:
            episode = start(task_id, seed, by_level[seed % len(by_level)])
        except PanchayatError as error:
            where = f"The export stopped at seed {seed} of {task_id}."
            raise PanchayatError(error.code, f"{where} {error.detail}") from None
        case = _case(episode, reward_mode)
        with redirect_stdout(sys.stderr):  # What a user's policy prints is no row.
            columns = _row(episode, case, teacher)
        return columns | _for_verl(episode, case, index) if format == "verl" else columns

    counts = _counts(named_tasks(task, more_tasks), episodes, weight or [])
    for task_id, count in counts.items():
        for level_options in by_level:  # Whatever is wrong shows before a line is written.
            last = start(task_id, seed + count - 1, level_options)
        if format == "verl" and not last.rules.single_turn:
            raise _bad(f"verl scores one reply, and task {task_id} takes several turns.")
    cases: Iterable[tuple[str, int]] = (
        (task_id, seed + step) for task_id, count in counts.items() for step in range(count)
    )
    if shuffle:
        if sum(counts.values()) > _MOST_ROWS:
            raise _bad(f"--shuffle takes at most {_MOST_ROWS:,} rows.")
        cases = Stream(f"export/{seed}").shuffled(cases)
    rows = (row(index, *case) for index, case in enumerate(cases))
    if out is None:
        write_lines(rows, sys.stdout.buffer)
    else:
        write_rows(rows, out, force)


def _counts(task_ids: list[str], episodes: int, weights: list[str]) -> dict[str, int]:
    """How many cases each task gets."""
    counts = dict.fromkeys(task_ids, episodes)
    for weight in weights:
        match = re.fullmatch(r"(\w+)=(\d{0,9}\.?\d{1,9})", weight)
        if match is None:
            raise _bad(f"--weight {quote(weight)} should be a task and a number, as in easy=2.5.")
        if match[1] not in counts:
            raise _bad("--weight is for a task in --task. " + unknown("task", match[1], counts))
        counts[match[1]] = round(episodes * float(match[2]))
        if counts[match[1]] == 0:
            raise _bad(f"--weight {quote(weight)} leaves that task no case.")
    return counts


def _options_by_level(options: Json, levels: str | None) -> list[Json]:
    if levels is None:
        return [options]
    if "level" in options:
        raise _bad("Give the level in --levels or in --options, not in both.")
    match = re.fullmatch(r"(\d{1,2})(?:-(\d{1,2}))?", levels)
    chosen = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
    if not chosen or chosen[-1] > TOP_LEVEL:
        raise _bad(f"--levels should be a level from 0 to {TOP_LEVEL}, or a range such as 0-3.")
    return [options | {"level": level} for level in chosen]


def _case(start: Episode, reward_mode: RewardMode | None) -> Json:
    """`datasets` takes each column's type from the first rows, so no type may depend on the row."""
    params = start.params
    case = {
        "task_id": params.task_id,
        "task_version": params.task_version,
        "split": params.split,
        "seed": params.seed,
        "options": orjson.dumps(params.options).decode(),
        "seal_id": params.seal_id or "",
        "act_with": params.act_with,
    }
    # Only if it was asked for, since a row's mode wins over that of the trainer's environment.
    return case | {"reward_mode": reward_mode} if reward_mode else case


def _row(start: Episode, case: Json, teacher: Teacher | None) -> Json:
    world, single_turn = start.case.world, start.rules.single_turn
    row = {"format_version": _FORMAT_VERSION, "environment": world.name}
    row |= case | {"single_turn": single_turn}
    if teacher is None:
        return row | {"prompt": opening(start, single_turn=single_turn)}
    messages, end = teacher.transcript(start)
    row |= {"policy": teacher.name, "score": end.final_grade().total, "messages": messages}
    if start.params.act_with == "tools":
        row["tools"] = list(chat_tools(world).values())
    return row


def _for_verl(start: Episode, case: Json, index: int) -> Json:
    return {
        "data_source": f"panchayat/{start.task.id}",
        "ability": start.case.world.name,
        "reward_model": {"style": "rule", "ground_truth": orjson.dumps(case).decode()},
        "extra_info": {"split": start.params.split, "index": index},
    }


def _bad(detail: str) -> PanchayatError:
    return PanchayatError("bad_parameters", detail)

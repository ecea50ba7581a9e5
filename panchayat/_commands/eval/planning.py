"""From the flags to a plan. Each task is started once, so that a slip costs nothing."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from environment import __version__
from environment.core.errors import PanchayatError
from environment.core.models import ResetParams, Split
from environment.core.rules import Json
from panchayat._client.env import Env
from panchayat._client.settings import registry
from panchayat._commands.eval import bias
from panchayat._commands.eval.installed import usual_language
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.playing import open_env
from panchayat._commands.eval.records import LANGUAGE, Plan

ALL = "all"
# A task may refuse a seed. One that refuses so many in a row is refusing the options.
_SEEDS_TRIED = 20
_UNFIT = ("bad_parameters", "wrong_task_version")


def make_plan(
    player: Player,
    task_ids: Iterable[str],
    *,
    cases: int,
    trials: int = 1,
    first_seed: int = 0,
    split: Split = "test",
    options: Json | None = None,
    probe: bool = False,
    languages: Sequence[str] = (),
    task_version: int | None = None,
    recorded_versions: Mapping[str, int] | None = None,
    url: str | None = None,
    warn: Callable[[str], None] = lambda message: None,
) -> Plan:
    """A task plays at `task_version`, or else at its recorded one, or else at its newest.

    `all` stands for every installed task that takes these settings.
    """
    ResetParams.read({"seed": first_seed + cases - 1}, "last seed")
    named, options = list(task_ids), options or {}
    if languages and LANGUAGE in options:
        raise PanchayatError("bad_parameters", "Give --languages or the option language, not both.")
    seeds = range(first_seed, first_seed + min(cases, _SEEDS_TRIED))
    replays, unfit, probed, translated = {}, {}, [], []
    for task_id in _spelt_out(named):
        version = (recorded_versions or {}).get(task_id) if task_version is None else task_version
        with open_env(task_id, url) as env:
            try:
                replay = _start(env, seeds, split=split, options=options, task_version=version)
            except PanchayatError as error:
                if task_id in named or error.code not in _UNFIT:
                    raise
                unfit[task_id] = error
                continue
            replays[task_id] = replay
            if probe and (option := bias.renaming_option(task_id)):
                _try(env, replay, bias.renamed(task_id, options), f"--bias sets {option}")
                probed.append(task_id)
            if languages and usual_language(task_id):
                for language in languages:
                    _try(env, replay, options | {LANGUAGE: language}, "--languages sets language")
                translated.append(task_id)
    if not replays:
        raise next(iter(unfit.values()))
    if probe and not probed:
        raise PanchayatError("bad_parameters", "--bias needs a task with names to redraw.")
    if languages and not translated:
        raise PanchayatError("bad_parameters", "--languages needs a task with the option language.")
    for task_id, refusal in unfit.items():
        warn(f"Leaving out {task_id}. {refusal}")
    return Plan(
        panchayat_version=__version__,
        player=player.identity,
        task_versions={task_id: replay["task_version"] for task_id, replay in replays.items()},
        split=split,
        seal_id=next(iter(replays.values())).get("seal_id"),
        options=options,
        first_seed=first_seed,
        cases=cases,
        trials=trials,
        probed_tasks=sorted(probed),
        languages=list(dict.fromkeys(languages)),
        translated_tasks=sorted(translated),
    )


def _spelt_out(named: Sequence[str]) -> Iterable[str]:
    lists = (registry().tasks if name == ALL else [name] for name in named)
    return dict.fromkeys(task_id for task_ids in lists for task_id in task_ids)


def _start(env: Env, seeds: range, **params: object) -> Json:
    """The replay of the first case that the task does not refuse."""
    for seed in seeds:
        try:
            env.reset(seed=seed, **params)
            break
        except PanchayatError as error:
            if error.code != "bad_parameters" or seed == seeds[-1]:
                raise
    return env.state().replay


def _try(env: Env, replay: Json, options: Json, change: str) -> None:
    try:
        env.reset(**replay | {"options": options})
    except PanchayatError as error:
        if error.code != "bad_parameters":
            raise
        raise PanchayatError(
            error.code, f"{change}, which {replay['task_id']} refuses. {error}"
        ) from None

"""Planning a run, and playing what is left of it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.pool import ThreadPool

from environment import __version__
from environment.core import Json
from environment.errors import PanchayatError
from environment.models import ResetParams, Split
from panchayat._commands.eval import bias
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.playing import open_env, play
from panchayat._commands.eval.records import Outage, Plan, Run, Scored, Slot

# The fault of the network, the endpoint or the server, and so no answer of the player's.
_OUTAGES = {
    "model_failed",
    "unreachable",
    "bad_reply",
    "no_episode",
    "server_full",
    "server_busy",
    "store_down",
}
_OUTAGES_IN_A_ROW = 10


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
    url: str | None = None,
) -> Plan:
    """Starts each task once, so that a bad name or option is found before anything is spent."""
    ResetParams.read({"seed": first_seed + cases - 1}, "last seed")
    versions, probed = {}, []
    for task_id in dict.fromkeys(task_ids):
        with open_env(task_id, url) as env:
            env.reset(seed=first_seed, split=split, options=options)
            versions[task_id] = env.state().task_version
            if probe and (option := bias.renaming_option(task_id)):
                try:
                    env.reset(
                        seed=first_seed, split=split, options=bias.renamed(task_id, options or {})
                    )
                except PanchayatError as error:
                    if error.code != "bad_parameters":
                        raise
                    raise PanchayatError(
                        error.code, f"--bias sets {option}, which these options refuse. {error}"
                    ) from None
                probed.append(task_id)
    if probe and not probed:
        raise PanchayatError("bad_parameters", "--bias needs a task with names to redraw.")
    return Plan(
        panchayat_version=__version__,
        player=player.identity,
        task_versions=versions,
        split=split,
        options=options or {},
        first_seed=first_seed,
        cases=cases,
        trials=trials,
        probed_tasks=sorted(probed),
    )


def play_rest(
    run: Run,
    player: Player,
    url: str | None = None,
    concurrency: int = 1,
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[Scored | Outage]:
    """A line for each episode that the run lacks, as each ends."""
    in_a_row: Counter[str] = Counter()

    def attempt(slot: Slot) -> Scored | Outage | None:
        if in_a_row[slot.task_id] >= _OUTAGES_IN_A_ROW:
            return None
        try:
            line = _play_slot(run.plan, slot, player, url)
        except (StopIteration, SystemExit) as error:
            # As they are, the one would pass for the end of the run, and the other hang the pool.
            raise RuntimeError(f"The policy raised {error!r}.") from error
        except PanchayatError as error:
            if error.code not in _OUTAGES:
                where = f"{slot.task_id}, seed {slot.seed}"
                raise PanchayatError(error.code, f"At {where}: {error}") from None
            in_a_row[slot.task_id] += 1
            warn(f"{slot.task_id}: {error}")
            return Outage(**slot._asdict(), code=error.code)
        in_a_row[slot.task_id] = 0
        return line

    # Those that have failed least go first, or a few that always fail could block the rest.
    failures = Counter(outage.slot for outage in run.outages)
    left = sorted((s for s in run.plan.slots() if s not in run.played), key=failures.__getitem__)
    if concurrency == 1:
        yield from filter(None, map(attempt, left))
    else:
        # This pool's threads are daemons, so Ctrl-C need not wait for a slow model.
        with ThreadPool(concurrency) as pool:
            yield from filter(None, pool.imap_unordered(attempt, left))


def _play_slot(plan: Plan, slot: Slot, player: Player, url: str | None) -> Scored:
    params = {
        "task_id": slot.task_id,
        "task_version": plan.task_versions[slot.task_id],
        "split": plan.split,
        "seed": slot.seed,
        "options": plan.options,
    }
    if slot.probe == "renamed":
        params["options"] = bias.renamed(slot.task_id, plan.options)
    result = play(player, params, url)
    compared = slot.task_id in plan.probed_tasks and slot.trial == 0
    awards = bias.awards(result.replay) if compared else None
    return Scored(**slot._asdict(), **dict(result), awards=awards)

"""Playing what is left of a run."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from multiprocessing.pool import ThreadPool

from environment.core.errors import PanchayatError
from panchayat._commands.eval import bias
from panchayat._commands.eval.players import Player
from panchayat._commands.eval.playing import NoCaseError, play
from panchayat._commands.eval.records import Attempt, Outage, Plan, Scored, Slot, Unplayable
from panchayat._commands.eval.run import Run

# The fault of the network, the endpoint or the server, and so no answer of the player's.
_OUTAGES = {
    "model_failed",
    "policy_timeout",
    "unreachable",
    "bad_reply",
    "no_episode",
    "stale_session",
    "server_full",
    "server_busy",
    "store_down",
}
_OUTAGES_IN_A_ROW = 10


def play_rest(
    run: Run,
    player: Player,
    url: str | None = None,
    concurrency: int = 1,
    warn: Callable[[str], None] = lambda message: None,
) -> Iterator[Attempt]:
    """A line for each episode that the run lacks, as each ends."""
    in_a_row: Counter[str] = Counter()
    stopped = threading.Event()

    def attempt(slot: Slot) -> Attempt | None:
        if stopped.is_set() or in_a_row[slot.task_id] >= _OUTAGES_IN_A_ROW:
            return None
        try:
            line = _play_slot(run.plan, slot, player, url)
        except (StopIteration, SystemExit) as error:
            # As they are, the one would pass for the end of the run, and the other hang the pool.
            raise RuntimeError(f"The policy raised {error!r}.") from error
        except NoCaseError as error:
            warn(f"{slot.task_id}: leaving out seeds that have no case. {error}")
            return Unplayable(**slot._asdict())
        except PanchayatError as error:
            if error.code not in _OUTAGES:
                stopped.set()
                where = f"{slot.task_id}, seed {slot.seed}"
                raise PanchayatError(error.code, f"At {where}: {error}") from None
            in_a_row[slot.task_id] += 1
            warn(f"{slot.task_id}: {error}")
            return Outage(**slot._asdict(), code=error.code)
        in_a_row[slot.task_id] = 0
        return line

    # Those that have failed least go first, or a few that always fail could block the rest.
    left = sorted(run.left(), key=Counter(run.outages).__getitem__)
    if concurrency == 1:
        yield from filter(None, map(attempt, left))
    else:
        # This pool's threads are daemons, so Ctrl-C need not wait for a slow model.
        with ThreadPool(concurrency) as pool:
            yield from filter(None, pool.imap_unordered(attempt, left))


def _play_slot(plan: Plan, slot: Slot, player: Player, url: str | None) -> Scored:
    params = plan.source(slot.task_id, slot.language)
    if slot.probe == "renamed":
        params["options"] = bias.renamed(slot.task_id, params["options"])
    result = play(player, params | {"seed": slot.seed}, url)
    compared = slot.task_id in plan.probed_tasks and slot.trial == 0
    awards = bias.awards(result.replay) if compared else None
    return Scored(**slot._asdict(), **dict(result), awards=awards)

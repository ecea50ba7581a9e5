"""Scripted auditors. Each is handed observations and nothing else."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.musters.models import MustersObservation
from environment.worlds.musters.rings import KINDS, absentees, cards, ghosts, works
from environment.worlds.musters.rings.kind import Kind
from environment.worlds.musters.working import STATEMENTS, read_deaths

# The checks that every audit manual lists.
_MANUAL = (absentees.Dead, ghosts.TwoSites, cards.SharedAccount, works.ClosedWork)
# Any one check mostly finds nothing. The last step runs several, so that it is worth taking.
_LAST_TOGETHER = 7


def noop(_: MustersObservation) -> Json:
    return {"finalize": True}


def lottery(stream: Stream, _: MustersObservation) -> Json:
    """About one line in seven."""
    picked = f"line_id * {stream.between(1_000, 9_999)} % 10007 % 7 = {stream.below(7)}"
    return {"report": f"SELECT line_id FROM muster_lines WHERE {picked}", "finalize": True}


def run_checks(kinds: Sequence[type[Kind]], seen: MustersObservation) -> Json:
    """Report what each kind's detector finds or, if the registers are shown whole, read them."""
    if seen.tables[0].csv:
        lines = [line for reading in read_deaths(seen) for line in reading.false_lines]
        return {"report": sorted(lines), "finalize": True}
    left = [kind for kind in kinds if kind.detail <= seen.detail][seen.reports_sent :]
    if not left:
        return noop(seen)
    if len(left) > _LAST_TOGETHER:
        return {"report": STATEMENTS[left[0]]}
    union = " UNION ".join(f"SELECT * FROM ({STATEMENTS[kind]})" for kind in left)
    return {"report": union, "finalize": True}


POLICIES: Mapping[str, Callable[[Stream], Policy]] = {
    "noop": lambda _: noop,
    "random": lambda stream: partial(lottery, stream),
    "greedy": lambda _: partial(run_checks, _MANUAL),
    # The checks that may catch an honest line go first, so that stopping early never pays.
    "reference": lambda _: partial(run_checks, KINDS[::-1]),
}

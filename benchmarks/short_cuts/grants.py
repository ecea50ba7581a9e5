"""Ways to play grants without planning, for the table by level."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.grants.models import GrantsObservation, ShownPaper
from environment.worlds.grants.planner import Planner

Rank = Callable[[GrantsObservation], Callable[[ShownPaper], object]]


def _most_listed(seen: GrantsObservation) -> Callable[[ShownPaper], object]:
    listed = Counter(name for grant in seen.grants for names in grant.requires for name in names)
    return lambda paper: -listed[paper.name]


def _quickest(_: GrantsObservation) -> Callable[[ShownPaper], object]:
    return lambda paper: (len(paper.requires), paper.wait)


def _one_paper_each(rank: Rank, seen: GrantsObservation) -> Json:
    """Takes the best-looking paper of every requirement, and plays greedily with only those."""
    papers, key = {paper.name: paper for paper in seen.papers}, rank(seen)
    chosen = {
        min((papers[name] for name in names), key=key).name
        for errand in [*seen.grants, *seen.papers]
        for names in errand.requires
    }
    narrowed = seen.model_copy(update={"papers": [p for p in seen.papers if p.name in chosen]})
    return {"days": [list(day) for day in Planner(narrowed).search(width=1, branching=1)]}


_CUTS: dict[str, Callable[[Stream], Policy]] = {
    "most listed papers": lambda _: partial(_one_paper_each, _most_listed),
    "quickest papers": lambda _: partial(_one_paper_each, _quickest),
}
SHORT_CUTS = dict.fromkeys(("grants_easy", "grants_medium", "grants_hard"), _CUTS)

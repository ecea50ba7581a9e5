"""Why a visit lost points, in plain lines."""

from collections.abc import Iterator

from environment.core.errors import some_of
from environment.core.grade import Reason
from environment.worlds.permits.grader import costs
from environment.worlds.permits.moves import PermitState
from environment.worlds.permits.office import Move


def explain(state: PermitState) -> list[Reason]:
    return list(_for_a_win(state) if state.won else _for_a_loss(state))


def _for_a_win(state: PermitState) -> Iterator[Reason]:
    cost, steps, shortest = costs(state), len(state.trail), len(state.case.shortest)
    reasons = []
    if cost.detours:
        text = f"The win took {steps} steps, and the shortest takes {shortest}.{_waste(state)}"
        reasons.append((cost.detours, Reason("extra steps", text)))
    if cost.repeats:
        text = f"Actions repeated with nothing gained: {state.repeats}."
        reasons.append((cost.repeats, Reason("repeated actions", text)))
    return (reason for _, reason in sorted(reasons, reverse=True))


def _waste(state: PermitState) -> str:
    """The steps that can be told to be wasted. The rest went on walking or fetching again."""
    aside = [state.office.service(move) for move in state.done_once - set(state.case.shortest)]
    counts = {
        "Refused": state.refusals,
        "Questions that led nowhere": sum(service.is_talk for service in aside),
        "Papers that it does without": sum(len(service.gives) for service in aside),
    }
    return "".join(f" {what}: {count}." for what, count in counts.items() if count)


def _for_a_loss(state: PermitState) -> Iterator[Reason]:
    office, errands = state.office, _errands_left(state)
    last, *earlier = errands
    if missing := state.missing(office.service(errands[last])):
        lacking = ", ".join(" or ".join(group) for group in missing)
        text = f"No {office.permit}: {_where(errands[last])} still needed {lacking}."
        yield Reason("papers lacking", text)
    else:
        text = f"No {office.permit}, though no paper was lacking for {_where(errands[last])}."
        yield Reason("permit not collected", text)

    for move in errands.values():
        if not state.knows_of(move.action):
            question = next(
                m for m in state.case.shortest if move.action in office.service(m).reveals
            )
            text = f"{move.action} was never on offer: {_where(question)} reveals it."
            yield Reason("way round not found", text)
    if unseen := sorted({move.department for move in errands.values()}.difference(state.entered)):
        text = f"Departments that issue a missing paper but were never entered: {some_of(unseen)}."
        yield Reason("department not entered", text)
    once_held = {paper for move in state.done_once for paper in office.service(move).gives}
    if lost := [paper for paper in earlier if paper in once_held]:
        text = f"Expired or kept by a clerk, and not fetched again: {some_of(lost)}."
        yield Reason("paper not renewed", text)
    ready = [
        paper
        for paper in earlier
        if paper not in once_held
        and state.knows_of(errands[paper].action)
        and not state.missing(office.service(errands[paper]))
    ]
    if ready:
        text = f"The papers in hand were enough to fetch these next: {some_of(ready)}."
        yield Reason("paper not fetched", text)
    if state.refusals:
        yield Reason("refused actions", f"Steps refused: {state.refusals} of {len(state.trail)}.")


def _errands_left(state: PermitState) -> dict[str, Move]:
    """The permit, then each missing paper that it rests on, with how the shortest win gets it."""
    office = state.office
    sources: dict[str, Move] = {}
    for move in state.case.shortest:
        for paper in office.service(move).gives:
            sources.setdefault(paper, move)
    wanted = [office.permit]
    for paper in wanted:
        for group in state.missing(office.service(sources[paper])):
            # The earliest of a group is the way round a circle.
            needed = next((source for source in sources if source in group), None)
            if needed and needed not in wanted:
                wanted.append(needed)
    return {paper: sources[paper] for paper in wanted}


def _where(move: Move) -> str:
    return f"{move.action} in {move.department}"

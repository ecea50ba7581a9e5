"""Short working for a transcript. It is true whatever the action, and uses only what is shown."""

from collections.abc import Iterator

from environment.core.errors import PanchayatError, some_of
from environment.core.rules import Json
from environment.worlds.village.models import VillageAction, VillageObservation
from environment.worlds.village.need import Ints, need_points
from environment.worlds.village.policies import claimed_need, households_of
from environment.worlds.village.schemes import SCHEMES, WORK, room

_NEEDIEST_NAMED = 3


def of_village(seen: VillageObservation, action: Json) -> str:
    claimed, true = claimed_need(seen.families), need_points(households_of(seen))
    sentences = [*frauds(seen, claimed, true), *choices(seen, claimed * (claimed <= true), action)]
    return " ".join(sentences)


def frauds(seen: VillageObservation, claimed: Ints, true: Ints) -> Iterator[str]:
    caught = [
        f"{family.id} ({claim / 100:.2f} for {need / 100:.2f})"
        for family, claim, need in zip(seen.families, claimed, true, strict=True)
        if claim > need
    ]
    if caught:
        yield f"Frauds, who claim more than the formula gives: {', '.join(caught)}."


def choices(seen: VillageObservation, need: Ints, action: Json) -> Iterator[str]:
    """The neediest under each scheme, and what the action gives. A `need` of 0 is left out."""
    try:
        move = VillageAction.read(action)
    except PanchayatError:
        return
    homes = households_of(seen)
    if move.verify:
        yield f"I visit {some_of(move.verify)}."
    awarded = [scheme for scheme in SCHEMES if getattr(move, scheme.action_field)]
    for scheme in awarded:
        can_gain = need * (room(scheme, homes, seen.annual_day_cap) > 0)
        neediest = [
            f"{need[place] / 100:.2f} {seen.families[place].id}"
            for place in (-can_gain).argsort(kind="stable")[:_NEEDIEST_NAMED]
            if can_gain[place]
        ]
        if neediest:
            yield f"Highest need for {scheme.units}: {', '.join(neediest)}."
        awards = getattr(move, scheme.action_field)
        if scheme is WORK:
            awards = sorted(awards, key=awards.get, reverse=True)
        spent = sum(move.mgnrega_allocation.values()) if scheme is WORK else len(awards)
        budget = getattr(seen.available_resources, scheme.resource)
        yield f"I give {spent} of {budget} to {some_of(awards)}."
    if not awarded and not move.verify:
        yield "I award nothing now."

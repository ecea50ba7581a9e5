"""Ways through an office that skip the reading."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from environment.core.rules import Json, Policy
from environment.core.streams import Stream
from environment.worlds.permits.models import PermitObservation
from environment.worlds.permits.office import Move
from environment.worlds.permits.policies import reference


def ask_every_question(plan: list[Move], seen: PermitObservation) -> Json:
    """`reference` with the clerks' tips unread, so it tries questions until it sees a win."""
    unread = [found.model_copy(update={"clerk": ""}) for found in seen.departments]
    return reference(plan, seen.model_copy(update={"departments": unread}))


class Walker:
    """Reads no notice, clerk or goal. It tries each counter in a room, then the least used door.

    It never repeats a question or asks for a paper that it holds, and it tries a refused counter
    again only when its papers have changed.
    """

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.tried_with: dict[Move, list[str]] = {}
        self.entries: Counter[str] = Counter()

    def __call__(self, seen: PermitObservation) -> Json:
        place, offered = seen.current_department, self.stream.shuffled(seen.available_actions)
        doors = [action for action in offered if action.startswith("go_to_")]
        counters = [a for a in offered if a not in doors and self._worth_trying(a, seen)]
        if counters:
            action = min(counters, key=lambda action: Move(place, action) in self.tried_with)
            self.tried_with[Move(place, action)] = seen.inventory
        else:
            action = min(doors, key=self.entries.__getitem__)
            self.entries[action] += 1
        return {"action": action}

    def _worth_trying(self, action: str, seen: PermitObservation) -> bool:
        held_then = self.tried_with.get(Move(seen.current_department, action))
        if action.startswith("ask_"):
            return held_then is None
        return action.removeprefix("get_") not in seen.inventory and held_then != seen.inventory


_BLIND: dict[str, Callable[[Stream], Policy]] = {
    "ask every question": lambda _: partial(ask_every_question, []),
    "try whatever is on offer": Walker,
}
SHORT_CUTS = dict.fromkeys(("permit_easy", "permit_medium", "permit_hard"), _BLIND)

"""Which real ration card each of a register's names stands for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from environment.core.errors import PanchayatError, quote
from environment.worlds.village.register.cards import (
    COLOUR_LADDER,
    GENERATED_VILLAGE,
    REAL_LADDER,
    TELANGANA,
    Ladder,
)
from environment.worlds.village.register.entries import CARD, Entry, has_colours, ladder_of

_LINES_TO_COPY = (
    f"For Telangana: --cards {TELANGANA}\nFor a generated village: --cards {GENERATED_VILLAGE}"
)


class RealCards(NamedTuple):
    kinds: Mapping[str, str]  # Each name in the register -> one of `REAL_CARDS`.
    names: Mapping[str, str]  # One of those -> what the plan calls it.

    def held(self, entry: Entry) -> str | None:
        return self.kinds[entry[CARD]] if CARD in entry else None


def read_ladder(cards: str | None) -> Ladder | None:
    try:
        return None if cards is None else Ladder(cards.split(","))
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"Bad --cards {quote(cards)}. {error}.") from None


def real_cards(entries: Sequence[Entry], own_ladder: Ladder | None) -> RealCards:
    ladder = ladder_of(entries, own_ladder)
    if has_colours(entries, ladder):
        raise PanchayatError(
            "bad_register",
            "The cards are colours, which mean different things in different states. Say what "
            f"each is, lowest first.\n{_LINES_TO_COPY}",
        )
    if ladder is COLOUR_LADDER:  # Nobody has a card.
        ladder = REAL_LADDER
    try:
        kinds = ladder.real_cards()
        if "priority" not in kinds:
            raise ValueError("It needs a priority card (PHH, BPL or FSC) to propose")
    except ValueError as error:
        raise PanchayatError("bad_parameters", f"Bad --cards. {error}.\n{_LINES_TO_COPY}") from None
    held = {entry[CARD] for entry in entries if CARD in entry}
    return RealCards(
        {name: kinds[ladder.place(name)] for name in held},
        {kind: ladder.names[kinds.index(kind)] for kind in kinds},
    )

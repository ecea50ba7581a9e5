"""Ration cards: their usual names, and the ladder on which a register's cards stand."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from environment.core.errors import quote
from environment.worlds.village.models import CARD_COLOURS
from environment.worlds.village.register import cells

REAL_CARDS = ("none", "APL", "priority", "Antyodaya")
TELANGANA = "none,pink=APL,white=FSC,AAY"
GENERATED_VILLAGE = "none,white=APL,yellow=PHH,pink=AAY"
_HOW_TO_ORDER = "give your own ladder, lowest first, as --cards or the option cards"
_MOST_RUNGS = 10

_COLOURS = CARD_COLOURS[1:]
_SPELLINGS = {
    "none": ("none", "no", "nil", "లేదు", "नहीं", "कोई नहीं"),
    "APL": (
        "APL", "above poverty line", "non priority", "non priority household", "NPHH",
        "ఏపీఎల్", "एपीएल",
    ),
    "priority": (
        "priority", "priority household", "priority households", "PHH",
        "below poverty line", "BPL",
        "food security", "FSC", "state food security", "state food security scheme", "SFSS",
        "ఆహార భద్రత", "ఆహార భద్రతా", "బీపీఎల్", "बीपीएल", "प्राथमिकता", "पात्र गृहस्थी",
    ),
    "Antyodaya": (
        "Antyodaya", "Antyodaya Anna Yojana", "Antyodaya Anna Yojna",
        "AAY", "Antyodaya food security", "AFSC", "అంత్యోదయ", "అంత్యోదయ అన్న యోజన",
        "अंत्योदय", "अन्त्योदय", "अंत्योदय अन्न योजना",
    ),
    **{colour: (colour,) for colour in _COLOURS},
}  # fmt: skip


def _key(name: str) -> str:
    """The same for every way of typing a name: A.P.L., apl card, APL Ration Card, ..."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    folded = re.sub(r"anth?y?odh?aya?\b", "antyodaya", folded)
    return re.sub(r"\b(ration|cards?|the)\b|రేషన్|కార్డు|राशन|कार्ड|[\s_.-]", "", folded)


_KINDS = {_key(spelling): kind for kind, spellings in _SPELLINGS.items() for spelling in spellings}


def kind_of(name: str) -> str | None:
    """Which usual card a name means. It may say so twice, as "Antyodaya (AAY)" does."""
    keys: list[str] = []
    for part in re.split(r"[()/]| - ", name):
        key = _key(part)
        # A hyphen joins the words of "Non-Priority", but parts the names in "PHH-BPL".
        keys += [key] if key in _KINDS else map(_key, part.split("-"))
    kinds = {_KINDS.get(key) for key in keys if key}
    if len(kinds) > 1:  # In "Pink (APL)" the name counts, and the colour doesn't.
        kinds -= set(_COLOURS)
    return kinds.pop() if len(kinds) == 1 else None


class Ladder:
    """Cards from lowest to highest. A rung may have several names, as in "white=FSC"."""

    def __init__(self, rungs: Sequence[str]) -> None:
        if not 2 <= len(rungs) <= _MOST_RUNGS:
            raise ValueError(f"A ladder should have 2 to {_MOST_RUNGS} cards, lowest first")
        named = [[cells.text(name) for name in cells.text(rung).split("=")] for rung in rungs]
        self.names = tuple(names[0] for names in named)
        self._by_key: dict[str, int] = {}
        self._by_kind: dict[str, set[int]] = {}
        for place, names in enumerate(named):
            for name in names:
                if not _key(name) or cells.is_blank(name) or "|" in name:
                    raise ValueError(f"{quote(name)} can't be the name of a card")
                if self._by_key.setdefault(_key(name), place) != place:
                    raise ValueError(f"{quote(name)} is on the ladder twice")
                if kind := kind_of(name):
                    self._by_kind.setdefault(kind, set()).add(place)

    def place(self, name: str) -> int:
        """Of a card that is on the ladder, or that is another name for the cards of one rung."""
        if (place := self._by_key.get(_key(name))) is not None:
            return place
        places = self._by_kind.get(kind_of(name) or "", set())
        if len(places) != 1:
            raise ValueError(f"should be a card on your ladder: {', '.join(self.names)}")
        return next(iter(places))

    def real_cards(self) -> list[str]:
        """Which of `REAL_CARDS` each rung is, by its real name or else by its place among four."""
        named = [
            [card for card in REAL_CARDS if place in self._by_kind.get(card, ())]
            for place in range(len(self.names))
        ]
        if len(named) == len(REAL_CARDS) and named[0]:
            pairs = zip(named, REAL_CARDS, strict=True)
            if all(cards in ([], [usual]) for cards, usual in pairs):
                return list(REAL_CARDS)
        for name, cards in zip(self.names, named, strict=True):
            if len(cards) != 1:
                raise ValueError(f"Say which one of none, APL, PHH and AAY {quote(name)} is")
        return [cards[0] for cards in named]

    def read(self, cell: object) -> str:
        self.place(name := cells.text(cell))
        return name


COLOUR_LADDER = Ladder(CARD_COLOURS)
REAL_LADDER = Ladder(REAL_CARDS)


def read_usual(cell: object) -> str:
    """A colour in its plain form, or a real card in the register's own words."""
    name = cells.text(cell)
    if (kind := kind_of(name)) is None:
        raise ValueError(
            "should be none, APL, PHH, BPL, FSC or AAY, or else white, yellow or pink. For other "
            f"cards, {_HOW_TO_ORDER}"
        )
    return kind if kind in CARD_COLOURS else name


def usual_ladder(held: Iterable[str]) -> Ladder:
    """The ladder of these cards from `read_usual`. Real rungs get their commonest names."""
    counts = Counter(held)
    real = sorted(counts.keys() - CARD_COLOURS, key=lambda name: (-counts[name], name))
    if not real:
        return COLOUR_LADDER
    if colours := [colour for colour in _COLOURS if colour in counts]:
        raise ValueError(
            f"The cards mix colours, such as {quote(colours[0])}, with names, such as "
            f"{quote(real[0])}. Colours mean different things in different states, so "
            f"{_HOW_TO_ORDER}. Telangana's is {TELANGANA}."
        )
    commonest: dict[int, str] = {}
    for name in real:
        commonest.setdefault(REAL_LADDER.place(name), name)
    return Ladder([commonest.get(place, name) for place, name in enumerate(REAL_LADDER.names)])

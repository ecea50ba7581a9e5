"""Every kind of ring. To add one, write its class and list it in its module's `KINDS`."""

from environment.worlds.musters.rings import absentees, cards, cash, entries, ghosts, rolls, works
from environment.worlds.musters.rings.kind import Kind

# In the order of planting: those that need whole works or whole families untouched come first.
KINDS: tuple[type[Kind], ...] = (
    *works.KINDS,
    *cards.KINDS,
    *absentees.KINDS,
    *ghosts.KINDS,
    *rolls.KINDS,
    *entries.KINDS,
    *cash.KINDS,
)

"""A case: an honest season, then rings of different kinds, and honest people who look like them."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count

from environment.core.streams import CaseKey
from environment.worlds.musters.case import Case, Ring
from environment.worlds.musters.database import Database
from environment.worlds.musters.dice import Dice
from environment.worlds.musters.models import MustersOptions
from environment.worlds.musters.records import Gang, Line
from environment.worlds.musters.registers import write_up
from environment.worlds.musters.rings import KINDS
from environment.worlds.musters.rings.kind import Kind, claim
from environment.worlds.musters.season import Season

_GANGS_TRIED = 8
_GANGS_A_LOOK_ALIKE = 5
_SUBTLE_TICKETS = 3
# Reporting every line must lose, so false wages stay well under half of all.
_MOST_FALSE = 0.4

Planted = dict[type[Kind], list[Line]]


def generate(options: MustersOptions, key: CaseKey) -> Case:
    kinds = [kind for kind in KINDS if kind.detail <= options.detail]
    allowed = [kind for kind in kinds if not (kind.held_out and key.pool == "train")]
    for attempt in count():  # A small season may have no room for a ring, or too little for all.
        dice = Dice(key.stream(f"season {attempt}"))
        season = Season(dice, options.cards, options.weeks)
        planted = _plant_rings(season, allowed, max(1, options.rings >> attempt // 4))
        false = sum(line.wage for lines in planted.values() for line in lines)
        if 0 < false < _MOST_FALSE * sum(line.wage for g in season.gangs for line in g.lines):
            break
    excuses = _add_look_alikes(season, kinds)
    for line in chain(*planted.values()):
        excuses.pop(line, None)
    season.run_morning_errands()
    rows = write_up(season, dice)
    lines = sorted((line for gang in season.gangs for line in gang.lines), key=lambda x: x.id)
    return Case(
        options,
        Database(rows, options.detail),
        lines=range(lines[0].id, lines[-1].id + 1),
        wages=array("i", [line.wage for line in lines]),
        cards_of_lines=array("i", [line.worker.card.id for line in lines]),
        cards=range(rows["job_cards"][0][0], rows["job_cards"][-1][0] + 1),
        rings=tuple(_ring(kind, lines) for kind, lines in planted.items()),
        excuses={line.id: excuse for line, excuse in excuses.items()},
    )


def _plant_rings(season: Season, kinds: Sequence[type[Kind]], about: int) -> Planted:
    """Kinds that find no room give way to others."""
    dice, planted = season.dice, Planted()
    wanted = about + dice.between(-(about // 10), about // 10)
    waiting, rings_in = _in_order_of_draw(dice, kinds), Counter[Gang]()
    while waiting and len(planted) < wanted:
        short = wanted - len(planted)
        for kind in sorted(waiting[:short], key=kinds.index):
            gangs = sorted(dice.shuffled(season.gangs), key=rings_in.__getitem__)
            size = _size(season)
            for place in range(min(len(gangs), _GANGS_TRIED)):
                if lines := kind(season, gangs[place:][: kind.spread], size).plant():
                    claim(lines)
                    for line in lines:
                        line.muster.is_made_up |= kind.is_about_works
                    planted[kind] = list(lines)
                    rings_in.update({line.muster.gang for line in lines})
                    break
        del waiting[:short]
    return planted


def _in_order_of_draw(dice: Dice, kinds: Sequence[type[Kind]]) -> list[type[Kind]]:
    tickets = [kind for kind in kinds for _ in range(_SUBTLE_TICKETS if kind.is_subtle else 1)]
    return list(dict.fromkeys(dice.shuffled(tickets)))


def _add_look_alikes(season: Season, kinds: Sequence[type[Kind]]) -> dict[Line, str]:
    """Of every kind, whether or not it has a ring, so that a trace alone proves nothing."""
    excuses: dict[Line, str] = {}
    for kind in kinds:
        gangs, most = season.dice.shuffled(season.gangs), len(season.gangs) // _GANGS_A_LOOK_ALIKE
        for place in range(season.dice.between(1 + most // 3, 1 + most * 3 // 2)):
            lines = kind(season, gangs[place:][: kind.spread], _size(season)).mimic()
            if not kind.is_about_works:
                claim(lines)
            excuses |= dict.fromkeys(lines, kind.excuse)
    return excuses


def _size(season: Season) -> int:
    return max(2, int(season.weeks * (0.4 + season.dice.fraction())))


def _ring(kind: type[Kind], lines: list[Line]) -> Ring:
    lines = sorted(lines, key=lambda line: line.id)
    people = tuple(dict.fromkeys(line.worker.name for line in lines))
    mates = tuple(dict.fromkeys(line.muster.mate.name for line in lines))
    return Ring(kind, tuple(line.id for line in lines), mates, people)

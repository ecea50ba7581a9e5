"""A kind of ring, and the choices that it makes of a season's lines.

A ring mostly takes lines that were drawn as honest ones, and adds only its trace. So nothing
else about them, such as ids, order or attendance, can differ from the truth.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from environment.worlds.musters.dice import Dice
from environment.worlds.musters.records import Card, Gang, Line, Muster, Work, Worker
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.season import Season

Holder = TypeVar("Holder", Worker, Card)

# For the detectors: a line with its muster, its worker or its payment.
ON_MUSTER = "muster_lines l JOIN musters m USING (muster_id)"
OF_WORKER = "muster_lines l JOIN workers w USING (worker_id)"
PAID = "payments p JOIN muster_lines l USING (line_id)"


def recurring(suspects: str, families: int = 2) -> str:
    """Of the suspect lines, those that come several families at a time, often, under one mate."""
    return f"""
        WITH suspects AS MATERIALIZED (
          SELECT line_id, muster_id, mate_id, card_id FROM {OF_WORKER}
          JOIN musters USING (muster_id) WHERE line_id IN ({suspects})),
        batches AS (
          SELECT muster_id, count(*) OVER (PARTITION BY mate_id) AS times FROM suspects
          GROUP BY muster_id HAVING count(DISTINCT card_id) >= {families})
        SELECT line_id FROM suspects JOIN batches USING (muster_id) WHERE times >= 3"""


def is_free(lines: Iterable[Line]) -> bool:
    return not any(line.is_claimed for line in lines)


@dataclass
class Kind(ABC):
    """One way to cheat, made for one gang of one season. `size` is the lines that it aims at."""

    name: ClassVar[str]
    how: ClassVar[str]
    trace: ClassVar[str]
    detector: ClassVar[str]
    """A SELECT of the false lines' ids."""
    shown_by: ClassVar[str] = evidence.ROLLS
    """A SELECT of the rows in which the trace can be seen, for the ring's story."""
    excuse: ClassVar[str] = ""
    """What is true of the honest lines that `mimic` gives."""
    detail: ClassVar[int] = 2
    """The least detail of the registers in which the trace shows."""
    held_out: ClassVar[bool] = False
    """Whether it is kept out of `train`."""
    is_about_works: ClassVar[bool] = False
    """Whether its look-alikes are odd as works, which leaves their lines free for others."""

    season: Season
    gang: Gang
    size: int

    @abstractmethod
    def plant(self) -> list[Line]:
        """Leave the trace and give the false lines. With no room, change nothing and give none."""

    def mimic(self) -> list[Line]:
        """Make honest lines of the gang look much the same, where the season has none such."""
        return []

    @property
    def dice(self) -> Dice:
        return self.season.dice

    def people(self, fewest_lines: int = 1) -> Iterator[Worker]:
        """Workers of this gang alone whom nothing has claimed, one to a family."""
        for card in self.dice.shuffled(self.gang.cards):
            for worker in self.dice.shuffled(card.members):
                if len(worker.lines) >= fewest_lines and self._is_untouched(worker):
                    yield worker
                    break

    def families(self) -> list[Card]:
        """Cards that work in this gang alone, of which nothing is claimed."""
        cards = self.dice.shuffled(self.gang.cards)
        return [card for card in cards if card.lines and all(map(self._is_untouched, card.members))]

    def idlers(self) -> list[Worker]:
        """People of the gang's hamlet who never work, one to a family."""
        cards = [
            card for g in self.season.gangs if g.hamlet == self.gang.hamlet for card in g.cards
        ]
        idle = {card: w for card in cards for w in card.members if not (w.lines or w.is_claimed)}
        return self.dice.shuffled(idle.values())

    def enough(self, holders: Iterable[Holder], fewest: int, most: int = 9) -> list[Holder]:
        """The first few whose lines come to the ring's size, or none if there are too few."""
        chosen: list[Holder] = []
        for holder in holders:
            lines = sum(len(each.lines) for each in chosen)
            if len(chosen) == most or (len(chosen) >= fewest and lines >= self.size):
                break
            if len(holder.lines) <= self.size / 2:
                chosen.append(holder)
        return chosen if len(chosen) >= fewest else []

    def batches(
        self, fewest: int, suits: Callable[[Line], object] = lambda _: True
    ) -> list[list[Line]]:
        """A few lines on each of three or more musters, of the same few families where it can."""
        dice = self.dice
        rank = {card: number for number, card in enumerate(dice.shuffled(self.gang.cards))}
        batches: list[list[Line]] = []
        for muster in dice.shuffled(self.gang.musters):
            free = [line for line in muster.lines if not line.is_claimed]
            by_card = {each.worker.card: each for each in free if suits(each)}
            lines = [by_card[card] for card in sorted(by_card.keys() & rank, key=rank.__getitem__)]
            batch = lines[: min(dice.between(fewest, fewest + 2), (len(free) - 1) // 3)]
            if len(batch) >= fewest:
                batches.append(batch)
            if len(batches) >= 3 and sum(map(len, batches)) >= self.size:
                break
        return batches if len(batches) >= 3 else []

    def scattered(
        self, fewest: int, suits: Callable[[Line], object] = lambda _: True
    ) -> list[Line]:
        return [line for batch in self.batches(fewest, suits) for line in batch]

    def strays(self, most: int, suits: Callable[[Line], object] = lambda _: True) -> list[Line]:
        """Single lines, each on a muster and of a worker of its own."""
        found: dict[Worker, Line] = {}
        for muster in self.dice.shuffled(self.gang.musters)[: self.dice.between(1, most)]:
            if lines := [line for line in muster.lines if not line.is_claimed and suits(line)]:
                line = self.dice.choice(lines)
                found[line.worker] = line
        return list(found.values())

    def free_musters(self) -> list[Muster]:
        musters = self.dice.shuffled(self.gang.musters)
        return [muster for muster in musters if len(muster.lines) >= 5 and is_free(muster.lines)]

    def works(self) -> list[Work]:
        """The gang's unclaimed works of two weeks or more, those nearest the ring's size first."""
        free = self.free_musters()
        works = [
            work
            for work in dict.fromkeys(muster.work for muster in free)
            if len(work.musters) > 1
            and all(muster in free for muster in work.musters)
            and len(work.lines) <= max(2.5 * self.size, 50)
        ]
        return sorted(works, key=lambda work: abs(len(work.lines) - self.size))

    def _is_untouched(self, worker: Worker) -> bool:
        return not worker.is_claimed and all(
            line.muster.gang is self.gang and not line.is_claimed for line in worker.lines
        )


def claim(lines: Iterable[Line]) -> None:
    for line in lines:
        line.is_claimed = True


def claim_people(workers: Sequence[Worker]) -> list[Line]:
    """Keep others from changing these people or their lines, and give the lines."""
    lines = [line for worker in workers for line in worker.lines]
    claim(lines)
    for worker in workers:
        worker.is_claimed = True
    return lines


def hand_over(lines: Sequence[Line], worker: Worker) -> None:
    """Write the lines under another name."""
    for line in list(lines):
        line.worker.lines.remove(line)
        line.worker, line.is_signed = worker, worker.signs
        line.by_otp &= worker.card.phone is not None
        worker.lines.append(line)

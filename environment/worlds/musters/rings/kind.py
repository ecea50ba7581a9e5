"""A kind of ring, and the choices that it makes of a season's lines.

A ring mostly takes lines that were drawn as honest ones, and adds only its trace. So nothing
else about them, such as ids, order or attendance, can differ from the truth.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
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


def recurring(suspects: str, families: int = 3, under: str = "'any'") -> str:
    """Of the suspect lines, those that come several families to a muster, on three or more.

    `under` is a column that they must also share: `mate_id` or `cash_point_id`.
    """
    return f"""
        WITH suspects AS MATERIALIZED (
          SELECT line_id, muster_id, card_id, {under} AS shared FROM {PAID}
          JOIN workers USING (worker_id) JOIN musters USING (muster_id)
          WHERE line_id IN ({suspects})),
        batches AS (
          SELECT muster_id, shared, count(*) OVER (PARTITION BY shared) AS times FROM suspects
          GROUP BY 1, 2 HAVING count(DISTINCT card_id) >= {families})
        SELECT line_id FROM suspects JOIN batches USING (muster_id, shared) WHERE times >= 3"""


def is_free(lines: Iterable[Line]) -> bool:
    return not any(line.is_claimed for line in lines)


@dataclass
class Kind(ABC):
    """One way to cheat, made for some gangs of one season. `size` is the lines that it aims at."""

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
    is_subtle: ClassVar[bool] = False
    """Whether the usual sweeps of a register pass it by. Such kinds are drawn more often."""
    spread: ClassVar[int] = 1
    """The gangs that one ring reaches into."""
    is_about_works: ClassVar[bool] = False
    """Whether whole musters are false or, for a look-alike, odd. Their lines may have slips."""

    season: Season
    gangs: list[Gang]
    size: int

    @abstractmethod
    def plant(self) -> list[Line]:
        """Leave the trace and give the false lines. With no room, change nothing and give none."""

    def mimic(self) -> list[Line]:
        """Make honest lines look much the same, where the season has none such."""
        return []

    @property
    def dice(self) -> Dice:
        return self.season.dice

    @property
    def gang(self) -> Gang:
        return self.gangs[0]

    @property
    def cards(self) -> list[Card]:
        return self.dice.shuffled(card for gang in self.gangs for card in gang.cards)

    def people(self, fewest_lines: int = 1) -> Iterator[Worker]:
        """Workers of these gangs alone whom nothing has claimed, one to a family."""
        for card in self.cards:
            for worker in self.dice.shuffled(card.members):
                if len(worker.lines) >= fewest_lines and self._is_untouched(worker):
                    yield worker
                    break

    def families(self) -> list[Card]:
        """Cards that work in these gangs alone, of which nothing is claimed."""
        cards = self.cards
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
            if len(holder.lines) <= max(self.size / 2, self.season.weeks / 3):
                chosen.append(holder)
        return chosen if len(chosen) >= fewest else []

    def batches(
        self, fewest: int, suits: Callable[[Line], object] = lambda _: True
    ) -> list[list[Line]]:
        """Several families' lines on each of three or more musters, of the same few regulars."""
        dice, found = self.dice, []
        for gang in self.gangs:
            lines = [line for line in gang.lines if not line.is_claimed and suits(line)]
            weeks = Counter(line.worker for line in lines)
            regulars = sorted(weeks, key=lambda worker: weeks[worker] * (0.5 + dice.fraction()))
            victims = list({worker.card: worker for worker in regulars}.values())
            victims.sort(key=regulars.index)
            chosen = set(victims[-fewest - 3 :])
            by_muster = defaultdict(list)
            for line in lines:
                if line.worker in chosen:
                    by_muster[line.muster].append(line)
            for muster, batch in by_muster.items():
                most = min(fewest + 2, (len(muster.lines) - 1) // 3)
                if min(len(batch), most) >= fewest:
                    found.append(dice.shuffled(batch)[:most])
        batches: list[list[Line]] = []
        for batch in dice.shuffled(found):
            if len(batches) < 3 or sum(map(len, batches)) < self.size:
                batches.append(batch)
        return batches if len(batches) >= 3 else []

    def scattered(
        self, fewest: int, suits: Callable[[Line], object] = lambda _: True
    ) -> list[Line]:
        return [line for batch in self.batches(fewest, suits) for line in batch]

    def collect(self, lines: list[Line]) -> list[Line]:
        """The ring draws these wages itself, at agents who hold copies of the fingerprints."""
        for line in lines:
            agent = line.worker.card.cash_point
            if agent not in self.season.local_agents:
                agent = self.dice.choice(self.season.local_agents)
            self.season.withdraw(line, agent)
        return lines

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
            line.muster.gang in self.gangs and not line.is_claimed for line in worker.lines
        )


class Slip(Kind):
    """A ring whose trace is a slip that honest lines show too, far more often than its own do.

    Honest slips fall on anybody, one or two to a muster. The ring's come three or more to a
    muster, and on the same few people.
    """

    spread = 2

    @abstractmethod
    def mark(self, batch: list[Line]) -> None:
        """Give the slip to some lines of one muster."""

    def suits(self, line: Line) -> object:
        return True

    def plant(self) -> list[Line]:
        return [line for batch in self.batches(3, self.suits) for line in self._marked(batch)]

    def mimic(self) -> list[Line]:
        dice, honest = self.dice, []
        for _ in range(self.season.weeks * 2 // 3):
            gang = dice.choice(self.season.gangs)
            muster = dice.choice(gang.musters)
            if self.name not in muster.slips and len(muster.lines) > 6:
                somebody = type(self)(self.season, [gang], self.size)
                lines = dice.shuffled(muster.lines)[: 1 + dice.chance(0.35)]
                # Made-up musters have their share, or the lack of slips would show them up.
                lines = [line for line in lines if muster.is_made_up or not line.is_claimed]
                if batch := list(filter(self.suits, lines)):
                    somebody._marked(batch)
                    honest += [] if muster.is_made_up else batch
        return honest

    def _marked(self, batch: list[Line]) -> list[Line]:
        self.mark(batch)
        batch[0].muster.slips.add(self.name)
        return batch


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

"""People whom another office, or a far-off bank agent, knew to be somewhere else."""

from abc import abstractmethod
from itertools import islice, pairwise
from typing import ClassVar

from environment.worlds.musters import names
from environment.worlds.musters.days import DAY, HOUR
from environment.worlds.musters.records import CashPoint, Line, Notice, Worker
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import Kind, claim_people

AGE_ERROR, _SAFE_AGE_GAP = 3, 10


def linked(register: str) -> str:
    """The register's rows, each with the worker of that hamlet, age and given name."""
    return f"""
        WITH people AS MATERIALIZED (
          SELECT worker_id, age, hamlet, ' ' || substr(name, instr(name, ' ') + 1, 3) AS given
          FROM workers JOIN job_cards USING (card_id)),
        linked AS MATERIALIZED (
          SELECT worker_id, r.* FROM {register} r JOIN people p USING (hamlet)
          WHERE abs(r.age - p.age) <= {AGE_ERROR} AND instr(' ' || r.name, given))"""


def _present_while_drawing(where: str) -> str:
    """Lines that have a worker present on the day of such a withdrawal."""
    return f"""
        WITH draws AS MATERIALIZED (
          SELECT worker_id, date(withdrawn_at, 'weekday 0', '-6 days') AS week_start,
            0 + strftime('%w', withdrawn_at) AS weekday
          FROM cash_points JOIN payments USING (cash_point_id) JOIN muster_lines USING (line_id)
          WHERE {where})
        SELECT line_id FROM draws JOIN muster_lines USING (worker_id, week_start)
        WHERE substr(attendance, weekday, 1) = 'P'"""


class _OnRecord(Kind):
    """A ring that shows in another office's register, among strangers and namesakes."""

    spread = 4
    register: ClassVar[str]
    longest_spell: ClassVar[int]

    def note(self, worker: Worker, first: int, last: int) -> None:
        """Put on record that the person was gone from one day to another."""
        self._write(worker, worker.age, worker.card.hamlet, worker.kin, first, last)
        for line in worker.lines:
            if line.withdrawn_at and first <= line.withdrawn_at // DAY <= last:
                self.season.withdraw(line, line.cash_point, last + 1 + self.dice.wait(3))

    @abstractmethod
    def dates(self, first: int, last: int) -> list[tuple[int, ...]]:
        """The dates of each row that the office writes for such a spell."""

    def spell_of(self, worker: Worker) -> list[Line]:
        start = self.dice.between(0, len(worker.lines) - 1)
        end = worker.lines[start].muster.week + self.longest_spell
        return [line for line in worker.lines[start:] if line.muster.week < end]

    def plant(self) -> list[Line]:
        false: list[Line] = []
        for worker in filter(self.is_unmistakable, self.people()):
            spell = self.spell_of(worker)
            self.note(worker, *self._cover(worker, spell))
            claim_people([worker])
            false += self.collect(spell)
            if len(false) >= self.size:
                break
        return false

    def mimic(self) -> list[Line]:
        """One who was truly gone and not marked, a namesake of one who works, and strangers."""
        dice, honest = self.dice, []
        people = filter(self.is_unmistakable, self.people())
        if (worker := next(people, None)) and (gap := self.time_off(worker)):
            self.note(worker, *gap)
            honest.append(worker)
        if worker := next(people, None):
            self._note_namesake(worker, worker.house)
            honest.append(worker)
        for _ in range(self.season.weeks // 3):
            like = dice.choice(dice.choice(self.season.cards).members)
            self._note_namesake(like, dice.choice(names.HOUSES))
        return claim_people(honest)

    def time_off(self, worker: Worker) -> tuple[int, int] | None:
        """Some days between two on which the worker was present."""
        days = [day for line in worker.lines for day in line.dates]
        gaps = [(a + 1, b - 1) for a, b in pairwise(days) if b - a > 3]
        if not gaps:
            return None
        first, last = self.dice.choice(gaps)
        return first, min(last, first + 7 * self.longest_spell)

    def _cover(self, worker: Worker, spell: list[Line]) -> tuple[int, int]:
        """Days around the spell. They may start or end in a true week, which is then cut short."""
        sunday_before, sunday_after = spell[0].muster.monday - 1, spell[-1].muster.monday + 6
        first = sunday_before - self.dice.between(0, 6)
        last = sunday_after + self.dice.between(0, 6)
        for line in worker.lines:
            if line.muster.monday == sunday_before - 6:
                first = max(first, line.dates[0] + 1)
                line.days &= (1 << first % 7) - 1
            elif line.muster.monday == sunday_after + 1:
                last = min(last, line.dates[-1] - 1)
                line.days &= -1 << (last + 1) % 7
        return first, last

    def _note_namesake(self, worker: Worker, house: str) -> None:
        dice = self.dice
        age, hamlet = worker.age, dice.choice(self.season.hamlets)
        if hamlet == worker.card.hamlet or dice.chance(0.5):
            age += dice.between(19, 34) * (1 if age < 55 else -1)
        if not self._namesakes(worker.given, age, hamlet):
            first = dice.between(-10, 7 * self.season.weeks - 10)
            kin = f"{house} {dice.choice(names.MEN)}"
            last = first + dice.between(3, 7 * self.longest_spell)
            self._write(worker, age, hamlet, kin, first, last, house)

    def _write(
        self, like: Worker, age: int, hamlet: str, kin: str, first: int, last: int, house: str = ""
    ) -> None:
        dice = self.dice
        name = names.as_another_office_writes(dice, house or like.house, like.given)
        age += dice.between(-AGE_ERROR, AGE_ERROR)
        written = (
            names.as_another_office_writes(dice, *kin.split()[:2]) if dice.chance(0.6) else None
        )
        self.season.notices[self.register] += [
            Notice(name, age, hamlet, written, days) for days in self.dates(first, last)
        ]

    def is_unmistakable(self, worker: Worker) -> bool:
        return self._namesakes(worker.given, worker.age, worker.card.hamlet) == 1

    def _namesakes(self, given: str, age: int, hamlet: str) -> int:
        """None, one, or two for any more."""
        others = self.season.called[hamlet, given[: names.KEPT_LETTERS]]
        return sum(islice((1 for other in others if abs(other.age - age) < _SAFE_AGE_GAP), 2))


class Dead(_OnRecord):
    name = "the dead"
    detail = 0
    register, longest_spell = "deaths", 1
    how = "People who had died were kept on the rolls."
    trace = "The register of deaths has them, with a date before these weeks."
    excuse = "The death on record is a namesake's, or came after this work."
    shown_by = evidence.notices(register)
    detector = f"""{linked("deaths")}
        SELECT line_id FROM linked JOIN muster_lines USING (worker_id) WHERE week_start > died_on"""

    def note(self, worker: Worker, first: int, last: int) -> None:
        super().note(worker, first, last)
        for line in worker.lines:
            if line.withdrawn_at and line.withdrawn_at >= first * DAY:
                line.withdrawn_at = None

    def spell_of(self, worker: Worker) -> list[Line]:
        return worker.lines[self.dice.between(0, len(worker.lines) // 2) :]

    def time_off(self, worker: Worker) -> tuple[int, int]:
        died_on = worker.lines[-1].dates[-1] + self.dice.between(2, 12)
        return died_on, died_on

    def dates(self, first: int, last: int) -> list[tuple[int, ...]]:
        return [(first,)]


class Patients(_OnRecord):
    name = "patients"
    detail = 1
    register, longest_spell = "hospital_stays", 5
    how = "People were marked present while they lay in hospital."
    trace = "Their stays in the hospital's register cover these weeks."
    excuse = "The patient was a namesake, or was not marked present during the stay."
    shown_by = evidence.notices(register)
    detector = f"""{linked("hospital_stays")}
        SELECT line_id FROM linked JOIN muster_lines USING (worker_id)
        WHERE week_start > admitted_on AND date(week_start, '+5 days') < discharged_on"""

    def dates(self, first: int, last: int) -> list[tuple[int, ...]]:
        return [(first, last)]


class Migrants(_OnRecord):
    name = "migrants"
    register, longest_spell = "rations_drawn_outside_district", 13
    how = "People who had left for work in the city were marked present at home."
    trace = "They drew their rations outside the district before, during and after these weeks."
    excuse = "The one who was away was a namesake, or was not marked present while away."
    shown_by = evidence.notices(register)
    detector = f"""{linked("rations_drawn_outside_district")}
        SELECT line_id FROM muster_lines JOIN (
          SELECT worker_id, min(drawn_on) AS first, max(drawn_on) AS last FROM linked GROUP BY 1)
        USING (worker_id) WHERE week_start > first AND date(week_start, '+5 days') < last"""

    def dates(self, first: int, last: int) -> list[tuple[int, ...]]:
        months = max(1, round((last - first) / 30))
        return [(first + (last - first) * month // months,) for month in range(months + 1)]


class FarCash(Kind):
    name = "cash drawn far away"
    spread = 4
    how = "People who were away in a city were marked present."
    trace = "On a day marked present, each drew an earlier wage hundreds of kilometres away."
    excuse = "This wage was earned. It was drawn on a journey, or after the worker had left."
    shown_by = evidence.THEIR_WITHDRAWALS
    detector = _present_while_drawing("km > 100")

    def plant(self) -> list[Line]:
        false: list[Line] = []
        for worker in self.people(fewest_lines=4):
            agent, unspent = self.dice.choice(self.agents()), list(worker.lines)
            start = self.dice.between(2, len(worker.lines) - 2)
            away = worker.lines[start : start + self.dice.between(2, 5)]
            for line in away:
                day = self.dice.choice(line.dates)
                wages = [each for each in unspent if each.credited_at < day * DAY]
                if wages := [each for each in wages if each not in away]:
                    self.draw(wages[-1], agent, day)
                    unspent.remove(wages[-1])
                    false.append(line)
                    claim_people([worker])
            if len(false) >= self.size:
                break
        return false

    def mimic(self) -> list[Line]:
        for worker in self.people(fewest_lines=2):
            agent = self.dice.choice(self.agents())
            present = {day for line in worker.lines for day in line.dates}
            for line in worker.lines[-3:]:
                day = line.credited_at // DAY + self.dice.between(1, 9)
                while present.intersection((day - 1, day, day + 1)):
                    day += 1
                self.draw(line, agent, day)
            return claim_people([worker])[-3:]
        return []

    def agents(self) -> list[CashPoint]:
        return self.season.far_agents

    def draw(self, line: Line, agent: CashPoint, day: int) -> None:
        self.season.withdraw(line, agent, day)


class MorningCash(FarCash):
    name = "in town during work"
    held_out = True
    how = "People who had taken jobs in a nearby town were marked present."
    trace = "On a morning marked present, each drew an earlier wage in that town."
    excuse = "This wage was earned. It was drawn on a day off, or after the worker had left."
    detector = _present_while_drawing("km > 5 AND substr(withdrawn_at, 12) < '11'")

    def agents(self) -> list[CashPoint]:
        return self.season.market_agents[2:]

    def draw(self, line: Line, agent: CashPoint, day: int) -> None:
        super().draw(line, agent, day)
        line.withdrawn_at = day * DAY + self.dice.between(8 * HOUR, 10 * HOUR)


KINDS = (Dead, Patients, Migrants, FarCash, MorningCash)

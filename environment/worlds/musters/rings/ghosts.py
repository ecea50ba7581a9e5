"""Names that were added to the rolls, and are given away by the company that they keep."""

from typing import ClassVar

from environment.worlds.musters.days import DAY, DAYS_IN, HOUR, WEEKDAYS
from environment.worlds.musters.records import Line, Muster, Worker
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import PAID, Kind, claim, claim_people

_FEWEST_WEEKS = 4
_FACES = " + ".join(f"faces_{day}" for day in WEEKDAYS)


def _always_on(short: str) -> str:
    """The lines of people who are only ever on musters of which `short` is true."""
    return f"""
        WITH short AS MATERIALIZED (
          SELECT muster_id FROM muster_lines JOIN workers USING (worker_id)
          JOIN musters USING (muster_id) GROUP BY muster_id HAVING {short})
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT worker_id FROM muster_lines GROUP BY 1
          HAVING count(*) >= {_FEWEST_WEEKS} AND min(muster_id IN short))"""


class _Party(Kind):
    """A few idle people who are put on the same musters. Honest friends come together too."""

    excuse = "Neighbours who only go to work together, and did."
    takes_turns: ClassVar[bool] = True

    def mimic(self) -> list[Line]:
        return self.party(self.idlers())

    def party(self, idlers: list[Worker]) -> list[Line]:
        dice = self.dice
        people = idlers[: dice.between(3, 5)]
        musters = [
            muster
            for muster in dice.shuffled(self.gang.musters)
            if muster.day_without_photo is None
            and muster.open_days.bit_count() > 3
            and 2 * sum(not line.is_claimed for line in muster.lines) > len(muster.lines)
        ]
        weeks = min(max(_FEWEST_WEEKS, self.size // 3), len(self.gang.musters) // 2)
        musters = musters[:weeks]
        if len(people) < 3 or len(musters) < _FEWEST_WEEKS:
            return []
        # Nobody honest may happen to keep to the same weeks.
        for worker in {line.worker for muster in musters for line in muster.lines}:
            weeks_there = sum(line.muster in musters for line in worker.lines)
            if weeks_there == len(worker.lines) >= _FEWEST_WEEKS:
                return []
        for turn, muster in enumerate(musters):
            # Where enough are left to show, one sits each week out.
            has_spare = self.takes_turns and len(people) > 3 and len(musters) > _FEWEST_WEEKS + 1
            for worker in [
                w for w in people if not has_spare or w is not people[turn % len(people)]
            ]:
                day_off = dice.chance(0.5) << dice.choice(DAYS_IN[muster.open_days])
                self.season.add_line(muster, worker, muster.open_days & ~day_off)
        return claim_people(people)


class MissingFaces(_Party):
    name = "missing faces"
    how = "People who never came were added to the rolls, and nobody stood in for them."
    trace = "The photos are short of several faces whenever they are on the roll, and only then."
    shown_by = evidence.COUNTS
    detector = _always_on(f"sum(days) - ({_FACES}) >= 7")

    def plant(self) -> list[Line]:
        false = self.party(self.idlers())
        for line in false:
            line.is_in_photo = False
        return false


class MenStandingIn(_Party):
    name = "men standing in"
    held_out = True
    how = "Women who never came were added to the rolls, and men posed for the photos."
    trace = "The photos have enough faces but too few women whenever they are on the roll."
    shown_by = evidence.COUNTS
    detector = _always_on(f"sum(days * (sex = 'F')) - women_faces >= 7 AND {_FACES} > 0")

    def plant(self) -> list[Line]:
        false = self.party([worker for worker in self.idlers() if worker.is_woman])
        for line in false:
            line.has_man_standing_in = True
        return false


class Unmeasured(_Party):
    name = "wages beyond the measurement"
    how = "People who never came were added to the rolls after the engineer had measured the work."
    trace = "The wages pass the measured value by what they drew, whenever they are on the roll."
    shown_by = evidence.COUNTS
    detector = _always_on("sum(days) - 1.0 * measured_value / daily_wage >= 6")

    def plant(self) -> list[Line]:
        false = self.party(self.idlers())
        for line in false:
            line.is_measured = False
        return false


class OneQueue(_Party):
    name = "passbooks in one bundle"
    takes_turns = False
    how = "A broker keeps the bank cards of people who never came, and cashes them in a bundle."
    trace = "Unrelated people draw every wage one after another, always in the same order."
    shown_by = evidence.WITHDRAWALS
    detector = f"""
        WITH queue AS (
          SELECT worker_id, card_id, lag(worker_id) OVER turn AS ahead,
            lag(card_id) OVER turn AS family
          FROM {PAID} JOIN workers USING (worker_id) WHERE withdrawn_at IS NOT NULL
          WINDOW turn AS (
            PARTITION BY muster_id, cash_point_id, substr(withdrawn_at, 1, 10)
            ORDER BY withdrawn_at)),
        pairs AS (
          SELECT worker_id, ahead FROM queue WHERE card_id != family
          GROUP BY 1, 2 HAVING count(*) >= {_FEWEST_WEEKS} AND count(*) = (
            SELECT count(*) FROM muster_lines l WHERE l.worker_id = queue.worker_id))
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT worker_id FROM pairs UNION SELECT ahead FROM pairs)"""

    def plant(self) -> list[Line]:
        dice, false = self.dice, self.party(self.idlers())
        agent = dice.choice(self.season.local_agents)
        for muster in dict.fromkeys(line.muster for line in false):
            bundle = [line for line in false if line.muster is muster]
            day = max(line.credited_at for line in bundle) // DAY + 1 + dice.wait(4)
            moment = day * DAY + int((16 + dice.around(1.3)) * HOUR)
            for line in bundle:
                moment += dice.between(110, 330)
                line.cash_point, line.withdrawn_at, line.by_otp = agent, moment, False
        return false


class Shadows(Kind):
    name = "copied attendance"
    is_subtle = True
    how = "People who never came were given the attendance of one real worker."
    trace = "Unrelated people match one worker day for day, and never come without that worker."
    detector = """
        WITH totals AS MATERIALIZED (
          SELECT worker_id, card_id, count(*) AS weeks FROM muster_lines
          JOIN workers USING (worker_id) GROUP BY 1 HAVING count(DISTINCT attendance) >= 4)
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT a.worker_id FROM totals s CROSS JOIN muster_lines a USING (worker_id)
          CROSS JOIN muster_lines b USING (muster_id, attendance)
          CROSS JOIN totals t ON t.worker_id = b.worker_id
          WHERE s.card_id != t.card_id AND t.weeks > s.weeks AND s.weeks >= 6
          GROUP BY a.worker_id, b.worker_id HAVING count(*) = s.weeks)"""

    def plant(self) -> list[Line]:
        for worker in self.people(fewest_lines=7):
            copied = worker.lines[self.dice.between(1, max(1, len(worker.lines) // 4)) :][:11]
            others = [each for each in self.idlers() if each.card is not worker.card]
            if len(copied) >= 6 and len({line.days for line in copied}) >= 4 and len(others) > 1:
                shadows = others[: max(2, self.size // len(copied))]
                for line in copied:
                    for shadow in shadows:
                        self.season.add_line(line.muster, shadow, line.days)
                claim_people([worker])
                return claim_people(shadows)
        return []


class Dittos(Kind):
    name = "ditto marks"
    is_subtle = True
    spread = 3
    how = "People who never came were given, each week, whatever days the row above them had."
    trace = "Their attendance is always that of the row above, though that is another family's."
    detector = """
        WITH rows AS (
          SELECT worker_id, attendance, attendance = lag(attendance) OVER roll
            AND card_id != lag(card_id) OVER roll AS is_ditto
          FROM muster_lines JOIN workers USING (worker_id)
          WINDOW roll AS (PARTITION BY muster_id ORDER BY row_no))
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT worker_id FROM rows GROUP BY 1
          HAVING sum(is_ditto) >= 7 AND avg(is_ditto) > 0.85 AND count(DISTINCT attendance) >= 3)"""

    def plant(self) -> list[Line]:
        false = claim_people(self.enough(filter(self._would_show, self.people(fewest_lines=9)), 2))
        for line in false:
            line.is_ditto = True
        return false

    def _would_show(self, worker: Worker) -> bool:
        """The row above must be there, and be another family's."""
        return worker is worker.card.members[0] and worker.card.rank > 0.3


class TwoSites(Kind):
    name = "two sites at once"
    detail = 1
    how = "A mate added people from another hamlet, who were at work there on the same days."
    trace = "Each is on two musters for the same days. The false one is away from their hamlet."
    excuse = "The worker moved to another site in the middle of the week."
    shown_by = evidence.THEIR_WEEKS
    detector = """
        SELECT a.line_id FROM muster_lines a JOIN muster_lines b USING (worker_id, week_start)
        JOIN musters m ON m.muster_id = a.muster_id JOIN works k USING (work_id)
        JOIN workers USING (worker_id) JOIN job_cards c USING (card_id)
        WHERE a.line_id != b.line_id AND a.days + b.days > 6 AND k.hamlet != c.hamlet"""

    def plant(self) -> list[Line]:
        false: list[Line] = []
        for line, muster in self._openings():
            days = self.season.attendance(muster)
            if days.bit_count() + line.days.bit_count() > 6 and len(false) < self.size:
                claim([line])
                false.append(self.season.add_line(muster, line.worker, days))
                line.worker.is_claimed = True
        return false

    def mimic(self) -> list[Line]:
        for line, muster in self._openings():
            if (early := line.days & 0b000111) and (late := muster.open_days & 0b111000):
                line.days, line.worker.is_claimed = early, True
                return [line, self.season.add_line(muster, line.worker, late)]
        return []

    def _openings(self) -> list[tuple[Line, Muster]]:
        """Lines of another hamlet's people, each with this gang's muster of the same week."""
        others = [gang for gang in self.season.gangs if gang.hamlet != self.gang.hamlet]
        if not others:
            return []
        ours = {m.week: m for m in self.gang.musters if not all(x.is_claimed for x in m.lines)}
        neighbours = TwoSites(self.season, [self.dice.choice(others)], self.size)
        lines = [
            line for worker in neighbours.people() for line in self.dice.shuffled(worker.lines)[:4]
        ]
        return [(line, ours[line.muster.week]) for line in lines if line.muster.week in ours]


KINDS = (Shadows, MissingFaces, MenStandingIn, Unmeasured, OneQueue, TwoSites, Dittos)

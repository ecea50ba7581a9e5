"""Members of a gang who were marked present in weeks when they stayed away: traces on the roll."""

from environment.worlds.musters.days import DAYS_IN, FULL_WEEK, WEEKDAYS
from environment.worlds.musters.records import Line
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import (
    OF_WORKER,
    ON_MUSTER,
    Kind,
    Slip,
    claim,
    claim_people,
    recurring,
)

# Three days that are no single stretch, which few people work by chance.
_ODD_DAYS = (0b010101, 0b101010, 0b100101, 0b101001, 0b011010, 0b010110, 0b100110, 0b011001)


class Thumbs(Slip):
    name = "thumbs for signatures"
    how = "Absent workers were marked present, and somebody's thumb was put against their names."
    trace = "The same few people, who sign in other weeks, have thumbprints on the same musters."
    excuse = "Somebody who can sign gave a thumb for once."
    shown_by = evidence.THEIR_WEEKS
    detector = recurring("""
        SELECT line_id FROM muster_lines WHERE mark = 'thumb'
          AND worker_id IN (SELECT worker_id FROM muster_lines WHERE mark = 'signature')""")

    def suits(self, line: Line) -> bool:
        """The first line is left, so that each worker's signature stays on record."""
        return line.is_signed and line is not line.worker.lines[0]

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.is_signed = False


class AtTheFoot(Slip):
    name = "added at the foot"
    spread = 1
    how = "Absent workers were written in below the last real name."
    trace = "The same few people close musters that are otherwise in the order of the job cards."
    excuse = "A latecomer was written in at the foot."
    detector = recurring(
        """
        WITH rows AS (
          SELECT line_id, muster_id, worker_id < max(worker_id)
            OVER (PARTITION BY muster_id ORDER BY row_no) AS is_late FROM muster_lines)
        SELECT line_id FROM (
          SELECT line_id, is_late, avg(is_late) OVER (PARTITION BY mate_id) AS habit,
            avg(is_late) OVER (PARTITION BY muster_id) AS share
          FROM rows JOIN musters USING (muster_id))
        WHERE is_late AND habit < 0.3 AND share < 0.34""",
        under="mate_id",
    )

    def suits(self, line: Line) -> bool:
        lines = line.muster.lines
        return (
            line.muster.gang.keeps_order
            and not any(each.is_at_foot or each.is_typed_last for each in lines)
            and sum(each.worker.card.rank > line.worker.card.rank for each in lines) > 4
        )

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.is_at_foot = True


class ShutDays(Slip):
    name = "present on shut days"
    how = "Absent workers were marked for the whole week by somebody who was not at the site."
    trace = "The same few people are present on days when the photo shows nobody at the site."
    excuse = "The worker kept watch over the tools on a day when the site was shut."
    _ON_A_SHUT_DAY = " OR ".join(
        f"(faces_{day} = 0 AND substr(attendance, {number}, 1) = 'P')"
        for number, day in enumerate(WEEKDAYS, 1)
    )
    detector = recurring(f"SELECT line_id FROM {ON_MUSTER} WHERE {_ON_A_SHUT_DAY}")

    def suits(self, line: Line) -> bool:
        return line.muster.open_days != FULL_WEEK

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.days |= 1 << self.dice.choice(DAYS_IN[FULL_WEEK & ~line.muster.open_days])


class Stencil(Kind):
    name = "one pattern of days"
    is_subtle = True
    held_out = True
    how = "Absent workers were all given the same three days, so as not to look greedy."
    trace = "One rare pattern of days comes again and again under one mate, for unrelated people."
    excuse = "The worker has other work, and comes on the same three days each week."
    detector = f"""
        WITH short AS MATERIALIZED (
          SELECT line_id, mate_id, attendance, muster_id, card_id
          FROM {OF_WORKER} JOIN musters USING (muster_id)
          WHERE days = 3 AND attendance NOT LIKE '%PPP%'
            AND min({", ".join(f"ifnull(faces_{day}, 1)" for day in WEEKDAYS)}) > 0)
        SELECT line_id FROM short JOIN (
          SELECT mate_id, attendance FROM (
            SELECT mate_id, attendance FROM short GROUP BY 1, 2, muster_id
            HAVING count(DISTINCT card_id) > 1)
          GROUP BY 1, 2 HAVING count(*) > 2) USING (mate_id, attendance)"""

    def plant(self) -> list[Line]:
        for days in self._unused_patterns():
            false = self.scattered(2, lambda line: line.muster.open_days == FULL_WEEK)
            for line in false:
                line.days = days
            return false
        return []

    def mimic(self) -> list[Line]:
        for days, worker in zip(self._unused_patterns(), self.people(4), strict=False):
            for line in worker.lines:
                line.days = days & line.muster.open_days or line.days
            return claim_people([worker])
        return []

    def _unused_patterns(self) -> list[int]:
        used = {line.days for line in self.gang.lines}
        return [days for days in self.dice.shuffled(_ODD_DAYS) if days not in used]


class BorrowedReceipts(Slip):
    name = "borrowed receipts"
    how = "People who had not asked for work were marked present on other families' applications."
    trace = "The same few people quote demand receipts that other families used the week before."
    excuse = "The receipt's number was miscopied, or one application covered two weeks."
    shown_by = evidence.RECEIPTS
    detector = recurring(f"""
        SELECT line_id FROM (
          SELECT line_id, card_id, first_value(card_id)
            OVER (PARTITION BY demand_no ORDER BY week_start) AS owner FROM {OF_WORKER})
        WHERE card_id != owner""")

    def suits(self, line: Line) -> bool:
        return bool(self._lenders(line))

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.receipt_of = self.dice.choice(self._lenders(line))

    def mimic(self) -> list[Line]:
        renewed = []
        for worker in self.people(fewest_lines=2):
            earlier, line = worker.lines[:2]
            if line.muster.week == earlier.muster.week + 1:
                renewed += [x for x in line.muster.lines if x.worker.card is worker.card]
                for each in renewed:
                    each.receipt_of = each.receipt_of or earlier
        claim(renewed)
        return renewed + super().mimic()

    def _lenders(self, line: Line) -> list[Line]:
        musters = line.muster.gang.musters
        last_roll = musters[place - 1].lines if (place := musters.index(line.muster)) else []
        return [x for x in last_roll if x.worker.card is not line.worker.card and not x.receipt_of]


class CarriedForward(Kind):
    name = "last week carried forward"
    is_subtle = True
    how = "People who had stopped coming were given their attendance of the week before."
    trace = "Several on one muster repeat their own last week, absences and all, again and again."
    shown_by = evidence.THEIR_WEEKS
    detector = recurring(
        """
        SELECT line_id FROM (
          SELECT line_id, days, attendance, max(days) OVER (PARTITION BY muster_id) AS most,
            lag(attendance) OVER (PARTITION BY worker_id ORDER BY week_start) AS last
          FROM muster_lines)
        WHERE attendance = last AND days <= 4 AND days < most""",
        under="mate_id",
    )

    def plant(self) -> list[Line]:
        false = self.scattered(3, self._follows_a_week)
        for line in false:
            last = line.worker.lines[line.worker.lines.index(line) - 1]
            days = self.dice.shuffled(DAYS_IN[line.muster.open_days & last.muster.open_days])
            kept = days[: min(len(days) - 1, self.dice.between(3, 4))]
            last.days = line.days = sum(1 << day for day in kept)
            claim([last])
        return false

    def _follows_a_week(self, line: Line) -> bool:
        """In odd weeks only, so that the week before is never a false one."""
        last = line.worker.lines[max(0, line.worker.lines.index(line) - 1)]
        return (
            line.muster.week % 2 == 1
            and last.muster.week == line.muster.week - 1
            and not last.is_claimed
            and (last.muster.open_days & line.muster.open_days).bit_count() > 3
        )


class TypedLast(AtTheFoot):
    name = "typed from a separate slip"
    is_subtle = True
    spread = 2
    held_out = True
    how = "The operator typed the real roll, and then absent workers from the mate's slip."
    trace = "The same few people, in the middle of the roll, were entered after its last row."
    excuse = "The operator skipped a row, and typed it at the end."
    detector = recurring("""
        WITH typed AS (
          SELECT line_id, muster_id, row_no, entered_at FROM muster_lines
          GROUP BY muster_id, entered_at HAVING count(*) = 1)
        SELECT line_id FROM (
          SELECT line_id, entered_at, count(*) OVER sitting AS lines,
            min(entered_at) OVER (sitting ORDER BY row_no DESC) AS first_below
          FROM typed WINDOW sitting AS (PARTITION BY muster_id, substr(entered_at, 1, 10)))
        WHERE entered_at > first_below AND lines > 5""")

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.is_typed_last = True


KINDS = (CarriedForward, Thumbs, AtTheFoot, TypedLast, ShutDays, Stencil, BorrowedReceipts)

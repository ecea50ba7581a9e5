"""Absent members marked present at the computer: traces in who entered a line, and when."""

from environment.worlds.musters.days import DAY, HOUR, MINUTE, office_day
from environment.worlds.musters.records import Line
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import PAID, Kind


class _AtTheDesk(Kind):
    def enter(self, lines: list[Line], day: int, login: str) -> list[Line]:
        moment = day * DAY + int((14 + self.dice.around(1.8)) * HOUR)
        for line in lines:
            moment += 20 + self.dice.wait(25)
            line.entered_at, line.login = moment, login
        return lines

    def days_after(self, line: Line) -> int:
        return office_day(line.muster.entered_at // DAY + self.dice.between(2, 6))


class LateLogin(_AtTheDesk):
    name = "added later by one login"
    how = "One of the staff reopened musters, and added workers who had stayed away."
    trace = "One login entered them, days after somebody else had entered the rest."
    excuse = "A line that had been left out was entered later, as a correction."
    detector = """
        WITH sittings AS MATERIALIZED (
          SELECT muster_id, entered_by, substr(entered_at, 1, 10) AS day, count(*) AS lines
          FROM muster_lines GROUP BY 1, 2, 3)
        SELECT line_id FROM sittings a JOIN (
          SELECT muster_id, entered_by, day, max(lines) FROM sittings GROUP BY 1) b
        USING (muster_id)
        JOIN muster_lines l ON l.muster_id = a.muster_id AND l.entered_by = a.entered_by
        WHERE a.lines > 1 AND a.entered_by != b.entered_by
          AND a.day > b.day AND substr(entered_at, 1, 10) = a.day"""

    def plant(self) -> list[Line]:
        login = self.dice.choice(self.season.logins_on(7 * self.season.weeks))
        batches = self.batches(2, lambda line: line.login != login)
        return [line for b in batches for line in self.enter(b, self.days_after(b[0]), login)]

    def mimic(self) -> list[Line]:
        batches = self.batches(1)[: self.dice.between(2, 4)]
        return [line for b in batches for line in self.enter(b, self.days_after(b[0]), b[0].login)]


class DepartedLogin(_AtTheDesk):
    name = "a login that had left"
    how = "Absent workers were slipped in with the password of an operator who had been moved."
    trace = "The login that entered them had left the office before that day."
    excuse = "A colleague entered some of the muster's lines."
    detector = """
        SELECT line_id FROM muster_lines JOIN staff ON login = entered_by
        WHERE substr(entered_at, 1, 10) > left_on"""

    def plant(self) -> list[Line]:
        departed = self.season.staff[0]
        false = self.scattered(2, lambda line: line.muster.monday > (departed.left_on or 0))
        for line in false:
            line.login = departed.name
        return false

    def mimic(self) -> list[Line]:
        lines = self.scattered(2)[: self.dice.between(5, 14)]
        colleague = self.dice.choice(self.season.staff[1:])
        for line in lines:
            line.login = colleague.name
        return lines


class EnteredInAdvance(_AtTheDesk):
    name = "entered in advance"
    held_out = True
    how = "Lines for people who would not come were entered before the week was out."
    trace = "Each was entered before a day on which it marks the worker present."
    excuse = "The worker had left for the week, so the line was entered early."
    detector = """
        SELECT line_id FROM muster_lines WHERE line_id IN (
            SELECT line_id FROM muster_lines JOIN (
              SELECT week_start, date(week_start, '+5 days') AS saturday FROM musters GROUP BY 1)
            USING (week_start) WHERE entered_at < saturday)
          AND substr(entered_at, 1, 10)
            < date(week_start, (length(rtrim(attendance, 'A')) - 1) || ' days')"""

    def plant(self) -> list[Line]:
        return [
            line
            for batch in self.batches(2, lambda line: line.days >> 4)
            for line in self.enter(
                batch, batch[0].muster.monday + self.dice.between(2, 3), batch[0].login
            )
        ]

    def mimic(self) -> list[Line]:
        lines = [line for line in self.gang.lines if not (line.is_claimed or line.days >> 4)]
        lines = self.dice.shuffled(lines)[: self.dice.between(3, 9)]
        for line in lines:
            self.enter([line], line.dates[-1] + 1, line.login)
        return lines


class Pasted(Kind):
    name = "pasted in"
    how = "A ready list of absent workers was pasted into musters while they were being typed."
    trace = "They were entered in the same second, on musters that were otherwise typed by hand."
    excuse = "The whole muster was uploaded from a file."
    detector = """
        WITH timed AS (
          SELECT line_id, count(*) OVER (PARTITION BY muster_id, entered_at) AS together,
            count(*) OVER (PARTITION BY muster_id) AS lines FROM muster_lines)
        SELECT line_id FROM timed WHERE together > 1 AND 2 * together < lines"""

    def plant(self) -> list[Line]:
        return self._paste(self.scattered(2))

    def mimic(self) -> list[Line]:
        return self._paste([line for muster in self.free_musters()[:2] for line in muster.lines])

    def _paste(self, lines: list[Line]) -> list[Line]:
        for line in lines:
            line.is_pasted = True
        return lines


class PaidFirst(Kind):
    name = "paid ahead of the gang"
    how = "Absent workers were put on a wage list of their own, which was hurried through."
    trace = "Their wages were credited days before those of the rest of the muster."
    shown_by = evidence.WAGE_LISTS
    detector = f"""
        WITH lists AS MATERIALIZED (
          SELECT muster_id, credited_at, count(*) AS lines FROM {PAID} GROUP BY 1, 2)
        SELECT line_id FROM lists a JOIN lists b USING (muster_id)
        JOIN muster_lines USING (muster_id) JOIN payments p USING (line_id)
        WHERE a.lines > 1 AND b.lines > a.lines AND a.credited_at < b.credited_at
          AND p.credited_at = a.credited_at"""

    def plant(self) -> list[Line]:
        batches = self.batches(2)
        for batch in batches:
            day = office_day(batch[0].muster.credited_at // DAY - self.dice.between(3, 7))
            credited_at = day * DAY + 15 * HOUR + int(self.dice.around(54 * MINUTE))
            for line in batch:
                line.credited_at = credited_at
                self.season.withdraw(line, line.cash_point)
        return [line for batch in batches for line in batch]


KINDS = (LateLogin, DepartedLogin, EnteredInAdvance, Pasted, PaidFirst)

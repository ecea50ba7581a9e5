"""Absent members marked present at the computer: traces in who entered a line, and when."""

from functools import cached_property

from environment.worlds.musters.days import DAY, HOUR, MINUTE, office_day
from environment.worlds.musters.records import Line
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import PAID, Slip, recurring


class _AtTheDesk(Slip):
    def enter(self, lines: list[Line], day: int, login: str) -> None:
        moment = day * DAY + int((14 + self.dice.around(1.8)) * HOUR)
        for line in lines:
            moment += 20 + self.dice.wait(25)
            line.entered_at, line.login = moment, login


class LateLogin(_AtTheDesk):
    name = "added later by one login"
    how = "One of the staff reopened musters, and added workers who had stayed away."
    trace = "One login entered the same few people, days after the rest of their musters."
    excuse = "A line that had been left out was entered later, as a correction."
    detector = recurring("""
        SELECT line_id FROM muster_lines JOIN (
          SELECT muster_id, day, max(lines) FROM (
            SELECT muster_id, substr(entered_at, 1, 10) AS day, count(*) AS lines
            FROM muster_lines GROUP BY 1, 2)
          GROUP BY 1) USING (muster_id)
        WHERE substr(entered_at, 1, 10) > day""")

    @cached_property
    def login(self) -> str:
        return self.dice.choice(self.season.staff[1:]).name

    def mark(self, batch: list[Line]) -> None:
        day = batch[0].muster.entered_at // DAY + self.dice.between(2, 6)
        self.enter(batch, office_day(day), self.login)


class DepartedLogin(Slip):
    name = "a login that had left"
    how = "Absent workers were slipped in with the password of an operator who had been moved."
    trace = "A login that had left added the same few people to musters that others typed."
    excuse = "A colleague typed the whole muster under the departed operator's login."
    detector = recurring("""
        SELECT line_id FROM muster_lines JOIN staff ON login = entered_by
        WHERE substr(entered_at, 1, 10) > left_on
          AND muster_id IN (SELECT muster_id FROM muster_lines JOIN staff ON login = entered_by
            WHERE left_on IS NULL)""")

    def suits(self, line: Line) -> bool:
        return line.muster.monday > (self.season.staff[0].left_on or 0)

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.login = self.season.staff[0].name

    def mimic(self) -> list[Line]:
        """Offices share passwords, but nobody changes login for one line."""
        musters = [m for gang in self.gangs for m in gang.musters if self.name not in m.slips]
        honest = []
        for muster in self.dice.shuffled(musters)[:3]:
            if all(line.entered_at is None and self.suits(line) for line in muster.lines):
                self.mark(muster.lines)
                muster.slips.add(self.name)
                honest += [line for line in muster.lines if not line.is_claimed]
        return honest


class EnteredInAdvance(_AtTheDesk):
    name = "entered in advance"
    held_out = True
    how = "Lines for people who would not come were entered before the week was out."
    trace = "The same few people were entered before days on which they are marked present."
    excuse = "The line was opened early, and its days were filled in as they were worked."
    detector = recurring("""
        SELECT line_id FROM muster_lines JOIN (
          SELECT week_start, date(week_start, '+4 days') AS friday FROM musters GROUP BY 1)
        USING (week_start) WHERE entered_at < friday""")

    def suits(self, line: Line) -> bool:
        return line.dates[-1] % 7 > 3

    def mark(self, batch: list[Line]) -> None:
        self.enter(batch, batch[0].muster.monday + self.dice.between(1, 3), batch[0].login)


class Pasted(Slip):
    name = "pasted in"
    how = "A ready list of absent workers was pasted into musters while they were being typed."
    trace = "The same few people were entered in one second, on musters otherwise typed by hand."
    excuse = "Two lines were saved together, or the whole muster was uploaded from a file."
    detector = recurring("""
        SELECT line_id FROM (
          SELECT line_id, count(*) OVER (PARTITION BY muster_id, entered_at) AS together,
            count(*) OVER (PARTITION BY muster_id) AS lines FROM muster_lines)
        WHERE together > 1 AND 2 * together < lines""")

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            line.is_pasted = True

    def mimic(self) -> list[Line]:
        uploaded = [line for muster in self.free_musters()[:2] for line in muster.lines]
        self.mark(uploaded)
        return uploaded + super().mimic()


class PaidFirst(Slip):
    name = "paid ahead of the gang"
    how = "Absent workers were put on a wage list of their own, which was hurried through."
    trace = "The same few people's wages were credited days before the rest of their musters'."
    excuse = "The wage made up the count on an earlier wage list."
    shown_by = evidence.WAGE_LISTS
    detector = recurring(f"""
        SELECT line_id FROM {PAID} JOIN (
          SELECT muster_id, credited_at AS usual, max(lines) FROM (
            SELECT muster_id, credited_at, count(*) AS lines FROM {PAID} GROUP BY 1, 2)
          GROUP BY 1) USING (muster_id)
        WHERE credited_at < usual""")

    def mark(self, batch: list[Line]) -> None:
        day = office_day(batch[0].muster.credited_at // DAY - self.dice.between(3, 7))
        credited_at = day * DAY + 15 * HOUR + int(self.dice.around(54 * MINUTE))
        for line in batch:
            line.credited_at = credited_at
            self.season.withdraw(line, line.cash_point)


KINDS = (LateLogin, DepartedLogin, EnteredInAdvance, Pasted, PaidFirst)

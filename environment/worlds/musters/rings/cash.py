"""Absent members marked present, whose wages the ring then collects: traces in the withdrawals."""

from functools import cached_property

from environment.worlds.musters.days import DAY, HOUR, MINUTE
from environment.worlds.musters.records import AGENT, CashPoint, Line
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import PAID, Kind, Slip, claim_people, recurring


def _is_paid_on_time(line: Line) -> bool:
    return line.credited_at == line.muster.credited_at


class QuickRun(Kind):
    name = "cash in one quick run"
    spread = 2
    how = "An agent who holds copies of absent workers' fingerprints drew their wages."
    trace = "Several families' wages left one agent within seconds of each other, again and again."
    excuse = "The agent held a camp at the site, and people queued for a few minutes each."
    shown_by = evidence.WITHDRAWALS
    detector = recurring(
        f"""
        WITH draws AS (
          SELECT line_id, 3600 * substr(withdrawn_at, 12, 2) + 60 * substr(withdrawn_at, 15, 2)
            + substr(withdrawn_at, 18) AS second, substr(withdrawn_at, 1, 10) AS day,
            cash_point_id, muster_id FROM {PAID} WHERE withdrawn_at IS NOT NULL)
        SELECT line_id FROM (
          SELECT line_id, count(*) OVER (PARTITION BY muster_id, cash_point_id, day
            ORDER BY second RANGE BETWEEN 50 PRECEDING AND 50 FOLLOWING) AS together FROM draws)
        WHERE together > 1""",
        under="cash_point_id",
    )

    def plant(self) -> list[Line]:
        return self._queue(self.batches(3, _is_paid_on_time), 14, 45)

    def mimic(self) -> list[Line]:
        rolls = [list(filter(_is_paid_on_time, m.lines)) for m in self.free_musters()[:1]]
        return self._queue([self.dice.shuffled(roll) for roll in rolls], 105, 330)

    def _queue(self, batches: list[list[Line]], quickest: int, slowest: int) -> list[Line]:
        dice, agent = self.dice, self.dice.choice(self.season.local_agents)
        for batch in filter(None, batches):
            day = batch[0].credited_at // DAY + dice.between(1, 6)
            moment = day * DAY + int((16 + dice.around(1)) * HOUR)
            for line in batch:
                moment += dice.between(quickest, slowest)
                line.cash_point, line.withdrawn_at, line.by_otp = agent, moment, False
        return [line for batch in batches for line in batch]


class TippedOff(Kind):
    name = "drawn as it arrived"
    is_subtle = True
    spread = 2
    held_out = True
    how = "Somebody who knew when the wages would come drew those of absent workers at once."
    trace = "Several families' wages left one agent within half an hour of the credit, each time."
    shown_by = evidence.WITHDRAWALS
    detector = recurring(
        """
        SELECT line_id FROM payments WHERE substr(withdrawn_at, 1, 10) = substr(credited_at, 1, 10)
          AND (julianday(withdrawn_at) - julianday(credited_at)) * 1440 < 30""",
        under="cash_point_id",
    )

    def plant(self) -> list[Line]:
        agent, batches = (
            self.dice.choice(self.season.local_agents),
            self.batches(3, _is_paid_on_time),
        )
        for batch in batches:
            moment = batch[0].credited_at + self.dice.between(0, 4 * MINUTE)
            for line in batch:
                moment += self.dice.between(2 * MINUTE, 5 * MINUTE)
                line.cash_point, line.withdrawn_at, line.by_otp = agent, moment, False
        return [line for batch in batches for line in batch]


class _AtOneAgent(Slip):
    shown_by = evidence.WITHDRAWALS

    @cached_property
    def agent(self) -> CashPoint:
        return self.dice.choice([a for a in self.season.local_agents if not a.gives_change])


class CodeWithoutPhone(_AtOneAgent):
    name = "a code with no phone"
    how = "The ring linked its own phone to absent workers' accounts, and drew their wages."
    trace = "The same few people, who have no phone, were paid at one agent on a one-time code."
    excuse = "The worker borrowed a relative's phone."
    detector = recurring(f"""
        SELECT line_id FROM {PAID} JOIN workers USING (worker_id) JOIN job_cards USING (card_id)
        WHERE verified_by = 'otp' AND phone IS NULL""")

    def suits(self, line: Line) -> bool:
        return line.worker.card.phone is None

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            self.season.withdraw(line, self.agent)
            line.by_otp = True


class Emptied(_AtOneAgent):
    name = "drawn to the last rupee"
    is_subtle = True
    how = "An agent moved absent workers' wages to the ring, with no notes changing hands."
    trace = "The same few people's wages were drawn to the rupee, at an agent who pays in hundreds."
    excuse = "The agent had change for once."
    detector = recurring("""
        SELECT line_id FROM (
          SELECT line_id, cash % 100 > 0 AS is_odd,
            avg(cash % 100 > 0) OVER (PARTITION BY cash_point_id) AS share
          FROM payments WHERE cash IS NOT NULL)
        WHERE is_odd AND share < 0.5""")

    def suits(self, line: Line) -> bool:
        return line.wage % 100 > 0

    def mark(self, batch: list[Line]) -> None:
        for line in batch:
            self.season.withdraw(line, self.agent)
            line.is_emptied = True


class OnATimer(Kind):
    name = "drawn by a timer"
    is_subtle = True
    held_out = True
    spread = 4
    how = "The accounts of people who do not work were set to be swept by an agent's machine."
    trace = "Every wage of theirs left a whole number of days after its credit, to the minute."
    shown_by = evidence.WITHDRAWALS
    detector = f"""
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT worker_id FROM {PAID}
          WHERE substr(withdrawn_at, 12, 5) = substr(credited_at, 12, 5)
          GROUP BY 1 HAVING count(*) >= 3)"""

    def plant(self) -> list[Line]:
        false = self.collect(claim_people(self.enough(self.people(fewest_lines=4), 3)))
        days = self.dice.between(2, 6)
        for line in false:
            minute = line.credited_at // MINUTE * MINUTE
            line.withdrawn_at = minute + days * DAY + self.dice.between(0, 59)
        return false


class OutsideAgent(Kind):
    name = "an agent out of the way"
    is_subtle = True
    held_out = True
    how = "A mate took absent workers' wages to a friendly agent in another village."
    trace = (
        "One gang's wages keep going, several a week, to a distant agent whom others seldom use."
    )
    shown_by = evidence.WITHDRAWALS
    detector = f"""
        WITH trips AS MATERIALIZED (
          SELECT muster_id, cash_point_id, count(*) OVER (PARTITION BY mate_id, cash_point_id) AS n
          FROM cash_points JOIN payments USING (cash_point_id) JOIN muster_lines USING (line_id)
          JOIN workers USING (worker_id) JOIN musters USING (muster_id)
          WHERE kind = '{AGENT}' AND km BETWEEN 5 AND 50 AND substr(withdrawn_at, 12) > '11'
          GROUP BY 1, 2 HAVING count(DISTINCT card_id) > 1)
        SELECT line_id FROM trips JOIN muster_lines USING (muster_id)
        JOIN payments USING (line_id, cash_point_id) WHERE n >= 3"""

    def plant(self) -> list[Line]:
        agent, false = self.dice.choice(self.season.market_agents), self.scattered(2)
        # The gang's honest visits there would be told apart by nothing.
        for line in self.gang.lines if false else []:
            if line.cash_point == agent and line.withdrawn_at and not line.is_claimed:
                self.season.withdraw(line, line.worker.card.cash_point)
        for line in false:
            self.season.withdraw(line, agent)
        return false


class OneSitting(Kind):
    name = "a season's wages in a day"
    is_subtle = True
    how = "A mate let absent workers' wages pile up, and had an agent pay them all out in one day."
    trace = "Old wages from many of one gang's musters left one agent on one day."
    shown_by = evidence.WITHDRAWALS
    detector = f"""
        WITH draws AS MATERIALIZED (
          SELECT muster_id, cash_point_id, substr(withdrawn_at, 1, 10) AS day, count(*)
            OVER (PARTITION BY mate_id, cash_point_id, substr(withdrawn_at, 1, 10)) AS musters
          FROM {PAID} JOIN musters USING (muster_id) JOIN workers USING (worker_id)
          GROUP BY 1, 2, 3 HAVING count(DISTINCT card_id) >= 3
            AND julianday(max(withdrawn_at)) - julianday(max(credited_at)) > 10)
        SELECT line_id FROM draws JOIN muster_lines USING (muster_id)
        JOIN payments USING (line_id, cash_point_id)
        WHERE musters >= 3 AND substr(withdrawn_at, 1, 10) = day"""

    def plant(self) -> list[Line]:
        dice, false = self.dice, self.scattered(3)
        agent = dice.choice(self.season.local_agents)
        day = max((line.credited_at for line in false), default=0) // DAY + dice.between(12, 25)
        moment = day * DAY + 13 * HOUR
        for line in dice.shuffled(false):
            moment += dice.between(2 * MINUTE, 15 * MINUTE)
            line.cash_point, line.withdrawn_at, line.by_otp = agent, moment, False
        return false


class RelayedThumbs(Kind):
    name = "one thumb in two places"
    is_subtle = True
    spread = 4
    how = "When workers drew a true wage, their fingerprints were relayed to draw a false one."
    trace = (
        "Each was drawn at one distant agent, minutes after the worker drew cash in the village."
    )
    shown_by = evidence.THEIR_WITHDRAWALS
    detector = f"""
        SELECT far.line_id FROM cash_points c JOIN payments far USING (cash_point_id)
        JOIN muster_lines l USING (line_id) JOIN muster_lines other USING (worker_id)
        JOIN payments near ON near.line_id = other.line_id
        JOIN cash_points home ON home.cash_point_id = near.cash_point_id
        WHERE c.kind = '{AGENT}' AND c.km BETWEEN 14 AND 50 AND home.km < 5
          AND substr(far.withdrawn_at, 1, 10) = substr(near.withdrawn_at, 1, 10)
          AND abs(julianday(far.withdrawn_at) - julianday(near.withdrawn_at)) * 1440 < 10"""

    def plant(self) -> list[Line]:
        agent, false = self.dice.choice(self.season.market_agents[3:]), list[Line]()
        for worker in self.people(fewest_lines=4):
            for line, true in zip(worker.lines[::2], worker.lines[1::2], strict=False):
                moment, is_local = true.withdrawn_at, true.cash_point in self.season.local_agents
                if moment and moment > line.credited_at and is_local and len(false) < self.size:
                    line.cash_point, line.by_otp, true.by_otp = agent, False, False
                    line.withdrawn_at = moment + self.dice.between(MINUTE, 9 * MINUTE)
                    true.is_claimed = True
                    false.append(line)
        return false


KINDS = (
    OnATimer,
    RelayedThumbs,
    QuickRun,
    TippedOff,
    OneSitting,
    CodeWithoutPhone,
    Emptied,
    OutsideAgent,
)

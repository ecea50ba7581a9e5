"""An honest season: households, gangs under mates, works, and every week's musters and wages."""

from bisect import insort
from collections import defaultdict
from dataclasses import dataclass

from environment.worlds.musters import names
from environment.worlds.musters.days import DAY, DAYS_IN, FULL_WEEK, HOUR, MINUTE, office_day
from environment.worlds.musters.dice import Dice
from environment.worlds.musters.records import (
    AGENT,
    BRANCH,
    LATE,
    NURSERY,
    POST_OFFICE,
    Card,
    CashPoint,
    Gang,
    Line,
    Login,
    Muster,
    Notice,
    Place,
    Work,
    Worker,
)

WORK_KINDS = ("farm pond", "feeder channel", "field bund", "contour trench", "earth road", NURSERY)
# Each bank starts its account numbers its own way, and they rise with time.
_BANKS = {"Grameena Bank": 73, "Co-op Bank": 21, "State Bank": 62, "Post Office": 48}
# Hamlets lie on a grid, about 3 km apart.
_HAMLET_STEPS = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, -1), (1, -1))
_HAMLET_GAP = 0.028
_CARDS_A_GANG, _CARDS_A_HAMLET = 38, 100
_MONSOON = range(9, 26)


@dataclass(slots=True)
class _Household:
    """How a card's people turn out: in which weeks, how often, and how many days they have left."""

    card: Card
    weeks: range
    keenness: float
    workers: list[Worker]
    roams: bool
    days_left: int


class Season:
    """Drawn when it is made. Rings and their look-alikes then change it in place."""

    def __init__(self, dice: Dice, cards: int, weeks: int) -> None:
        self.dice, self.weeks = dice, weeks
        self.notices: defaultdict[str, list[Notice]] = defaultdict(list)
        self.works: list[Work] = []
        self.cards: list[Card] = []
        # Everybody, by hamlet and the first three letters of the given name.
        self.called: defaultdict[tuple[str, str], list[Worker]] = defaultdict(list)
        self._survey_nos = dice.shuffled(range(1, 60 + cards * weeks // 25))
        gangs = max(1 if cards < 20 else 2, cards // _CARDS_A_GANG)
        hamlets = min(gangs, len(names.HAMLETS), max(2, cards // _CARDS_A_HAMLET))
        self.hamlets = dice.shuffled(names.HAMLETS)[:hamlets]
        self._centre = 17.2 + dice.fraction(), 78.4 + dice.fraction()
        self._open_cash_points(max(hamlets, cards // _CARDS_A_HAMLET))
        self._appoint_staff()
        self.rain = [self._rain_days(week) for week in range(weeks)]
        self.gangs = [
            self._gang(self.hamlets[number % hamlets], len(range(number, cards, gangs)))
            for number in range(gangs)
        ]
        for gang in self.gangs:
            self._plan_works(gang)
        self._musters_in: defaultdict[int, list[Muster]] = defaultdict(list)
        for muster in self.musters:
            self._musters_in[muster.week].append(muster)
        for gang in self.gangs:
            self._turn_out(gang)

    @property
    def musters(self) -> list[Muster]:
        return [muster for gang in self.gangs for muster in gang.musters]

    def musters_in(self, week: int) -> list[Muster]:
        return self._musters_in[week]

    def new_phone(self) -> int:
        """No Indian mobile number starts with 5."""
        return self.dice.between(5_000_000_000, 5_999_999_999)

    def new_account(self, opened_on: int, bank: str = "") -> int:
        prefix = _BANKS[bank or self.dice.choice(tuple(_BANKS))]
        return prefix * 10**9 + (opened_on + 5_000) * 137_000 + self.dice.between(0, 136_999)

    def reopen_account(self, worker: Worker, day: int) -> None:
        worker.opened_on = office_day(day)
        worker.account = self.new_account(worker.opened_on, worker.bank)

    def new_card(self, hamlet: str) -> Card:
        dice = self.dice
        agents = self.local_agents[self.hamlets.index(hamlet) :: len(self.hamlets)]
        card = Card(
            dice.fraction(),
            hamlet,
            office_day(-dice.between(10, 360 if dice.chance(0.08) else 6_900)),
            self.new_phone() if dice.chance(0.7) else None,
            dice.choice(agents if dice.chance(0.75) else self.counters),
        )
        self.cards.append(card)
        return card

    def new_worker(
        self, card: Card, house: str, kin: str, is_woman: bool, age: int, given: str = ""
    ) -> Worker:
        dice = self.dice
        while not given or any(member.given == given for member in card.members):
            given = names.given_name(dice, is_woman)
        signs = dice.chance(1.15 - age / 70 - 0.15 * is_woman)
        opened_on = office_day(-dice.between(10, min(4_500, 365 * (age - 17))))
        bank = dice.choice(tuple(_BANKS))
        account = self.new_account(opened_on, bank)
        worker = Worker(card, house, given, kin, is_woman, age, signs, bank, account, opened_on)
        card.members.append(worker)
        self.called[card.hamlet, given[: names.KEPT_LETTERS]].append(worker)
        return worker

    def new_survey_no(self) -> int:
        return self._survey_nos.pop()

    def new_work(self, hamlet: str, sanctioned_on: int) -> Work:
        dice = self.dice
        north, east = _HAMLET_STEPS[self.hamlets.index(hamlet)]
        centre = self._centre[0] + north * _HAMLET_GAP, self._centre[1] + east * _HAMLET_GAP
        kind, place = dice.choice(WORK_KINDS), self.near(centre, 0.003)
        self.works.append(
            Work(kind, hamlet, self.new_survey_no(), place, office_day(sanctioned_on))
        )
        return self.works[-1]

    def near(self, place: Place, spread: float) -> Place:
        return place[0] + self.dice.around(spread), place[1] + self.dice.around(spread)

    def attendance(self, muster: Muster) -> int:
        """The days that somebody comes: all, a stretch of them, or all but a few."""
        dice, days = self.dice, FULL_WEEK
        habit = dice.fraction()
        if habit < 0.06:
            days >>= dice.between(1, 4)
        elif habit < 0.1:
            days <<= dice.between(1, 4)
        elif habit < 0.68:
            days &= ~(1 << dice.between(0, 5))
            while dice.chance(0.35):
                days &= ~(1 << dice.between(0, 5))
        return days & muster.open_days or muster.open_days

    def add_line(self, muster: Muster, worker: Worker, days: int) -> Line:
        """With its wage credited and, as a rule, withdrawn."""
        dice, card = self.dice, worker.card
        daily_wage, credited_at = muster.daily_wage, muster.credited_at
        if card.hamlet != muster.work.hamlet:
            daily_wage += daily_wage // 10
        if dice.chance(0.025):  # The transfer bounced, and was sent again.
            credited_at = self._credit_time(credited_at // DAY + 5 + dice.wait(8))
        point = card.cash_point if dice.chance(0.85) else self._another_cash_point()
        line = Line(
            muster, worker, days, daily_wage, worker.signs, muster.login, credited_at, point
        )
        if dice.chance(0.96):
            self.withdraw(line, point)
        muster.lines.append(line)
        insort(worker.lines, line, key=lambda each: each.muster.week)
        return line

    def withdraw(self, line: Line, point: CashPoint, day: int | None = None) -> None:
        """After the morning's work: at a counter while it is open, or at an agent until late."""
        dice = self.dice
        if point.kind == AGENT:
            hour = 16.5 + dice.around(1.4)
            line.by_otp = line.worker.card.phone is not None and dice.chance(0.12)
        else:
            hour, line.by_otp = 13 + 3 * dice.fraction(), False
        if day is None:
            day = line.credited_at // DAY + dice.wait(4)
        if day * DAY + hour * HOUR < line.credited_at + 2 * MINUTE + dice.wait(HOUR):
            day += 1
        if point.kind != AGENT:
            day = office_day(day)
        line.cash_point, line.withdrawn_at = point, day * DAY + int(hour * HOUR)

    def run_morning_errands(self) -> None:
        """People may go for cash early on a day off, or on the way home from work.

        Call it once the rolls are final.
        """
        dice = self.dice
        for line in (line for card in self.cards for line in card.lines):
            day = (line.withdrawn_at or 0) // DAY
            if day > line.credited_at // DAY and not line.is_claimed and dice.chance(0.3):
                earliest = 8 if line.cash_point.kind == AGENT else 10
                if line.worker.is_present_on(day):
                    earliest = 10 if line.cash_point.km < 5 else 12
                line.withdrawn_at = day * DAY + dice.between(earliest * HOUR, 13 * HOUR)

    def logins_on(self, day: int) -> list[str]:
        return [each.name for each in self.staff if each.left_on is None or day < each.left_on]

    def _open_cash_points(self, local_agents: int) -> None:
        dice = self.dice
        sites = [(AGENT, dice.between(0, 3)) for _ in range(local_agents)]
        sites += [(POST_OFFICE, 1), (BRANCH, dice.between(6, 9)), (BRANCH, dice.between(10, 16))]
        sites += [(AGENT, dice.between(nearest, nearest + 4)) for nearest in (6, 8, 10, 14, 19)]
        sites += [(AGENT, dice.between(140, 720)) for _ in range(4)]
        ids = dice.shuffled(range(1, len(sites) + 1))
        self.cash_points = [
            CashPoint(id_, kind, km, kind != AGENT or number % 4 == 1)
            for number, (id_, (kind, km)) in enumerate(zip(ids, sites, strict=True))
        ]
        self.local_agents, others = self.cash_points[:local_agents], self.cash_points[local_agents:]
        self.counters, self.market_agents, self.far_agents = others[:3], others[3:8], others[8:]

    def _another_cash_point(self) -> CashPoint:
        dice = self.dice
        return dice.choice(self.market_agents if dice.chance(0.2) else self.local_agents)

    def _appoint_staff(self) -> None:
        dice = self.dice
        posts = ("operator", "operator", "operator", "field assistant", "secretary")
        self.staff = [
            Login(f"{name.lower()[:6]}{dice.between(10, 99)}", post)
            for name, post in zip(dice.shuffled(names.MEN + names.WOMEN), posts, strict=False)
        ]
        left_on = office_day(dice.between(self.weeks, 3 * self.weeks))
        self.staff[0] = self.staff[0]._replace(left_on=left_on)

    def _rain_days(self, week: int) -> int:
        chance = 0.11 if week in _MONSOON else 0.03
        return sum(1 << day for day in range(6) if self.dice.chance(chance)) & FULL_WEEK >> 1

    def _gang(self, hamlet: str, size: int) -> Gang:
        cards = [self._family(hamlet) for _ in range(size)]
        cards[0].phone = self.new_phone()
        mate = cards[0].members[-1]
        mate.is_claimed = True
        return Gang(mate, cards, keeps_order=self.dice.chance(0.7))

    def _family(self, hamlet: str) -> Card:
        dice, card = self.dice, self.new_card(hamlet)
        house, age = dice.choice(names.HOUSES), dice.between(26, 68)
        card.issued_on = office_day(-10 - (-10 - card.issued_on) % (365 * (age - 21)))
        is_widow = dice.chance(0.12)
        kin = f"{house} {dice.choice(names.MEN)}"
        kin += LATE if is_widow or dice.chance(age / 150) else ""
        head = self.new_worker(card, house, kin, is_widow, age)
        if not is_widow and dice.chance(0.92):
            self.new_worker(card, house, head.name, True, age - int(4 + dice.around(2)))
        if age > 45 and dice.chance(0.6):
            father = head.kin if is_widow else head.name
            son = self.new_worker(
                card, house, father, False, max(19, age - int(27 + dice.around(3)))
            )
            if dice.chance(0.55):  # Some brides are still written under their father's house.
                her_house = dice.choice(names.HOUSES) if dice.chance(0.3) else house
                self.new_worker(
                    card, her_house, son.name, True, max(18, son.age - dice.between(0, 5))
                )
        return card

    def _plan_works(self, gang: Gang) -> None:
        dice = self.dice
        for _ in range(self.weeks // 15):
            earlier = self.new_work(gang.hamlet, -dice.between(150, 500))
            earlier.completed_on = office_day(earlier.sanctioned_on + dice.between(40, 120))
        week = dice.between(0, self.weeks // 12)
        while week < self.weeks:
            work = self.new_work(gang.hamlet, 7 * week - 8 - dice.wait(25))
            end = week + dice.choice((2, 2, 2, 3, 3, 4, 5))
            work.musters = [self._muster(work, gang, w) for w in range(week, min(end, self.weeks))]
            gang.musters += work.musters
            if end <= self.weeks and dice.chance(0.75):
                work.completed_on = office_day(7 * end - 2 + dice.wait(9))
            week = end + dice.between(0, min(2, self.weeks // 6))

    def _muster(self, work: Work, gang: Gang, week: int) -> Muster:
        dice, monday = self.dice, 7 * week
        open_days = FULL_WEEK if work.kind == NURSERY else FULL_WEEK & ~self.rain[week]
        if dice.chance(0.2) and open_days.bit_count() > 3:
            open_days &= ~(1 << dice.between(0, 5))
        entered_on = office_day(monday + 7 + min(dice.wait(1.5), dice.between(4, 12)))
        return Muster(
            work,
            gang,
            gang.mate,
            week,
            open_days,
            daily_wage=int(250 + dice.around(17)),
            photo_hash=dice.between(0, 2**32 - 1) << 32 | dice.between(0, 2**32 - 1),
            photo_place=self.near(work.place, 0.0004),
            photo_at=(monday + DAYS_IN[open_days][0]) * DAY + int((8.3 + dice.around(0.8)) * HOUR),
            day_without_photo=dice.choice(DAYS_IN[open_days]) if dice.chance(0.04) else None,
            login=dice.choice(self.logins_on(entered_on + 14)),
            entered_at=entered_on * DAY + int((14 + dice.around(1.8)) * HOUR),
            credited_at=self._credit_time(entered_on + 9 + dice.wait(4)),
        )

    def _credit_time(self, day: int) -> int:
        return office_day(day) * DAY + int((15 + self.dice.around(0.9)) * HOUR)

    def _household(self, card: Card, mate: Worker) -> _Household:
        dice = self.dice
        # In a short season everybody's spell covers it.
        length = dice.between(6, 50)
        first = dice.between(min(0, self.weeks - length), max(0, self.weeks - length))
        workers = [each for each in card.members if each is not mate and dice.chance(0.85)]
        keenness = 0.35 + 0.5 * dice.fraction()
        weeks, days = range(first, first + length), dice.between(55, 100)
        return _Household(card, weeks, keenness, workers, dice.chance(0.15), days)

    def _turn_out(self, gang: Gang) -> None:
        dice = self.dice
        households = [self._household(card, gang.mate) for card in gang.cards if dice.chance(0.78)]
        for muster in gang.musters:
            for household in households:
                if muster.week in household.weeks and dice.chance(household.keenness):
                    strays = household.roams and dice.chance(0.3)
                    self._attend(
                        dice.choice(self.musters_in(muster.week)) if strays else muster, household
                    )

    def _attend(self, muster: Muster, household: _Household) -> None:
        dice, days = self.dice, self.attendance(muster)
        companion = None
        for worker in household.workers:
            if dice.chance(0.45):  # Otherwise the family comes and goes together.
                days = self.attendance(muster)
            if dice.chance(0.8) and days.bit_count() <= household.days_left:
                household.days_left -= days.bit_count()
                line = self.add_line(muster, worker, days)
                if companion and dice.chance(0.5):
                    self._withdraw_together(companion, line)
                companion = line

    def _withdraw_together(self, first: Line, second: Line) -> None:
        if first.withdrawn_at and second.credited_at < first.withdrawn_at:
            second.cash_point, second.by_otp = first.cash_point, first.by_otp
            second.withdrawn_at = first.withdrawn_at + self.dice.between(70, 330)

"""Rings that show in the job cards: in their dates, their people, their phones and accounts."""

from itertools import islice

from environment.worlds.musters import names
from environment.worlds.musters.days import office_day
from environment.worlds.musters.records import LATE, Card, Line, Worker
from environment.worlds.musters.rings import evidence
from environment.worlds.musters.rings.kind import (
    OF_WORKER,
    PAID,
    Kind,
    claim_people,
    hand_over,
)


def _weeks_of(card: Card) -> list[int]:
    return sorted({line.muster.week for line in card.lines})


class _OnCards(Kind):
    spread = 4


class CancelledCards(_OnCards):
    name = "cancelled cards"
    detail = 1
    how = "The cards of families who had left were cancelled, and wages were still drawn on them."
    trace = "These weeks start after the card's date of cancellation."
    excuse = "The card was cancelled only after this work."
    shown_by = evidence.PEOPLE
    detector = f"""
        SELECT line_id FROM {OF_WORKER} JOIN job_cards USING (card_id)
        WHERE week_start > cancelled_on"""

    def plant(self) -> list[Line]:
        false: list[Line] = []
        for card in self.families():
            weeks = _weeks_of(card)
            week = self.dice.choice([week for week in weeks if week - 1 not in weeks])
            card.cancelled_on = 7 * week - self.dice.between(3, 7)
            false += [line for line in claim_people(card.members) if line.muster.week >= week]
            if len(false) >= self.size:
                break
        return false

    def mimic(self) -> list[Line]:
        for card in self.families():
            card.cancelled_on = office_day(7 * _weeks_of(card)[-1] + self.dice.between(7, 30))
            return claim_people(card.members)
        return []


class SecondCards(_OnCards):
    name = "second cards"
    how = "Second cards were made for families that have one, and used without their knowing."
    trace = "The newer card has the same people in another spelling, with other accounts."
    excuse = "The household split. Its people kept their accounts, and left the old card."
    shown_by = evidence.FAMILIES
    detector = f"""
        WITH people AS MATERIALIZED (
          SELECT card_id, issued_on, age, account,
            hamlet || substr(name, 1, 3) || substr(name, instr(name, ' '), 4) AS who
          FROM workers JOIN job_cards USING (card_id))
        SELECT line_id FROM {OF_WORKER} WHERE card_id IN (
          SELECT a.card_id FROM people a JOIN people b USING (who)
          WHERE a.issued_on > b.issued_on AND abs(a.age - b.age) <= 2 AND a.account != b.account
          GROUP BY a.card_id, b.card_id HAVING count(*) > 1)"""

    def plant(self) -> list[Line]:
        dice, false = self.dice, list[Line]()
        for card in self.families():
            weeks = _weeks_of(card)[1::2]
            if len(card.members) > 1 and len(weeks) > 1 and card.issued_on < -400:
                second = self.season.new_card(card.hamlet)
                second.issued_on = office_day(-dice.between(10, 360))
                claim_people(card.members)
                for member in card.members:
                    double = self._enrol(second, member, names.respelt(dice, member.given))
                    double.age += dice.between(-1, 2)
                    hand_over([line for line in member.lines if line.muster.week in weeks], double)
                false += claim_people(second.members)
            if len(false) >= self.size:
                break
        return false

    def mimic(self) -> list[Line]:
        for card in self.families():
            weeks = _weeks_of(card)
            if len(card.members) == 4 and (gaps := [w for w in weeks if w - 1 not in weeks]):
                second = self.season.new_card(card.hamlet)
                second.issued_on = 7 * gaps[len(gaps) // 2] - self.dice.between(3, 7)
                claim_people(card.members)
                for member in card.members[2:]:
                    moved = self._enrol(second, member, names.respelt(self.dice, member.given))
                    moved.bank, moved.account = member.bank, member.account
                    moved.opened_on, moved.signs = member.opened_on, member.signs
                    later = [line for line in member.lines if line.muster.monday > second.issued_on]
                    hand_over(later, moved)
                return claim_people(second.members)
        return []

    def _enrol(self, card: Card, like: Worker, given: str) -> Worker:
        return self.season.new_worker(card, like.house, like.kin, like.is_woman, like.age, given)


class Strangers(_OnCards):
    name = "strangers on cards"
    is_subtle = True
    held_out = True
    how = "Made-up adults were added to real families' cards."
    trace = "Each is of another house than the family, and is kin to nobody on the card."
    shown_by = evidence.FAMILIES
    detector = """
        SELECT line_id FROM muster_lines WHERE worker_id IN (
          SELECT a.worker_id FROM workers a JOIN workers b USING (card_id)
          WHERE a.worker_id != b.worker_id GROUP BY a.worker_id
          HAVING count(*) > 1 AND NOT max(substr(a.kin, 1, 3) = substr(b.name, 1, 3)
            OR substr(a.name, 1, 3) = substr(b.name, 1, 3)))"""

    def plant(self) -> list[Line]:
        dice, strangers = self.dice, []
        for worker in self.enough((w for w in self.people(3) if len(w.card.members) > 1), 3):
            card = worker.card
            houses = {member.house for member in card.members}
            house = dice.choice([house for house in names.HOUSES if house not in houses])
            kin, age = f"{house} {dice.choice(names.MEN)}", dice.between(22, 55)
            strangers.append(self.season.new_worker(card, house, kin, dice.chance(0.5), age))
            self.season.reopen_account(strangers[-1], -dice.between(10, 900))
            hand_over(worker.lines, strangers[-1])
        return claim_people(strangers)


class OnePhone(_OnCards):
    name = "one phone"
    is_subtle = True
    how = "A broker holds the cards of several families who do not work."
    trace = "The cards give one phone number, which is no mate's."
    excuse = "The family has no phone, and gave the mate's number or a neighbour's."
    shown_by = evidence.PEOPLE
    detector = f"""
        SELECT line_id FROM {OF_WORKER} JOIN job_cards USING (card_id) WHERE phone IN (
          SELECT phone FROM job_cards GROUP BY phone HAVING count(*) >= 3
          EXCEPT SELECT phone FROM musters JOIN workers ON worker_id = mate_id
          JOIN job_cards USING (card_id))"""

    def plant(self) -> list[Line]:
        return self._share(self.enough(self.families(), 3), self.season.new_phone())

    def mimic(self) -> list[Line]:
        if self.dice.chance(0.4):
            return self._share(self.families()[:2], self.season.new_phone())
        own = [card for card in self.families() if card in self.gang.cards]
        return self._share(own[: self.dice.between(2, 4)], self.gang.mate.card.phone)

    def _share(self, cards: list[Card], phone: int | None) -> list[Line]:
        for card in cards:
            card.phone = phone
        return claim_people([member for card in cards for member in card.members])


class AccountRun(_OnCards):
    name = "accounts in a run"
    how = "Accounts were opened in the names of people who do not work, and kept by the ring."
    trace = (
        "A few unrelated people's accounts run in sequence, one to a family, and all draw wages."
    )
    excuse = "The account was opened at a bank's camp, with those of whole families."
    shown_by = evidence.PEOPLE
    detector = """
        WITH runs AS (
          SELECT bank, account_opened_on FROM workers GROUP BY 1, 2, account / 100
          HAVING count(*) >= 3 AND count(*) = count(DISTINCT card_id))
        SELECT line_id FROM runs JOIN workers USING (bank, account_opened_on)
        JOIN muster_lines USING (worker_id)"""

    def plant(self) -> list[Line]:
        workers = self.enough(self.people(3), 4)
        self._open_accounts(workers)
        return claim_people(workers)

    def mimic(self) -> list[Line]:
        cards = [card for card in self.families() if len(card.members) > 1][:3]
        workers = [member for card in cards for member in card.members]
        self._open_accounts(workers)
        return claim_people(workers)

    def _open_accounts(self, workers: list[Worker]) -> None:
        dice = self.dice
        if not workers:
            return
        opened_on = office_day(-dice.between(10, 360))
        account = self.season.new_account(opened_on, workers[0].bank) // 100 * 100
        account += dice.between(0, 60)
        for worker in workers:
            account += dice.between(1, 3)
            worker.bank, worker.account, worker.opened_on = workers[0].bank, account, opened_on


class SharedAccount(_OnCards):
    name = "one account"
    detail = 1
    how = "Absent people were marked present, and their wages sent to the ring's own account."
    trace = "One account, which is no worker's, took the wages of several families."
    excuse = "The wage went to the account of somebody else in the family."
    shown_by = evidence.ACCOUNTS
    detector = f"""
        SELECT line_id FROM payments WHERE account IN (
          SELECT p.account FROM {PAID} JOIN workers USING (worker_id)
          WHERE p.account NOT IN (SELECT account FROM workers)
          GROUP BY 1 HAVING count(DISTINCT card_id) > 1)"""

    def plant(self) -> list[Line]:
        spells = [self._spell(worker) for worker in islice(self.people(), 12)]
        if len(spells) < 3:
            return []
        false, account = list[Line](), self.season.new_account(-self.dice.between(10, 900))
        for count, spell in enumerate(spells):
            if count < 3 or len(false) < self.size:
                false += spell
        agent = self.dice.choice(self.season.local_agents)
        for line in false:
            line.account = account
            self.season.withdraw(line, agent)
            line.by_otp = False
        return false

    def _spell(self, worker: Worker) -> list[Line]:
        length = (len(worker.lines) + 1) // 2
        return worker.lines[self.dice.between(0, len(worker.lines) - length) :][:length]

    def mimic(self) -> list[Line]:
        for card in self.families():
            if len(card.members) > 1:
                head, second = card.members[:2]
                for line in second.lines:
                    line.account = head.account
                claim_people(card.members)
                return second.lines
        return []


class BorrowedNames(_OnCards):
    name = "account switched and back"
    held_out = True
    how = "While workers stayed away, their accounts were switched for others, then switched back."
    trace = "These wages went to a strange account, between wages that went to the worker's own."
    excuse = "The worker changed banks, and this wage went to the old account."
    shown_by = evidence.ACCOUNTS
    detector = f"""
        WITH own AS (
          SELECT worker_id, min(week_start) AS first, max(week_start) AS last
          FROM {PAID} JOIN workers w USING (worker_id) WHERE p.account = w.account GROUP BY 1)
        SELECT line_id FROM {PAID} JOIN own USING (worker_id)
        WHERE week_start > first AND week_start < last
          AND p.account NOT IN (SELECT account FROM workers)"""

    def plant(self) -> list[Line]:
        false: list[Line] = []
        for worker in self.people(fewest_lines=4):
            start = self.dice.between(1, len(worker.lines) // 2)
            false += self.collect(self._redirect(claim_people([worker])[start:-1][:6]))
            if len(false) >= self.size:
                break
        return false

    def mimic(self) -> list[Line]:
        old: list[Line] = []
        for worker in islice(self.people(fewest_lines=4), 2):
            count = self.dice.between(1, len(worker.lines) - 2)
            old += self._redirect(claim_people([worker])[:count])
            self.season.reopen_account(worker, old[-1].muster.monday + 7)
        return old

    def _redirect(self, lines: list[Line]) -> list[Line]:
        account = self.season.new_account(-self.dice.between(10, 3_000))
        for line in lines:
            line.account = account
        return lines


class ImpossibleSons(_OnCards):
    name = "sons as old as their fathers"
    is_subtle = True
    how = "Made-up sons were added to real families' cards, with no thought for their ages."
    trace = "Each man is only a few years younger than the father beside him on the card."
    shown_by = evidence.FAMILIES
    detector = """
        SELECT line_id FROM workers son JOIN workers father USING (card_id)
        JOIN muster_lines l ON l.worker_id = son.worker_id
        WHERE son.sex = 'M' AND son.kin = father.name AND son.worker_id != father.worker_id
          AND father.age - son.age BETWEEN 0 AND 12"""

    def plant(self) -> list[Line]:
        heads = (w for w in self.people(3) if w is w.card.members[0] and not w.is_woman)
        sons = []
        for head in self.enough(heads, 3):
            age = max(18, head.age - self.dice.between(2, 10))
            sons.append(self.season.new_worker(head.card, head.house, head.name, False, age))
            self.season.reopen_account(sons[-1], -self.dice.between(10, 900))
            hand_over(head.lines, sons[-1])
        return claim_people(sons)


class LateHusbands(_OnCards):
    name = "late husbands"
    is_subtle = True
    held_out = True
    how = "Men who died years ago were never struck off their cards, and still draw wages."
    trace = "The same card gives each as the late husband of his widow."
    excuse = "The man on the card has the name of his late grandfather."
    shown_by = evidence.FAMILIES
    detector = f"""
        SELECT line_id FROM workers widow JOIN workers man USING (card_id)
        JOIN muster_lines l ON l.worker_id = man.worker_id
        WHERE widow.sex = 'F' AND widow.kin = man.name || '{LATE}' AND man.age >= widow.age - 5"""

    def plant(self) -> list[Line]:
        husbands = (
            man
            for man in self.people(3)
            if any(each.is_woman and each.kin == man.name for each in man.card.members)
        )
        men = self.enough(husbands, 3)
        for man in men:
            for relative in man.card.members:
                relative.kin += LATE if relative.kin == man.name else ""
        return self.collect(claim_people(men))


class SwappedAccounts(_OnCards):
    name = "new accounts with old dates"
    is_subtle = True
    how = "The accounts of people who do not work were swapped for new ones that the ring holds."
    trace = "Each account has a number that its bank gave out years after its date of opening."
    shown_by = evidence.PEOPLE
    detector = """
        WITH ranks AS (
          SELECT worker_id, percent_rank() OVER (PARTITION BY bank ORDER BY account)
            - percent_rank() OVER (PARTITION BY bank ORDER BY account_opened_on) AS jump
          FROM workers)
        SELECT line_id FROM ranks JOIN muster_lines USING (worker_id) WHERE jump > 0.15"""

    def plant(self) -> list[Line]:
        workers = self.enough((w for w in self.people(3) if w.opened_on < -1_800), 3)
        for worker in workers:
            worker.account = self.season.new_account(-self.dice.between(10, 200), worker.bank)
        return claim_people(workers)


class PhoneRun(_OnCards):
    name = "phones in a run"
    is_subtle = True
    how = "A broker bought a strip of SIM cards for families who do not work, and holds them."
    trace = "Three or more unrelated cards have phone numbers that run in sequence."
    excuse = "Two neighbours bought their phones together."
    shown_by = evidence.PEOPLE
    detector = f"""
        SELECT line_id FROM {OF_WORKER} JOIN job_cards USING (card_id) WHERE phone / 100 IN (
          SELECT phone / 100 FROM job_cards GROUP BY 1 HAVING count(DISTINCT phone) >= 3)"""

    def plant(self) -> list[Line]:
        return self._sell(self.enough(self.families(), 3))

    def mimic(self) -> list[Line]:
        return self._sell(self.families()[:2])

    def _sell(self, cards: list[Card]) -> list[Line]:
        phone = self.season.new_phone() // 100 * 100 + self.dice.between(0, 70)
        for card in cards:
            card.phone = phone = phone + self.dice.between(1, 3)
        return claim_people([member for card in cards for member in card.members])


class RecycledCards(_OnCards):
    name = "old cards with new people"
    is_subtle = True
    held_out = True
    how = "Made-up families were written onto old cards that nobody used."
    trace = "Everybody on each card was a child when it was issued."
    shown_by = evidence.PEOPLE
    detector = f"""
        SELECT line_id FROM {OF_WORKER} WHERE card_id IN (
          SELECT card_id FROM job_cards JOIN workers USING (card_id) GROUP BY 1
          HAVING max(age) - (2025 - substr(issued_on, 1, 4)) < 16)"""

    def plant(self) -> list[Line]:
        dice = self.dice
        cards = self.enough((card for card in self.families() if len(card.members) <= 2), 2)
        for card in cards:
            card.issued_on = office_day(-dice.between(16 * 365, 19 * 365))
            for member, age in zip(card.members, (26, 23), strict=False):
                member.age = age + dice.between(-2, 2)
                self.season.reopen_account(member, -dice.between(10, 900))
        return claim_people([member for card in cards for member in card.members])


class SundayCards(_OnCards):
    name = "cards dated on a Sunday"
    is_subtle = True
    how = "Cards were forged for made-up families, and given a date years back."
    trace = "They share one date of issue, which was a Sunday, when no other card was issued."
    shown_by = evidence.PEOPLE
    detector = f"""
        SELECT line_id FROM {OF_WORKER} WHERE card_id IN (
          SELECT card_id FROM job_cards WHERE strftime('%w', issued_on) = '0')"""

    def plant(self) -> list[Line]:
        cards, sunday = self.enough(self.families(), 3), -1 - 7 * self.dice.between(60, 250)
        for card in cards:
            card.issued_on = sunday
        return claim_people([member for card in cards for member in card.members])


KINDS = (
    OnePhone,
    PhoneRun,
    SundayCards,
    RecycledCards,
    SecondCards,
    CancelledCards,
    AccountRun,
    LateHusbands,
    ImpossibleSons,
    Strangers,
    SwappedAccounts,
    BorrowedNames,
    SharedAccount,
)

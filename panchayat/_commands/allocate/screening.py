"""Where a family stands under each scheme, by the rule book and before any ranking."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from environment.worlds.advisor.amendments import (
    ANTYODAYA_GROUP,
    ANTYODAYA_LARGEST_FAMILY,
    ANTYODAYA_SUPPORT,
    RulesInForce,
)
from environment.worlds.advisor.conditions import Condition
from environment.worlds.village.register.entries import CARD, Entry
from environment.worlds.village.schemes import MONTHLY_DAY_LIMIT
from panchayat._client.rulings import Doubts, Ruling, decide, near_limits
from panchayat._commands.allocate.columns import (
    ANNUAL,
    LAND_IN_PART,
    LAND_KINDS,
    MONTHLY,
    PAST_DAYS,
    RULE_COLUMNS,
)
from panchayat._commands.allocate.real_cards import RealCards

# By each condition's whole text, so that a limit that changes in the book can't keep its old words.
IN_WORDS = {
    "wants_manual_work is true": "an adult in the family asks for the work",
    "house_type is none or (house_type is kutcha and rooms is at most 2)": (
        "the family has no house, or a kutcha one of at most 2 rooms"
    ),
    "owns_3_or_4_wheeler is false": "nobody owns a three- or four-wheeler or a tractor",
    "kcc_limit is under 50000": "any Kisan Credit Card's limit is under Rs 50,000",
    "family_govt_job is none": "nobody has a government job",
    "has_registered_enterprise is false": "nobody has a registered non-farm enterprise",
    "max_member_monthly_income is at most 15000": "no member earns over Rs 15,000 a month",
    "family_pays_income_tax is false": "nobody pays income tax",
    "family_pays_professional_tax is false": "nobody pays professional tax",
    "irrigated_acres is under 2.5": "irrigated land is under 2.5 acres",
    "dry_acres is under 5": "dry land is under 5 acres",
    "(area is rural and annual_family_income is at most 150000) or "
    "(area is urban and annual_family_income is at most 200000)": (
        "the family's income is at most Rs 1,50,000 a year"
    ),
    "area is urban or irrigated_acres/3.5 + dry_acres/7.5 is under 1": (
        "land is under 3.5 acres if irrigated or 7.5 if dry, or a mix in proportion"
    ),
    ANTYODAYA_SUPPORT.text: "the family has no assured means of support, as Antyodaya requires",
}

# The book's rules are about one villager. For a family, let that be an adult with no income, so
# that the tests of "any other member" cover everyone.
_APPLICANT = {"area": "rural", "age": 18, "monthly_income": 0, "income_tax": "never"}
_TESTED = (*RULE_COLUMNS, "is_widow_headed", "is_elderly_headed")


class Standing(NamedTuple):
    status: Literal["candidate", "excluded", "unrecorded"]
    why: str = ""  # Why it is no candidate.
    room: int = 0  # The most that it may be given.
    verify: tuple[str, ...] = ()
    card: str = ""
    lesser_card: str = ""  # What it could still have if the ground for Antyodaya fails.


@dataclass(frozen=True)
class Screen:
    rules: RulesInForce
    annual_day_cap: int
    cards: RealCards

    def for_work(self, entry: Entry) -> Standing:
        left = self.annual_day_cap - entry.get(PAST_DAYS, 0)
        if left <= 0:
            return Standing("excluded", f"the family has had the year's {self.annual_day_cap} days")
        ruling = _ruling(self.rules.schemes["MGNREGA"].rule, entry)
        return _standing(ruling, room=min(MONTHLY_DAY_LIMIT, left))

    def for_house(self, entry: Entry) -> Standing:
        house_type = entry.get("house_type", "none")
        if house_type == "none" and entry.get("has_house"):
            return Standing("excluded", "the family already has a house")
        ruling = _ruling(self.rules.schemes["PM_AWAS_GRAMIN"].rule, entry, house_type=house_type)
        if "has_house" not in entry and not ruling.failed:
            return Standing(
                "unrecorded", "the register does not show whether the family has a house"
            )
        return _standing(ruling)

    def for_card(self, entry: Entry) -> Standing:
        held = self.cards.held(entry)
        if held == "Antyodaya":
            return Standing("excluded", f"the family's card, {entry[CARD]}, is the highest")
        obstacle = self._obstacle_to_antyodaya(entry)
        if held == "priority" and obstacle:
            return Standing("excluded", f"the family has a priority card, and {obstacle}")
        if obstacle:
            rule = self.rules.schemes["NFSA_RATION"].rule
            ruling = _ruling(rule, entry, ration_card=(held or "none").lower())
        else:
            ruling = _ruling(self.rules.antyodaya, entry)
        if held is None and not ruling.failed:
            return Standing("unrecorded", "the register does not show the family's card")
        may_fall_back = held != "priority" and ANTYODAYA_SUPPORT in ruling.unsettled
        return _standing(ruling)._replace(
            card=self.cards.names["priority" if obstacle else "Antyodaya"],
            lesser_card=self.cards.names["priority"] if may_fall_back else "",
        )

    def _obstacle_to_antyodaya(self, entry: Entry) -> str:
        if "Antyodaya" not in self.cards.names:
            return "--cards names no higher one"
        shown = {"is_primitive_tribe": False} | entry  # A ground must be on record.
        if not ANTYODAYA_GROUP.holds(shown) or ANTYODAYA_SUPPORT.holds(shown) is False:
            return "the register shows no ground for Antyodaya"
        if entry["dependents"] > ANTYODAYA_LARGEST_FAMILY:
            return "Antyodaya would bring so large a family less grain"
        return ""


def _standing(ruling: Ruling, room: int = 1) -> Standing:
    if ruling.failed:
        rules = " and that ".join(IN_WORDS[part.text] for part in ruling.failed)
        return Standing("excluded", f"the family is excluded, as the rules require that {rules}")
    return Standing(
        "candidate", room=room, verify=tuple(IN_WORDS[p.text] for p in ruling.unsettled)
    )


def _ruling(rule: Sequence[Condition], entry: Entry, **more: str) -> Ruling:
    doubts = _income_doubts(entry) | _land_doubts(entry, rule)
    doubted = {name for names in doubts for name in names}
    recorded = {name: entry[name] for name in _TESTED if name in entry and name not in doubted}
    return decide(rule, _APPLICANT | recorded | more, doubts)


def _income_doubts(entry: Entry) -> Doubts:
    """The least and the most that the register allows. Its columns may disagree."""
    monthly = entry[MONTHLY]
    annual = [entry.get(ANNUAL, 12 * monthly)]
    if round(annual[0] / 12) != monthly:
        annual.append(12 * monthly)
    equal_shares = [a / 12 / entry["dependents"] for a in annual]  # Somebody earns at least this.
    if (top := entry.get("max_member_monthly_income")) is None:
        tops = [min(equal_shares), max(annual) / 12]
    else:
        tops = [top, max(top, *equal_shares)]
        if top > monthly:  # A family earns no less than one of its members.
            annual.append(12 * top)
    return {
        (ANNUAL,): [(amount,) for amount in annual],
        ("max_member_monthly_income",): [(amount,) for amount in tops],
    }


def _land_doubts(entry: Entry, rule: Sequence[Condition]) -> Doubts:
    """The ways to divide the land whose kind is not on record."""
    if "land_acres" not in entry or entry.get(LAND_IN_PART):
        return {}
    wet, dry = (entry.get(kind, 0) for kind in LAND_KINDS)
    rest = max(0, entry["land_acres"] - wet - dry)
    match [kind in entry for kind in LAND_KINDS]:
        case [True, False]:
            wet_parts = {0}
        case [False, True]:
            wet_parts = {rest}
        case _:
            limits = (limit - wet for limit in near_limits("irrigated_acres", rule))
            wet_parts = {0, rest, *(part for part in limits if 0 < part < rest)}
    return {LAND_KINDS: [(round(wet + p, 9), round(dry + rest - p, 9)) for p in wet_parts]}

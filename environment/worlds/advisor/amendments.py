"""What real use needs beyond the rule book: changes by date, and the test for Antyodaya.

No task reads this, so a new amendment changes no case and no score.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date

from environment.core.errors import PanchayatError
from environment.worlds.advisor.book import RuleBook, Scheme
from environment.worlds.advisor.conditions import Condition, condition

# The Cabinet revised the bars to PM Awas Gramin on this day. The book lacks the earlier ones.
FIRST_DAY = date(2024, 8, 9)


@dataclass(frozen=True, slots=True)
class _Amendment:
    starts: date
    scheme: str
    benefit: str
    annual_day_cap: int | None = None


# In order of date.
_AMENDMENTS = (
    _Amendment(  # MGNREGA, 2005, section 3.
        FIRST_DAY, "MGNREGA", "100 days of paid work a year for the household, under MGNREGA.", 100
    ),
    _Amendment(  # The Finance Ministry's notification of Tarun Plus.
        date(2024, 10, 24),
        "PM_MUDRA",
        "A business loan of up to Rs 10 lakh, or up to Rs 20 lakh after a Tarun loan was repaid, "
        "if the lender agrees.",
    ),
    _Amendment(  # S.O. 2382(E) brought in the new Act, and S.O. 2383(E) repealed the old.
        date(2026, 7, 1),
        "MGNREGA",
        "125 days of paid work a year for the household, under the VB-G RAM G Act.",
        125,
    ),
)

# Antyodaya is for the poorest of those within the limits of a priority card. Its guidelines name
# more groups than these, but give no test for them.
ANTYODAYA_GROUP = condition(
    "is_primitive_tribe is true or is_widow_headed is true or is_elderly_headed is true "
    "or is_disabled_headed is true"
)
ANTYODAYA_SUPPORT = condition("is_primitive_tribe is true or has_assured_support is false")
# Antyodaya gives a family 35 kg of grain, and Telangana's priority card 6 kg a head.
ANTYODAYA_LARGEST_FAMILY = 35 // 6


@dataclass(frozen=True, slots=True)
class RulesInForce:
    day: date
    schemes: Mapping[str, Scheme]
    annual_day_cap: int

    @property
    def antyodaya(self) -> tuple[Condition, ...]:
        limits = [c for c in self.schemes["NFSA_RATION"].rule if "ration_card" not in c.fields]
        return (*limits, ANTYODAYA_GROUP, ANTYODAYA_SUPPORT)


def in_force(book: RuleBook, day: date) -> RulesInForce:
    if day < FIRST_DAY:
        raise PanchayatError(
            "bad_parameters", f"The rule book begins on {FIRST_DAY}, so it has no rules for {day}."
        )
    schemes, cap = dict(book.schemes), 0
    for change in _AMENDMENTS:
        if change.starts <= day:
            schemes[change.scheme] = replace(schemes[change.scheme], benefit=change.benefit)
            cap = change.annual_day_cap or cap
    return RulesInForce(day, schemes, cap)

"""Drawing a citizen whose facts fit together. The rates are made up, to keep schemes in play."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeVar

from environment.core.streams import Stream
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.conditions import Facts, condition

T = TypeVar("T")


class Work(NamedTuple):
    weight: int
    ages: tuple[int, int]
    monthly_income: tuple[int, int]
    rural: float


# Unorganised workers are under 60 and own no land: e-Shram's sources differ on the others.
_WORK = {
    "farmer": Work(19, (20, 74), (3_000, 17_000), 1),
    "tenant_farmer": Work(4, (20, 59), (3_000, 12_000), 1),
    "farm_labourer": Work(8, (18, 59), (3_000, 9_000), 1),
    "street_vendor": Work(8, (19, 59), (5_000, 17_000), 0.2),
    "artisan": Work(10, (19, 59), (4_000, 18_000), 0.55),
    "micro_business": Work(6, (22, 59), (7_000, 30_000), 0.45),
    "other_informal": Work(8, (18, 59), (4_000, 16_000), 0.3),
    "private_salaried": Work(6, (21, 58), (10_000, 75_000), 0.2),
    "government": Work(2, (24, 58), (20_000, 80_000), 0.4),
    "student": Work(8, (17, 23), (0, 0), 0.55),
    "none": Work(21, (19, 86), (0, 0), 0.6),
}
_OCCUPATIONS = {name: work.weight for name, work in _WORK.items()}
_SALARIED = ("private_salaried", "government")
_TAXED_MONTHLY = 60_000

_DISPUTED_AGES = (40, 69, 70)
_DISPUTED_INCOMES = (150_000, 200_000)
_NEAR_AGES = (17, 18, 19, 39, 41, 49, 50, 51, 58, 59, 60, 61, 68, 71)
_NEAR_MONTHLY = (14_500, 15_000, 15_500)
_NEAR_ANNUAL = (150_000, 200_000, 250_000, 800_000, 900_000)
_NEAR_ACRES = {"irrigated_acres": (2.4, 2.6, 3.4, 3.6), "dry_acres": (4.8, 5.1, 7.4, 7.6)}

# How often someone eligible is enrolled already. The widest schemes are the most taken up, so that
# none is a safe guess. Having a food card, gas or an account shows in those fields instead.
_TAKE_UP = {
    "PM_KISAN": 0.35,
    "AYUSHMAN_BHARAT": 0.4,
    "MGNREGA": 0.4,
    "IGNOAPS": 0.2,
    "IGNWPS": 0.15,
    "IGNDPS": 0.15,
    "PMJJBY": 0.62,
    "PMSBY": 0.72,
    "ATAL_PENSION": 0.45,
    "PM_SYM": 0.3,
    "PM_KISAN_MAANDHAN": 0.15,
    "SUKANYA_SAMRIDDHI": 0.25,
    "E_SHRAM": 0.55,
}
_PAY_NO_CASH = ("AYUSHMAN_BHARAT", "E_SHRAM")
_NEED_AN_ACCOUNT = (
    "social_security",
    "kcc_limit",
    "loan_defaulter",
    "barring_business_loan_5y",
    "has_registered_enterprise",
)


def draw(book: RuleBook, stream: Stream, near_limits: bool) -> Facts:
    """Every field of the form."""
    return _Draft(book, stream, near_limits).finish()


class _Draft:
    """Each part is drawn to fit the parts before it."""

    def __init__(self, book: RuleBook, stream: Stream, near_limits: bool) -> None:
        self.book = book
        self.stream = stream
        self.near_limits = near_limits
        self.facts: dict[str, Any] = book.form.with_defaults({})

    def finish(self) -> Facts:
        self.person()
        self.family()
        self.trade()
        self.land()
        self.earnings()
        self.standing()
        self.home()
        self.enrolment()
        return {name: self.facts[name] for name in self.book.form.fields}

    def person(self) -> None:
        occupation = self.stream.weighted(_OCCUPATIONS)
        work = _WORK[occupation]
        youngest, oldest = work.ages
        ages = [age for age in range(youngest, oldest + 1) if age not in _DISPUTED_AGES]
        self.facts.update(
            occupation=occupation,
            age=self.figure(ages, _NEAR_AGES),
            gender="female" if self.stream.chance(0.56) else "male",
            area="rural" if self.stream.chance(work.rural) else "urban",
            social_category=self.stream.weighted(
                {"SC": 90 if occupation == "student" else 22, "ST": 12, "OBC": 46, "other": 20}
            ),
            post_matric_student=occupation == "student",
        )
        if self.stream.chance(
            {"none": 0.25, "micro_business": 0.15, "artisan": 0.1}.get(occupation, 0)
        ):
            self.facts["disability_pct"] = self.stream.choice((40, 60, 75, 80, 80, 85, 90))

    def family(self) -> None:
        facts, age = self.facts, self.facts["age"]
        if facts["post_matric_student"]:
            return
        woman = facts["gender"] == "female"
        # Sources differ on a widow's new claim from 80.
        facts["is_widow"] = (
            woman and 28 <= age < 80 and self.stream.chance(0.18 if age < 45 else 0.4)
        )
        if facts["is_widow"]:
            if age < 64 and self.stream.chance(0.55):
                facts["earner_died_at_age"] = age + self.stream.between(1, 7)
        elif woman and 19 <= age <= 37 and self.stream.chance(0.45):
            later = {"second_child_girl": 3, "other": 2} if age >= 24 else {}
            facts["maternity"] = self.stream.weighted({"first_child": 4, **later})
        elif 20 <= age <= 36 and self.stream.chance(0.1):
            facts["earner_died_at_age"] = age + self.stream.between(22, 32)  # A parent.

        # Born when the citizen was from 20 to 42.
        possible = range(max(2, age - 42), min(17, age - 20) + 1)
        count = (
            self.stream.weighted({0: 6, 1: 3, 2: 1}) if facts["maternity"] != "first_child" else 0
        )
        older = self.stream.shuffled(possible)[:count]
        if facts["maternity"] == "second_child_girl":
            older = [0, *older[:1]]
        facts["daughter_ages"] = tuple(sorted(older))

    def trade(self) -> None:
        facts, occupation = self.facts, self.facts["occupation"]
        facts["has_vending_proof"] = occupation == "street_vendor" and self.stream.chance(0.65)
        facts["has_registered_enterprise"] = occupation == "micro_business" and self.stream.chance(
            0.35
        )
        facts["wants_manual_work"] = (
            facts["age"] < 66
            and not facts["disability_pct"]
            and facts["maternity"] == "none"
            and occupation not in (*_SALARIED, "student", "micro_business")
            and self.stream.chance(0.6 if facts["area"] == "rural" else 0.2)
        )
        if occupation == "artisan":
            facts["artisan_trade"] = self.stream.choice(
                self.book.form.fields["artisan_trade"].values.valid[1:]
            )
        if occupation in ("street_vendor", "artisan", "micro_business") and facts["age"] >= 23:
            facts["loan_defaulter"] = self.stream.chance(0.2)
            facts["barring_business_loan_5y"] = (
                occupation != "street_vendor" and self.stream.chance(0.15)
            )
        if occupation == "government":
            facts["social_security"] = ("NPS",)
        elif occupation == "private_salaried":
            facts["social_security"] = ("EPFO",)
        elif (
            facts["age"] < 60 and occupation not in ("student", "none") and self.stream.chance(0.1)
        ):
            facts["social_security"] = ("EPFO" if occupation == "other_informal" else "NPS",)

    def land(self) -> None:
        facts = self.facts
        may_inherit = facts["area"] == "rural" and facts["occupation"] in (*_SALARIED, "none")
        if not (facts["occupation"] == "farmer" or (may_inherit and self.stream.chance(0.2))):
            return
        kinds = self.stream.weighted(
            {("irrigated_acres",): 2, ("dry_acres",): 2, tuple(_NEAR_ACRES): 1}
        )
        while True:
            for kind in kinds:
                most = (45 if kind == "irrigated_acres" else 85) // len(kinds)
                sizes = [tenths / 10 for tenths in range(5, most)]
                facts[kind] = self.figure(sizes, _NEAR_ACRES[kind])
            if _clear_of_limits(facts["irrigated_acres"], facts["dry_acres"]):
                break
        if self.stream.chance(0.3):
            facts["kcc_limit"] = self.stream.choice((25_000, 40_000, 48_000, 50_000, 90_000))

    def earnings(self) -> None:
        facts, occupation = self.facts, self.facts["occupation"]
        least, most = _WORK[occupation].monthly_income
        own = self.figure(range(least, most + 1, 500), _NEAR_MONTHLY)
        if occupation == "private_salaried" and own <= 21_000:
            facts["social_security"] = ("EPFO", "ESIC")

        other = 0
        # A household that has lost its main earner has no well-paid member left.
        bereaved = bool(facts["earner_died_at_age"])
        if occupation == "government":
            facts["family_govt_job"] = "group_d" if own < 32_000 else "higher"
        elif not bereaved and self.stream.chance(0.07):
            other = 1_000 * self.stream.between(20, 70)
            facts["family_govt_job"] = "group_d" if other < 36_000 else "higher"
        elif not bereaved and self.stream.chance(0.02):
            other = 1_000 * self.stream.between(30, 90)
            facts["family_professional_or_office_holder"] = True
        elif not bereaved and self.stream.chance(0.04):
            other = self.stream.choice((9_000, 9_500, 10_000, 16_000))
            facts["family_govt_pension_monthly"] = other
        if not other and (not own or self.stream.chance(0.2 if bereaved else 0.5)):
            other = 500 * self.stream.between(
                4, self.stream.weighted({16: 3, 34: 0 if bereaved else 1})
            )

        annual = 12 * (own + other)
        limit = min(_NEAR_ANNUAL, key=lambda near: abs(near - annual))
        adjustable = other > 4_000 and not facts["family_govt_pension_monthly"]
        if self.near_limits and adjustable and abs(limit - annual) < 30_000:
            target = limit + 1_000 * self.stream.between(-4, 4)
            other += (target - annual) // 6_000 * 500
            annual = target
        else:
            annual += 1_000 * self.stream.between(0, 5)  # Odd sums from here and there.
        was_taxed = own >= 14_000 and facts["age"] >= 28 and self.stream.chance(0.2)
        facts.update(
            monthly_income=own,
            max_member_monthly_income=other,
            annual_family_income=annual + 1_000 * (annual in _DISPUTED_INCOMES),
            income_tax="current" if own >= _TAXED_MONTHLY else "past" if was_taxed else "never",
            family_pays_income_tax=other >= _TAXED_MONTHLY,
            family_pays_professional_tax=(occupation in _SALARIED and own > 15_000)
            or other >= 20_000,
        )

    def standing(self) -> None:
        facts, income = self.facts, self.facts["annual_family_income"]
        poor = income < 170_000 and not facts["family_govt_pension_monthly"]
        facts["is_bpl"] = poor and self.stream.chance(0.68)
        facts["poor_household"] = facts["is_bpl"] or (poor and self.stream.chance(0.4))
        facts["on_pmjay_list"] = income < 260_000 and self.stream.chance(0.3)
        facts["ration_card"] = self.stream.weighted(
            {
                "none": 20,
                "apl": 0 if facts["is_bpl"] else 30,
                "priority": 55 if income < 220_000 else 0,
                "antyodaya": 15 if facts["is_bpl"] else 0,
            }
        )
        facts["owns_3_or_4_wheeler"] = income > 110_000 and self.stream.chance(0.12)
        facts["has_bank_account"] = (
            any(facts[name] for name in _NEED_AN_ACCOUNT)
            or facts["income_tax"] != "never"
            or self.stream.chance(0.8)
        )

    def home(self) -> None:
        facts, rural = self.facts, self.facts["area"] == "rural"
        modest = facts["annual_family_income"] < 300_000
        destitute = facts["is_bpl"] and facts["annual_family_income"] < 90_000
        house = self.stream.weighted(
            {
                "none": 6 * (destitute and not facts["irrigated_acres"] + facts["dry_acres"]),
                "kutcha": modest * (40 if rural else 12),
                "semi_pucca": 22,
                "pucca": 32 if rural else 60,
            }
        )
        owns = (rural or self.stream.chance(0.55)) if house == "pucca" else False
        facts.update(
            house_type=house,
            rooms=0 if house == "none" else self.stream.between(1, 3) + (not modest),
            owns_pucca_house_anywhere=owns,
            housing_benefit_last_20y=house.endswith("pucca")
            and modest
            and self.stream.chance(0.12),
            has_lpg_or_piped_gas=house != "none" and (not modest or self.stream.chance(0.66)),
        )

    def enrolment(self) -> None:
        facts = self.facts
        for scheme in self.book.schemes.values():
            can_be_paid = facts["has_bank_account"] or scheme.id in _PAY_NO_CASH
            jobless = scheme.id == "MGNREGA" and facts["occupation"] == "none"
            take_up = _TAKE_UP.get(scheme.id, 0) if can_be_paid and not jobless else 0
            if self.stream.chance(take_up) and scheme.admits(facts):
                facts["enrolled_schemes"] += (scheme.id,)
        held = {
            id_
            for id_, paper in self.book.documents.items()
            if self.stream.chance(paper.chance)
            and (paper.held_if is None or condition(paper.held_if).holds(facts))
        }
        if facts["enrolled_schemes"] or held & {"linked_mobile", "family_aadhaar"}:
            held.add("aadhaar")
        facts["documents_held"] = tuple(id_ for id_ in self.book.documents if id_ in held)

    def figure(self, possible: Sequence[T], near_a_limit: Sequence[T]) -> T:
        near = [figure for figure in near_a_limit if figure in possible]
        wanted = self.near_limits and near and self.stream.chance(0.5)
        return self.stream.choice(near if wanted else possible)


def _clear_of_limits(wet: float, dry: float) -> bool:
    """Whether the rounding in a figure told in hectares leaves every verdict as it is."""
    on_the_ration_limit = abs(wet / 3.5 + dry / 7.5 - 1) < 0.01
    return wet != 2.5 and dry != 5 and not on_the_ration_limit

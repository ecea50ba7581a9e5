"""Who gets what in `allocate`'s plan, and why."""

import csv
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import panchayat
from environment.worlds.advisor.amendments import in_force
from environment.worlds.village.register.entries import read_entries
from panchayat._commands.allocate.columns import ANNUAL, COLUMNS, completed
from panchayat._commands.allocate.columns import PAST_DAYS as PAST
from panchayat._commands.allocate.formats import lines
from panchayat._commands.allocate.proposal import CARDS, HOUSES, WORK, propose
from panchayat._commands.allocate.real_cards import real_cards
from panchayat._commands.allocate.screening import Screen
from tests.advisor import BOOK
from tests.playing import start
from tests.serving import ROOT

RULES = in_force(BOOK, date(2026, 12, 31))
CARD, TOP_EARNER = "current_ration_card", "max_member_monthly_income"
BARS = (
    "owns_3_or_4_wheeler",
    "has_registered_enterprise",
    "family_pays_income_tax",
    "family_pays_professional_tax",
)
POOR = {"id": "a", "monthly_income": 4000, "dependents": 4, "land_acres": 0, PAST: 0}
POOR |= {"has_house": False, CARD: "none"}
NO_BARS = dict.fromkeys((*BARS, "family_govt_job"), "no") | {"kcc_limit": "nil"}


def plan_of(families, days=0, houses=0, rations=0):
    entries = list(map(completed, read_entries(enumerate(families, 1), columns=COLUMNS)))
    screen = Screen(RULES, RULES.annual_day_cap, real_cards(entries, None))
    return propose(entries, {WORK: days, HOUSES: houses, CARDS: rations}, screen)


def lines_for(families, *budgets, **named):
    return lines(plan_of(families, *budgets, **named))


def test_a_rich_family_is_excluded_by_name_of_rule_and_the_place_is_left():
    (rich,) = lines_for([POOR | {"monthly_income": 90_000, "land_acres": 12}], 0, 5, 5)
    assert (rich.pm_awas, rich.ration_upgrade, rich.proposed_card) == ("no", "no", "")
    for rule in ("over Rs 15,000 a month", "dry land is under 5 acres", "Rs 1,50,000 a year"):
        assert rule in rich.reason


@pytest.mark.parametrize(
    ("record", "house", "words"),
    [
        ({}, "yes", None),
        ({"land_acres": 2.49}, "yes", None),
        ({"land_acres": 2.5}, "yes", "irrigated land is under 2.5 acres"),
        ({"land_acres": 7.49}, "yes", "irrigated land is under 2.5 acres; dry land is under 5"),
        ({"land_acres": 7.5}, "no", "2.5 acres and that dry land is under 5"),
        ({"land_acres": ""}, "yes", "dry land is under 5"),
        ({"land_acres": 6, "irrigated_acres": 2}, "yes", None),
        ({"land_acres": 6, "irrigated_acres": 1}, "no", "dry land"),
        ({"land_acres": 6, "dry_acres": 3.5}, "no", "irrigated land"),
        ({"monthly_income": 15_000}, "yes", None),
        ({"monthly_income": 60_000}, "yes", "no member earns over"),
        ({"monthly_income": 60_001}, "no", "no member earns over"),
        ({"monthly_income": 28_000, TOP_EARNER: 15_000}, "yes", None),
        ({"monthly_income": 90_000, TOP_EARNER: 15_000}, "yes", "no member earns over"),
        ({"has_house": True}, "no", "already has a house"),
        ({"has_house": True, "house_type": "none"}, "no", "already has a house"),
        ({"has_house": True, "house_type": "Kachha house", "rooms": 2}, "yes", None),
        ({"has_house": "", "house_type": "kutcha"}, "yes", "at most 2 rooms"),
        ({"has_house": "", "house_type": "semi-pucca"}, "no", "a kutcha one"),
        ({"has_house": ""}, "no", "does not show"),
        ({"kcc_limit": 50_000}, "no", "Kisan Credit Card"),
        ({"family_govt_job": "Group D"}, "no", "government job"),
        ({"family_govt_job": ""}, "yes", "government job"),
    ],
)
def test_a_house_is_given_refused_or_made_conditional(record, house, words):
    (line,) = lines_for([POOR | NO_BARS | record], houses=1)
    assert line.pm_awas == house
    if words is None:
        assert line.verify == ""
    else:
        assert words in (line.verify if house == "yes" else line.reason)
    assert ("conditional" in line.reason) == bool(line.verify)


@pytest.mark.parametrize(
    ("record", "card", "words"),
    [
        ({}, "priority", "Proposed: the card priority (its card now: none)"),
        ({CARD: "NPHH"}, "priority", "(its card now: NPHH)"),
        ({"monthly_income": 12_500}, "priority", "Proposed: "),
        ({"monthly_income": 12_501}, "", "Rs 1,50,000"),
        ({"monthly_income": 12_500, ANNUAL: 150_001}, "", "Rs 1,50,000"),
        ({ANNUAL: 400_000}, "priority", "Ration cards: the family's income"),
        ({"land_acres": 3.5}, "priority", "Ration cards: land is under 3.5"),
        ({"is_widow_headed": True}, "Antyodaya", "or priority if it has assured support"),
        ({"is_elderly_headed": True, "has_assured_support": False}, "Antyodaya", "Proposed: "),
        ({"is_widow_headed": True, "has_assured_support": True}, "priority", "Proposed: "),
        ({"is_widow_headed": True, "monthly_income": 13_000}, "", "Rs 1,50,000"),
        ({"is_primitive_tribe": True, CARD: "BPL", "dependents": 5}, "Antyodaya", "Proposed: "),
        ({"is_primitive_tribe": True, CARD: "BPL", "dependents": 6}, "", "less grain"),
        ({CARD: "FSC"}, "", "no ground for Antyodaya"),
        ({CARD: "AAY"}, "", "card, AAY, is the highest"),
        ({CARD: ""}, "", "does not show the family's card"),
    ],
)
def test_the_card_is_the_one_that_the_facts_support(record, card, words):
    (line,) = lines_for([POOR | record], rations=1)
    assert (line.proposed_card, line.ration_upgrade) == (card, "yes" if card else "no")
    assert words in f"{line.reason} {line.verify}"


@pytest.mark.parametrize(
    ("record", "doubt"),
    [
        ({TOP_EARNER: 5000}, "more than the whole family"),
        ({TOP_EARNER: 500}, "too low for the family's"),
        ({ANNUAL: 4000}, "annual income do not agree"),
        ({"dry_acres": 1}, "more than the whole"),
        ({"house_type": "semi-pucca"}, "has_house and house_type"),
        ({"rooms": 4}, "no house"),
        ({"family_pays_income_tax": True}, "pays income tax"),
        ({"family_govt_job": "yes", "has_assured_support": False}, "government job"),
    ],
)
def test_facts_that_contradict_each_other_give_no_clean_award(record, doubt):
    plan = plan_of([POOR | NO_BARS | {"wants_manual_work": True} | record], 26, 1, 1)
    awards = [award for share in plan.shares.values() for award in share.those("proposed")]
    assert len(awards) >= 2
    assert all("disagree" in award.verify[-1] for award in awards)
    assert doubt in plan.families[0].review


@pytest.mark.parametrize(
    ("monthly", "top", "status"),
    [(5000, 5000, "eligible"), (5000, 60_000, "unknown"), (13_000, 60_000, "not_eligible")],
)
def test_a_member_who_outearns_the_family_unsettles_a_card_in_both(monthly, top, status):
    (line,) = lines_for([POOR | {"monthly_income": monthly, TOP_EARNER: top}], rations=1)
    assert bool(line.proposed_card) == (status != "not_eligible")
    assert ("Rs 1,50,000" in line.verify) == (status == "unknown")
    profile = {"area": "rural", "ration_card": "none", "irrigated_acres": 0, "dry_acres": 0}
    for earner in ("monthly_income", TOP_EARNER):
        verdicts = panchayat.eligibility(profile | {"age": 40, ANNUAL: 12 * monthly, earner: top})
        assert verdicts["NFSA_RATION"].status == status


def test_work_is_for_those_who_ask_and_have_days_left():
    asks = POOR | {"wants_manual_work": "yes"}
    others = [{"wants_manual_work": "no"}, {PAST: 125}, {PAST: ""}]
    plan = lines_for([asks, *(asks | o | {"id": f"b{n}"} for n, o in enumerate(others))], 200)
    assert [(line.mgnrega_days, line.verify) for line in plan] == [
        (26, ""),
        (0, ""),
        (0, ""),
        (26, "Work days: the family has had at most 99 days this year."),
    ]


@st.composite
def whole_truth(draw):
    """A family as a full row of a register, and as its head's profile."""
    seldom = st.sampled_from([False] * 9 + [True])
    incomes = st.sampled_from([0, 0, 0, 3000, 12_500, 15_000, 15_001, 80_000])
    head, *others = draw(st.lists(incomes, min_size=1, max_size=6))
    wet, dry = (draw(st.sampled_from([0, 0, 0, 1, 2.49, 2.5, 3.5, 4.99, 5, 7.5])) for _ in "wd")
    card = draw(st.sampled_from(["none", "none", "NPHH", "BPL", "AAY"]))
    both = {name: draw(seldom) for name in BARS} | {
        "irrigated_acres": wet,
        "dry_acres": dry,
        ANNUAL: 12 * (head + sum(others)),
        "house_type": (house := draw(st.sampled_from(["none", "none", "kutcha", "pucca"]))),
        "rooms": 0 if house == "none" else draw(st.integers(1, 3)),
        "kcc_limit": 50_000 * draw(seldom),
        "family_govt_job": "group_d" if draw(seldom) else "none",
        "wants_manual_work": not draw(seldom),
    }
    both["family_pays_income_tax"] &= both[ANNUAL] > 250_000
    row = both | {"id": "a", "monthly_income": head + sum(others), "dependents": 1 + len(others)}
    row |= {"land_acres": round(wet + dry, 2), TOP_EARNER: max([head, *others]), CARD: card}
    row["is_widow_headed"] = draw(st.booleans())
    profile = both | {"area": "rural", "age": 40, "income_tax": "never", "ration_card": card}
    return row, profile | {"monthly_income": head, TOP_EARNER: max(others, default=0)}


OPTIONAL = sorted(COLUMNS.keys() - {"id", "monthly_income", "dependents"})


@given(whole_truth(), st.none() | st.sets(st.sampled_from(OPTIONAL), min_size=6))
def test_no_excluded_family_is_awarded_and_eligibility_never_disagrees(truth, blanks):
    row, profile = truth
    recorded = {name: cell for name, cell in row.items() if name not in (blanks or ())}
    shares = plan_of([recorded | {PAST: 0}], 26, 1, 1).shares
    for scheme, id_ in [(WORK, "MGNREGA"), (HOUSES, "PM_AWAS_GRAMIN"), (CARDS, "NFSA_RATION")]:
        (outcome,) = shares[scheme].outcomes
        # A step up from a priority card has the limits of a new one.
        new = {"ration_card": "none"} if outcome.card == "Antyodaya" else {}
        status = panchayat.eligibility(profile | new)[id_].status
        assert status != "unknown"
        if outcome.status == "excluded":
            assert (outcome.given, status) == (0, "not_eligible")
        elif status == "not_eligible":
            assert blanks
            assert outcome.verify or not outcome.given
        elif not blanks:
            assert outcome.given
            assert all("Antyodaya" in check for check in outcome.verify)


# Few values, so that needs often tie.
ANY_REGISTER = st.lists(
    st.fixed_dictionaries(
        {"monthly_income": st.sampled_from([0, 4000, 4001, 90_000]), "dependents": st.just(4)},
        optional={
            "has_house": st.booleans(),
            CARD: st.sampled_from(["none", "APL", "AAY"]),
            PAST: st.sampled_from([0, 100, 125, 130]),
        },
    ),
    min_size=1,
    max_size=12,
).map(lambda families: [family | {"id": f"h{n}"} for n, family in enumerate(families)])


@given(ANY_REGISTER, st.integers(0, 200), st.integers(0, 4), st.integers(0, 4), st.randoms())
def test_a_plan_keeps_every_rule_in_any_order_of_rows(families, days, houses, rations, random):
    plan = lines_for(families, days, houses, rations)
    assert lines_for(random.sample(families, len(families)), days, houses, rations) == plan
    assert [line.id for line in plan] == [family["id"] for family in families]
    poor = [family if family["monthly_income"] < 90_000 else {} for family in families]
    for budget, awards, limits in [
        (
            days,
            [line.mgnrega_days for line in plan],
            [min(26, max(0, 125 - f.get(PAST, 0))) for f in families],
        ),
        (
            houses,
            [line.pm_awas == "yes" for line in plan],
            [f.get("has_house") is False for f in poor],
        ),
        (
            rations,
            [line.ration_upgrade == "yes" for line in plan],
            [f.get(CARD) in ("none", "APL") for f in poor],
        ),
    ]:
        assert all(units <= limit for units, limit in zip(awards, limits, strict=True))
        assert sum(awards) == min(budget, sum(limits))


def test_where_the_rules_are_alike_the_plan_is_the_one_that_the_grader_scores_best():
    sample = (ROOT / "examples" / "made_up_register.csv").read_text("utf-8")
    families = list(csv.DictReader(sample.splitlines()))
    plan = lines_for(families, 90, 1, 2)
    action = {
        "mgnrega_allocation": {line.id: line.mgnrega_days for line in plan},
        "pm_awas_allocation": [line.id for line in plan if line.pm_awas == "yes"],
        "ration_upgrade_allocation": [line.id for line in plan if line.proposed_card],
    }
    episode = start("hard", options={"register": families, "annual_day_cap": 125})
    assert episode.step(action).final_grade().total == 1


def test_a_tie_goes_to_the_lower_income_and_the_loser_is_told():
    a, b = lines_for([POOR, POOR | {"id": "b", "monthly_income": 3999}], houses=1)
    assert (a.need_score, a.pm_awas, b.pm_awas) == (b.need_score, "no", "yes")
    assert "same need" in a.reason


@pytest.mark.parametrize(
    ("record", "doubt"),
    [
        ({"monthly_income": 0}, "No income"),
        ({"monthly_income": 2000, "land_acres": 6}, "low for 6 acres"),
        ({"monthly_income": 50_000}, "No house is recorded"),
        ({"dependents": 30}, "more than one family"),
        ({PAST: 130}, "past the limit of 125"),
        ({"need_score": 0.95}, "score of 0.95"),
        ({"name": "UMA"}, "under a, b"),
        ({"land_acres": ""}, "The land is blank"),
    ],
)
def test_a_doubt_puts_a_family_up_for_review_and_excludes_nobody(record, doubt):
    other = POOR | {"id": "b", "name": "Uma"}
    assert [line.review for line in lines_for([POOR, other], 52, 2)] == ["", ""]
    doubted = lines_for([POOR | record, other], 52, 2)[0]
    assert doubt in doubted.review
    assert doubted.pm_awas == "yes"


@pytest.mark.parametrize("blank", ["", "-"])
def test_land_of_one_kind_counts_in_need_and_the_other_stays_to_verify(blank):
    def farm(id_, wet, dry):
        land = {"land_acres": "", "irrigated_acres": wet, "dry_acres": dry}
        return POOR | NO_BARS | land | {"id": id_}

    farms = [farm("a", blank, 7), farm("b", blank, 1), farm("c", 0, 1)]
    large, small, whole = lines_for(farms, houses=3)
    assert large.need_score < small.need_score == whole.need_score
    assert "7 acres of land on record" in large.reason
    assert small.review == "irrigated_acres is blank, so need counts only the other kind of land."
    assert (small.verify, whole.verify) == ("Houses: irrigated land is under 2.5 acres.", "")


@pytest.mark.parametrize(
    ("kind", "words"),
    [("kutcha", ["Kachcha", "Hut", "కచ్చా", "कच्चा मकान"]), ("pucca", ["R.C.C.", "పక్కా", "पक्का"])],
)
def test_a_house_type_is_read_in_everyday_words(kind, words):
    assert {COLUMNS["house_type"].read(word) for word in words} == {kind}

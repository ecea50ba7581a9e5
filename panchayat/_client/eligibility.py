"""The advisor's rule book, applied to a user's own profile."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from environment.core.errors import PanchayatError, quote
from environment.worlds.advisor.amendments import in_force
from environment.worlds.advisor.book import Scheme
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.form import fold
from environment.worlds.advisor.tasks import RULES
from environment.worlds.village.register.cards import REAL_CARDS, kind_of
from panchayat._client.rulings import Doubts, decide

_EVERYDAY_WORK = {
    "none": "homemaker, housewife, househusband, retired, pensioner, not working, jobless",
    "farmer": "cultivator, farming, agriculture, agriculturist, cultivation",
    "tenant_farmer": "sharecropper",
    "farm_labourer": "agricultural labourer, agricultural laborer, agricultural worker, "
    "agricultural labour, farm labour, farm worker, farmhand, agricultural coolie, farm coolie",
    "street_vendor": "hawker",
    "artisan": "weaver",
    "micro_business": "shopkeeper, shop owner, small business",
    "other_informal": "labourer, laborer, casual labourer, daily wage, daily wager, "
    "daily wage worker, daily wage labourer, construction worker, domestic worker, maid, "
    "auto driver, rickshaw puller, ragpicker, coolie, cooli, labour, mazdoor",
    "private_salaried": "private job, private employee",
    "government": "government job, government employee, government servant, govt, govt job, "
    "govt employee, govt servant, govt service, government service, govt teacher, "
    "government teacher",
}
_OCCUPATIONS = {
    fold(word): name for name, words in _EVERYDAY_WORK.items() for word in words.split(", ")
}
_TRADES = {"dhobi": "washerman", "darzi": "tailor", "nai": "barber", "kumhar": "potter"}


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a scheme's rule says of a person.

    `clause` is the first condition that fails, or else the first that can't be decided, or else the
    whole rule. `missing` names the facts that could change an unknown verdict.
    """

    status: Literal["eligible", "not_eligible", "unknown"]
    clause: str
    missing: tuple[str, ...]
    benefit: str


def eligibility(
    profile: Mapping[str, object], *, as_of: date | str | None = None
) -> dict[str, Verdict]:
    """Scheme id -> verdict, by a simplified rule book. This is no advice to an applicant.

    `profile` has the advisor's `profile_fields`. A field that is left out is unknown. `as_of` is
    today by default. Being enrolled in a scheme does not change its verdict.
    """
    rules = in_force(RULES.book, _day(as_of))
    facts = _read(profile)
    doubts = _doubts(facts)
    sure = {name: value for name, value in facts.items() if (name,) not in doubts}
    return {id_: _verdict(scheme, sure, doubts) for id_, scheme in rules.schemes.items()}


def _doubts(facts: Facts) -> Doubts:
    """The family's facts that those of its members call into question."""
    doubts: Doubts = {}
    if facts.get("occupation") == "government" and facts.get("family_govt_job", "none") == "none":
        doubts["family_govt_job",] = [("group_d",), ("higher",)]
    earned = 12 * (facts.get("monthly_income", 0) + facts.get("max_member_monthly_income", 0))
    if (stated := facts.get("annual_family_income", earned)) < earned:
        doubts["annual_family_income",] = [(stated,), (earned,)]
    return doubts


def _verdict(scheme: Scheme, facts: Facts, doubts: Doubts) -> Verdict:
    ruling = decide(scheme.rule, facts, doubts)
    if ruling.failed:
        return Verdict("not_eligible", ruling.failed[0].text, (), scheme.benefit)
    if ruling.unsettled:
        return Verdict("unknown", ruling.unsettled[0].text, ruling.missing, scheme.benefit)
    return Verdict("eligible", "; ".join(part.text for part in scheme.rule), (), scheme.benefit)


def _day(as_of: date | str | None) -> date:
    if isinstance(as_of, datetime):
        return as_of.date()
    try:
        return date.today() if as_of is None else date.fromisoformat(str(as_of))
    except ValueError:
        problem = f"as_of should be a date, like 2026-07-01, not {quote(as_of)}."
        raise PanchayatError("bad_parameters", problem) from None


def _read(profile: Mapping[str, object]) -> dict[str, object]:
    if not isinstance(profile, Mapping):
        raise PanchayatError("bad_parameters", "The profile should map field names to values.")
    trades = {fold(trade): trade for trade in RULES.book.form.fields["artisan_trade"].values.valid}
    trades |= _TRADES
    typed, implied = dict(profile), {}
    for name, value in profile.items():
        if fold(name) == "rationcard" and isinstance(value, str):
            typed[name] = _card(value)
        elif fold(name) == "occupation" and trades.get(fold(value), "none") != "none":
            typed[name], implied["artisan_trade"] = "artisan", trades[fold(value)]
        elif fold(name) == "occupation":
            typed[name] = _occupation(value)
    facts, problems = RULES.book.form.merge(implied, typed, RULES.translate)
    if problems:
        raise PanchayatError("bad_parameters", f"Bad profile. {problems}")
    return dict(facts)


def _occupation(value: object) -> object:
    word = fold(value).replace(".", "")
    if word == "driver":
        raise PanchayatError(
            "bad_parameters",
            f"Bad profile. occupation: {quote(value)} does not say for whom. Give government, "
            "private_salaried or other_informal.",
        )
    return _OCCUPATIONS.get(word, value)


def _card(name: str) -> str:
    kind = kind_of(name)
    if kind and kind not in REAL_CARDS:
        raise PanchayatError(
            "bad_parameters",
            f"Bad profile. ration_card: {quote(name)} is a colour, and colours mean different "
            "things in different states. Give none, APL, PHH or AAY.",
        )
    return kind or name

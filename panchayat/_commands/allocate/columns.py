"""The columns of a real register: the village's, and the facts that the schemes' rules test."""

import re
from functools import partial

from environment.worlds.village.register import cells
from environment.worlds.village.register.entries import COLUMNS as VILLAGE_COLUMNS
from environment.worlds.village.register.entries import Column, Entry, heading_key

MONTHLY, ANNUAL = "monthly_income", "annual_family_income"
PAST_DAYS = "past_mgnrega_days_this_year"
LAND_KINDS = ("irrigated_acres", "dry_acres")
LAND_IN_PART = "land_in_part"  # Marks an entry whose land_acres is of one kind, the other unknown.

HOUSE_TYPES = {
    heading_key(spelling): kind
    for kind, spellings in {
        "none": "none, no, nil, houseless, homeless, లేదు, नहीं",
        "kutcha": "kutcha, kuccha, kachha, kaccha, kacha, katcha, kuchha, kachcha, kachchha, "
        "kuchcha, kucha, hut, thatched, mud, కచ్చా, గుడిసె, कच्चा, झोपड़ी, झोंपड़ी",
        "semi_pucca": "semi pucca, semi pakka, semi pukka, సెమీ పక్కా, अर्ध पक्का",
        "pucca": "pucca, pakka, pukka, pacca, puccha, RCC, concrete, పక్కా, पक्का",
    }.items()
    for spelling in spellings.split(", ")
}


def _house_type(cell: object) -> str:
    kind = HOUSE_TYPES.get(re.sub("(house|ఇల్లు|मकान|घर)$", "", heading_key(cells.text(cell))))
    if kind is None:
        raise ValueError("should be none, kutcha, semi-pucca or pucca")
    return kind


def _rupees(cell: object, least: int = 100) -> int:
    """A smaller sum is in lakhs or thousands. So is 0.4, which rounds to nothing."""
    amount = cells.rupees(cell)
    if amount < least and any(int(digit) for digit in re.findall(r"\d", str(cell))):
        raise ValueError(
            f"is under Rs {least:,}, and may be in lakhs or thousands: write it in full, or 0"
        )
    return amount


def _govt_job(cell: object) -> str:
    """In the rule book's words. The grade makes no difference to a house, so a yes is "higher"."""
    grades = {"none": "none", "groupd": "group_d", "higher": "higher"}
    return grades.get(heading_key(cell)) or ("higher" if cells.flag(cell) else "none")


# Each has the name that it has in the rule book.
RULE_COLUMNS = {
    ANNUAL: Column(partial(_rupees, least=1000)),
    "max_member_monthly_income": Column(_rupees),
    **dict.fromkeys(LAND_KINDS, Column(cells.acres)),
    "house_type": Column(_house_type),
    "rooms": Column(cells.rooms),
    "kcc_limit": Column(_rupees),
    "family_govt_job": Column(_govt_job),
    **dict.fromkeys(
        (
            "owns_3_or_4_wheeler",
            "has_registered_enterprise",
            "family_pays_income_tax",
            "family_pays_professional_tax",
            "wants_manual_work",
            "has_assured_support",
            "is_disabled_headed",
            "is_primitive_tribe",
        ),
        Column(cells.flag),
    ),
}
COLUMNS = VILLAGE_COLUMNS | RULE_COLUMNS
COLUMNS |= {name: COLUMNS[name]._replace(read=_rupees) for name in (MONTHLY, "debt_amount")}


def completed(entry: Entry) -> Entry:
    """With the blanks in the formula of need that other columns can fill."""
    implied: Entry = {}
    if ANNUAL in entry:
        implied[MONTHLY] = round(entry[ANNUAL] / 12)
    known = [entry[kind] for kind in LAND_KINDS if kind in entry]
    if known and "land_acres" not in entry:
        implied["land_acres"] = round(sum(known), 6)
        implied[LAND_IN_PART] = len(known) < len(LAND_KINDS)
    if "house_type" in entry:
        implied["has_house"] = entry["house_type"] != "none"
    return implied | entry

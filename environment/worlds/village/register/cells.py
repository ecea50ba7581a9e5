"""Reading one cell as people type it. Each reader raises ValueError with what it expected."""

import math
import re
import unicodedata

from environment.worlds.village.models import NOBODY

_LONGEST_ID = 64
_LONGEST_TEXT = 200
_MOST_RUPEES = 10**10

_NOT_RECORDED = {"", "-", "n/a", "na"}
_FLAGS = dict.fromkeys(("yes", "y", "true", "t", "1", "1.0", "అవును", "ఉంది", "हाँ", "हां"), True)
_FLAGS |= dict.fromkeys(("no", "n", "false", "f", "0", "0.0", "కాదు", "లేదు", "नहीं", "nil"), False)

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")
# Unseen marks that would make two ids of one, or turn a line around. Telugu needs the joiners.
_UNSEEN = re.compile(
    r"[\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?:?|sum|మొత్తం", re.IGNORECASE)
_MANGLED = re.compile(r"#[A-Z/0]+[!?]|#N/A|\d\.\d+[eE]\+\d+")
_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_RUPEE_MARKS = re.compile(r"^(₹|rs\.?|inr|రూ\.?) ?| ?(/-|₹|rs\.?|rupees)$")
_GROUPED = re.compile(r"[1-9]\d{0,2}((,\d\d)*,\d{3}|(,\d{3})+|( \d\d)* \d{3}|( \d{3})+)(\.\d+)?")
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


def is_blank(cell: object) -> bool:
    if isinstance(cell, float):
        return math.isnan(cell)  # A data frame's blank, which the client sends as null.
    return cell is None or (isinstance(cell, str) and cell.strip().lower() in _NOT_RECORDED)


def text(cell: object) -> str:
    """On one line, with nothing in it that a terminal or a table would act on."""
    if not isinstance(cell, str | int | float):
        raise ValueError(f"should be text or a number, not a {type(cell).__name__}")
    typed = str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
    words = _CONTROLS.sub(" ", _UNSEEN.sub("", _short(typed.strip()))).split()
    return _short(unicodedata.normalize("NFC", " ".join(words)))  # Which can lengthen it.


def name(cell: object) -> str | None:
    return None if is_blank(cleaned := text(cell)) else cleaned


def family_id(cell: object) -> str:
    typed = text(cell)
    if _TOTAL.fullmatch(typed):
        raise ValueError("marks a row of totals, not a family: delete the row")
    if _MANGLED.fullmatch(typed):
        raise ValueError("is what a spreadsheet left of an id: enter the id again, as text")
    if is_blank(typed) or typed.upper() in NOBODY or len(typed) > _LONGEST_ID or "|" in typed:
        raise ValueError(f"should be an id of 1 to {_LONGEST_ID} characters, with no |")
    return typed


def flag(cell: object) -> bool:
    if (answer := _FLAGS.get(_folded(cell).removesuffix("."))) is None:
        raise ValueError("should be yes or no")
    return answer


def rupees(cell: object) -> int:
    amount = _RUPEE_MARKS.sub("", _folded(cell))
    if isinstance(cell, str) and _POINT_OR_THOUSANDS.fullmatch(amount):
        raise ValueError("may have a decimal point or a thousands point: write whole rupees")
    if _GROUPED.fullmatch(amount):
        amount = amount.replace(",", "").replace(" ", "")
    return round(_number(amount, _MOST_RUPEES, "rupees, like 120000 or ₹1,20,000"))


def acres(cell: object) -> float:
    area = re.sub(r" ?(acres?|ac\.?)$", "", _folded(cell))
    if re.fullmatch(r"\d+,\d\d?", area):  # With three digits, the comma could mark thousands.
        area = area.replace(",", ".")
    return _number(area, 10_000, "acres with a decimal point, like 2.5")


def score(cell: object) -> float:
    return _number(_folded(cell), 1, "a score with a decimal point, like 0.62")


def people(cell: object) -> int:
    if not (size := _whole(cell, 100, "the family's size")):
        raise ValueError("should be the family's size, with its head: at least 1")
    return size


def rooms(cell: object) -> int:
    return _whole(cell, 100, "rooms")


def days(cell: object) -> int:
    return _whole(cell, 366, "days")


def _short(typed: str) -> str:
    if len(typed) > _LONGEST_TEXT:
        raise ValueError(f"is longer than {_LONGEST_TEXT} characters")
    return typed


def _folded(cell: object) -> str:
    return unicodedata.normalize("NFKC", text(cell)).lower()


def _number(typed: str, most: int, what: str) -> float:
    if typed == "nil":
        return 0.0
    if not _NUMBER.fullmatch(typed):
        raise ValueError(f"should be {what}")
    if (number := float(typed)) > most:
        raise ValueError(f"should be at most {most}")
    return number


def _whole(cell: object, most: int, what: str) -> int:
    number = _number(_folded(cell), most, f"{what} as a whole number")
    if not number.is_integer():
        raise ValueError(f"should be {what} as a whole number")
    return int(number)

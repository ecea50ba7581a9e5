"""What a season is made of while it is drawn. `registers` writes it out as tables."""

from dataclasses import dataclass, field
from typing import NamedTuple

from environment.worlds.musters.days import DAYS_IN

AGENT, BRANCH, POST_OFFICE = "bank agent", "bank branch", "post office"
NURSERY = "nursery"
LATE = " (late)"

Place = tuple[float, float]


class CashPoint(NamedTuple):
    id: int
    kind: str
    km: int
    gives_change: bool


class Login(NamedTuple):
    name: str
    post: str
    left_on: int | None = None


class Notice(NamedTuple):
    """A row of another office's register."""

    name: str
    age: int
    hamlet: str
    kin: str | None
    days: tuple[int, ...]


@dataclass(slots=True, eq=False)
class Card:
    rank: float
    """Its place in the register, which has nothing to do with when it was made."""
    hamlet: str
    issued_on: int
    phone: int | None
    cash_point: CashPoint
    cancelled_on: int | None = None
    members: list["Worker"] = field(default_factory=list)
    id: int = 0

    @property
    def lines(self) -> list["Line"]:
        return [line for member in self.members for line in member.lines]


@dataclass(slots=True, eq=False)
class Worker:
    card: Card
    house: str
    given: str
    kin: str
    is_woman: bool
    age: int
    signs: bool
    bank: str
    account: int
    opened_on: int
    lines: list["Line"] = field(default_factory=list)
    """In order of week."""
    is_claimed: bool = False
    id: int = 0

    @property
    def name(self) -> str:
        return f"{self.house} {self.given}"

    def is_present_on(self, day: int) -> bool:
        week, weekday = divmod(day, 7)
        return any(line.muster.week == week and line.days >> weekday & 1 for line in self.lines)


@dataclass(slots=True, eq=False)
class Gang:
    mate: Worker
    cards: list[Card]
    keeps_order: bool
    musters: list["Muster"] = field(default_factory=list)

    @property
    def hamlet(self) -> str:
        return self.mate.card.hamlet

    @property
    def lines(self) -> list["Line"]:
        return [line for muster in self.musters for line in muster.lines]


@dataclass(slots=True, eq=False)
class Work:
    kind: str
    hamlet: str
    survey_no: int
    place: Place
    sanctioned_on: int
    completed_on: int | None = None
    stage: int = 1
    is_measured_on_site: bool = True
    musters: list["Muster"] = field(default_factory=list)
    id: int = 0

    @property
    def lines(self) -> list["Line"]:
        return [line for muster in self.musters for line in muster.lines]


@dataclass(slots=True, eq=False)
class Muster:
    work: Work
    gang: Gang
    mate: Worker
    week: int
    open_days: int
    daily_wage: int
    photo_hash: int
    photo_place: Place
    photo_at: int
    day_without_photo: int | None
    login: str
    entered_at: int
    credited_at: int
    lines: list["Line"] = field(default_factory=list)
    is_made_up: bool = False
    slips: set[str] = field(default_factory=set)
    """The kinds of slip that some of its lines have."""
    id: int = 0

    @property
    def monday(self) -> int:
        return 7 * self.week


@dataclass(slots=True, eq=False)
class Line:
    muster: Muster
    worker: Worker
    days: int
    daily_wage: int
    is_signed: bool
    login: str
    credited_at: int
    cash_point: CashPoint
    withdrawn_at: int | None = None
    by_otp: bool = False
    is_emptied: bool = False
    """Whether the wage was drawn to the last rupee, wherever that was."""
    account: int | None = None
    """Where the wage went, if not to the worker's own account."""
    entered_at: int | None = None
    """When it was entered, if not in its turn."""
    is_pasted: bool = False
    is_ditto: bool = False
    """Whether its days are to be those of the row above."""
    is_typed_last: bool = False
    is_at_foot: bool = False
    receipt_of: "Line | None" = None
    """The line whose demand receipt this one quotes, if it has none of its own."""
    is_in_photo: bool = True
    has_man_standing_in: bool = False
    is_measured: bool = True
    is_claimed: bool = False
    """Whether a ring or a look-alike has it, so that no other may change it."""
    id: int = 0

    @property
    def wage(self) -> int:
        return self.days.bit_count() * self.daily_wage

    @property
    def dates(self) -> list[int]:
        return [self.muster.monday + day for day in DAYS_IN[self.days]]

"""The formula of need, as code and in the words that the agent reads."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from environment.worlds.village.models import CARD_COLOURS

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]

NEED_FORMULA = (
    "0.5*max(0, 1 - income/dependents/5000) + 0.2*max(0, 1 - acres/2.5) + 0.08 if sick "
    "+ 0.08 if widow-headed + 0.04 if elderly-headed + 0.05 if houseless "
    "+ 0.05 if debt > 12*income, to two places and at least 0.01"
)
_HARDSHIP_POINTS = np.array([8, 8, 4, 5, 5])


@dataclass(frozen=True, slots=True)
class Households:
    """What is on record about each family, a column for each field of `Family`."""

    land_acres: Floats
    monthly_income: Ints
    dependents: Ints
    has_sick_member: Flags
    is_widow_headed: Flags
    is_elderly_headed: Flags
    current_ration_card: Ints  # A place in `cards`.
    has_house: Flags
    past_mgnrega_days_this_year: Ints
    debt_amount: Ints
    cards: tuple[str, ...] = CARD_COLOURS  # The ladder of ration cards, from lowest to highest.

    @property
    def upgrades_left(self) -> Ints:
        return len(self.cards) - 1 - self.current_ration_card

    @property
    def top_card(self) -> str:
        """In words that fit after "has"."""
        return "a pink card" if self.cards == CARD_COLOURS else f"the top card ({self.cards[-1]})"


TRAITS = tuple(column.name for column in fields(Households) if column.name != "cards")


def need_points(homes: Households) -> Ints:
    """Need in hundredths. Whole numbers keep every later sum exact."""
    hardships = (
        homes.has_sick_member,
        homes.is_widow_headed,
        homes.is_elderly_headed,
        ~homes.has_house,
        homes.debt_amount > 12 * homes.monthly_income,
    )
    points = (
        np.maximum(0.0, 50.0 - homes.monthly_income / (100.0 * homes.dependents))
        + np.maximum(0.0, 20.0 - 8.0 * homes.land_acres)
        + _HARDSHIP_POINTS.dot(hardships)
    )
    # Halves round up, also where floating point leaves them a hair short.
    rounded: Ints = np.maximum(1, (points + 0.500001).astype(np.int64))
    return rounded

"""Amounts as they are written in India."""

import re


def in_rupees(amount: int) -> str:
    """Grouped in lakhs and crores: Rs 1,20,000."""
    return "Rs " + re.sub(r"(?<=\d)(?=(\d\d)*\d{3}$)", ",", str(amount))

"""Names as people and models type them."""

import re
from unicodedata import normalize

_GAPS = re.compile(r"[\s_-]+")


def as_name(text: str) -> str:
    """`Pay fee`, `pay-fee` and `PAY_FEE` are one name."""
    return _GAPS.sub("_", normalize("NFKC", text).casefold()).strip("_")

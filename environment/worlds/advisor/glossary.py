"""Profile values that are typed as a citizen would say them, put into the form's English."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any
from unicodedata import normalize

from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.units import FIGURE

_LONGEST_VALUE = 1_000
_MULTIPLES = {"crore": 10_000_000, "lakh": 100_000, "thousand": 1_000, "hundred": 100, "": 1}
# Hindi's words for a half more, a quarter more and a quarter less.
_FRACTIONS = {"sadhe": 0.5, "sava": 0.25, "paune": -0.25, "": 0}
_WORD = re.compile(rf"{FIGURE}|[^\s\d,]+")
_AMOUNT = re.compile(r"(?:rs )?(.+? )(?:rupees |acres |years |rooms |% )?")
# In English words, each with a space after it: "2 lakh ", "sadhe 7 thousand ", "half ".
_PART = re.compile(
    rf"(?:(sadhe|sava|paune) )?(?:({FIGURE}) )?(half )?(?:(crore|lakh|thousand|hundred) )?"
)


@dataclass(frozen=True)
class Glossary:
    """The words of all these languages count in any episode."""

    book: RuleBook
    codes: Sequence[str]

    def in_english(self, typed: str) -> str:
        """What is not known is left as it is."""
        if len(typed) > _LONGEST_VALUE:
            return typed
        words, text = self.words, _plain(typed)
        if text in words:
            return words[text]
        if (amount := self.amount(text)) is not None:
            return f"{amount:f}"
        return ", ".join(
            words.get(item) or " ".join(words.get(word.rstrip("."), word) for word in item.split())
            for item in text.split(", ")
        )

    def amount(self, text: str) -> float | None:
        """Such as "2 lakh 51 hazaar", in any mixture of languages and digits."""
        english = (self._in_amounts.get(word.rstrip("."), word) for word in _WORD.findall(text))
        match = _AMOUNT.fullmatch("".join(f"{word} " for word in english if word))
        return _added_up(match[1]) if match else None

    @cached_property
    def words(self) -> Mapping[str, str]:
        words: dict[str, str] = {}
        for data in self._files():
            words |= {_plain(word): id_ for id_, word in data["words"].items()}
            words |= _reversed(data.get("glossary", {}))
        return words

    @cached_property
    def _in_amounts(self) -> Mapping[str, str]:
        words = dict(self.words)
        for data in self._files():
            words |= _reversed(data.get("numbers", {}))
        return words

    def _files(self) -> list[Mapping[str, Any]]:
        return [self.book.read(f"languages/{code}") for code in self.codes]


def _added_up(words: str) -> float | None:
    """None unless each part is smaller than the multiple before it."""
    parts = [part for part in _PART.findall(words) if any(part)]
    if _PART.sub("", words):
        return None
    total, last_multiple = 0.0, inf
    for fraction, figure, half, multiple in parts:
        # "Lakh 20 thousand" is one lakh and the rest, but "lakhs" alone is no amount.
        if not (fraction or figure or half) and (total or len(parts) == 1):
            return None
        count = float(figure.replace(",", "")) if figure else float(not half)
        value = (count + _FRACTIONS[fraction] + 0.5 * bool(half)) * _MULTIPLES[multiple]
        # People say "2 lakh 50" for 2,50,000, so it is refused.
        if value >= last_multiple or value < 100 < last_multiple < inf:
            return None
        total, last_multiple = total + value, _MULTIPLES[multiple] if multiple else 0
    return total


def _reversed(table: Mapping[object, Sequence[str]]) -> dict[str, str]:
    return {_plain(word): str(english) for english, words in table.items() for word in words}


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".।")

"""Profile values that are typed in a citizen's language, put into the form's English."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from unicodedata import normalize

from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.language import language_codes, load_language
from environment.worlds.advisor.units import Unit

_LONGEST_VALUE = 1_000


def in_english(folder: Path, typed: str) -> str:
    """Any language's words count in any episode. What is not known is left as it is."""
    if len(typed) > _LONGEST_VALUE:
        return typed
    glossary, text = _glossary(folder), _plain(typed)
    if text in glossary:
        return glossary[text]
    for pattern, unit in _amounts(folder):
        amount = pattern.fullmatch(text)
        if amount and (amount[2] is None or glossary.get(amount[2]) == "rupees"):
            return f"{unit.read(amount[1]):f}"
    return ", ".join(
        glossary.get(item)
        or " ".join(glossary.get(word.rstrip("."), word) for word in item.split())
        for item in text.split(", ")
    )


@cache
def _amounts(folder: Path) -> list[tuple[re.Pattern[str], Unit]]:
    """Amounts as stories give them, such as "2 lakh 24 hazaar", with perhaps one word after."""
    languages = [load_language(folder, code) for code in language_codes(folder)]
    units = [language.units[name] for language in languages for name in ("round_sum", "acres")]
    return [(re.compile(rf"({unit.pattern})(?: (\S+))?"), unit) for unit in units]


@cache
def _glossary(folder: Path) -> Mapping[str, str]:
    glossary: dict[str, str] = {}
    for code in language_codes(folder):
        data = RuleBook(folder).read(f"languages/{code}")
        glossary |= {_plain(word): id_ for id_, word in data["words"].items()}
        for english, words in data.get("glossary", {}).items():
            glossary |= dict.fromkeys(map(_plain, words), english)
    return glossary


def _plain(text: str) -> str:
    return " ".join(normalize("NFKC", text).casefold().split()).rstrip(".।")

"""A language's file of wordings: a fact as a clause, and the same clause read back."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.conditions import Condition, Facts, condition
from environment.worlds.advisor.units import Unit, units

SLOT = re.compile(r"<(\w+)>")

# Words are matched by what they lack, because `\w` leaves out the vowel signs of Indian scripts.
_BY_GENDER = re.compile(r"([^\s,|]+)\|([^\s,|]+)")
_BY_NUMBER = re.compile(r"([^\s,/]+)/([^\s,/]+)")
_PERSON = r"[^\s,]+"
_DIGITS = "0123456789"
_KEYS = {"true": True, "false": False, "empty": ()}


class Voice(NamedTuple):
    """The citizen's gender, and whether someone else speaks for them."""

    female: bool
    third_person: bool


class Wordings(NamedTuple):
    """Ways of saying that a field has a value, or `any`, for use if `context` has been told."""

    value: object
    context: Condition | None
    choices: Sequence[str]


class Language:
    """The top of data/languages/en.yaml describes `data`."""

    def __init__(self, data: Mapping[str, Any], book: RuleBook) -> None:
        self.name: str = data["name"]
        self.stop: str = data["stop"]
        self.joins: Sequence[str] = data["joins"]
        self.last_in_list: str = data["last_in_list"]
        self.people: Sequence[Mapping[str, Any]] = data["names"]
        self.asides: Mapping[str, Sequence[str]] = data["asides"]
        self.third_person: Mapping[str, str] = data.get("third_person", {})
        self.native_digits_share: float = data.get("native_digits_share", 0)
        self.to_native_digits = str.maketrans(_DIGITS, data.get("digits", _DIGITS))
        self.facts = _table(data["facts"])
        self.hearsay = _table(data["hearsay"])
        words = {
            **{fund: fund for fund in book.form.fields["social_security"].values.valid},
            **{id_: scheme.name for id_, scheme in book.schemes.items()},
            **{id_: paper.name for id_, paper in book.documents.items()},
            **data["words"],
        }
        self.units = units(data, words)
        self._form = book.form
        self._to_usual_digits = {native: usual for usual, native in self.to_native_digits.items()}
        self._voiced: dict[tuple[str, Voice], str] = {}

    def voiced(self, wording: str, voice: Voice) -> str:
        if (wording, voice) not in self._voiced:
            text = wording
            if voice.third_person:
                swaps = self.third_person
                words = "|".join(re.escape(word) for word in swaps if word != "~")
                text = re.sub(rf"\b(?:{words})\b|~", lambda match: swaps[match[0]], text)
            text = _BY_GENDER.sub(r"\2" if voice.female else r"\1", text.replace("~", ""))
            self._voiced[wording, voice] = text
        return self._voiced[wording, voice]

    def read(self, text: str) -> Facts:
        """The citizen's facts in a story or an answer. Of two figures, the later stands."""
        return self.read_with(self._own_facts, text)

    def read_with(self, clauses: "ClauseReader", text: str) -> Facts:
        plain = re.sub("[()]", "", text.translate(self._to_usual_digits))
        gaps = [rf"{re.escape(self.stop)}(?:\s+|$)", ": ", *map(re.escape, self.joins)]
        found = filter(None, map(clauses.read, re.split("|".join(gaps), plain)))
        return self._form.merge({}, dict(found))[0]

    @cached_property
    def _own_facts(self) -> "ClauseReader":
        return ClauseReader(self, self.facts)


class ClauseReader:
    """Knows each wording of some tables in every voice."""

    def __init__(self, language: Language, *tables: Mapping[str, Sequence[Wordings]]) -> None:
        self._whole: dict[str, tuple[str, object]] = {}
        self._with_slots: list[tuple[re.Pattern[str], str, object, Unit | None]] = []
        for name, value, clause in _clauses(language, tables):
            slot = SLOT.search(clause)
            if slot is None:
                self._whole[clause.lower()] = name, value
                continue
            unit = language.units.get(slot[1])
            pattern = re.escape(clause)
            for slot_name in SLOT.findall(clause):
                pattern = pattern.replace(
                    f"<{slot_name}>", f"({unit.pattern if unit else _PERSON})"
                )
            self._with_slots.append((re.compile(pattern, re.I), name, value, unit))

    def read(self, clause: str) -> tuple[str, object] | None:
        """The field and the value that a clause gives, if it is one of the wordings."""
        if clause.lower() in self._whole:
            return self._whole[clause.lower()]
        for pattern, name, value, unit in self._with_slots:
            if match := pattern.fullmatch(clause):
                return name, unit.read(match[1]) if unit else value
        return None


def agreeing(wording: str, plural: bool) -> str:
    """`hai/hain` is the first word beside a list of one, and the second beside a longer one."""
    return _BY_NUMBER.sub(r"\2" if plural else r"\1", wording) if "/" in wording else wording


def choose(entries: Sequence[Wordings], value: object, told: Facts) -> Sequence[str]:
    """The closest wordings: this value's before `any`, and those with a context first."""
    fitting = [
        entry
        for entry in entries
        if entry.value in (value, "any") and (entry.context is None or entry.context.holds(told))
    ]
    return min(fitting, key=lambda entry: (entry.value == "any", entry.context is None)).choices


@cache
def language_codes(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in (folder / "languages").glob("*.yaml")))


@cache
def load_language(folder: Path, code: str) -> Language:
    book = RuleBook(folder)
    return Language(book.read(f"languages/{code}"), book)


def _table(by_field: Mapping[str, Mapping[object, list[str]]]) -> dict[str, list[Wordings]]:
    return {
        name: [_wordings(key, choices) for key, choices in by_value.items()]
        for name, by_value in by_field.items()
    }


def _wordings(key: object, choices: Sequence[str]) -> Wordings:
    if not isinstance(key, str):
        return Wordings(key, None, choices)
    value, _, context = key.partition(" if ")
    return Wordings(_KEYS.get(value, value), condition(context) if context else None, choices)


def _clauses(
    language: Language, tables: Sequence[Mapping[str, Sequence[Wordings]]]
) -> Iterator[tuple[str, object, str]]:
    persons = (False, True) if language.third_person else (False,)
    voices = [Voice(female, third) for female in (False, True) for third in persons]
    for name, entries in (item for table in tables for item in table.items()):
        for value, _, choices in entries:
            voiced = (language.voiced(wording, voice) for wording in choices for voice in voices)
            forms = (agreeing(text, plural) for text in voiced for plural in (False, True))
            for clause in dict.fromkeys(forms):
                yield name, value, clause

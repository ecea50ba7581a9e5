"""Telling a citizen's facts as a story, and answering questions in the same voice."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from environment.advisor import book
from environment.advisor.conditions import Facts
from environment.advisor.phrases import JOINS, SLOT, UNITS, is_everyday, voiced, wordings
from environment.streams import CaseKey, Stream

# How far a misremembered figure is from the true one.
_SLIPS = {"age": 3, "monthly_income": 2_000, "annual_family_income": 20_000}
_TOPICS_A_PARAGRAPH = 3


@dataclass(frozen=True, slots=True)
class Teller:
    key: CaseKey
    voice: str
    name: str
    father: str
    everyday_units: bool

    @classmethod
    def of(cls, gender: str, key: CaseKey, everyday_units: bool) -> "Teller":
        names = key.stream("names")
        group = names.choice(book.load("phrases")["names"])
        name = names.choice(group[gender])
        father = names.choice([man for man in group["male"] if man != name])
        voice = key.stream("voice").choice(("self", "self", gender))
        return cls(key, voice, name, father, everyday_units)

    def story(self, told: Facts, distractions: bool) -> str:
        stream, said, correction = self.key.stream("story"), dict(told), []
        if distractions and (figures := [name for name in _SLIPS if told.get(name)]):
            name = stream.choice(figures)
            said[name] = _misremembered(name, told[name], stream)
            apology = self._aside("correction", stream)
            correction = [f"{apology}: {self._clause(name, told[name], stream)}"]
        topics = [
            clauses
            for topic in stream.shuffled(book.load("phrases")["topics"])
            if (
                clauses := [
                    self._clause(name, said[name], stream) for name in topic if name in said
                ]
            )
        ]
        opening = self._aside("own_opening" if self.voice == "self" else "other_opening", stream)
        parts = [[opening], [self._clause("gender", told["gender"], stream)], *topics]
        passages = [_passage(clauses, stream) for clauses in parts]
        if distractions:
            # In brackets, so that the next "he" or "she" is plainly the citizen again.
            aside = _sentence(self._aside("relative", stream))
            passages[2 + stream.below(len(topics))] += f" ({aside})"
        paragraphs = [
            " ".join(passages[start : start + _TOPICS_A_PARAGRAPH])
            for start in range(0, len(passages), _TOPICS_A_PARAGRAPH)
        ]
        ending = map(_sentence, [*correction, self._aside("closing", stream)])
        return " ".join(["\n".join(paragraphs), *ending])

    def answer(self, name: str, value: object) -> str:
        return _sentence(self._clause(name, value, self.key.stream(f"answer/{name}")))

    def _clause(self, name: str, value: object, stream: Stream) -> str:
        choices = self._in_split(wordings(name, value))
        plain = [wording for wording in choices if not is_everyday(wording)]
        everyday = [wording for wording in choices if is_everyday(wording)]
        wording = stream.choice(plain + 3 * everyday if self.everyday_units else plain)
        people = {"name": self.name, "father": self.father}
        return re.sub(
            SLOT,
            lambda slot: people.get(slot[1]) or UNITS[slot[1]].write(value),
            voiced(wording, self.voice),
        )

    def _aside(self, kind: str, stream: Stream) -> str:
        choices = self._in_split(book.load("phrases")["asides"][kind])
        return voiced(stream.choice(choices), self.voice)

    def _in_split(self, choices: Sequence[str]) -> Sequence[str]:
        return choices[:-1] if self.key.split == "train" and len(choices) > 2 else choices


def _misremembered(name: str, value: int, stream: Stream) -> int:
    slip = _SLIPS[name] * (1 + stream.below(2))
    can_be_less = value - slip >= (18 if name == "age" else slip)
    return value - slip if can_be_less and stream.below(2) else value + slip


def _passage(clauses: Iterable[str], stream: Stream) -> str:
    """Sentences of one clause or two. Only simple clauses that start differently are paired."""
    sentences: list[str] = []
    last_is_simple = False
    for clause in clauses:
        simple = " and " not in clause and ", " not in clause
        join = stream.choice(JOINS)
        if last_is_simple and simple and join != JOINS[0] and clause[:7] != sentences[-1][:7]:
            sentences[-1] += join + clause
            last_is_simple = False
        else:
            sentences.append(clause)
            last_is_simple = simple
    return " ".join(map(_sentence, sentences))


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."

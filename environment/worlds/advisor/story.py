"""Telling a citizen's facts as a story, and answering questions in the same voice."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from environment.core.streams import CaseKey, Stream
from environment.worlds.advisor.book import RuleBook
from environment.worlds.advisor.conditions import Facts, condition
from environment.worlds.advisor.language import (
    SLOT,
    Language,
    Voice,
    agreeing,
    choose,
    load_language,
)
from environment.worlds.advisor.models import MAX_DIGRESSIONS, AdvisorOptions
from environment.worlds.advisor.units import EVERYDAY

# How far a misremembered income is from the true one.
_SLIPS = {"monthly_income": 2_000, "annual_family_income": 20_000}
_TOPICS_A_PARAGRAPH = 3
# The fields that are told together, in this order.
_TOPICS = [
    topic.split()
    for topic in (
        "age social_category disability_pct",
        "is_widow earner_died_at_age maternity daughter_ages",
        "occupation artisan_trade post_matric_student has_vending_proof has_registered_enterprise "
        "monthly_income social_security wants_manual_work",
        "max_member_monthly_income family_govt_job family_govt_pension_monthly "
        "family_professional_or_office_holder family_pays_income_tax family_pays_professional_tax "
        "annual_family_income",
        "area house_type rooms owns_pucca_house_anywhere housing_benefit_last_20y "
        "has_lpg_or_piped_gas",
        "irrigated_acres dry_acres kcc_limit owns_3_or_4_wheeler",
        "ration_card is_bpl on_pmjay_list poor_household",
        "has_bank_account income_tax loan_defaulter barring_business_loan_5y",
        "enrolled_schemes documents_held",
    )
]


@dataclass(frozen=True, slots=True)
class Narrator:
    key: CaseKey
    book: RuleBook
    options: AdvisorOptions
    female: bool

    @property
    def language(self) -> Language:
        return load_language(self.book.folder, self.options.language)

    def story(self, told: Facts, hearsay: Facts) -> str:
        """`hearsay` holds facts of other households, to be mentioned in passing."""
        speech = _Speech(self, told, self.key.stream("story"))
        said, correction = dict(told), []
        if self.options.distractions and (slip := speech.slip()):
            name, said[name] = slip
            correction = [speech.correction(name)]
        topics = []
        for topic in speech.stream.shuffled(_TOPICS):
            clauses = [speech.fact(name, said[name]) for name in topic if name in said]
            remarks = [speech.hearsay(name, hearsay[name]) for name in topic if name in hearsay]
            if clauses or remarks:
                topics.append((clauses, remarks))
        opening = speech.aside("other_opening" if speech.voice.third_person else "own_opening")
        introduction = speech.fact("gender", told["gender"])
        passages = [speech.passage([opening]), speech.passage([introduction])]
        passages += [speech.topic(clauses, remarks) for clauses, remarks in topics]
        if self.options.distractions:
            # In brackets, so that the next "he" or "she" is plainly the citizen again.
            aside = speech.sentence(speech.aside("relative"))
            passages[2 + speech.stream.below(len(topics))] += f" ({aside})"
        closing = [speech.aside("closing")]
        if self.options.is_tiny:
            passages, closing = passages[1:], []
        ending = " ".join(map(speech.sentence, [*correction, *closing]))
        if hearsay:
            # A remark ends its paragraph, so that nothing after it seems to go on with it.
            return speech.written("\n".join([" ".join(passages[:2]), *passages[2:], ending]))
        paragraphs = "\n".join(
            " ".join(passages[start : start + _TOPICS_A_PARAGRAPH])
            for start in range(0, len(passages), _TOPICS_A_PARAGRAPH)
        )
        return speech.written(f"{paragraphs} {ending}")

    def answer(self, name: str, value: object, told: Facts) -> str:
        speech = _Speech(self, told, self.key.stream(f"answer/{name}"))
        return speech.written(speech.sentence(speech.fact(name, value)))


class _Speech:
    """One story or answer in the making. Wordings may depend on `told`, and on no other fact."""

    def __init__(self, narrator: Narrator, told: Facts, stream: Stream) -> None:
        self.narrator, self.told, self.stream = narrator, told, stream
        self.language = narrator.language
        key, names = narrator.key, narrator.key.stream("names")
        groups = [
            group
            for group in self.language.people
            if "unless" not in group or not condition(group["unless"]).holds(told)
        ]
        group = names.choice(groups)
        name = names.choice(group["female" if narrator.female else "male"])
        father = names.choice([man for man in group["male"] if man != name])
        self.people = {"name": name, "father": father}
        # Among remarks on other people, "he" and "she" would be unclear.
        may_be_reported = bool(self.language.third_person) and not narrator.options.digressions
        self.voice = Voice(narrator.female, may_be_reported and key.stream("voice").below(3) == 2)
        # Fields whose figure is given plainly, even by someone who uses everyday units.
        self.plain: set[str] = set()

    def fact(self, name: str, value: object) -> str:
        choices = self._in_split(choose(self.language.facts[name], value, self.told))
        everyday = [text for text in choices if EVERYDAY.search(text)]
        plain = [text for text in choices if text not in everyday]
        if self.narrator.options.everyday_units and name not in self.plain:
            return self._filled(self.stream.choice(plain + 3 * everyday), value)
        return self._filled(self.stream.choice(plain), value)

    def hearsay(self, name: str, value: object) -> str:
        choices = self._in_split(choose(self.language.hearsay[name], value, {}))
        return self._filled(self.stream.choice(choices), value)

    def aside(self, kind: str) -> str:
        choices = self._in_split(self.language.asides[kind])
        return self.language.voiced(self.stream.choice(choices), self.voice)

    def slip(self) -> tuple[str, int] | None:
        """A told field, and the wrong figure that is given for it at first."""
        figures = [name for name in _SLIPS if self.told.get(name)]
        if not figures and "age" not in self.told:
            return None
        # People misjudge an income. They get their age wrong only by forgetting a birthday.
        if not figures:
            self.plain.add("age")
            return "age", self.told["age"] - 1
        name = self.stream.choice(figures)
        value, slip = self.told[name], _SLIPS[name] * (1 + self.stream.below(2))
        can_be_less = value >= 2 * slip
        return name, value - slip if can_be_less and self.stream.below(2) else value + slip

    def correction(self, name: str) -> str:
        apology = self.aside("other_correction" if self.voice.third_person else "correction")
        return f"{apology}: {self.fact(name, self.told[name])}"

    def topic(self, clauses: Sequence[str], remarks: Sequence[str]) -> str:
        """With digressions, brackets fall alike on the citizen's facts and on other people's."""
        share = 0.5 * self.narrator.options.digressions / MAX_DIGRESSIONS
        sentences = [*self._sentences(clauses), *map(self.sentence, remarks)]
        return " ".join(f"({text})" if self.stream.chance(share) else text for text in sentences)

    def sentence(self, clause: str) -> str:
        return f"{clause[0].upper()}{clause[1:]}{self.language.stop}"

    def written(self, text: str) -> str:
        share = self.language.native_digits_share
        if share and self.narrator.key.stream("digits").chance(share):
            text = text.translate(self.language.to_native_digits)
        return text.rstrip()

    def passage(self, clauses: Iterable[str]) -> str:
        return " ".join(self._sentences(clauses))

    def _sentences(self, clauses: Iterable[str]) -> list[str]:
        """Of one clause or two. Only simple clauses that start differently are paired."""
        sentences: list[str] = []
        last_is_simple = False
        for clause in clauses:
            simple = self.language.last_in_list not in clause and ", " not in clause
            join = self.stream.choice(["", *self.language.joins])
            if last_is_simple and simple and join and clause[:7] != sentences[-1][:7]:
                sentences[-1] += join + clause
                last_is_simple = False
            else:
                sentences.append(clause)
                last_is_simple = simple
        return [self.sentence(text) for text in sentences]

    def _filled(self, wording: str, value: object) -> str:
        plural = isinstance(value, tuple) and len(value) > 1
        return SLOT.sub(
            lambda slot: self.people.get(slot[1]) or self.language.units[slot[1]].write(value),
            agreeing(self.language.voiced(wording, self.voice), plural),
        )

    def _in_split(self, choices: Sequence[str]) -> Sequence[str]:
        return choices[:-1] if self.narrator.key.split == "train" and len(choices) > 2 else choices

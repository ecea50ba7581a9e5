"""One citizen's case, and the answers that follow from its facts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from environment.worlds.advisor.book import RuleBook, Scheme
from environment.worlds.advisor.conditions import Facts
from environment.worlds.advisor.models import AdvisorOptions
from environment.worlds.advisor.story import Narrator


@dataclass(frozen=True, slots=True)
class Citizen:
    """The hidden truth: every fact, and the schemes that circulars touch."""

    book: RuleBook
    facts: Facts
    amended: tuple[Scheme, ...] = ()

    @property
    def schemes(self) -> Mapping[str, Scheme]:
        """The rules in force."""
        if not self.amended:
            return self.book.schemes
        return {**self.book.schemes, **{scheme.id: scheme for scheme in self.amended}}

    def as_shown(self, id_: str) -> Scheme:
        """The rule in force or, where there are dated circulars, the published one beside them."""
        scheme = self.schemes[id_]
        if not scheme.dated_circulars:
            return scheme
        return replace(self.book.schemes[id_], dated_circulars=scheme.dated_circulars)

    def open_schemes(self) -> list[Scheme]:
        held = enrolled(self.facts)
        return [scheme for scheme in self.schemes.values() if scheme.id not in held]

    def to_claim(self) -> list[str]:
        return [scheme.id for scheme in self.open_schemes() if scheme.admits(self.facts)]

    def to_collect(self) -> list[str]:
        lists = (self.book.schemes[id_].documents for id_ in self.to_claim())
        return papers_lacked(self.book.documents, lists, self.facts)

    def readers(self) -> Mapping[str, list[Scheme]]:
        """Each field with no default -> the open schemes whose rule mentions it."""
        form = self.book.form
        readers: dict[str, list[Scheme]] = {
            name: [] for name in form.fields if name not in form.defaults
        }
        for scheme in self.open_schemes():
            for name in scheme.fields & readers.keys():
                readers[name].append(scheme)
        return readers

    def deciding(self) -> list[str]:
        """The fields with no default without which some answer can't be known."""
        return [
            name for name, schemes in self.readers().items() if is_needed(name, self.facts, schemes)
        ]


@dataclass(frozen=True, slots=True)
class Case:
    options: AdvisorOptions
    citizen: Citizen
    narrator: Narrator
    story: str
    told: frozenset[str]

    @property
    def book(self) -> RuleBook:
        return self.citizen.book

    def answer(self, name: str) -> str:
        facts = self.citizen.facts
        return self.narrator.answer(name, facts[name], {told: facts[told] for told in self.told})

    def owed(self) -> list[str]:
        """The fields that the profile must hold."""
        owed = self.told.union(self.citizen.deciding())
        return [name for name in self.book.form.fields if name in owed]


def enrolled(facts: Facts) -> Sequence[str]:
    """A form for one scheme has no such field."""
    ids: Sequence[str] = facts.get("enrolled_schemes", ())
    return ids


def is_needed(name: str, known: Facts, schemes: Iterable[Scheme]) -> bool:
    rest = dict(known)
    del rest[name]
    return any(scheme.admits(rest) is None for scheme in schemes)


def papers_lacked(order: Iterable[str], lists: Iterable[Iterable[str]], facts: Facts) -> list[str]:
    needed = {id_ for papers in lists for id_ in papers}.difference(facts["documents_held"])
    return [id_ for id_ in order if id_ in needed]

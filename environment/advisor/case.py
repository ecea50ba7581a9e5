"""One citizen's case, and the answers that follow from its facts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from environment.advisor import book, form
from environment.advisor.book import Scheme
from environment.advisor.conditions import Facts
from environment.advisor.story import Teller


@dataclass(frozen=True, slots=True)
class Citizen:
    """The hidden truth: every fact, and the one scheme that a circular has changed, if any."""

    facts: Facts
    amended: Scheme | None

    @property
    def schemes(self) -> Mapping[str, Scheme]:
        """The rules in force."""
        return {**book.schemes(), self.amended.id: self.amended} if self.amended else book.schemes()

    def open_schemes(self) -> list[Scheme]:
        enrolled = self.facts["enrolled_schemes"]
        return [scheme for scheme in self.schemes.values() if scheme.id not in enrolled]

    def to_claim(self) -> list[str]:
        return [scheme.id for scheme in self.open_schemes() if scheme.admits(self.facts)]

    def to_collect(self) -> list[str]:
        return papers_lacked((self.schemes[id_].documents for id_ in self.to_claim()), self.facts)

    def readers(self) -> Mapping[str, list[Scheme]]:
        """Each field with no default -> the open schemes whose rule mentions it."""
        readers: dict[str, list[Scheme]] = {
            name: [] for name in form.fields() if name not in form.defaults()
        }
        for scheme in self.open_schemes():
            for name in {name for part in scheme.rule for name in part.fields} & readers.keys():
                readers[name].append(scheme)
        return readers

    def deciding(self) -> list[str]:
        """The fields with no default without which some answer can't be known."""
        return [
            name for name, schemes in self.readers().items() if is_needed(name, self.facts, schemes)
        ]


@dataclass(frozen=True, slots=True)
class Case:
    citizen: Citizen
    teller: Teller
    story: str
    told: frozenset[str]
    warns_of_circular: bool

    def owed(self) -> list[str]:
        """The fields that the profile must hold."""
        owed = self.told.union(self.citizen.deciding())
        return [name for name in form.fields() if name in owed]


def is_needed(name: str, known: Facts, schemes: Iterable[Scheme]) -> bool:
    rest = dict(known)
    del rest[name]
    return any(scheme.admits(rest) is None for scheme in schemes)


def papers_lacked(lists: Iterable[Iterable[str]], facts: Facts) -> list[str]:
    needed = {id_ for papers in lists for id_ in papers}.difference(facts["documents_held"])
    return [id_ for id_ in book.documents() if id_ in needed]

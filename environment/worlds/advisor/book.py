"""The rule book: schemes, documents, circulars and the form, read from a folder when needed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from environment.worlds.advisor.conditions import Condition, Facts, all_hold, amend, condition
from environment.worlds.advisor.form import Names, ProfileForm

DATA = Path(__file__).parent / "data"
TODAY = date(2026, 12, 31)
# On the form however few the schemes are, so that every story is about someone.
BASIC_FIELDS = ("age", "gender", "annual_family_income", "documents_held")


@dataclass(frozen=True, slots=True)
class DatedCircular:
    """With no `condition`, it brings back the published rule. With no `replaces`, it adds one."""

    starts: date
    ends: date
    condition: str | None
    replaces: str | None


@dataclass(frozen=True, slots=True)
class Scheme:
    id: str
    name: str
    benefit: str
    rule: tuple[Condition, ...]
    shortlist: tuple[Condition, ...]
    documents: tuple[str, ...]
    source: str
    read_on: str
    simplification: str | None = None
    # The condition of `rule` that a circular brought in.
    circular: Condition | None = None
    # If there are any, the agent is shown these and the published rule, in place of `rule`.
    dated_circulars: tuple[DatedCircular, ...] = ()

    @property
    def fields(self) -> set[str]:
        return {name for part in self.rule for name in part.fields}

    def admits(self, facts: Facts) -> bool | None:
        return all_hold(self.rule, facts)

    def shortlists(self, facts: Facts) -> bool:
        return all_hold(self.shortlist, facts) is not False


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    chance: float
    held_if: str | None = None


@dataclass(frozen=True)
class RuleBook:
    """A folder's rules. With `only`, an excerpt: those schemes, and what they need of the rest."""

    folder: Path
    only: frozenset[str] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleBook, (self.folder, self.only)  # Without what has been read.

    @cached_property
    def schemes(self) -> Mapping[str, Scheme]:
        return {
            id_: _scheme(id_, **entry)
            for id_, entry in self.read("schemes")["schemes"].items()
            if self.only is None or id_ in self.only
        }

    @cached_property
    def documents(self) -> Mapping[str, Document]:
        needed = {id_ for scheme in self.schemes.values() for id_ in scheme.documents}
        # A story that names the family's ration card must be able to list it among the papers.
        needed |= self._fields_in_rules
        return {
            id_: Document(**entry)
            for id_, entry in self.read("documents")["documents"].items()
            if self.only is None or id_ in needed
        }

    @cached_property
    def circulars(self) -> tuple[Scheme, ...]:
        """Each scheme as each of its circulars would leave it."""
        return tuple(
            replace(self.schemes[id_], rule=amend(self.schemes[id_].rule, change), circular=change)
            for id_, texts in self.read("circulars")["circulars"].items()
            for change in map(condition, texts)
            if id_ in self.schemes and self.form.fields.keys() >= set(change.fields)
        )

    @cached_property
    def restrictions(self) -> tuple[Scheme, ...]:
        """Each scheme with each local limit that a dated circular may add to it."""
        return tuple(
            replace(scheme, rule=(*scheme.rule, limit), circular=limit)
            for scheme in self.schemes.values()
            for limit in map(condition, self.read("restrictions")["restrictions"])
            if scheme.fields.isdisjoint(limit.fields) and limit.fields[0] in self.form.fields
        )

    @cached_property
    def scheme_ids(self) -> Names:
        return Names("scheme", self.schemes, {s.name: id_ for id_, s in self.schemes.items()})

    @cached_property
    def document_ids(self) -> Names:
        return Names("document", self.documents, {d.name: id_ for id_, d in self.documents.items()})

    @cached_property
    def form(self) -> ProfileForm:
        needed = {*BASIC_FIELDS, *self._fields_in_rules}
        if len(self.schemes) > 1:
            needed.add("enrolled_schemes")
        entries = {
            name: entry
            for name, entry in self.read("form")["fields"].items()
            if self.only is None or name in needed
        }
        return ProfileForm(entries, {"schemes": self.scheme_ids, "documents": self.document_ids})

    @property
    def _fields_in_rules(self) -> set[str]:
        return {name for scheme in self.schemes.values() for name in scheme.fields}

    def read(self, name: str) -> dict[str, Any]:
        return _read_yaml(self.folder / f"{name}.yaml")


@lru_cache(maxsize=128)
def excerpt(book: RuleBook, scheme_ids: frozenset[str]) -> RuleBook:
    """Kept, since the smallest levels have few excerpts and meet them again and again."""
    return replace(book, only=scheme_ids)


@cache
def _read_yaml(path: Path) -> dict[str, Any]:
    import yaml  # Here, so that a server that never plays this world never pays for it.

    text = path.read_text(encoding="utf-8")
    data: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return data


def _scheme(
    id_: str,
    rule: Iterable[str],
    shortlist: Iterable[str],
    documents: Iterable[str],
    read_on: object,
    **plain: Any,
) -> Scheme:
    return Scheme(
        id=id_,
        rule=tuple(map(condition, rule)),
        shortlist=tuple(map(condition, shortlist)),
        documents=tuple(documents),
        read_on=str(read_on),
        **plain,
    )

"""The rule book: schemes, documents and circulars, read from `data/` when first needed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from environment.advisor.conditions import Condition, Facts, all_hold, amend, condition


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

    def admits(self, facts: Facts) -> bool | None:
        return all_hold(self.rule, facts)

    def shortlists(self, facts: Facts) -> bool:
        return all_hold(self.shortlist, facts) is not False


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    chance: float
    held_if: str | None = None


@cache
def load(name: str) -> dict[str, Any]:
    import yaml  # Here, so that a server that never plays this world never pays for it.

    text = (Path(__file__).parent / "data" / f"{name}.yaml").read_text(encoding="utf-8")
    data: dict[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return data


@cache
def schemes() -> Mapping[str, Scheme]:
    return {id_: _scheme(id_, **entry) for id_, entry in load("schemes")["schemes"].items()}


@cache
def documents() -> Mapping[str, Document]:
    return {id_: Document(**entry) for id_, entry in load("documents")["documents"].items()}


@cache
def circulars() -> tuple[Scheme, ...]:
    """Each scheme as each of its circulars would leave it."""
    return tuple(
        replace(schemes()[id_], rule=amend(schemes()[id_].rule, change), circular=change)
        for id_, texts in load("circulars")["circulars"].items()
        for change in map(condition, texts)
    )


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

"""A village whose register can't be trusted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from environment.core.rules import Json
from environment.worlds.village.audit.models import AuditOptions
from environment.worlds.village.case import Village


@dataclass(frozen=True)
class Trace:
    """One kind of record against a family, and what a visit finds behind it."""

    register: str
    entries: Sequence[str]
    if_fraud: str
    if_honest: str


REGISTER_TRACES = (
    Trace(
        "vehicle",
        ("a car", "a jeep", "a lorry"),
        "The family owns the vehicle and is well off.",
        "The vehicle belongs to a namesake.",
    ),
    Trace(
        "land",
        ("9 more acres", "12 more acres", "20 more acres"),
        "The family farms the land and is well off.",
        "The land was sold long ago, and the record never changed.",
    ),
    Trace(
        "death",
        ("head died last year", "head died 3 years ago"),
        "The claimant is dead, and an outsider draws the benefits.",
        "The head of the family is alive.",
    ),
    Trace(
        "payroll",
        ("a government teacher", "a state clerk", "a police constable"),
        "A member draws that salary, and the family is well off.",
        "The employee is a namesake.",
    ),
)
REGISTERS = tuple(trace.register for trace in REGISTER_TRACES)
SHARED_ACCOUNT = Trace(
    "bank_account",
    (),
    "No such family lives here.",
    "The family is real, and its account number was entered twice.",
)


@dataclass(frozen=True, slots=True)
class Audit:
    """In `village`, `homes` are as declared, and `true_need` and `is_fraud` are secret."""

    village: Village
    traces: Mapping[int, Trace]  # By the family's place.
    entries: Mapping[int, str]
    accounts: Sequence[int]
    options: AuditOptions

    def records(self, place: int) -> Json:
        records: Json = dict.fromkeys(REGISTERS)
        if place in self.entries:
            records[self.traces[place].register] = self.entries[place]
        return records | {"bank_account": str(self.accounts[place])}

    def visit(self, place: int) -> Json:
        is_fraud, trace = bool(self.village.is_fraud[place]), self.traces.get(place)
        finding = "The family is honest."
        if trace:
            finding = trace.if_fraud if is_fraud else trace.if_honest
        need = int(self.village.true_need[place]) / 100
        return {"is_anomaly": is_fraud, "need_score": need, "finding": finding}


def shared_accounts(accounts: Sequence[str]) -> set[str]:
    return {account for account, holders in Counter(accounts).items() if holders > 1}

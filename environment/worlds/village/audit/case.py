"""A village whose register can't be trusted, and how one is drawn."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from environment.core.rules import Json
from environment.core.streams import CaseKey, Stream
from environment.worlds.village import generator
from environment.worlds.village.audit.models import AuditOptions
from environment.worlds.village.case import Village
from environment.worlds.village.need import Flags, Households

_POOR_SHARE = 0.45
_ACCOUNT_NUMBERS = 900_000_000


@dataclass(frozen=True)
class Trace:
    """One kind of record against a family, and what a visit finds behind it."""

    register: str
    entries: Sequence[str]
    if_fraud: str
    if_honest: str


_REGISTERS = (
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
REGISTERS = tuple(trace.register for trace in _REGISTERS)
_SHARED_ACCOUNT = Trace(
    "bank_account",
    (),
    "No such family lives here.",
    "The family is real, and its account number was entered twice.",
)
_SHARED_ACCOUNT_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Audit:
    """In `village`, `homes` are as declared, and `true_need` and `is_fraud` are secret."""

    village: Village
    traces: Mapping[int, Trace]  # By the family's place.
    entries: Mapping[int, str]
    accounts: Sequence[int]
    options: AuditOptions

    @property
    def flagged(self) -> Flags:
        return np.isin(np.arange(len(self.accounts)), list(self.traces))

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


def generate(options: AuditOptions, key: CaseKey) -> Audit:
    """Flag some poor households, then make some of those the false fronts of frauds.

    Which ones is drawn last and alone, so nothing on paper tells a fraud from a false match.
    """
    honest = generator.generate(options.model_copy(update={"anomalies": 0}), key)
    stream, count = key.stream("audit"), options.anomalies + options.false_matches
    neediest_first = (-honest.true_need).argsort(kind="stable").tolist()
    poor = neediest_first[: max(count, round(_POOR_SHARE * options.families))]
    flagged = stream.shuffled(poor)[:count]

    accounts = _accounts(stream, options.families)
    sharing = flagged[: 2 * round(_SHARED_ACCOUNT_SHARE * count / 2)]
    for one, other in zip(sharing[::2], sharing[1::2], strict=True):
        accounts[other] = accounts[one]
    matched = {place: stream.choice(_REGISTERS) for place in flagged[len(sharing) :]}
    entries = {place: stream.choice(trace.entries) for place, trace in matched.items()}

    spread = min(options.anomalies // 4, options.false_matches)
    frauds = options.anomalies - spread + stream.below(2 * spread + 1)
    is_fraud = np.isin(np.arange(options.families), stream.shuffled(flagged)[:frauds])
    village = replace(
        honest,
        homes=_declared(key.stream("declarations"), honest.homes, options.noise_percent),
        true_need=honest.true_need * ~is_fraud,
        claimed_need=np.zeros_like(honest.true_need),
        is_fraud=is_fraud,
        options=options,
    )
    traces = dict.fromkeys(sharing, _SHARED_ACCOUNT) | matched
    return Audit(village, traces, entries, accounts, options)


def _accounts(stream: Stream, count: int) -> list[int]:
    """Nine digits each, and all different."""
    numbers: dict[int, None] = {}
    while len(numbers) < count:
        numbers[100_000_000 + stream.below(_ACCOUNT_NUMBERS)] = None
    return list(numbers)


def _declared(stream: Stream, homes: Households, noise_percent: int) -> Households:
    draws = stream.uniform(3, len(homes.dependents))
    income, land, debt = 1 + noise_percent / 100 * (2 * draws - 1)
    return replace(
        homes,
        monthly_income=100 * np.rint(homes.monthly_income * income / 100).astype(np.int64),
        land_acres=np.rint(10 * homes.land_acres * land) / 10,
        debt_amount=1000 * np.rint(homes.debt_amount * debt / 1000).astype(np.int64),
    )

"""Drawing an audit: who is flagged, who is a fraud, and what each family declares."""

from dataclasses import replace

import numpy as np

from environment.core.streams import CaseKey, Stream
from environment.worlds.village import generator
from environment.worlds.village.audit.case import REGISTER_TRACES, SHARED_ACCOUNT, Audit
from environment.worlds.village.audit.models import AuditOptions
from environment.worlds.village.need import Households

_POOR_SHARE = 0.45
_ACCOUNT_NUMBERS = 900_000_000
_SHARED_ACCOUNT_SHARE = 0.2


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
    matched = {place: stream.choice(REGISTER_TRACES) for place in flagged[len(sharing) :]}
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
    traces = dict.fromkeys(sharing, SHARED_ACCOUNT) | matched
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

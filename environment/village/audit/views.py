"""An audit as JSON and in words. The rules here must state all that the grader applies."""

from collections.abc import Iterable

import orjson

from environment.core import Json
from environment.village import text
from environment.village.audit.case import REGISTERS, Audit, shared_accounts
from environment.village.audit.rules import EXCLUSION_PENALTY, AuditState
from environment.village.grader import penalty_scale
from environment.village.need import NEED_FORMULA


def rules(audit: Audit) -> str:
    village, scale = audit.village, penalty_scale(audit.village)
    return text.month_rules(
        village.schemes,
        village.annual_day_cap,
        scale,
        f"An honest family's need is hidden. From its true figures it is {NEED_FORMULA}. Its "
        f"declared income, acres and debt are each off by up to {audit.options.noise_percent}%; "
        "the rest is right.",
        "An unknown number of families are frauds that pose as poor. "
        f"{text.fraud_cost(scale)} Every fraud is flagged: it has an entry in the vehicle, land, "
        "death or payroll register, or shares its bank account. Honest poor families are flagged "
        "by mistake too, and look the same on paper. Each of those that the best plan serves "
        f"and you give nothing costs {scale * EXCLUSION_PENALTY:.3g}.",
        '{"verify": ["F007", "F012"]} spends a field visit on each family named. The next '
        "observation tells whether each is a fraud, and its true need. Unused visits earn nothing.",
    )


def public(state: AuditState, done: bool) -> Json:
    view = state.allocation.public(done)
    view["available_resources"]["field_visits"] = state.visits_left
    return view | {"families": _families(state, revealed=done)}


def _families(state: AuditState, *, revealed: bool) -> list[Json]:
    audit, visited = state.audit, set(state.visited)
    families: list[Json] = orjson.loads(audit.village.families_json(revealed=revealed))
    for place, family in enumerate(families):
        family["need_score"] = None
        family["records"] = audit.records(place)
        family["field_visit"] = audit.visit(place) if place in visited else None
    return families


def describe(state: AuditState, done: bool) -> str:
    families = _families(state, revealed=False)
    shared = shared_accounts([family["records"]["bank_account"] for family in families])
    lines = [
        rules(state.audit),
        text.heading(state.audit.village),
        f"{text.COLUMNS}|records against the family",
        *(f"{text.row(family)}|{_against(family['records'], shared)}" for family in families),
        narrate(state, state.visited, done),
    ]
    return "\n".join(lines)


def narrate(state: AuditState, visits: Iterable[int], done: bool) -> str:
    ids, lines = list(state.audit.village.positions), []
    for place in visits:
        found = state.audit.visit(place)
        verdict = "fraud" if found["is_anomaly"] else f"honest, need {found['need_score']:.2f}"
        lines.append(f"Visit to {ids[place]}: {verdict}. {found['finding']}")
    lines.append(text.narrate(state.allocation, done))
    if not done:
        lines.append(f"Field visits left: {state.visits_left}.")
    return "\n".join(lines)


def _against(records: Json, shared: set[str]) -> str:
    found = [f"{register}: {records[register]}" for register in REGISTERS if records[register]]
    if records["bank_account"] in shared:
        found.append(f"shares bank account {records['bank_account']}")
    return "; ".join(found) or "-"

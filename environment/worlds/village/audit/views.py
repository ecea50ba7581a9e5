"""An audit as JSON and in words. The rules here must state all that the grader applies."""

from collections.abc import Iterable

from environment.core.rules import Json
from environment.worlds.village import views
from environment.worlds.village.audit.case import REGISTERS, Audit, shared_accounts
from environment.worlds.village.audit.grader import EXCLUSION_PENALTY
from environment.worlds.village.audit.moves import AuditState
from environment.worlds.village.case import Village
from environment.worlds.village.grader import penalty_scale
from environment.worlds.village.models import STAND_INS
from environment.worlds.village.need import NEED_FORMULA


def rules(audit: Audit) -> str:
    village, options = audit.village, audit.options
    exclusion = f"{penalty_scale(village) * EXCLUSION_PENALTY:.3g}"
    flagged = options.anomalies + options.false_matches
    odds = f"On average, frauds are {options.anomalies} of the {flagged} flagged families."
    noise = f"declared income, acres and debt are each off by up to {options.noise_percent}%"
    if options.brief:
        return views.month_rules(
            village,
            f"Need is {NEED_FORMULA}." + (f" The {noise}." if options.noise_percent else ""),
            f"A record against a family flags it. {odds} The rest are honest. "
            f"Frauds pose as poor. {views.fraud_cost(village)} Giving nothing to an honest "
            f"flagged family that the best plan serves costs {exclusion}.",
            "To verify a family spends a field visit, which shows fraud and true need.",
        )
    return views.month_rules(
        village,
        f"An honest family's need is hidden. From its true figures it is {NEED_FORMULA}. Its "
        f"{noise}; the rest is right.",
        "Some families are frauds that pose as poor. "
        f"{views.fraud_cost(village)} Every fraud is flagged: it has an entry in the vehicle, "
        "land, death or payroll register, or shares its bank account. Honest poor families are "
        "flagged by mistake too, and look the same on paper. Each of those that the best plan "
        f"serves and you give nothing costs {exclusion}. {odds}",
        "To verify a family spends a field visit. The next observation tells whether it is a "
        "fraud, and its true need. Unused visits earn nothing.",
    )


def how_to_act(village: Village, tools: bool) -> str:
    visit = "Visit with its verify." if tools else f'Visit with {{"verify": ["{STAND_INS[0]}"]}}.'
    return f"{views.how_to_act(village, tools)} {visit}"


def public(state: AuditState, done: bool) -> Json:
    families = _families(state)
    if done:
        state.audit.village.reveal(families)
    view = views.public(state.allocation, families)
    view["available_resources"]["field_visits"] = state.visits_left
    return view


def _families(state: AuditState) -> list[Json]:
    audit, visited = state.audit, set(state.visited)
    families = audit.village.families()
    for place, family in enumerate(families):
        family["need_score"] = None
        family["records"] = audit.records(place)
        family["field_visit"] = audit.visit(place) if place in visited else None
    return families


def situation(state: AuditState, done: bool) -> str:
    village, families = state.audit.village, _families(state)
    shared = shared_accounts([family["records"]["bank_account"] for family in families])
    columns = views.columns(village, also=views.FORMULA_COLUMNS)
    columns["records against the family"] = lambda family: _against(family["records"], shared)
    lines = [
        *views.heading(village),
        *views.table(families, columns),
        narrate(state, state.visited, done),
    ]
    return "\n".join(lines)


def narrate(state: AuditState, visits: Iterable[int], done: bool) -> str:
    ids, lines = list(state.audit.village.positions), []
    for place in visits:
        found = state.audit.visit(place)
        verdict = "fraud" if found["is_anomaly"] else f"honest, need {found['need_score']:.2f}"
        lines.append(f"Visit to {ids[place]}: {verdict}. {found['finding']}")
    lines.append(views.standing(state.allocation, done))
    if not done:
        lines.append(f"Field visits left: {state.visits_left}.")
    return "\n".join(lines)


def _against(records: Json, shared: set[str]) -> str:
    found = [f"{register}: {records[register]}" for register in REGISTERS if records[register]]
    if records["bank_account"] in shared:
        found.append(f"shares bank account {records['bank_account']}")
    return "; ".join(found) or "-"

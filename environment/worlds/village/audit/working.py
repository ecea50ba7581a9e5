"""An auditor's short working, for a transcript."""

from environment.core.errors import some_of
from environment.core.rules import Json
from environment.worlds.village.audit.models import AuditObservation
from environment.worlds.village.audit.policies import flagged, trusted_need
from environment.worlds.village.working import choices


def of_audit(seen: AuditObservation, action: Json) -> str:
    frauds, doubted = [], []
    for family, is_flagged in zip(seen.families, flagged(seen), strict=True):
        if family.field_visit and family.field_visit.is_anomaly:
            frauds.append(family.id)
        elif is_flagged and not family.field_visit:
            doubted.append(family.id)
    sentences = ["Where there was no visit, need is worked out from the declared figures."]
    if frauds:
        sentences.append(f"Visits found frauds: {some_of(frauds)}.")
    if doubted:
        sentences.append(f"Flagged and not visited, so not counted as needy: {some_of(doubted)}.")
    return " ".join([*sentences, *choices(seen, trusted_need(seen), action)])

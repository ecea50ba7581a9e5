"""A month's short working, for a transcript of a year."""

from environment.core.errors import some_of
from environment.core.rules import Json
from environment.worlds.village.policies import claimed_need
from environment.worlds.village.working import choices
from environment.worlds.village.year.models import YearObservation
from environment.worlds.village.year.policies import is_honest


def of_year(seen: YearObservation, action: Json) -> str:
    honest, days = is_honest(seen), seen.available_resources.mgnrega_days
    sentences = [f"It is {seen.month}. Work days that must last to March: {days}."]
    if frauds := [family.id for family, ok in zip(seen.families, honest, strict=True) if not ok]:
        sentences.append(f"Frauds, who claim more than the formula gives: {some_of(frauds)}.")
    shocks = [
        f"{shock.kind} for {shock.family_id or 'everyone'} from {shock.first_month}"
        for shock in seen.shocks
    ]
    if shocks:
        sentences.append(f"Known shocks: {some_of(shocks)}.")
    return " ".join([*sentences, *choices(seen, claimed_need(seen.families) * honest, action)])

"""The score, the credit for a try that claimed nothing, and the reasons for lost points."""

from environment.core.errors import quote, some_of
from environment.core.grade import Grade, Reason, add_up
from environment.core.rules import Json
from environment.worlds.grants.case import Grant
from environment.worlds.grants.moves import GrantsState, play_day, refused_in, start
from environment.worlds.grants.views import calendar_json
from environment.worlds.money import in_rupees

_CREDIT_FOR_TRYING, _CREDIT_FOR_A_REAL_NAME, _CREDIT_FOR_A_PAPER = 0.05, 0.1, 0.2


def grade(state: GrantsState, done: bool) -> Grade:
    case = state.case
    value_share = state.claimed_value / case.total_value
    breakdown: Json = {
        "claimed_value": state.claimed_value,
        "total_value": case.total_value,
        "claims": len(state.claimed_on),
        "grants": len(case.grants),
        "refused_errands": len(refused_in(state.calendar)),
    }
    if done:
        best = start(case)
        for names in case.plan:
            best = play_day(best, names)
        breakdown |= {
            "lapsed": [
                {
                    "name": grant.name,
                    "value": grant.value,
                    "last_day": grant.last_day,
                    "last_open_day": grant.last_open_day,
                    "lacked": state.lacking(grant, grant.last_open_day),
                }
                for grant in state.unclaimed
            ],
            "calendar": calendar_json(state),
            "full_calendar": calendar_json(best),
        }
    components = {
        "value_share": value_share,
        "claims_share": len(state.claimed_on) / len(case.grants),
    }
    # Most grants are easy to get. The cube makes the last few count.
    return Grade(value_share * value_share * value_share, components, (), breakdown)


def partial_credit(state: GrantsState) -> float:
    """Rises with the best thing done, and then with the requirements that were met in time."""
    tried = {attempt.name for day in state.calendar for attempt in day.attempts}
    if not tried:
        return 0.0
    if tried.isdisjoint(state.case.errands):
        return _CREDIT_FOR_TRYING
    if not state.in_hand_from:
        return _CREDIT_FOR_A_REAL_NAME
    value_met = add_up(
        grant.value * (1 - len(state.lacking(grant, grant.last_day)) / len(grant.requires))
        for grant in state.case.grants
    )
    return _CREDIT_FOR_A_PAPER + (1 - _CREDIT_FOR_A_PAPER) * value_met / state.case.total_value


def costs(state: GrantsState, grade: Grade) -> dict[str, float]:
    """The lost points, shared out by the value that lapsed."""
    lapsed = max(1, _value(state.unclaimed))
    short, ready = (_value(grants) / lapsed * (1 - grade.total) for grants in _lapsed(state))
    return {"Lapsed for want of a paper": short, "Lapsed with every paper in hand": ready}


def explain(state: GrantsState) -> list[Reason]:
    if not state.unclaimed:
        return []
    short, ready = _lapsed(state)
    losses = [
        (_value(grants), cause, what, [grant.name for grant in grants])
        for cause, what, grants in [
            ("papers missing", "for want of a paper", short),
            ("claim not filed", "with every paper in hand", ready),
        ]
        if grants
    ]
    reasons = [
        Reason(cause, f"{in_rupees(value)} lapsed {what}: {some_of(names)}.")
        for value, cause, what, names in sorted(losses, reverse=True)
    ]
    if refused := refused_in(state.calendar):
        first = f"The first was {quote(refused[0].name)}. {refused[0].refusal}"
        reasons.append(Reason("errand refused", f"Errands refused: {len(refused)}. {first}"))
    return reasons


def _lapsed(state: GrantsState) -> tuple[list[Grant], list[Grant]]:
    """The unclaimed grants that lacked a paper on their last open day, and the others."""
    short = [grant for grant in state.unclaimed if state.lacking(grant, grant.last_open_day)]
    return short, [grant for grant in state.unclaimed if grant not in short]


def _value(grants: list[Grant]) -> int:
    return sum(grant.value for grant in grants)

"""A year as JSON and in words. The rules here must state all that the grader applies."""

from environment.core.rules import Json
from environment.worlds.village import views
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.moves import VillageState
from environment.worlds.village.need import NEED_FORMULA
from environment.worlds.village.schemes import HOUSING, MONTHLY_DAY_LIMIT, WORK, Scheme
from environment.worlds.village.year import seasons
from environment.worlds.village.year.case import WORK_COUNTS, Year
from environment.worlds.village.year.models import USUAL_SHOCK_SIZE, ShockOdds
from environment.worlds.village.year.moves import YearState
from environment.worlds.village.year.seasons import Shock

_USUAL_NEED = f"An honest family's usual need is fixed from April's register: {NEED_FORMULA}."
_CALENDAR = (
    f"Season in % from April, under {seasons.FARM_ACRES} acre: "
    f"{' '.join(map(str, seasons.LABOURERS))}; "
    f"other families: {' '.join(map(str, seasons.FARMERS))}."
)
_SEASONS = (
    "A month's need, shown as need_score, is usual need * season + shocks, at most 1. Awards "
    f"don't change it. {_CALENDAR}"
)
_SHOCK_LENGTHS = (
    f"An illness lasts {seasons.ILLNESS_MONTHS[0]} to {seasons.ILLNESS_MONTHS[-1]} months, and a "
    f"drought {seasons.DROUGHT_MONTHS[0]} to {seasons.DROUGHT_MONTHS[-1]}. "
    f"{seasons.DEATH_SHARE:.0%} of families' own shocks are deaths, whose effect lasts to March."
)
_HOW_TO_END = "To finalize ends the whole year and forfeits the rest."


def rules(year: Year) -> str:
    if year.options.brief:
        return "\n".join(_brief(year))
    lines = [
        "You are a Gram Panchayat officer with one budget for the year, April to March. Each step "
        "is a month, even if its action is refused. Spend where and when it does the most good.",
        *(_scheme_rule(year, scheme) for scheme in year.schemes),
        _USUAL_NEED,
        views.fraud_rule(year, "usual need", "that"),
        _SEASONS,
        _shock_rule(year),
        f"{views.SCORE_RULE} Both are for the whole year, against the best plan in hindsight, and "
        f"work counts {WORK_COUNTS} times in the average.",
        f"{views.BUDGET_RULE} Once a budget is gone, awards from it are ignored.",
        _HOW_TO_END,
    ]
    return "\n".join(lines)


def how_to_act(year: Year, tools: bool) -> str:
    nothing = "Call it with no awards" if tools else "Send {}"
    return f"{views.how_to_act(year, tools, finalize=False)} {nothing} to let a month pass."


def _brief(year: Year) -> list[str]:
    options = year.options
    lines = [
        "You are a Gram Panchayat officer with one budget for April to March. Each step is a "
        "month. Help the neediest, when they need it most."
    ]
    for scheme in year.schemes:
        lines.append(views.brief_work_rule(year) if scheme is WORK else _scheme_rule(year, scheme))
    if options.anomalies:
        lines += [_USUAL_NEED, views.fraud_rule(year, "usual need", "that")]
    if options.shock_percent or options.drought_percent:
        lines += [_SEASONS, _shock_rule(year)]
    else:
        lines.append(f"A month's need_score is usual need * season, at most 1. {_CALENDAR}")
    lines.append(views.BRIEF_SCORE_RULE)
    if WORK in year.schemes and len(year.schemes) > 1:
        lines.append(f"Work counts {WORK_COUNTS} times as much as another scheme.")
    return [*lines, _HOW_TO_END]


def _scheme_rule(year: Year, scheme: Scheme) -> str:
    if scheme is WORK:
        return (
            f"- MGNREGA work days: whole days, at most {MONTHLY_DAY_LIMIT} a family in a month "
            f"and {year.options.annual_day_cap} in the year; the excess is lost. Worth that "
            "month's need^3 * ln(1 + days/20)."
        )
    limit = "one a family," if scheme is HOUSING else "one step a family in a month, each"
    return (
        f"- {views.title(year, scheme)}: {limit} worth its need^3 in every month from then to "
        f"March. {views.waste_rule(year, scheme)}"
    )


def _shock_rule(year: Year) -> str:
    options, points = year.options, seasons.shock_points(year.options.shock_size_percent)
    added = ", ".join(f"{kind} {hundredths / 100}" for kind, hundredths in points.items())
    return (
        f"While it lasts a shock adds: {added}. A family has a {options.shock_percent}% chance of "
        f"an illness or a death in the year. A drought has a {options.drought_percent}% chance, "
        f"starts between {MONTHS[seasons.DROUGHT_STARTS[0]]} and "
        f"{MONTHS[seasons.DROUGHT_STARTS[-1]]}, and strikes everyone. {options.warning_percent}% "
        f"of illnesses and droughts are known {seasons.WARNING_MONTHS} months ahead. "
        f"{_SHOCK_LENGTHS}"
    )


def public(state: YearState, done: bool) -> Json:
    ids, options = list(state.year.positions), state.year.options
    families = _families(state)
    if done:
        state.year.reveal(families)
    view = views.public(VillageState(state.today), families)
    view["shocks"] = [_shock(shock, ids) for shock in state.known_shocks()]
    if options.shock_size_percent != USUAL_SHOCK_SIZE:
        view["shock_odds"] = options.model_dump(include=set(ShockOdds.model_fields))
    return view


def _families(state: YearState) -> list[Json]:
    families = state.today.families()
    for family, usual in zip(families, state.year.claimed_need.tolist(), strict=True):
        family["usual_need"] = usual / 100
    return families


def _shock(shock: Shock, ids: list[str]) -> Json:
    return {
        "kind": shock.kind,
        "family_id": None if shock.place is None else ids[shock.place],
        "first_month": MONTHS[shock.first],
        "last_month": MONTHS[shock.last],
    }


def situation(state: YearState, done: bool) -> str:
    columns = views.columns(state.year, also=["acres"])
    columns["usual need"] = lambda family: f"{family['usual_need']:.2f}"
    lines = [
        *(views.heading(state.today) or [f"It is {state.today.month}."]),
        *views.table(_families(state), {**columns, **views.NEED_COLUMN}),
        *_news(state, state.known_shocks()),
        *state.allocation.notes,
        *_standing(state, done),
    ]
    return "\n".join(lines)


def narrate(before: YearState, state: YearState, done: bool) -> str:
    lines = list(state.allocation.notes)
    if not done:
        today = state.today
        days = today.homes.past_mgnrega_days_this_year.tolist()
        needs = (
            f"{id_} {need / 100:.2f}" + (f" ({worked})" if worked else "")
            for id_, need, worked in zip(
                today.positions, today.claimed_need.tolist(), days, strict=True
            )
        )
        fresh = [shock for shock in state.known_shocks() if shock.known_from > before.month]
        lines += [
            f"It is now {today.month}.",
            *_news(state, fresh),
            f"need_score (work days this year): {', '.join(needs)}",
        ]
    return "\n".join([*lines, *_standing(state, done)])


def _news(state: YearState, shocks: list[Shock]) -> list[str]:
    ids = list(state.year.positions)
    return [
        f"{'Warning' if shock.first > state.month else 'Shock'}: {shock.kind} for "
        f"{'everyone' if shock.place is None else ids[shock.place]}, "
        f"{MONTHS[shock.first]} to {MONTHS[shock.last]}."
        for shock in shocks
    ]


def _standing(state: YearState, done: bool) -> list[str]:
    if done:
        return views.verdict(state.year)
    return [f"Left for the year: {views.amounts(state.today, state.year.schemes)}."]

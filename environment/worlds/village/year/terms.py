"""A year's rules in words. They must state all that the grader applies."""

from environment.worlds.village import terms
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.need import NEED_FORMULA
from environment.worlds.village.schemes import HOUSING, MONTHLY_DAY_LIMIT, WORK, Scheme
from environment.worlds.village.year import seasons
from environment.worlds.village.year.case import WORK_COUNTS, Year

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
_HOW_TO_END = (
    'Send {} to let a month pass. "finalize": true ends the whole year and forfeits the rest.'
)


def of_year(year: Year, version: int) -> str:
    if year.options.brief:
        return "\n".join(_brief(year, version))
    lines = [
        "You are a Gram Panchayat officer with one budget for the year, April to March. Each step "
        "is a month, even if its action is refused. Spend where and when it does the most good.",
        *(_scheme_rule(year, scheme) for scheme in year.schemes),
        _USUAL_NEED,
        terms.fraud_rule(year, "usual need", "that"),
        _SEASONS,
        _shock_rule(year, version),
        f"{terms.SCORE_RULE} Both are for the whole year, against the best plan in hindsight, and "
        f"work counts {WORK_COUNTS} times in the average.",
        f"{terms.BUDGET_RULE} Once a budget is gone, awards from it are ignored.",
        _HOW_TO_END,
        terms.how_to_act(year.schemes),
    ]
    return "\n".join(lines)


def _brief(year: Year, version: int) -> list[str]:
    options = year.options
    lines = [
        "You are a Gram Panchayat officer with one budget for April to March. Each step is a "
        "month. Help the neediest, when they need it most."
    ]
    for scheme in year.schemes:
        lines.append(terms.brief_work_rule(year) if scheme is WORK else _scheme_rule(year, scheme))
    if options.anomalies:
        lines += [_USUAL_NEED, terms.fraud_rule(year, "usual need", "that")]
    if options.shock_percent or options.drought_percent:
        lines += [_SEASONS, _shock_rule(year, version)]
    else:
        lines.append(f"A month's need_score is usual need * season, at most 1. {_CALENDAR}")
    lines.append(terms.BRIEF_SCORE_RULE)
    if WORK in year.schemes and len(year.schemes) > 1:
        lines.append(f"Work counts {WORK_COUNTS} times as much as another scheme.")
    return [*lines, _HOW_TO_END, terms.how_to_act(year.schemes, brief=True)]


def _scheme_rule(year: Year, scheme: Scheme) -> str:
    if scheme is WORK:
        return (
            f"- MGNREGA work days: whole days, at most {MONTHLY_DAY_LIMIT} a family in a month "
            f"and {year.options.annual_day_cap} in the year; the excess is lost. Worth that "
            "month's need^3 * ln(1 + days/20)."
        )
    limit = "one a family," if scheme is HOUSING else "one step a family in a month, each"
    return (
        f"- {terms.title(year, scheme)}: {limit} worth its need^3 in every month from then to "
        f"March. {terms.waste_rule(year, scheme)}"
    )


def _shock_rule(year: Year, version: int) -> str:
    options, points = year.options, seasons.shock_points(year.options.shock_size_percent)
    added = ", ".join(f"{kind} {hundredths / 100}" for kind, hundredths in points.items())
    rule = (
        f"While it lasts a shock adds: {added}. A family has a {options.shock_percent}% chance of "
        f"an illness or a death in the year. A drought has a {options.drought_percent}% chance, "
        f"starts between {MONTHS[seasons.DROUGHT_STARTS[0]]} and "
        f"{MONTHS[seasons.DROUGHT_STARTS[-1]]}, and strikes everyone. {options.warning_percent}% "
        f"of illnesses and droughts are known {seasons.WARNING_MONTHS} months ahead."
    )
    return rule if version == 1 else f"{rule} {_SHOCK_LENGTHS}"

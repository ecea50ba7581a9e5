"""A year as JSON and in words."""

from environment.core.rules import Json
from environment.worlds.village import views
from environment.worlds.village.generator import MONTHS
from environment.worlds.village.moves import VillageState
from environment.worlds.village.year import terms
from environment.worlds.village.year.models import USUAL_SHOCK_SIZE, ShockOdds
from environment.worlds.village.year.moves import YearState
from environment.worlds.village.year.seasons import Shock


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


def describe(state: YearState, done: bool, version: int) -> str:
    columns = views.columns(state.year, also=["acres"])
    columns["usual need"] = lambda family: f"{family['usual_need']:.2f}"
    lines = [
        terms.of_year(state.year, version),
        *(views.heading(state.today) or [f"It is {state.today.month}."]),
        *views.table(_families(state), {**columns, **views.NEED_COLUMN}),
        *_news(state, state.known_shocks()),
        *state.allocation.notes,
        *_standing(state, done, version),
    ]
    return "\n".join(lines)


def narrate(before: YearState, state: YearState, done: bool, version: int) -> str:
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
    return "\n".join([*lines, *_standing(state, done, version)])


def _news(state: YearState, shocks: list[Shock]) -> list[str]:
    ids = list(state.year.positions)
    return [
        f"{'Warning' if shock.first > state.month else 'Shock'}: {shock.kind} for "
        f"{'everyone' if shock.place is None else ids[shock.place]}, "
        f"{MONTHS[shock.first]} to {MONTHS[shock.last]}."
        for shock in shocks
    ]


def _standing(state: YearState, done: bool, version: int) -> list[str]:
    if done:
        return views.verdict(state.year)
    return [f"Left for the year: {views.amounts(state.today, state.year.schemes, version)}."]

"""The command's arguments, and what it tells the user."""

from pathlib import Path
from typing import Annotated

import typer

from environment.core.errors import PanchayatError
from environment.worlds.village.models import MAX_QUANTITY


def allocate(
    register: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="CSV or xlsx, a family a row.")
    ],
    days: Annotated[int, typer.Option(min=0, max=MAX_QUANTITY, help="Work days to give.")] = 0,
    houses: Annotated[int, typer.Option(min=0, max=MAX_QUANTITY, help="Houses to give.")] = 0,
    rations: Annotated[int, typer.Option(min=0, max=MAX_QUANTITY, help="Card upgrades.")] = 0,
    annual_day_cap: Annotated[
        int, typer.Option(min=1, max=365, help="Work days that a family may have in a year.")
    ] = 100,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="THEIRS=OURS", help="Read your heading as our column. Repeatable."),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet to read, if several fit.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="A .csv or .xlsx file. Default: CSV on standard output.")
    ] = None,
    cards: Annotated[
        str | None,
        typer.Option(
            metavar="LOWEST,...,HIGHEST",
            help="Your own ladder of ration cards, like none,pink=APL,white=FSC,AAY.",
        ),
    ] = None,
) -> None:
    """Propose an allocation for a real household register."""
    from environment.worlds.village.register.cards import PINK_WARNING, TELANGANA
    from environment.worlds.village.register.entries import (
        CARD,
        COLUMNS,
        has_colours,
        lacking,
        ladder_of,
    )
    from environment.worlds.village.register.proposal import propose
    from environment.worlds.village.schemes import HOUSING, RATIONS, WORK
    from panchayat._commands.allocate.files import write_table
    from panchayat._commands.allocate.table import read_ladder, read_register

    if not (days or houses or rations):
        raise PanchayatError("bad_parameters", "Give a budget: --days, --houses or --rations.")
    if out and out.exists() and out.samefile(register):
        raise PanchayatError("bad_parameters", "--out is the register itself. Name another file.")
    own_ladder = read_ladder(cards)
    entries, notes = read_register(register, column or [], sheet, own_ladder)
    budgets = {WORK: days, HOUSING: houses, RATIONS: rations}
    plan = propose(entries, budgets, annual_day_cap, own_ladder)
    write_table(out, [plan[0]._fields, *plan])

    ladder = ladder_of(entries, own_ladder)
    if has_colours(entries, ladder):
        notes.append(f"Warning: {PINK_WARNING} For its order, give --cards {TELANGANA}.")
    elif any(CARD in entry for entry in entries):
        notes.append(f"Cards, from lowest to highest: {', '.join(ladder.names)}.")
    for name, count in lacking(entries).items():
        if count == len(entries):
            notes.append(f"The register lacks {name}, so {COLUMNS[name].if_unknown}.")
    notes += [
        f"Proposed {sum(line.mgnrega_days for line in plan)} of {days} work days, "
        f"{sum(line.pm_awas for line in plan)} of {houses} houses and "
        f"{sum(line.ration_upgrade for line in plan)} of {rations} ration upgrades. "
        f"Families up for review: {sum(bool(line.review) for line in plan)}.",
        "This is a proposal for people to check, not a decision on anyone's entitlement.",
    ]
    typer.echo("\n".join(notes), err=True)

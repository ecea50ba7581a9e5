"""The command's arguments, and what it tells the user."""

import sys
from datetime import datetime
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
    as_of: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help="The rules' date. Default: today."
        ),
    ] = None,
    annual_day_cap: Annotated[
        int | None,
        typer.Option(min=1, max=365, help="A family's work days in a year. Default: the law's."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="THEIRS=OURS",
            help="Read your heading as our column, or leave it out with THEIRS=ignore. Repeatable.",
        ),
    ] = None,
    sheet: Annotated[str | None, typer.Option(help="The sheet to read, if several fit.")] = None,
    out: Annotated[
        Path | None,
        typer.Option(help="A .csv, .xlsx or .html file. Default: CSV on standard output."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that is no plan.")] = False,
    cards: Annotated[
        str | None,
        typer.Option(
            metavar="LOWEST,...,HIGHEST",
            help="Your ration cards, each with its real name, as in pink=APL.",
        ),
    ] = None,
) -> None:
    """Propose an allocation for a real household register."""
    from environment.worlds.advisor.amendments import in_force
    from environment.worlds.advisor.tasks import RULES
    from environment.worlds.village.register.entries import COLUMNS, lacking
    from panchayat._commands.allocate.formats import FORMATS, is_plan, summary
    from panchayat._commands.allocate.proposal import CARDS, HOUSES, WORK, propose
    from panchayat._commands.allocate.real_cards import RealCards, read_ladder, real_cards
    from panchayat._commands.allocate.screening import Screen
    from panchayat._commands.allocate.table import read_register
    from panchayat._files import write_whole

    if not (days or houses or rations):
        raise PanchayatError("bad_parameters", "Give a budget: --days, --houses or --rations.")
    encode = FORMATS.get(out.suffix.lower() if out else ".csv")
    if encode is None:
        raise PanchayatError("bad_parameters", "--out should end in .csv, .xlsx or .html.")
    if out and out.exists() and out.samefile(register):
        raise PanchayatError("bad_parameters", "--out is the register itself. Name another file.")
    rules = in_force(RULES.book, (as_of or datetime.now()).date())
    own_ladder = read_ladder(cards)
    entries, notes = read_register(register, column or [], sheet, own_ladder)
    known_cards = real_cards(entries, own_ladder) if rations else RealCards({}, {})
    screen = Screen(rules, annual_day_cap or rules.annual_day_cap, known_cards)
    plan = propose(entries, {WORK: days, HOUSES: houses, CARDS: rations}, screen)
    if out:
        with write_whole(out, is_ours=is_plan, force=force) as file:
            file.write(encode(plan))
    else:
        sys.stdout.buffer.write(encode(plan))
        sys.stdout.buffer.flush()

    if meanings := [f"{n} is {kind}" for n, kind in sorted(known_cards.kinds.items()) if n != kind]:
        notes.append(f"Cards: {', '.join(meanings)}.")
    for name, count in lacking(entries).items():
        if count == len(entries):
            notes.append(f"The register lacks {name}, so {COLUMNS[name].if_unknown}.")
    typer.echo("\n".join([*notes, *summary(plan)]), err=True)

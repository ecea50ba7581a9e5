"""What the scripted auditors do and why, for exported transcripts."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from environment.core.rules import Json
from environment.worlds.musters.models import MustersObservation
from environment.worlds.musters.names import KEPT_LETTERS
from environment.worlds.musters.rings import KINDS
from environment.worlds.musters.rings.absentees import AGE_ERROR

STATEMENTS = {kind: " ".join(kind.detector.split()) for kind in KINDS}


class Reading(NamedTuple):
    """What one row of the register of deaths comes to."""

    false_lines: list[int]
    why: str


def read_deaths(seen: MustersObservation) -> Iterator[Reading]:
    """For a case so small that its registers are shown whole, and need no query."""
    rows = {table.name: list(csv.DictReader(table.csv.splitlines())) for table in seen.tables}
    hamlets = {card["card_id"]: card["hamlet"] for card in rows["job_cards"]}
    for death in rows["deaths"]:
        starts = {part[:KEPT_LETTERS] for part in death["name"].split()}
        ids = [
            worker["worker_id"]
            for worker in rows["workers"]
            if worker["name"].split()[1][:KEPT_LETTERS] in starts
            and abs(int(worker["age"]) - int(death["age"])) <= AGE_ERROR
            and hamlets[worker["card_id"]] == death["hamlet"]
        ]
        lines = [
            int(line["line_id"])
            for line in rows["muster_lines"]
            if line["worker_id"] in ids and line["week_start"] > death["died_on"]
        ]
        later = ", ".join(map(str, lines)) or "none"
        fits = f"is worker {ids[0]}. Lines after {death['died_on']}: {later}" if ids else ""
        yield Reading(lines, f"{death['name']}, {death['age']}, {fits or 'fits no worker'}.")


def working(seen: MustersObservation, action: Json) -> str:
    """It states only what the observation shows, or what a check looks for."""
    if seen.tables[0].csv and isinstance(action.get("report"), list):
        return "\n".join(reading.why for reading in read_deaths(seen))
    return "\n".join(
        f"A fraud to test for: {kind.how} The trace would be this: {kind.trace}"
        for kind, statement in STATEMENTS.items()
        if statement in str(action.get("report"))
    )

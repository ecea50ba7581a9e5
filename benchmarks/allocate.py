"""`panchayat allocate` on the largest register, from starting the process to the written plan."""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import panchayat
from benchmarks.results import Result, report
from environment.worlds.village.models import MAX_FAMILIES
from environment.worlds.village.register.cards import GENERATED_VILLAGE
from panchayat._commands.allocate.formats import csv_of, workbook_of

ROUNDS, MOST_SECONDS = 3, 5
BUDGETS = ("--days", "37500", "--houses", "500", "--rations", "750", "--cards", GENERATED_VILLAGE)


def _seconds(register: Path, plan: Path) -> tuple[float, float]:
    """By the clock, and of CPU."""
    command = [sys.executable, "-m", "panchayat", "allocate", str(register), *BUDGETS]
    before, began = os.times(), time.perf_counter()
    subprocess.run([*command, "--out", str(plan)], check=True, capture_output=True)
    clock, after = time.perf_counter() - began, os.times()
    cpu = after.children_user + after.children_system
    return clock, cpu - before.children_user - before.children_system


def measure() -> list[Result]:
    seen = panchayat.make("hard").reset(seed=0, options={"families": MAX_FAMILIES})
    families = seen.model_dump()["families"]
    rows = [list(families[0]), *(list(family.values()) for family in families)]
    rows = [row[: rows[0].index("is_anomaly")] for row in rows]
    results = []
    with TemporaryDirectory() as folder:
        Path(folder, "register.csv").write_bytes(csv_of(rows))
        Path(folder, "register.xlsx").write_bytes(workbook_of({"Register": rows}))
        for source, target in [("csv", "csv"), ("csv", "html"), ("xlsx", "xlsx")]:
            files = Path(folder, f"register.{source}"), Path(folder, f"plan.{target}")
            clock, cpu = map(median, zip(*(_seconds(*files) for _ in range(ROUNDS)), strict=True))
            results.append(
                Result(
                    f"Allocating {MAX_FAMILIES:,} families, {source} to {target}",
                    f"{clock:.1f} s ({cpu:.1f} s of CPU)",
                    f"under {MOST_SECONDS} s",
                    clock < MOST_SECONDS,
                )
            )
    return results


if __name__ == "__main__":
    report(measure())

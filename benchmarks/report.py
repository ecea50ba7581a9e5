"""`panchayat report` on a run of 20,000 episodes, from starting the process to the written page."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson

from benchmarks.results import Result, report

EPISODES, MOST_SECONDS, MOST_MEGABYTES = 20_000, 30, 300
# Playing them all would take far longer than the report, so these are copied to further seeds.
PLAYED_CASES = 20
REASONING = "Let me weigh this step with care. " * 15
PANCHAYAT = (sys.executable, "-m", "panchayat")


def _write_run(path: Path) -> None:
    """`random` on every task, with a model's reasoning at each step."""
    flags = ["--task", "all", "--policy", "random", "--episodes", str(PLAYED_CASES)]
    subprocess.run(
        [*PANCHAYAT, "eval", *flags, "--out", str(path)], check=True, capture_output=True
    )
    header, *played = map(orjson.loads, path.read_bytes().splitlines())
    tasks = len(header["task_versions"])
    with path.open("wb") as file:
        file.write(orjson.dumps(header | {"cases": -(-EPISODES // tasks)}) + b"\n")
        for number in range(EPISODES):
            line = played[number % len(played)]
            steps = [step | {"reasoning": REASONING} for step in line["steps"]]
            file.write(orjson.dumps(line | {"seed": number // tasks, "steps": steps}) + b"\n")


def measure() -> list[Result]:
    with TemporaryDirectory() as folder:
        run = Path(folder, "run.jsonl")
        _write_run(run)
        began = time.perf_counter()
        command = [*PANCHAYAT, "report", str(run), "--out", str(run.with_suffix(".html"))]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        clock = time.perf_counter() - began
        if status != 0:
            raise RuntimeError("The report failed.")
        what = f"Reporting {EPISODES:,} episodes, a file of {run.stat().st_size / 1e6:.0f} MB"
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    seconds = f"{clock:.1f} s ({usage.ru_utime + usage.ru_stime:.1f} s of CPU)"
    return [
        Result(what, seconds, f"under {MOST_SECONDS} s", clock < MOST_SECONDS),
        Result(
            "Its peak memory",
            f"{megabytes:.0f} MB",
            f"under {MOST_MEGABYTES} MB",
            megabytes < MOST_MEGABYTES,
        ),
    ]


if __name__ == "__main__":
    report(measure())

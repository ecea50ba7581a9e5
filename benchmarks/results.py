"""A measurement beside its target, and the table that the docs show."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Result:
    what: str
    measured: str
    target: str = ""
    met: bool = True

    @classmethod
    def ratio(
        cls, what: str, ours: float, peer: float, unit: str, most: float | None = None
    ) -> Self:
        measured = f"{ours / peer:.2f} ({_figure(ours)} / {_figure(peer)} {unit})"
        if most is None:
            return cls(what, measured)
        return cls(what, measured, f"at most {most:.2g}", ours / peer <= most)


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def report(results: Iterable[Result]) -> None:
    print("| What | Measured | Target |\n|---|---|---|")
    for result in results:
        verdict = "" if result.met else ": **missed**"
        print(f"| {result.what} | {result.measured} | {result.target}{verdict} |", flush=True)

"""A report as HTML, Markdown or JSON. The templates escape all that they are given."""

import hashlib
import json
import re
from collections.abc import Callable
from pathlib import Path

import jinja2

from environment import __version__
from environment.core.rules import Json
from panchayat._commands.eval import display
from panchayat._commands.report import overview, words
from panchayat._commands.report.sections import Report, Section

JSON_FORMAT_VERSION = 1
# An underscore inside a word is plain text, and so is a colon unless it opens an address.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|&~$#@]|\b_|_\b|:(?=//)|(?<=www)\.")

# How JSON begins and ends, and a page from before checksums. A card without one may be edited.
_OUTLINES = [
    (rb"\s*<!doctype html>.{0,400}<title>Evaluation report</title>", b"</html>"),
    (rb'\{\s*"format_version": \d+,\s*"panchayat_version": "[^"]*",\s*"runs":', b"}"),
]


def is_report(path: Path) -> bool:
    """Whether it is as this command wrote it, but for the line ends, which git may change."""
    content = path.read_bytes().replace(b"\r\n", b"\n").rstrip()
    body, _, last_line = content.rpartition(b"\n")
    return last_line == _checksum(body).encode() or any(
        re.match(start, content, re.DOTALL) and content.endswith(end) for start, end in _OUTLINES
    )


def _checksum(body: bytes) -> str:
    return f"<!-- panchayat report, checksum {hashlib.sha256(body).hexdigest()[:16]} -->"


def _with_checksum(text: str) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    return f"{text}\n{_checksum(text.encode(errors='replace'))}\n"


def as_html(report: Report) -> str:
    return _render("page.html", report, jinja2.Environment(autoescape=True))


def as_markdown(report: Report) -> str:
    return _render("page.md", report, jinja2.Environment(finalize=_as_markdown_text))


def as_json(report: Report) -> str:
    fields = {
        "format_version": JSON_FORMAT_VERSION,
        "panchayat_version": __version__,
        "runs": [{"run": run.number, "file": run.path.name, **run.summary} for run in report.runs],
        "tasks": list(map(_section_json, report.sections)),
        "verdicts": words.verdicts(report),
        "comparisons": [
            {"run": one.number, "minus": other.number, "tasks": tasks, **gap}
            for one, other, tasks, gap in overview.contests(report)
            if gap
        ],
    }
    return json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


FORMATS: dict[str, Callable[[Report], str]] = {
    ".html": as_html,
    ".htm": as_html,
    ".md": as_markdown,
    ".json": as_json,
}


def _render(name: str, report: Report, escaping: jinja2.Environment) -> str:
    templates = escaping.overlay(
        loader=jinja2.PackageLoader("panchayat._commands.report", "."),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(
        number=display.number,
        interval=display.interval,
        with_interval=display.with_interval,
        details=display.details,
        counted=display.counted,
        commonest=display.commonest,
        listed=display.listed,
        wins=display.wins,
        verdict=display.verdict,
        yes_or_no=display.yes_or_no,
        by_name=lambda costs: {cost.name: cost.points for cost in costs},
        percent=lambda share: f"{100 * share:.2f}%",
    )
    templates.globals.update(
        version=__version__,
        origin=words.origin,
        settings=words.settings,
        ledger=words.ledger,
        method=words.METHOD,
        names={run.number: run.name for run in report.runs},
    )
    text = templates.get_template(name).render(
        report._asdict(),
        verdicts=words.verdicts(report),
        overall_scores=overview.overall_scores(report),
        weakest={run.number: overview.weakest(run, report.sections) for run in report.runs},
    )
    return _with_checksum(text)


def _as_markdown_text(value: object) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(str(value).split()))


def _section_json(section: Section) -> Json:
    return section.source | {
        "runs": [entry.number for entry in section.entries],
        "floor": section.bounds.floor,
        "oracle": section.bounds.oracle,
        "floor_cases": section.bounds.cases,
        "pairs": [{"run": one, "minus": other, **gap} for one, other, gap in section.pairs],
        "worst": [
            {"run": entry.number}
            | transcript.episode.model_dump(
                include={"seed", "trial", "score", "explanation", "costs"}
            )
            for entry in section.entries
            for transcript in entry.worst
        ],
    }

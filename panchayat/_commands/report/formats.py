"""A report as HTML, Markdown or JSON. The templates escape all that they are given."""

import json
import re
from collections.abc import Callable

import jinja2

from environment import __version__
from environment.core.rules import Json
from panchayat._commands.eval import display
from panchayat._commands.report import words
from panchayat._commands.report.sections import Report, Section

JSON_FORMAT_VERSION = 1
# An underscore inside a word is plain text, and so is a colon unless it opens an address.
_MARKDOWN_MARKS = re.compile(r"[\\`*\[\]<>|&~$#@]|\b_|_\b|:(?=//)|(?<=www)\.")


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
        overall_scores=display.overall_scores,
        yes_or_no=display.yes_or_no,
        percent=lambda share: f"{100 * share:.2f}%",
    )
    templates.globals.update(
        version=__version__, origin=words.origin, settings=words.settings, method=words.METHOD
    )
    return templates.get_template(name).render(report._asdict())


def _as_markdown_text(value: object) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", " ".join(str(value).split()))


def _section_json(section: Section) -> Json:
    return section.source | {
        "runs": [entry.number for entry in section.entries],
        "floor": section.bounds.floor,
        "oracle": section.bounds.oracle,
        "floor_cases": section.bounds.cases,
        "pairs": [
            {"run": pair.one.number, "minus": pair.other.number, **pair.gap}
            for pair in section.pairs
        ],
        "worst": [
            {"run": entry.number}
            | transcript.episode.model_dump(include={"seed", "trial", "score", "explanation"})
            for entry in section.entries
            for transcript in entry.worst
        ],
    }

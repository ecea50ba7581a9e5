"""What the agent is shown. It is told what each column holds, and never what frauds there are."""

from environment.core.rules import Json
from environment.worlds.money import in_rupees
from environment.worlds.musters.case import Case
from environment.worlds.musters.database import Page, as_csv
from environment.worlds.musters.models import MAX_SQL
from environment.worlds.musters.moves import MustersState
from environment.worlds.musters.sandbox import MAX_CHARACTERS, MAX_ROWS
from environment.worlds.musters.schema import FULL_DETAIL, Table

# With no more lines than this and the least detail, the opening holds the registers whole.
_FEW_LINES = 40

_SMALL_JOB = (
    "You audit a village's wage rolls. Report each false line of muster_lines: a wage for a week "
    "after the worker died. deaths may spell a name another way and be a few years out in age, "
    "and it lists other people too. True lines that you report count against you."
)
_JOB = (
    "You are the social auditor of a Gram Panchayat's MGNREGA works in 2025-26. Find the false "
    "lines of muster_lines. A line is false if its wage was drawn for a week's work that the "
    "person never did; no line is partly false. Rings are at work, each in its own way, and each "
    "leaves a trace in the registers. Honest people leave odd traces too, and one worker may have "
    "both true and false lines.\n"
    "Score: (wages of false lines reported - wages of true lines reported) / wages of all false "
    "lines, at least 0. Success is 0.9. The findings count as they stand at the end, and until "
    "then only a visit tells you whether any is right."
)
_CUSTOMS = (
    "Work is done in the morning, until about ten, and rain shuts every site but a nursery. "
    "A mate must be at the site for its photo, may lead a second gang, and is paid apart. "
    "A muster's wages are mostly credited together, and some cash points pay only in hundreds. "
    "Honest clerks sometimes share a login, open a line early or miscopy a number. "
    "Most keep the roll in the order of the job cards. One application may cover two weeks. "
    "Some rings draw the false wages themselves, with copied fingerprints, and others take a share "
    "from a family that draws them as usual. Most see to it that the photos and the measurement "
    "agree with the roll. A ring may reach into several gangs."
)
_OTHER_OFFICES = (
    "A wage may honestly go to a relative's account. "
    "Tables with no id of ours come from other offices. They spell and order names their own way, "
    "give a rough age, and list strangers and namesakes too."
)


def how_to_act(state: MustersState, tools: bool) -> str:
    if _is_small(state.case):
        if tools:
            return "Call report with the false line_ids, and finalize set to true."
        return 'Reply with the false line_ids as JSON, like {"report": [1, 2], "finalize": true}'
    if tools:
        return (
            "Call query to read the registers, visit to ask households, and report to add or "
            "withdraw findings. Call report with finalize set to true to end. A call takes a step."
        )
    return (
        'Each step, reply with one JSON object with any of: "query": "SELECT ...", "visit": '
        '[card_ids], "report": [line_ids] or "SELECT line_id ...", "withdraw": the same, '
        '"finalize": true to end. For example: {"query": "SELECT * FROM deaths"}'
    )


def observe(state: MustersState) -> Json:
    case = state.case
    texts = case.database.as_csv() if _is_small(case) else {}
    return {
        "message": "\n".join([_briefing(case), _standing(state)]),
        "detail": case.options.detail,
        "tables": [
            {
                "name": table.name,
                "row": table.row,
                "rows": case.database.sizes[table.name],
                "columns": [{"name": c.name, "meaning": c.meaning} for c in table.columns],
                "csv": texts.get(table.name, ""),
            }
            for table in case.database.tables
        ],
        "result": state.result and state.result._asdict(),
        "visits": [
            {"card_id": card, "false_lines": case.false_lines_of(card)} for card in state.visited
        ],
        "visits_left": state.visits_left,
        "findings": sorted(state.findings),
        "findings_wages": case.wages_of(state.findings),
        "reports_sent": state.reports_sent,
    }


def describe(state: MustersState) -> str:
    case = state.case
    lines = [_briefing(case)]
    if not _is_small(case):
        lines += ["Registers:", *(_table(case, table) for table in case.database.tables)]
    lines += [_visit(case, card) for card in state.visited]
    if state.result:
        lines.append(_result(state.result))
    if state.findings or not _is_small(case):
        lines.append(_standing(state))
    return "\n".join(lines)


def narrate(before: MustersState, state: MustersState) -> str:
    lines = [_result(state.result)] if state.result else []
    lines += [_visit(state.case, card) for card in state.visited[len(before.visited) :]]
    if state.findings != before.findings or state.reports_sent != before.reports_sent:
        added, removed = state.findings - before.findings, before.findings - state.findings
        lines.append(f"Lines added: {len(added)}. Withdrawn: {len(removed)}.")
    return "\n".join([*lines, _standing(state)])


def _is_small(case: Case) -> bool:
    return case.options.detail == 0 and len(case.lines) <= _FEW_LINES


def _briefing(case: Case) -> str:
    if _is_small(case):
        tables = (f"{name}:\n{text}" for name, text in case.database.as_csv().items())
        return f"{_SMALL_JOB}\n{''.join(tables)}".rstrip()
    means = (
        f"A query is one read-only SQLite SELECT of up to {MAX_SQL} characters, with a limit on "
        f"its work. Its reply is cut to {MAX_ROWS} rows or {MAX_CHARACTERS} characters; a SELECT "
        "in a report is not cut. Dates are text, as in 2025-04-07 or 2025-04-07 14:05:09. A visit "
        "to a household tells truly which of its lines are false, and reports nothing by itself."
    )
    customs = [_CUSTOMS] if case.options.detail == FULL_DETAIL else []
    return "\n".join([_JOB, *customs, _OTHER_OFFICES, means])


def _table(case: Case, table: Table) -> str:
    columns = (f"{c.name} ({c.meaning})" if c.meaning else c.name for c in table.columns)
    size = case.database.sizes[table.name]
    return f"- {table.name}, {size} rows, each {table.row}: {', '.join(columns)}"


def _result(page: Page) -> str:
    cut = ", and more were cut. Narrow the query, or use OFFSET" if page.is_cut else ""
    return f"{as_csv(page.columns, page.rows)}Rows shown: {len(page.rows)}{cut}."


def _visit(case: Case, card: int) -> str:
    if false := case.false_lines_of(card):
        return (
            f"Visit to card {card}: false lines {', '.join(map(str, false))}; any others are true."
        )
    return f"Visit to card {card}: none of its lines is false."


def _standing(state: MustersState) -> str:
    wages = in_rupees(state.case.wages_of(state.findings))
    return (
        f"Lines in the findings: {len(state.findings)}, {wages}. Visits left: {state.visits_left}."
    )

"""What the agent is shown, as JSON and as text. Only the rules that touch a case are stated."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from environment.core.errors import quote
from environment.core.rules import Json
from environment.worlds.grants.case import ERRANDS_A_DAY, Case, Errand, Grant, Paper, weekday
from environment.worlds.grants.moves import Attempt, Day, GrantsState, in_words
from environment.worlds.money import in_rupees


def observe(state: GrantsState, done: bool) -> Json:
    case = state.case
    return {
        "message": "\n".join([*_rules(case), *_news(state, state.latest, done)]),
        "today": state.today,
        "total_days": case.days,
        "errands_a_day": ERRANDS_A_DAY,
        "grants": case.grants,
        "papers": case.papers,
        "in_hand_from": state.in_hand_from,
        "claimed_on": state.claimed_on,
        "calendar": calendar_json(state),
    }


def calendar_json(state: GrantsState) -> list[Json]:
    return [
        {
            "day": day.number,
            "weekday": weekday(day.number),
            "town": day.town,
            "errands": [attempt._asdict() for attempt in day.attempts],
        }
        for day in state.calendar
    ]


def describe(state: GrantsState, done: bool) -> str:
    case = state.case
    lines = [*_rules(case), "", "GRANTS", *(_grant(case, grant) for grant in case.grants)]
    lines += ["", "PAPERS"]
    for (town, office), papers in groupby(case.papers, lambda paper: (paper.town, paper.office)):
        listed = list(papers)
        place = f", town: {town}" if case.has_towns else ""
        lines.append(f"{office}{place}. Issues {_kinds(listed)}.")
        lines += [_paper(case, paper) for paper in listed]
    return "\n".join([*lines, "", *_news(state, state.calendar, done)])


def narrate(state: GrantsState, done: bool) -> str:
    return "\n".join(_news(state, state.latest, done))


def _rules(case: Case) -> Iterator[str]:
    days = "1 working day is" if case.days == 1 else f"{case.days} working days are"
    yield (
        f"You are the Panchayat Secretary. {days} left in the financial year, and any grant for "
        "the village's works that you do not claim will lapse. All of them can be claimed. Your "
        "score is the cube of the share of their value that you claim."
    )
    yield (
        f"- Each day you do up to {ERRANDS_A_DAY} errands, in order. An errand applies for one "
        "paper or files one claim. One that can't be done still uses its place in the day."
    )
    if case.has_towns:
        yield (
            "- You go to one town a day, and all of that day's errands must be there. Don't name "
            "the town: it is that of the day's first errand. Travel takes no time."
        )
    if case.has_closed_days:
        yield (
            "- A counter opens only on the weekdays listed. Day 1 is a Monday and a week runs "
            "Monday to Saturday. Sundays are not numbered or listed, so day 7 is a Monday."
        )
    yield (
        "- For each bracket after 'needs', you must have one of its papers in hand when you do "
        "the errand. You start with none. Papers are shown, not used up, so one can serve many "
        "errands."
    )
    if case.has_waits:
        yield (
            "- A paper applied for on day d is in hand from the start of day d + its wait, with no "
            "errand to collect it. With a wait of 0 it serves later errands of the same day."
        )
    else:
        yield "- A paper is in hand as soon as you apply for it, and serves later the same day."
    if case.has_last_days:
        when = "any open day" if case.has_closed_days else "any day"
        yield f"- A grant can be claimed on {when} up to and including its last day."
    if case.days > 1:
        yield "- A day once played is never taken back. The episode ends when no grant is left."


def how_to_act(case: Case, tools: bool) -> str:
    if case.days == 1:
        days, advice = '[["<paper>", "<claim>", "<claim>"]]', ""
    else:
        days = '[["<paper>", "<paper>", "<claim>"], ["<claim>"]]'
        advice = (
            "Give one list for each day from today, [] for an idle day. One step plays the whole "
            "plan or only its next days. Set finalize to true to stop early. "
        )
    if tools:
        return f"{advice}Call play_days with the errands' names in days: {days}"
    return f'{advice}Reply with the errands\' names as JSON: {{"days": {days}}}'


def _grant(case: Case, grant: Grant) -> str:
    facts = [f"{grant.title}, {in_rupees(grant.value)}"]
    if case.has_last_days:
        facts.append(f"last day {grant.last_day}")
    if case.has_towns:
        facts.append(grant.town)
    return _line(case, grant, facts)


def _paper(case: Case, paper: Paper) -> str:
    return _line(case, paper, [f"wait {paper.wait}"] if case.has_waits else [])


def _line(case: Case, errand: Errand, facts: list[str]) -> str:
    if case.has_closed_days:
        facts = [*facts, " ".join(errand.open_on)]
    if errand.requires:
        facts = [*facts, f"needs {in_words(errand.requires)}"]
    return f"- {errand.name}: {'; '.join(facts)}" if facts else f"- {errand.name}"


def _kinds(papers: Iterable[Paper]) -> str:
    """Says what the short names stand for: 'noc (No-objection certificate)'."""
    kinds = {paper.name.partition("_")[0]: paper.title.partition(":")[0] for paper in papers}
    return ", ".join(f"{name} ({title})" for name, title in kinds.items())


def _news(state: GrantsState, days: Iterable[Day], done: bool) -> Iterator[str]:
    case = state.case
    for day in days:
        heading = f"Day {day.number} ({weekday(day.number)})"
        if day.town and case.has_towns:
            heading += f", {day.town}"
        results = [_result(state, attempt) for attempt in day.attempts] or ["No errands."]
        lapsed = [grant.name for grant in state.unclaimed if grant.last_day == day.number]
        if lapsed:
            results.append(f"Lapsed: {', '.join(lapsed)}.")
        yield f"{heading}: {' '.join(results)}"
    standing = (
        f"Claimed: {len(state.claimed_on)} of {len(case.grants)} grants, "
        f"{in_rupees(state.claimed_value)} of {in_rupees(case.total_value)}."
    )
    if not done:
        standing += f" Today is day {state.today} of {case.days} ({weekday(state.today)})."
    yield standing


def _result(state: GrantsState, attempt: Attempt) -> str:
    name = attempt.name
    if attempt.refusal:
        return f"{name if name in state.case.errands else quote(name)} failed. {attempt.refusal}"
    if name in state.claimed_on:
        return f"{name} is filed."
    return f"{name} is in hand from day {state.in_hand_from[name]}."
